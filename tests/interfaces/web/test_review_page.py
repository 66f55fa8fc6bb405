import re

import pytest
from repository import note

import kenning


@pytest.fixture
def noted(tax):
    tax.workspace.note.new("gotcha", "rounding", anchor="round_cents", text="To 0.01 exactly.")
    tax.workspace.note.new("decision", "net", anchor="take_home", text="Nothing but tax comes off.")
    return tax.commit()


def beside(page):
    """Each note that stands in the margin, with the numbers of the changed lines next to it."""
    found = {}
    for passage in page.body.split('<div class="passage')[1:]:
        lines = re.findall(r'(?:added|removed)" data-number="(\d+)"', passage.partition("<aside")[0])
        for name in re.findall(r'"#?note-([^"]+)"', passage.partition("</aside>")[0]):
            found.setdefault(name, set()).update(map(int, lines))
    return found


def test_each_note_stands_beside_the_lines_that_touched_it(noted, site):
    noted.replace("src/tax.py", '"0.01"', '"0.05"')
    noted.replace("src/tax.py", "income - income_tax(income)", "income - income_tax(income) - 1")
    page = site.get("/review")
    assert beside(page) == {"gotcha-rounding": {19}, "decision-net": {23}}
    assert "15 unchanged lines" in page.text and ["kenning", "confirm", "gotcha-rounding"] in page.commands


def test_a_note_stands_beside_deleted_code_and_beside_a_line_that_it_forbids(noted, site):
    noted.workspace.note.new("constraint", "exact", anchor="src/", forbid=r"float\(", text="Money is exact.")
    noted.commit().replace("src/tax.py", "def take_home(income):\n    return income - income_tax(income)\n", "")
    noted.replace("src/tax.py", "Decimal(0)", "float(0)")
    page = site.get("/review")
    assert beside(page) == {"constraint-exact": {10}, "decision-net": {22, 23}}
    assert "Line 10 breaks this note's rule" in page.text


def test_many_notes_on_a_folder_are_folded_but_for_one_that_the_change_breaks(tax, site):
    for name in ("a", "b", "c"):
        tax.write(note(f"constraint-{name}", "It is so.", anchors="[src/]"))
    tax.write(note("constraint-exact", "No floats.", anchors="[src/]", forbid="float")).commit()
    tax.replace("src/tax.py", "Decimal(0)", "float(0)")
    shown, _, folded = site.get("/review").body.partition("3 notes on the whole file or folder")
    assert "No floats." in shown and "It is so." not in shown and folded.count("It is so.") == 3


def test_users_companions_and_tests_follow_the_diff(tax, site):
    tax.replace("src/tax.py", "def income_tax(income):", "def income_tax(income, year):")
    page = site.get("/review")
    places = [page.text.index(each) for each in ("+def income_tax", "Users left behind", "Companions", "Tests to run")]
    assert places == sorted(places) and "/read?id=src/tax.py::take_home#L23" in page.links
    assert tax.workspace.review().companions[0].why in page.text


def test_a_branch_what_is_staged_and_a_draft_each_have_their_review(noted, site):
    noted.git("checkout", "-qb", "work")
    noted.write({"branch.py": "x = 1\n"}).commit().write({"staged.py": "x = 1\n"}).git("add", "-A")
    noted.write({"saved.py": "x = 1\n"})
    kenning.Workspace(noted.root, writer="ann").draft.write("round_cents", "def round_cents(amount):\n    return 0\n")

    def files(page):
        return set(re.findall(r'<summary data-item>\s*<span class="id">([^<]+)', site.get(page).body))

    assert files("/review?staged=1") == {"staged.py"} and files("/review") == {"staged.py", "saved.py"}
    assert "/review?rev=main" in site.get("/review").links
    assert files("/review?rev=main") == {"branch.py", "staged.py", "saved.py"}
    drafted = site.get("/review?writer=ann")
    assert beside(drafted) == {"gotcha-rounding": {19}} and "/read?id=src/tax.py&writer=ann#L19" in drafted.links
    assert not [words for words in drafted.commands if "confirm" in words]


def test_every_kind_of_file_is_accounted_for_and_a_long_diff_leads_to_its_rest(tax, site):
    tax.git("mv", "docs/tax.md", "docs/levy.md")
    tax.git("rm", "-q", "pytest.ini")
    tax.write({"logo.png": b"\x89PNG\0", "long.txt": "".join(f"line {n}\r\n" for n in range(500)).encode("utf-16")})
    page = site.get("/review")
    assert all(each in page.text for each in ("Moved from docs/tax.md", "left out: binary", "Show 50 more lines"))
    [old] = [link for link in page.links if "pytest.ini" in link]
    assert "[pytest]" in site.get(old).text and "+line 499\n" in site.get("/review?all=1").text
    assert "/review?all=1#file-3" in page.links
