"""The pages in a real browser, which can reach nothing but the test's own server."""

import shutil

import pytest
from repository import note
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.support.expected_conditions import url_contains
from selenium.webdriver.support.wait import WebDriverWait

import kenning

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")]


@pytest.fixture(scope="module")
def chromium():
    options = ChromeOptions()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    # Chromium's sandbox does not start as root, which is who runs the tests in a container.
    for flag in (
        "headless",
        "no-sandbox",
        "no-proxy-server",
        "disable-gpu",
        "disable-dev-shm-usage",
        "window-size=1400,1000",
    ):
        options.add_argument(f"--{flag}")
    with Chrome(options, ChromeService(DRIVER)) as driver:
        yield driver


@pytest.fixture
def browser(chromium, site):
    resize(chromium, 1400)
    chromium.get(site.entrance("/search"))
    yield chromium
    complaints = [each for each in chromium.get_log("browser") if "status of 40" not in each["message"]]
    assert complaints == [], "a script failed, or the policy blocked something"


def press(browser, *keys, to=None):
    ActionChains(browser).send_keys(*keys).perform()
    if to:
        arrive(browser, to)


def arrive(browser, address):
    wait = WebDriverWait(browser, 30, poll_frequency=0.02)
    wait.until(url_contains(address))
    wait.until(lambda _: browser.execute_script("return document.readyState") == "complete")


def resize(browser, width):
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)


def one(browser, selector):
    return browser.find_element("css selector", selector)


def submit(browser, button):
    """Waits for the next page, though it may have the same address."""
    browser.execute_script("window.isOld = true")
    button.click()
    is_new = "return !window.isOld && document.readyState == 'complete'"
    WebDriverWait(browser, 60, poll_frequency=0.02).until(lambda _: browser.execute_script(is_new))


def marked_line(browser):
    """The text of the line that is marked, once that is in view."""
    script = """const line = document.querySelector('.line:target'), top = line?.getBoundingClientRect().top;
        return line?.checkVisibility() && 0 <= top && top < innerHeight && line.textContent.trim()"""
    return WebDriverWait(browser, 60, poll_frequency=0.02).until(lambda _: browser.execute_script(script))


@pytest.fixture
def large(repo):
    methods = "".join(f"    def step_{n}(self):\n        return {n}\n" for n in range(760))
    return repo.write({"big.py": f"def hub(): pass\nclass Big:\n{methods}    def step(self):\n        hub()\n"})


def test_the_keyboard_leads_from_a_search_to_a_graph_and_on(tax, site, browser):
    press(browser, "/", "round_cents", Keys.ENTER, to="/search?text=round_cents")
    press(browser, "j", Keys.ENTER, to="/read?id=src/tax.py::round_cents")
    press(browser, "g", to="/refs")
    press(browser, "j", Keys.ENTER, to="/refs?id=src/tax.py::income_tax")
    press(browser, "b", to="/read")
    assert marked_line(browser) == "return round_cents(tax)"
    press(browser, "r", to="/review")


def test_a_line_is_marked_and_in_view_wherever_it_lies(large, site, browser):
    for page in ("big.py", "hub"):
        browser.get(f"{site.origin}/read?id={page}#L1500")
        assert marked_line(browser) == "return 748"
    browser.get(f"{site.origin}/read?id=hub")
    one(browser, "#backlinks a").click()
    assert marked_line(browser) == "hub()"


def test_a_method_of_a_large_file_is_reached_by_its_name(large, site, browser):
    browser.get(f"{site.origin}/read?id=big.py")
    press(browser, "o", "step", Keys.ENTER, to="Big.step")
    assert "::Big.step&" in browser.current_url
    browser.back()
    press(browser, "o", "p_75", Keys.ARROW_DOWN, Keys.ENTER, to="Big.step_750")


