import random
from collections import Counter

import pytest
import toktok
from repository import PROJECT, Repository

import kenning

TEST = "tests/test_tax.py::test_high_earner"


def shown(packet):
    return {item.id: (item.role, item.level) for item in packet.items}


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """Some of Kenning's own source, as real code to cut packets from."""
    repo = Repository(tmp_path_factory.mktemp("real"))
    for layer in ("model", "store", "features/context"):
        Repository(repo.root / "kenning" / layer, git=False).copy_from(PROJECT / "src/kenning" / layer)
    return repo


def test_no_packet_passes_its_budget_repeats_a_line_or_alters_one_and_a_refusal_says_what_works(real):
    rng, workspace = random.Random(0), real.workspace
    blocks = list(real.graph()[0].values())
    refusals = 0
    for _ in range(40):
        request = {
            "text": rng.choice(blocks)["signature"] or "budget",
            "for_": [each["id"] for each in rng.sample(blocks, rng.randrange(3))],
        }
        try:
            packet = workspace.context(**request, budget=rng.choice([1, 60, 200, 700, 2500]))
        except kenning.InsufficientBudget as refusal:
            packet, refusals = workspace.context(**request, budget=refusal.needed), refusals + 1
        assert toktok.batch_count([packet.text], "o200k_base")[0] <= packet.tokens <= packet.budget
        assert set(request["for_"]) <= set(shown(packet))
        for lead in (item for item in packet.items if item.role == "lead"):
            assert lead.text.strip().strip(".") in real.text(lead.path)
        for path in {item.path for item in packet.items}:
            texts = [item.text for item in packet.items if item.path == path and item.role != "lead"]
            lines = [line for text in texts for line in text.splitlines()]
            assert Counter(line for line in lines if not line.startswith("...")) <= Counter(
                real.text(path).splitlines()
            )
    assert refusals


def test_exclusions_take_a_tenth_of_the_budget_at_most_and_json_has_them_all(real):
    packet = real.workspace.context("A packet passes its budget, and its items cost too many tokens. " * 3, budget=750)
    listed = packet.text.partition("\n# excluded\n")[2]
    assert toktok.batch_count([listed], "o200k_base")[0] <= 75
    named = listed.split("\n")[0].removeprefix("over budget: ").split()
    assert listed.endswith(f"\n{len(packet.excluded) - len(named)} more, listed by --json\n")


def test_a_failing_test_brings_the_code_under_test_in_full_and_its_helpers(tax):
    found = shown(tax.workspace.context(for_=TEST))
    assert found[TEST] == ("target", "full")
    assert found["src/tax.py::income_tax"] == found["src/tax.py::round_cents"] == ("evidence", "full")
    assert "src/tax.py::take_home" not in found


def test_code_comes_with_the_imports_that_it_uses(repo):
    repo.write(
        {"a.py": "import os\nimport re\nfrom x import (\n    one,\n    two,\n)\n\n\ndef quokka():\n    re.sub(two)\n"}
    )
    texts = {item.id: item.text for item in repo.workspace.context(for_="quokka").items}
    assert texts["a.py"] == "import re\nfrom x import (\n    two,\n)\n"


def test_a_file_or_class_is_shown_as_its_outline(repo):
    repo.write({"a.py": "class A:\n    size = 1\n    def f(self):\n        return 12345\n"})
    for target in ("a.py", "A"):
        outline = repo.workspace.context(for_=target).items[0].text
        assert outline == "class A:\n    size = 1\n    def f(self):\n... 4-4\n"


def test_a_diff_makes_the_changed_blocks_the_targets(tax):
    assert "Nothing differs" in tax.workspace.context(diff="HEAD").text
    tax.replace("src/tax.py", '"0.01"', '"0.1"')
    tax.replace("src/tax.py", "def take_home", "def net")
    packet = tax.workspace.context(diff="HEAD")
    assert [item.id for item in packet.items if item.role == "target"] == ["src/tax.py::round_cents", "src/tax.py::net"]
    assert [(each.id, each.why) for each in packet.excluded] == [("src/tax.py::take_home", "removed")]


