"""Seeing a change and mending what it has broken, in a real browser."""

from pathlib import Path

import pytest
from repository import note

import kenning

pytestmark = pytest.mark.slow


def numbered(browser, selector):
    return [(int(each.get_attribute("data-number")), " ".join(each.text.split())) for each in browser.all(selector)]


def test_a_note_stands_beside_its_lines_and_its_copied_command_mends_it(tax, site, browser):
    tax.workspace.note.new("gotcha", "rounding", anchor="round_cents", text="To 0.01 exactly.")
    tax.commit().replace("src/tax.py", '"0.01"', '"0.05"')
    tax.replace("src/tax.py", "Decimal(0)", "Decimal()")
    browser.open("/").follow("header a", "Review")
    line, card = browser.one(".governed .removed"), browser.one(".margin .note")
    assert '"0.01"' in line.text and card.rect["x"] >= line.rect["x"] + line.rect["width"]
    assert card.rect["y"] - 20 <= line.rect["y"] <= card.rect["y"] + card.rect["height"]
    permissions = {"origin": site.origin, "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}
    browser.driver.execute_cdp_cmd("Browser.grantPermissions", permissions)
    browser.one(".note summary").click()
    browser.one(".note [data-copy]").click()
    assert browser.run("return navigator.clipboard.readText()") == "kenning confirm gotcha-rounding"
    assert tax.run(*browser.commands[0], "--why", "Coins are coarser now.").returncode == 0
    assert "No errors" in browser.open("/review").text and "Coins are coarser now." in browser.texts(".margin .note")[0]


def test_an_added_and_a_deleted_function_are_shown_and_each_link_leads_to_its_code(repo, browser):
    def long(first, last):
        return f"def long():\n    {first}\n" + "".join(f"    step({n})\n" for n in range(9)) + f"    {last}\n"

    repo.write({"a.py": long("a()", "b()") + "def gone():\n    return 1\n"}).commit()
    repo.write({"a.py": "class Came:\n    pass\n" + long("c()", "d()")})
    browser.open("/diff")
    assert {(13, "- def gone():"), (14, "- return 1")} < set(numbered(browser, ".line.removed"))
    assert {(1, "+ class Came:"), (2, "+ pass")} < set(numbered(browser, ".line.added"))
    assert browser.texts(".gap:not(.split)") == ["⋯"]
    assert "def gone(): return 1" in browser.follow("a.id", "gone").text and "as it was at" in browser.text
    assert "class Came" in browser.open("/diff").follow("a.id", "Came").text


def test_a_diff_tells_a_move(repo, browser):
    repo.write({"a.py": "def f(): pass\ndef g(): pass\n"}).commit().write({"a.py": "def g(): pass\ndef f(): pass\n"})
    assert "g moved from line 2 to line 1" in browser.open("/diff").text


def test_a_typo_is_a_file_that_does_not_parse_and_deletes_nothing(repo, browser):
    repo.write({"a.py": "x = 1\ndef h():\n    pass\ndef i(): h()\n"}).commit().replace("a.py", "h():", "h(:")
    for page in ("/diff", "/review", "/read?id=a.py"):
        assert "does not parse: syntax error at line 2" in browser.open(page).text, page
        assert "deleted" not in browser.text and "Users left behind" not in browser.text


@pytest.mark.parametrize("anchor", ["a.py", "a.py::f"])
def test_check_shows_all_of_a_long_change_since_the_latest_confirmation(repo, browser, anchor):
    repo.write({"a.py": "def f():\n    return 1\n"})
    repo.workspace.note.new("gotcha", "f", anchor=anchor, text="A constant.", by="person")
    repo.commit().replace("a.py", "1", "2")
    repo.workspace.confirm("gotcha-f")
    repo.write({"a.py": "def f():\n" + "".join(f"    step({n})\n" for n in range(60))})
    assert browser.open("/check").texts(".line.removed") == ["- return 2"] and len(browser.texts(".line.added")) == 60


def test_a_duplicate_id_and_a_broken_link_each_have_their_own_fix(repo, browser):
    [(path, text)] = note("gotcha-a", "It is so.").items()
    repo.write({path: text}).workspace.confirm("gotcha-a")
    repo.write({path.replace("gotcha-a", "copy"): text} | note("gotcha-b", "## Relations\n- depends_on: service-gone"))
    repo.workspace.confirm("gotcha-b")
    assert sorted(browser.open("/check").texts(".problem h2")) == ["A link leads nowhere", "Two notes have one id"]
    [unlink] = browser.commands
    assert "It is so." not in browser.text and repo.run(*unlink).returncode == 0
    assert browser.open("/check").texts(".problem h2") == ["Two notes have one id"]


def test_a_save_in_a_drafts_folder_is_a_draft(tax, browser):
    for writer in ("idle", "ann.b c"):
        folder = Path(kenning.Workspace(tax.root, writer=writer).draft.path().path)
    (folder / "src" / "vat.py").write_text("RATE = 20\n")
    assert browser.open("/").follow("header a", "Drafts").texts(".chips a") == ["ann.b c"]
    assert browser.follow(".verdict a").texts(".line.added") == ["+ RATE = 20"]


@pytest.mark.parametrize(
    ("edit", "choice", "kept"),
    [(("b = 2", "b = 3"), 0, "b = 9"), (("b = 2", "b = 3"), 1, "b = 3"), (("a = 1", "a = 0"), 0, "a = 0")],
)
def test_the_commands_on_a_stale_drafts_page_settle_it(repo, browser, edit, choice, kept):
    text = "def f():\n    a = 1\n    x()\n    y()\n    b = 2\n"
    drafted = kenning.Workspace(repo.write({"a.py": text}).root, writer="-w")
    drafted.draft.write("f", text.replace("b = 2", "b = 9"))
    repo.replace("a.py", *edit)
    assert ("<<<<<<<" in browser.open("/review?writer=-w").follow(".notice a", "settle").text) == (edit[0] == "b = 2")
    assert repo.run(*browser.commands[choice]).returncode == 0
    assert kept in drafted.read("f").items[0].text and not any(each.stale for each in drafted.draft.list().items)