def test_a_note_stands_beside_its_lines_and_its_command_is_copied(tax, site, browser):
    tax.workspace.note.new("gotcha", "rounding", anchor="round_cents", text="To 0.01 exactly.")
    tax.commit().replace("src/tax.py", '"0.01"', '"0.05"')
    tax.replace("src/tax.py", "Decimal(0)", "Decimal()")
    press(browser, "r", to="/review")
    line, card = one(browser, ".governed .removed"), one(browser, ".margin .note")
    assert '"0.01"' in line.text and card.rect["x"] >= line.rect["x"] + line.rect["width"]
    assert card.rect["y"] - 20 <= line.rect["y"] <= card.rect["y"] + card.rect["height"]
    permissions = {"origin": site.origin, "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    browser.execute_cdp_cmd("Browser.grantPermissions", permissions)
    one(browser, ".note summary").click()
    one(browser, ".note [data-copy]").click()
    assert browser.execute_script("return navigator.clipboard.readText()") == "kenning confirm gotcha-rounding"


def test_the_packets_form_takes_a_whole_log_and_survives_a_small_budget(tax, site, browser):
    frames = 'Traceback (most recent call last):\n  File "src/tax.py", line 19, in round_cents\nInvalidOperation'
    log = "INFO größe=1 & all is well\n" * 3000 + frames
    browser.get(f"{site.origin}/context?budget=5")
    browser.execute_script("arguments[0].value = arguments[1]", one(browser, "textarea"), log)
    submit(browser, one(browser, "#packet button"))
    assert [one(browser, each).get_property("value") for each in ("textarea", "input[name=budget]")] == [log, "5"]
    submit(browser, one(browser, "button[name=budget]"))
    assert "def round_cents" in one(browser, ".item").text


def test_a_choice_among_namesakes_keeps_the_packets_form(repo, site, browser):
    repo.write({"a.py": "def f(): pass\n", "b.py": "def f(): pass\n"})
    browser.get(f"{site.origin}/context?text=mend+it&for=f")
    press(browser, "j", "j", Keys.ENTER, to="/context?text=mend+it&for=b.py::f")


def test_the_graph_dashes_guesses_and_is_legible_in_a_narrow_window(repo, site, browser):
    repo.write({"a.py": "class A:\n    def settle(self): pass\ndef sure(): A().settle()\ndef maybe(x): x.settle()\n"})
    resize(browser, 390)
    browser.get(f"{site.origin}/refs?id=A.settle&rel=calls")
    nodes = browser.execute_script("""return [...document.querySelectorAll('[data-way]')].map((node) => [
        node.textContent, getComputedStyle(node).fontSize, getComputedStyle(node.closest('li'), '::before').borderTopStyle
    ])""")
    assert nodes == [["sure", "13px", "solid"], ["maybe", "13px", "dashed"]]
    assert one(browser, ".node").rect["width"] > 280
    one(browser, ".guess .node").click()
    arrive(browser, "/refs?id=a.py::maybe")


def test_no_page_scrolls_sideways_on_a_phone_and_each_leads_to_the_review(repo, site, browser):
    name = "long" * 20
    path = f"{name}/{name}.py"
    repo.write({path: f"def {name}():\n    return '{name}'\ndef user(): {name}()\n"})
    repo.write(note(f"gotcha-{name}", f"|{name}|{name}|\n|-|-|\n\n    {name}", anchors=f"[{path}::{name}]"))
    repo.workspace.confirm(f"gotcha-{name}")
    repo.commit(name).replace(path, "return", "yield")
    kenning.Workspace(repo.root, writer="w" * 60).draft.write("user", f"def user(): {name}(1)\n")
    resize(browser, 390)
    pages = ["/", "/review", "/diff", "/check", "/note/list", "/draft/diff", f"/outline?id={name}/", "/read?id=nothing"]
    pages += [f"/{page}={name}" for page in ("search?text", "grep?pattern", "context?text")]
    for page in (*pages, f"/read?id={path}", f"/refs?id={path}::{name}", f"/read?id=gotcha-{name}"):
        browser.get(site.origin + page)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 390, page
        assert one(browser, "header a[href^='/review']").is_displayed()


def test_the_theme_follows_the_system_until_it_is_switched_and_then_stays(site, browser):
    def colour():
        return browser.execute_script("return getComputedStyle(document.body).backgroundColor")

    def prefer(scheme):
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        browser.refresh()
        return colour()

    dark, light = prefer("dark"), prefer("light")
    assert dark != light
    press(browser, "t")
    assert colour() == dark == prefer("light")
