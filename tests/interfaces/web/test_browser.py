"""The pages in a real browser, which can reach nothing but the test's own server."""

import shutil

import pytest
from selenium.webdriver import ActionChains, Chrome, ChromeOptions, ChromeService, Keys
from selenium.webdriver.support.expected_conditions import url_contains
from selenium.webdriver.support.wait import WebDriverWait

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver")]

GRAPH = "document.getElementById('graph')._cyreg.cy"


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
    chromium.get(site.entrance("/"))
    yield chromium
    assert chromium.get_log("browser") == [], "a script failed, or the policy blocked something"


def press(browser, *keys, to=None):
    ActionChains(browser).send_keys(*keys).perform()
    if to:
        arrive(browser, to)


def arrive(browser, address):
    wait = WebDriverWait(browser, 60, poll_frequency=0.02)
    wait.until(url_contains(address))
    wait.until(lambda _: browser.execute_script("return document.readyState") == "complete")


def test_the_keyboard_leads_from_a_search_to_a_graph_and_on(tax, site, browser):
    browser.get(site.origin)
    press(browser, "/", "round_cents", Keys.ENTER, to="/search?text=round_cents")
    press(browser, "j", Keys.ENTER, to="/read?id=src/tax.py::round_cents")
    press(browser, "g", to="/refs")
    press(browser, "j")
    focused = browser.switch_to.active_element
    assert browser.execute_script(f"return {GRAPH}.$('node.lit').data('address')") == focused.get_property("href")
    press(browser, "s", to="/check")


def test_the_graph_dashes_guesses_zooms_and_follows_a_click(repo, site, browser):
    repo.write({"a.py": "class A:\n    def settle(self): pass\ndef sure(): A().settle()\ndef maybe(x): x.settle()\n"})
    browser.get(f"{site.origin}/refs?id=A.settle&rel=calls")
    lines = browser.execute_script(
        f"return {GRAPH}.edges().map(e => [e.source().data('label'), e.style('line-style')])"
    )
    assert sorted(lines) == [["maybe\ncalls", "dashed"], ["sure\ncalls", "solid"]]
    fitted = browser.execute_script(f"return {GRAPH}.zoom()")
    press(browser, "-")
    assert browser.execute_script(f"return {GRAPH}.zoom()") < fitted
    at = browser.execute_script(f"return {GRAPH}.$('edge.guess').source().renderedPosition()")
    stage = browser.find_element("id", "graph")
    offset = at["x"] - stage.size["width"] / 2, at["y"] - stage.size["height"] / 2
    ActionChains(browser, duration=0).move_to_element_with_offset(stage, *offset).click().perform()
    arrive(browser, "/refs?id=a.py::maybe")


def test_the_theme_follows_the_system_until_it_is_switched_and_then_stays(tax, site, browser):
    def colours():
        page = "getComputedStyle(document.body).backgroundColor"
        return browser.execute_script(f"return [{page}, {GRAPH}.$('#centre').style('background-color')]")

    def prefer(scheme):
        browser.execute_cdp_cmd(
            "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        )
        browser.get(f"{site.origin}/refs?id=income_tax")
        return colours()

    dark, light = prefer("dark"), prefer("light")
    assert not set(dark) & set(light)
    press(browser, "t")
    assert colours() == dark == prefer("light")
