import json

import pytest
from repository import freshness, note, problems

import kenning
from kenning.interfaces import cli

RATES = "decision-rates"


@pytest.fixture
def noted(tax):
    tax.workspace.note.new(
        "decision",
        "rates",
        anchor="income_tax",
        text="Each rate has its own slice of the income above a floor. The tax starts at 0.",
    )
    return tax.commit()


def test_a_new_note_is_valid_until_what_it_watches_changes(noted):
    assert freshness(noted) == {RATES: "valid"}
    noted.replace("src/tax.py", "income > floor", "income >= floor")
    (item,) = noted.workspace.note.list().items
    assert (item.freshness, item.why) == ("stale", "src/tax.py::income_tax changed since it was confirmed")


def test_comments_formatting_and_other_blocks_make_nothing_stale(noted):
    noted.replace(
        "src/tax.py", "    tax = Decimal(0)\n", "    # Start from nothing.\n    tax = Decimal(\n        0,\n    )\n"
    )
    noted.replace("src/tax.py", "one year's", "a year's")
    noted.replace("src/tax.py", '"0.01"', '"0.001"')
    assert freshness(noted) == {RATES: "valid"}


def test_a_new_clone_reaches_the_same_verdict_and_shows_the_diff(noted, tmp_path):
    noted.replace("src/tax.py", "income > floor", "income >= floor")
    report = noted.commit().clone(tmp_path / "clone").workspace.check()
    assert (report.ok, report.items[0].freshness) == (False, "stale")
    assert "-        if income > floor:\n+        if income >= floor:" in report.items[0].diff


def test_the_diff_comes_from_the_journal_when_git_never_had_the_text(tax):
    tax.replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    tax.workspace.note.new("decision", "rates", anchor="income_tax")
    tax.replace("src/tax.py", "Decimal(1)", "Decimal(2)")
    assert "-    tax = Decimal(1)" in tax.workspace.check().items[0].diff


def test_any_matching_confirmation_will_do(noted):
    noted.replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    noted.workspace.confirm(RATES, by="person")
    noted.replace("src/tax.py", "Decimal(1)", "Decimal(0)")
    noted.workspace.confirm(RATES)
    assert noted.workspace.note.list().items[0].why == "confirmed by a model"
    noted.replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    assert noted.workspace.note.list().items[0].why == "confirmed by a person"
    (done,) = noted.workspace.confirm(RATES).items
    assert done.paths == () and len(done.pruned) == 1


def test_an_unknown_scheme_is_unverified(noted):
    (path,) = (noted.root / ".knowledge/confirmations").iterdir()
    path.write_text(path.read_text().replace("py1:", "py99:"))
    assert freshness(noted) == {RATES: "unverified"}


def test_unverified_notes_fail_only_a_strict_check(tax):
    tax.write(note("gotcha-cents", anchors="[src/tax.py]"))
    assert problems(tax) == [("gotcha-cents", "unverified")]
    assert [cli.run(["check", *flags, "-C", str(tax.root)]) for flags in ([], ["--strict"])] == [0, 1]


def test_a_file_is_watched_by_the_definitions_that_the_note_names(tax):
    tax.workspace.note.new("gotcha", "cents", anchor="src/tax.py", text="`round_cents` rounds to even.")
    tax.replace("src/tax.py", "def take_home(income)", "def take_home(income, year)")
    assert problems(tax) == [("gotcha-cents", "touched")]
    tax.replace("src/tax.py", "ROUND_HALF_EVEN)", "ROUND_HALF_UP)")
    assert freshness(tax) == {"gotcha-cents": "stale"}


def test_a_named_definition_that_goes_is_stale_until_that_is_confirmed(tax):
    tax.workspace.note.new("gotcha", "cents", anchor="src/", text="Mind take_home.")
    tax.replace("src/tax.py", "def take_home", "def net")
    assert tax.workspace.check().items[0].why == "src/tax.py::take_home is gone"
    tax.workspace.confirm("gotcha-cents")
    assert problems(tax) == []


