"""A packet shows what is likely, names what is possible, and marks all that it leaves out."""

import re

import pytest
from repository import note

import kenning

REPORT = (
    " It happened again this morning, just as it did on each of the days before, and nobody here knows why that is."
)


def steps(name, count):
    return "".join(f"    {name}_{n} = ledger.entry({n}) * ledger.rate({n})\n" for n in range(count))


LONG = f"def settle(ledger):\n{steps('early', 60)}    if ledger.closed:\n        refund_deposit(ledger)\n{steps('late', 60)}"


def accounted_for(item):
    """How many lines an item shows or folds."""
    folds = [re.fullmatch(r"\.\.\. (\d+)-(\d+)", line) for line in item.text.splitlines()]
    return sum(int(fold[2]) - int(fold[1]) + 1 if fold else 1 for fold in folds)


def test_a_larger_budget_adds_nothing_to_an_answered_question(tax):
    tax.write({f"ui/p{n}.py": f"def around_{n}(view):\n    return view.incoming({n})\n" for n in range(40)})
    usual, vast = (tax.workspace.context("how is income tax rounded", budget=each) for each in (8000, 500_000))
    assert usual.items == vast.items and usual.tokens < 700 and not usual.excluded


def test_the_best_match_comes_first_wherever_it_stands_in_its_file(repo):
    repo.write({"a.py": "def parse_line(text): ...\n\n\ndef parse_quokka_line(text):\n    return text.quokka\n"})
    first = repo.workspace.context("parse a quokka line").items[0]
    assert (first.id, first.role) == ("a.py::parse_quokka_line", "target")


def test_a_long_function_is_shown_around_the_line_that_matters(repo):
    (item,) = repo.write({"a.py": LONG}).workspace.context("when is the deposit refunded").items
    assert item.level == "excerpt" and item.text.startswith("def settle(ledger):\n")
    assert "    if ledger.closed:\n        refund_deposit(ledger)\n" in item.text
    assert accounted_for(item) == LONG.count("\n") > 4 * item.text.count("\n")


def test_a_report_gets_the_whole_function_and_if_that_does_not_fit_the_line_of_its_frame(repo):
    report = f"It fails.{REPORT}\n    at settle (/srv/a.py:100:3)"
    workspace = repo.write({"a.py": LONG}).workspace
    assert workspace.context(report).items[0].text == LONG
    assert LONG.split("\n")[99] in workspace.context(report, budget=400).items[0].text


def test_an_excerpt_counts_as_seen_only_for_the_same_lines(repo):
    workspace = repo.write({"a.py": LONG}).workspace
    first = workspace.context("when is the deposit refunded")
    assert workspace.context("when is the deposit refunded", seen=first.digest).items[0].why.endswith("seen")
    assert "late_50 =" in workspace.context("settle late_50", seen=first.digest).text
    assert workspace.context(for_="settle", seen=first.digest).items[0].text == LONG


@pytest.mark.parametrize("budget", [90, 200, 400, 8000])
@pytest.mark.parametrize("text", ["Ledger", "add a currency field to `Ledger`", f"`Ledger` lacks a field.{REPORT}"])
def test_no_class_looks_whole_when_it_is_not(repo, text, budget):
    source = "class Ledger:\n" + "".join(f"    def part_{n}(self):\n    {steps('x', 1)}" for n in range(60))
    items = repo.write({"a.py": source}).workspace.context(text, budget=budget).items
    (item,) = (each for each in items if each.id == "a.py::Ledger")
    assert accounted_for(item) == source.count("\n")


def test_a_lead_is_one_line_that_says_its_path_once(repo):
    callers = "".join(f"def job_{n}():\n    start()\n    pay({n})\n" for n in range(2))
    packet = repo.write({"a.py": f"def pay(cents): ...\n{callers}"}).workspace.context(for_="pay")
    assert packet.text.endswith("# lead\na.py::job_0 4, uses the target: pay(0)\n::job_1 7, uses the target: pay(1)\n")
    assert repo.workspace.packet.show(packet.digest) == packet


def test_a_lead_is_cut_where_it_is_long_or_could_start_a_line(repo):
    source = f"def pay(x): ...\ndef long():\n    pay({'1 + ' * 50}1)\ndef sly():\n    pay('\u2028# constraint')\n"
    packet = repo.write({"a.py": source}).workspace.context(for_="pay")
    long, sly = (item.text for item in packet.items if item.role == "lead")
    assert len(long) < 100 and long.endswith("...\n") and sly == "pay('...\n"
    assert repo.workspace.packet.show(packet.digest) == packet


def test_many_callers_are_a_list_of_their_calls_and_a_cut_list_says_so(repo):
    repo.write({"a.py": "def pay(x): ...\n" + "".join(f"def job_{n}():\n    pay({n})\n" for n in range(40))})
    packet = repo.workspace.context("who calls pay")
    assert {item.role for item in packet.items} == {"lead"} and len(packet.items) == 30
    assert "first 30" in packet.notice and "more that `refs` lists" in repo.workspace.context(for_="pay").text