def test_the_digest_follows_what_is_shown(tax):
    first = tax.workspace.context(for_=TEST).digest
    tax.replace("docs/tax.md", "once", "twice")
    assert tax.workspace.context(for_=TEST).digest == first
    tax.replace("src/tax.py", '"0.01"', '"0.1"')
    assert tax.workspace.context(for_=TEST).digest != first


def test_what_was_seen_and_is_unchanged_becomes_a_reference(tax):
    first = tax.workspace.context(for_=TEST)
    tax.replace("src/tax.py", '"0.01"', '"0.1"')
    second = tax.workspace.context(for_=TEST, seen=first.digest[:12])
    assert [shown(second)[f"src/tax.py::{name}"][1] for name in ("income_tax", "round_cents")] == ["reference", "full"]
    assert not any(item.text for item in tax.workspace.context(for_=TEST, seen=second.digest).items)


@pytest.mark.parametrize(
    "request_",
    [
        {},
        {"text": " \n"},
        {"text": "x", "budget": 0},
        {"diff": "nowhere"},
        {"text": "x", "seen": "abc123"},
    ],
)
def test_a_bad_request_is_refused_as_such(tax, request_):
    with pytest.raises(kenning.BadRequest):
        tax.workspace.context(**request_)


def test_one_readers_digest_never_stands_for_what_another_has_seen(repo):
    workspace = repo.write({"a.py": "def a(): pass\n", "c.py": "def c(): pass\n"}).workspace
    workspace.context(for_="c", seen=workspace.context(for_="a").digest)
    assert workspace.context(for_="a", seen=workspace.context(for_="c").digest).items[0].text


def test_a_block_that_was_shown_inside_another_counts_as_seen(tax):
    first = tax.workspace.context(for_="docs/tax.md#tax")
    assert shown(tax.workspace.context(for_="docs/tax.md#rounding", seen=first.digest)) == {
        "docs/tax.md#rounding": ("target", "reference")
    }


def test_a_whole_file_is_never_headed_as_its_imports(tax):
    items = tax.workspace.context("rounding is off by a cent", budget=500).items
    assert all(
        line.startswith(("from ", "import "))
        for item in items
        if item.why == "imports"
        for line in item.text.splitlines()
    )


def test_past_a_limit_the_refusal_names_it(tax):
    with pytest.raises(kenning.BadRequest, match="--for takes at most 10000"):
        tax.workspace.context(for_=[TEST] * 10_001)
    with pytest.raises(kenning.BadRequest, match="--seen takes at most 100"):
        tax.workspace.context("tax", seen=["abc123"] * 101)


def test_no_refusal_suggests_a_budget_that_would_be_refused(tax, monkeypatch):
    monkeypatch.setattr("kenning.features.context.compile.MAX_BUDGET", 50)
    with pytest.raises(kenning.Refused, match="no budget holds"):
        tax.workspace.context(for_="income_tax", budget=50)


def test_a_target_whose_text_is_left_out_says_why(repo):
    (item,) = repo.write({"logo.png": b"\x89PNG\0\0"}).workspace.context(for_="logo.png").items
    assert (item.level, item.why) == ("reference", "known by path only: binary")


def test_an_excluded_memory_entry_has_its_cost(tax):
    tax.workspace.memory.set("plan", "word " * 300, task="t")
    (left_out,) = tax.workspace.context(task="t", budget=100).excluded
    assert (left_out.id, round(left_out.tokens, -2)) == ("memory:plan", 300)


def test_the_budget_that_a_refusal_names_shows_something(tax):
    with pytest.raises(kenning.InsufficientBudget) as refusal:
        tax.workspace.context("how are cents rounded", budget=5)
    assert any(item.text for item in tax.workspace.context("how are cents rounded", budget=refusal.value.needed).items)