def test_a_file_that_was_confirmed_in_the_first_format_only_warns_of_new_signatures(tax):
    tax.workspace.note.new("module", "tax", anchor="src/tax.py")
    (path,) = (tax.root / ".knowledge/confirmations").iterdir()
    path.write_text(path.read_text().replace("format = 2\n", "").partition("[contents]")[0])
    tax.replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    assert problems(tax) == []
    tax.replace("src/tax.py", "def take_home(income)", "def take_home(income, year)")
    assert (problems(tax), freshness(tax)) == ([("module-tax", "reshaped")], {"module-tax": "valid"})
    assert tax.workspace.check().ok and not tax.workspace.check(strict=True).ok


def test_a_section_is_watched_by_its_words_and_not_its_wrapping(tax):
    tax.workspace.note.new("concept", "rounding", anchor="docs/tax.md#rounding", text="Halves go to even.")
    tax.replace("docs/tax.md", "once, at the end,", "once,\nat the end,")
    assert problems(tax) == []
    tax.replace("docs/tax.md", "even", "odd")
    assert problems(tax) == [("concept-rounding", "stale")]


def test_staleness_is_inherited_under_its_cause_and_clears_with_it(noted):
    noted.write(
        note("flow-a", "- depends_on: flow-b") | note("flow-b", f"- derives_from: {RATES}\n- depends_on: flow-a")
    )
    noted.workspace.confirm("flow-a", "flow-b")
    noted.replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    report = noted.workspace.check()
    assert [(each.id, each.severity) for each in report.items] == [
        (RATES, "error"),
        ("flow-a", "warning"),
        ("flow-b", "warning"),
    ]
    assert set(freshness(noted).values()) == {"stale"}
    noted.workspace.confirm(RATES)
    assert set(freshness(noted).values()) == {"valid"}


def test_the_cause_of_inherited_staleness_is_the_nearest_stale_premise(tax):
    needs = {"a": "flow-b, flow-c", "b": "flow-a, flow-d", "c": "flow-y", "d": "flow-x", "e": "flow-b"}
    tax.write(note("flow-x", anchors="gone.py") | note("flow-y", anchors="gone.py"))
    for name, premises in needs.items():
        tax.write(note(f"flow-{name}", f"- depends_on: {premises}"))
    causes = [item.why.removeprefix("rests on flow-")[0] for item in tax.workspace.note.list().items[:5]]
    assert causes == ["y", "x", "y", "x", "x"]


def test_only_an_accepted_note_withdraws_another(tax):
    expected = {}
    for relation in ("supersedes", "refutes", "invalidates", "rejected"):
        for status, verdict in (("accepted", "invalid"), ("proposed", "valid"), ("Deprecated", "valid")):
            expected[old := f"decision-{relation}-{status}"] = verdict
            tax.write(note(old) | note(f"{old}-new", f"- {relation}: {old}", status=status))
    tax.workspace.confirm(*expected)
    assert {name: verdict for name, verdict in freshness(tax).items() if name in expected} == expected


def test_a_withdrawn_note_may_lose_its_anchors(tax):
    tax.write(note("decision-old", "- depends_on: decision-none", status="superseded", anchors="gone.py"))
    assert (problems(tax), freshness(tax)) == ([], {"decision-old": "invalid"})


def test_cycles_dangling_relations_and_shared_ids_are_errors(tax):
    tax.write(note("decision-a", "- supersedes: decision-b") | note("decision-b", "- supersedes: decision-a"))
    tax.write(note("flow-c", "- depends_on: service-none") | note("flow-d", id="flow-c"))
    errors = [(each.id, each.problem, each.start) for each in tax.workspace.check().items if each.severity == "error"]
    assert errors == [("flow-c", "duplicate-id", 1), ("decision-a", "cycle", 6), ("flow-c", "dangling", 6)]


def test_link_refuses_to_close_a_cycle(tax):
    tax.write(note("decision-a", "- supersedes: decision-b") | note("decision-b"))
    with pytest.raises(kenning.BadRequest, match="cycle"):
        tax.workspace.link("decision-b", "refutes", "decision-a")