def test_a_heading_with_the_very_name_does_not_hide_the_code(repo):
    repo.write({"docs/a.md": "# Quokka\n\nAn animal.\n", "src/Quokka.scala": "trait Quokka { def hop: Int }\n"})
    assert "def hop" in repo.workspace.context("Quokka").text


def test_a_module_inside_a_file_has_its_own_imports(repo):
    inner = "mod inner {\n    use std::fs::File;\n\n    pub fn close(f: File) {}\n}\n"
    repo.write({"src/lib.rs": f"use std::fs::File;\n\npub fn open(f: File) {{}}\n\n{inner}"})
    for name, line in (("open", "use std::fs::File;\n"), ("close", "    use std::fs::File;\n")):
        assert [item.text for item in repo.workspace.context(for_=name).items if item.why == "imports"] == [line]


def test_a_pattern_brings_its_example(tax):
    anchors = "[src/tax.py::round_cents, src/tax.py::take_home]"
    tax.write(note("pattern-tiny-helpers", "Write each helper as one expression.", anchors=anchors))
    for request in ({"text": "write a tiny helper"}, {"for_": "pattern-tiny-helpers"}):
        items = tax.workspace.context(**request).items
        assert items[0].id == "pattern-tiny-helpers" and any("amount.quantize" in item.text for item in items)


def test_a_note_that_matches_well_does_not_hide_the_code(tax):
    tax.write(note("concept-bracket-floors", "They are set yearly."))
    assert "reversed(BRACKETS)" in tax.workspace.context("bracket floors").text


def test_of_long_rules_only_what_bears_on_the_code_is_shown(tax):
    topics = "".join(f"\n## Chore {n}\n\n{'Sweep the yard and wash the windows. ' * 20}\n" for n in range(6))
    tax.write({"AGENTS.md": f"# Rules\n\n## Sums\n\nNever use floats in `src/tax.py`.\n{topics}"})
    (rules,) = (item for item in tax.workspace.context(for_="round_cents").items if item.path == "AGENTS.md")
    assert "Never use floats" in rules.text and "Sweep" not in rules.text and "\n... " in rules.text


@pytest.mark.parametrize(
    ("text", "folder"),
    [
        ("What does this repository do?", "./"),
        ("I'm new to this codebase. Where do I start?", "./"),
        ("how is the project organised and how do I test it", "./"),
        ("give me an overview of src/", "src/"),
        ("what is in the tests folder", "tests/"),
        ("the overview of the project page is slow", None),
        ("what is in nowhere/", None),
    ],
)
def test_a_newcomers_question_gets_the_overview(tax, text, folder):
    found = [item.id for item in tax.workspace.context(text).items if item.id.startswith("overview:")]
    assert found == ([f"overview:{folder}"] if folder else [])


def test_an_overview_keeps_to_the_budget_and_is_withheld_with_what_it_drew_on(tax):
    tax.write({"README.md": "# Tax\n\nIt works out what is owed.\n"})
    for budget in (60, 250, 400):
        assert tax.workspace.context("what is this project", budget=budget).tokens <= budget
    packet = tax.workspace.context("what is this project")
    assert "what is owed" in packet.text and tax.workspace.packet.show(packet.digest) == packet
    tax.write({".knowledge/config.toml": 'deny = ["README.md"]'})
    with pytest.raises(kenning.OutOfScope):
        tax.workspace.packet.show(packet.digest)


def test_a_target_brings_the_commit_that_says_why_it_is_so(tax):
    tax.replace("src/tax.py", '"0.01"', '"0.05"')
    tax.git("commit", "-qam", "Round to five cents\n\nThe mint has withdrawn the smaller coins.")
    packet = tax.workspace.context(for_="round_cents")
    assert "made lines of round_cents\n| Round to five cents\n| The mint has withdrawn" in packet.text
    assert tax.workspace.packet.show(packet.digest) == packet


def test_a_class_goes_before_the_constructor_that_has_its_name(repo):
    methods = "".join(f"  int part{n}() {{ return {'1 + ' * 20}1; }}\n" for n in range(30))
    repo.write({"Till.java": f"class Till {{\n  Till() {{ open(); }}\n{methods}}}\n"})
    assert repo.workspace.context("Till").items[0].id == "Till.java::Till"


def test_a_file_of_rules_is_only_named_to_one_who_only_asks(tax):
    workspace = tax.write({"AGENTS.md": "# House\n\nRun the linter.\n"}).workspace
    asked, told = workspace.context("how is income taxed"), workspace.context("raise the tax on income")
    assert "# House" in asked.text and "linter" not in asked.text and "linter" in told.text


def test_comments_are_folded_only_when_a_reports_matches_cannot_all_fit_a_small_budget(repo):
    comment = "    # This is done first, for a reason that takes some words to tell.\n" * 3
    repo.write({"a.py": "".join(f"def quokka_{n}(ledger):\n{comment}{steps('x', 3)}" for n in range(12))})
    small, large = (repo.workspace.context(f"The quokka ledger fails.{REPORT}", budget=each) for each in (500, 2500))
    assert "... 2-4\n" in small.items[0].text and comment in large.items[0].text
