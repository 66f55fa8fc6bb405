"""Finding one's way about, in a real browser."""

import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from repository import note
from selenium.webdriver import Keys

import kenning
from kenning.interfaces.web import ports
from kenning.interfaces.web.addresses import address

pytestmark = pytest.mark.slow

FRAMES = 'Traceback (most recent call last):\n  File "src/tax.py", line 19, in round_cents\nInvalidOperation'
LOG = "INFO größe=1 & all is well\n" * 3000 + FRAMES


@pytest.fixture
def large(repo):
    methods = "".join(f"    def step_{n}(self):\n        return {n}\n" for n in range(760))
    return repo.write({"big.py": f"def hub(): pass\nclass Big:\n{methods}    def step(self):\n        hub()\n"})


def test_the_keyboard_leads_from_a_search_to_a_graph_and_on(tax, browser):
    assert browser.open("/").go("/", "round_cents", Keys.ENTER) == "/search?text=round_cents"
    assert browser.go("j", Keys.ENTER) == "/read?id=src/tax.py::round_cents"
    assert browser.go("g").startswith("/refs")
    assert browser.go("j", Keys.ENTER).startswith("/refs?id=src/tax.py::income_tax")
    browser.go("b")
    assert browser.marked_line == "return round_cents(tax)" and browser.go("r") == "/review"


def test_a_search_becomes_a_grep_whose_lines_lead_to_the_source(tax, browser):
    browser.open("/search?text=cents").go("g")
    assert browser.go("o", r"quantize\(", Keys.ENTER) == "/grep?pattern=quantize%5C%28"
    assert browser.follow("a.line").marked_line.startswith("return amount.quantize(")


def test_a_blocks_page_is_joined_by_its_why_and_its_history(tax, browser):
    tax.replace("src/tax.py", "Decimal(0)", "Decimal('0')")
    tax.commit("Start from a string\n\nAuditors asked for <b>it</b>.")
    browser.open("/read?id=income_tax").wait_for_parts()
    assert "Auditors asked for <b>it</b>." in browser.one("#why").text
    assert browser.follow("#history a", "Start from a string").texts(".line.added") == ["+ tax = Decimal('0')"]


def test_a_line_is_marked_and_in_view_wherever_it_lies(large, browser):
    for page in ("big.py", "Big", "hub"):
        assert browser.open(f"/read?id={page}#L1500").marked_line == "return 748"
    assert browser.open("/read?id=hub").follow("#backlinks a").marked_line == "hub()"


def test_a_method_of_a_large_file_is_reached_by_its_name(large, browser):
    assert browser.open("/read?id=big.py").go("o", "step", Keys.ENTER).endswith("::Big.step")
    assert browser.open("/read?id=Big").go("o", "p_75", Keys.ARROW_DOWN, Keys.ENTER).endswith("::Big.step_750")


def test_a_folder_lists_all_that_it_holds_or_leads_to_the_rest(repo, browser):
    repo.write({f"apps/app{n}/a.txt": "x" for n in range(214)} | {f"many/{n}.txt": "" for n in range(1001)})
    assert len(browser.open("/outline?id=apps/").texts("#entries a")) == 214
    assert browser.go("o", "app99", Keys.ENTER) == "/outline?id=apps/app99/"
    assert len(browser.open("/outline?id=many/").follow(".more a", "Show 1 more name").texts("#entries a")) == 1001


@pytest.mark.parametrize("page", ["/diff?for=f", "/read?id=f", "/refs?id=f", "/context?text=mend+it&for=f"])
def test_choosing_among_namesakes_answers_the_question(repo, browser, page):
    repo.write({"a.py": "def f(): pass\n", "b.py": "def f(): pass\n"}).commit().replace("b.py", "pass", "return")
    assert browser.open(page).go("j", "j", Keys.ENTER).startswith(page.removesuffix("f") + "b.py::f")
    assert "b.py" in browser.text and not browser.all(".failure")


def test_a_narrowed_graph_counts_what_it_shows_and_tells_namesakes_apart(repo, browser):
    caller = "from core import A\ndef get(): A().settle()\n"
    repo.write({"core.py": "def get(): pass\nclass A:\n    def settle(self): get()\n"})
    repo.write({"x/one/views.py": caller, "x/two/views.py": caller, "x/maybe.py": "def maybe(a): a.settle()\n"})
    repo.write({f"y/m{n}.py": caller for n in range(12)})
    assert "calls 16" in browser.open("/refs?id=A.settle").texts(".chips a")
    assert "calls 15" in browser.follow(".chips a", "hide 1 guessed").texts(".chips a")
    browser.follow(".chips a", "calls")
    assert browser.texts("[data-way]") == ["y/", "one/views.py::get", "two/views.py::get", "core.py::get"]
    browser.follow("[data-way]", "y/")
    assert browser.texts(".chips a") == ["every relation 13", "calls 13", "only y/ ×"]
    assert len(set(browser.texts("[data-way]"))) == 13