@pytest.mark.parametrize(("path", "old"), [("src/tax.py", "Decimal(0)"), ("docs/tax.md", "floor")])
def test_a_link_between_blocks_watches_both_ends(tax, path, old):
    name = tax.workspace.link("income_tax", "implements", "docs/tax.md#marginal-rates").id
    assert [(each.rel, each.via) for each in tax.workspace.refs("docs/tax.md#marginal-rates").items] == [
        ("implements", "declared")
    ]
    assert problems(tax) == []
    tax.replace(path, old, "Other(1)")
    assert problems(tax) == [(name, "stale")]
    tax.workspace.confirm("income_tax")
    assert problems(tax) == []
    tax.workspace.unlink("income_tax", "implements", "docs/tax.md#marginal-rates")
    assert tax.git("status", "--porcelain", ".knowledge") == ""


def test_two_branches_that_add_knowledge_merge_cleanly_and_reads_write_nothing(noted):
    for branch, anchor in (("one", "round_cents"), ("two", "take_home")):
        noted.git("checkout", "-qb", branch, "main")
        noted.workspace.note.new("gotcha", branch, anchor=anchor)
        noted.workspace.link(f"gotcha-{branch}", "depends_on", RATES)
        noted.workspace.link(RATES, "documents", anchor)
        noted.workspace.link(anchor, "implements", "docs/tax.md#rounding")
        noted.workspace.confirm(RATES, by="person")
        noted.commit()
    noted.git("merge", "-q", "one")
    assert noted.workspace.check(strict=True).ok
    assert len(noted.workspace.refs(RATES, out=True, rel="documents").items) == 2
    noted.workspace.context("rounding")
    assert noted.git("status", "--porcelain", "--ignored") == ""


def test_a_link_vouches_for_nothing_that_the_note_watched_before(noted):
    noted.replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    noted.workspace.link(RATES, "documents", "income_tax")
    assert freshness(noted) == {RATES: "stale"}


def test_a_conflict_in_watched_code_is_named_and_cannot_be_confirmed(noted):
    noted.replace("src/tax.py", "    tax = Decimal(0)\n", "<<<<<<< a\n    tax = 0\n=======\n    tax = 1\n>>>>>>> b\n")
    assert "src/tax.py has a merge conflict at line 10" in noted.workspace.check().items[0].why
    with pytest.raises(kenning.BadRequest, match="merge conflict"):
        noted.workspace.confirm(RATES)


def test_what_is_denied_later_is_neither_shown_nor_followed(noted):
    noted.write({"copy.py": noted.text("src/tax.py"), ".knowledge/config.toml": 'deny = ["src/"]'})
    with pytest.warns(kenning.KenningWarning, match="before the branch"):
        report = noted.workspace.check(fix=True, since="HEAD")
    assert [(each.problem, each.diff) for each in report.items] == [("lost-anchor", None)]
    assert "is left out (denied)" in report.items[0].why and not report.fixed


def test_a_document_is_no_anchor_even_where_the_store_has_it(tax):
    document = tax.workspace.ingest(b"Quokkas.").items[0].id
    tax.write(note("flow-a", f"## Relations\n- refines: {document}"))
    assert ("flow-a", "dangling") in problems(tax)


def test_github_annotations_keep_text_as_text(noted, capsys):
    noted.replace("src/tax.py", "Decimal(0)", "Decimal(0) % 2")
    assert cli.run(["check", "--format", "github", "-C", str(noted.root)]) == 1
    first = capsys.readouterr().out.splitlines()[0]
    assert first.startswith(f"::error file=.knowledge/entities/{RATES}.md,line=1,endLine=7,title=stale {RATES}::")
    assert cli.run(["check", "--format", "github", "--json", "-C", str(noted.root)]) == 1
    assert json.loads(capsys.readouterr().out)["errors"] == 1
    assert "%0A+    tax = Decimal(0) %25 2" in first
