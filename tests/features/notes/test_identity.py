import pytest
from repository import freshness, ids, note, problems


@pytest.fixture
def twins(tax):
    tax.workspace.note.new("gotcha", "Cents round to even", anchor="round_cents", text="Ties go to even.")
    tax.workspace.note.new("decision", "Rates are marginal")
    return tax


def test_a_similar_title_is_warned_of_and_proposed_but_never_merged(twins):
    written = twins.workspace.note.new("gotcha", "rounding cents to even")
    assert "gotcha-cents-round-to-even" in written.warnings[0]
    assert [(pair.a, pair.b) for pair in twins.workspace.note.duplicates().items] == [
        ("gotcha-cents-round-to-even", written.id)
    ]


def test_a_distinct_pair_never_comes_back_even_in_a_clone(twins, tmp_path):
    other = twins.workspace.note.new("gotcha", "rounding cents to even").id
    twins.workspace.note.distinct(other, "gotcha-cents-round-to-even")
    assert twins.commit().clone(tmp_path / "clone").workspace.note.duplicates().items == ()


def test_merge_keeps_prose_links_confirmations_and_the_old_id(twins):
    workspace, kept = twins.workspace, "gotcha-cents-round-to-even"
    old = workspace.note.new("gotcha", "bankers", anchor="take_home", text="Accountants expect it.").id
    workspace.link(old, "refines", "decision-rates-are-marginal")
    workspace.link("decision-rates-are-marginal", "gotcha", old)
    workspace.link("income_tax", "gotcha", old)
    twins.write({"docs/old.md": f"See [[{old}]]."})
    workspace.note.merge(old, kept)
    (read,) = workspace.read(old).items
    assert read.id == kept and "Ties go to even.\n\nAccountants expect it." in read.text
    assert set(ids(workspace.refs(kept))) == {"decision-rates-are-marginal", "src/tax.py::income_tax", "docs/old.md"}
    assert "decision-rates-are-marginal" in ids(workspace.refs(kept, out=True))
    assert freshness(twins)[kept] == "valid"
    assert problems(twins) == [("decision-rates-are-marginal", "unverified")]


def test_merge_loses_no_line_and_rewrites_links_where_they_stand(tax):
    tax.write(
        note("gotcha-a", "A.\n- owner: payments\n\n## Relations\n- refines: flow-c (loosely)\n- refines: gotcha-b")
    )
    tax.write(note("gotcha-b", "B.", part_of="gotcha-a") | note("flow-c", "* gotcha: [[gotcha-a]] (mind it)"))
    tax.workspace.note.merge("gotcha-a", "gotcha-b")
    assert tax.text(".knowledge/entities/gotcha-b.md").endswith(
        "type: gotcha\naliases: [gotcha-a]\nkeywords: [a]\n---\n# b\nB.\n\nA.\n- owner: payments\n\n## Relations\n- refines: flow-c (loosely)\n"
    )
    assert tax.text(".knowledge/entities/flow-c.md").endswith("* gotcha: [[gotcha-b]] (mind it)\n")


def test_merging_a_fresh_note_into_a_stale_one_leaves_it_stale(twins):
    twins.replace("src/tax.py", "ROUND_HALF_EVEN)", "None)")
    fresh = twins.workspace.note.new("gotcha", "fresh", anchor="round_cents").id
    kept = twins.workspace.note.merge(fresh, "gotcha-cents-round-to-even").id
    assert freshness(twins)[kept] == "stale"