def test_the_graph_dashes_guesses_and_is_legible_in_a_narrow_window(repo, browser):
    repo.write({"a.py": "class A:\n    def settle(self): pass\ndef sure(): A().settle()\ndef maybe(x): x.settle()\n"})
    browser.resize(390)
    nodes = browser.open("/refs?id=A.settle&rel=calls").run("""
        return [...document.querySelectorAll('[data-way]')].map((node) => [
            node.textContent, getComputedStyle(node).fontSize, getComputedStyle(node.closest('li'), '::before').borderTopStyle
        ])""")
    assert (
        nodes == [["sure", "13px", "solid"], ["maybe", "13px", "dashed"]] and browser.one(".node").rect["width"] > 280
    )
    assert browser.follow(".guess .node").address.startswith("/refs?id=a.py::maybe")


def test_the_packets_form_takes_a_whole_log_and_survives_a_small_budget(tax, browser):
    browser.open("/context?budget=5").run("document.querySelector('textarea').value = arguments[0]", LOG)
    browser.follow("#packet button")
    assert [browser.one(each).get_property("value") for each in ("textarea", "input[name=budget]")] == [LOG, "5"]
    assert "def round_cents" in browser.follow("button[name=budget]").one(".item").text


def test_the_reason_for_an_item_or_a_hit_is_a_phrase(tax, browser):
    assert browser.open(address("/context", text=FRAMES)).texts(".reason")[0] == "is in the stack trace"
    assert "has exactly this name" in browser.open("/search?text=round_cents").texts(".rows li")[0]


def test_a_log_that_is_pasted_into_the_search_box_keeps_its_lines(tax, browser):
    paste = """const clipboardData = new DataTransfer(); clipboardData.setData('text', arguments[0]);
        document.querySelector('header input').dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true}))"""
    with browser.open("/").leaving():
        browser.run(paste, LOG)
    assert browser.one("textarea").get_property("value") == LOG and browser.texts("[data-item]")[0] == "round_cents"


def test_no_page_scrolls_sideways_on_a_phone_and_each_leads_to_the_review(repo, browser):
    name = "long" * 20
    path = f"{name}/{name}.py"
    repo.write({path: f"def {name}():\n    return '{name}'\ndef user(): {name}()\n"})
    repo.write(note(f"gotcha-{name}", f"|{name}|{name}|\n|-|-|\n\n    {name}", anchors=f"[{path}::{name}]"))
    repo.workspace.confirm(f"gotcha-{name}")
    repo.commit(name).replace(path, "return", "yield")
    kenning.Workspace(repo.root, writer="w" * 60).draft.write("user", f"def user(): {name}(1)\n")
    browser.resize(390)
    pages = ["/", "/review", "/diff", "/check", "/note/list", "/draft/diff", f"/outline?id={name}/", "/read?id=nothing"]
    pages += [f"/{page}={name}" for page in ("search?text", "grep?pattern", "context?text")]
    for page in (*pages, f"/read?id={path}", f"/refs?id={path}::{name}", f"/read?id=gotcha-{name}"):
        assert browser.open(page).run("return document.documentElement.scrollWidth") <= 390, page
        assert browser.texts("header a[href^='/review']") == ["Review"]


def test_the_theme_follows_the_system_until_it_is_switched_and_then_stays(browser):
    def colour():
        return browser.run("return getComputedStyle(document.body).backgroundColor")

    def prefer(scheme):
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        browser.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        browser.open("/search")
        return colour()

    dark, light = prefer("dark"), prefer("light")
    assert dark != light
    browser.press("t")
    assert colour() == dark == prefer("light")


def test_an_address_without_the_secret_opens_once_the_browser_has_had_that(tax, site, browser):
    browser.driver.get(f"{site.origin}/read?id=round_cents#L19")
    assert "lacks the view's secret" in browser.text
    browser.open("/")
    for secret in ("", "&token=of-an-earlier-time"):
        browser.driver.get(f"{site.origin}/read?id=round_cents{secret}#L19")
        assert browser.marked_line.startswith("return amount.quantize(")


def test_a_program_on_another_port_learns_nothing_and_a_note_fetches_nothing_from_it(repo, site, browser):
    heard = []

    class Listener(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(f"{self.path} {self.headers}")
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as other:
        threading.Thread(target=other.serve_forever, args=[0.01], daemon=True).start()
        origin = f"http://127.0.0.1:{other.server_port}"
        repo.write(note("gotcha-x", f'[link]({origin}/link) ![a]({origin}/image) <img src="{origin}/image">'))
        browser.open("/read?id=gotcha-x").follow(".prose a", "link")
        other.shutdown()
    assert heard[0].startswith("/link") and browser.run("return localStorage.length") == 0
    assert not any(word in "".join(heard) for word in (site.secret.value, site.origin, "Cookie", "/image"))


def test_a_page_reloads_after_a_restart_while_the_usual_port_is_taken(tax, serve, browser, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(ports, "_USUAL", taken.getsockname()[1])
        with serve(None) as first:
            browser.driver.get(first.entrance("/read?id=round_cents"))
            browser.wait_for_parts()
        tax.replace("src/tax.py", '"0.01"', '"0.05"')
        with serve(None):
            browser.driver.refresh()
            assert '"0.05"' in browser.text
            browser.wait_for_parts()
