import pytest
from repository import freshness, note, problems

ROUND = 'def round_cents(amount):\n    return amount.quantize(Decimal("0.01"), ROUND_HALF_EVEN)\n'


@pytest.fixture
def noted(tax):
    tax.workspace.note.new("gotcha", "cents", anchor="round_cents", by="person")
    return tax.commit()


def anchors(repo):
    return repo.workspace.note.list().items[0].anchors


@pytest.mark.parametrize(
    ("path", "name"), [("src/tax.py", "cents"), ("src/money.py", "round_cents"), ("src/money.py", "cents")]
)
@pytest.mark.parametrize("history", ["whole", "none"])
def test_fix_follows_a_move_or_a_rename_in_a_new_clone(noted, tmp_path, path, name, history):
    noted.replace("src/tax.py", ROUND, "")
    with (noted.root / path).open("a") as file:
        file.write("\n\n" + ROUND.replace("round_cents", name))
    if history == "none":
        noted.git("checkout", "-q", "--orphan", "squashed")
    clone = noted.commit().clone(tmp_path / "clone")
    assert problems(clone) == [("gotcha-cents", "lost-anchor")]
    report = clone.workspace.check(fix=True, strict=True)
    assert (report.ok, [fix.new for fix in report.fixed]) == (True, [f"{path}::{name}"])
    assert clone.workspace.note.list().items[0].why == "confirmed by a person"


def test_fix_lists_candidates_when_the_match_is_not_unique(noted):
    noted.replace("src/tax.py", ROUND, ROUND.replace("round_cents", "one") + ROUND.replace("round_cents", "two"))
    (problem,) = noted.workspace.check(fix=True).items
    assert problem.candidates == ("src/tax.py::one", "src/tax.py::two")
    assert anchors(noted) == ("src/tax.py::round_cents",)


def test_fix_does_not_take_an_old_twin_for_a_deleted_function(noted):
    noted.write({"src/twin.py": ROUND.replace("round_cents", "twin")}).commit()
    noted.replace("src/tax.py", ROUND, "")
    assert not noted.workspace.check(fix=True).ok


def test_fix_vouches_for_no_edit_made_before_the_move(noted):
    noted.replace("src/tax.py", '"0.01"', '"0.1"')
    noted.commit().git("mv", "src/tax.py", "src/levy.py")
    assert problems(noted, fix=True) == [("gotcha-cents", "stale")]
    assert anchors(noted) == ("src/levy.py::round_cents",)


def test_fix_follows_files_folders_and_links(tax):
    tax.workspace.note.new("module", "tax", anchor=["src/tax.py", "docs"], text="See `take_home`.")
    tax.workspace.link("income_tax", "implements", "docs/tax.md#rounding")
    tax.workspace.link("module-tax", "documents", "round_cents")
    tax.commit().git("mv", "src/tax.py", "src/levy.py")
    tax.git("mv", "docs", "manual")
    assert problems(tax, fix=True) == []
    assert anchors(tax) == ("src/levy.py", "manual/")
    assert [ref.id for ref in tax.workspace.refs("manual/tax.md#rounding").items] == ["src/levy.py::income_tax"]


def test_fix_follows_a_note_that_was_never_confirmed_and_keeps_its_style(tax):
    tax.write(note("module-tax", anchors="\n  - ./docs/tax.md\n  - src/tax.py")).commit()
    before = tax.text(".knowledge/entities/module-tax.md")
    tax.git("mv", "src/tax.py", "src/levy.py")
    tax.workspace.check(fix=True)
    assert tax.text(".knowledge/entities/module-tax.md") == before.replace("src/tax.py", "src/levy.py")
    assert freshness(tax) == {"module-tax": "unverified"}


def test_since_fails_on_each_paragraph_that_names_what_is_gone(tax):
    prose = (
        "# Guide\n\nCall `round_cents` last.\n\nWe take home pay.\n\nThen\ntax.round_cents() again, and `income_tax`.\n"
    )
    tax.write({"docs/guide.md": prose, "CHANGELOG.md": "Added `round_cents`.\n"}).commit()
    tax.replace("src/tax.py", "round_cents", "cents")
    report = tax.workspace.check(since="HEAD")
    assert [(each.path, each.start, each.end) for each in report.items] == [
        ("docs/guide.md", 3, 3),
        ("docs/guide.md", 7, 8),
    ]
    assert not report.ok and tax.workspace.check().ok


def test_since_lets_a_name_that_only_moved_be(tax):
    tax.write({"docs/guide.md": "Call `round_cents` last.\n"}).commit().git("mv", "src/tax.py", "src/levy.py")
    assert problems(tax, since="HEAD") == []


def test_fix_follows_a_rename_of_a_text_that_was_confirmed_and_never_committed(noted):
    noted.replace("src/tax.py", "ROUND_HALF_EVEN)", "ROUND_HALF_UP)")
    noted.workspace.confirm("gotcha-cents")
    noted.replace("src/tax.py", "round_cents", "to_cents")
    assert problems(noted, fix=True) == []


@pytest.mark.parametrize(("path", "name"), [("src/tax.py", "cents"), ("src/money.py", "round_cents")])
def test_fix_follows_a_block_that_was_edited_too_and_vouches_for_no_edit(noted, path, name):
    noted.replace("src/tax.py", ROUND, "")
    with (noted.root / path).open("a") as file:
        file.write("\n\n" + ROUND.replace("round_cents", name).replace("0.01", "0.1"))
    assert problems(noted.commit(), fix=True) == [("gotcha-cents", "stale")]
    assert anchors(noted) == (f"{path}::{name}",)


def test_fix_follows_no_edited_block_that_has_two_heirs(noted):
    edited = ROUND.replace("0.01", "0.1")
    noted.replace("src/tax.py", ROUND, edited.replace("round_cents", "one") + edited.replace("round_cents", "two"))
    assert noted.workspace.check(fix=True).items[0].candidates == ("src/tax.py::one", "src/tax.py::two")


def test_fix_does_not_take_a_new_sibling_for_a_deleted_function(repo):
    code = "def drop_user(key):\n    row = load('users', key)\n    row.delete()\n    commit(row)\n    return row.key\n"
    repo.write({"a.py": code}).workspace.note.new("gotcha", "rows", anchor="drop_user", text="It commits the row.")
    repo.commit().write({"a.py": code.replace("user", "invoice")})
    assert problems(repo, fix=True) == [("gotcha-rows", "lost-anchor")]
