"""Queries over real repositories: the facts, the built-in rules, and a project's own rules and checks."""

import json
import re

import pytest
from forms import saved_forms
from repository import PROJECT, note, problems

import kenning
from kenning.features.datalog.facts import SnapshotFacts
from kenning.features.datalog.limits import Allowance
from kenning.features.datalog.plan import plan, validate
from kenning.features.datalog.program import Program
from kenning.features.datalog.rulebook import Rulebook
from kenning.graph.verification import Check, Result, record

TAX, ROUND, HOME = "src/tax.py::income_tax", "src/tax.py::round_cents", "src/tax.py::take_home"
TESTS = {"tests/test_tax.py::test_high_earner", "tests/test_tax.py::test_low_earner"}
UP = f'up(X) :- calls(X, "{ROUND}"). up(X) :- calls(X, Y), up(Y). ?- up(X).'
LAYERS = ".knowledge/rules/layers.dl"


def rows(repo, program, **options):
    answers = kenning.Workspace(repo.root, **options).query(program, limit=None).items
    return {values[0] if len(values := tuple(each.values.values())) == 1 else values for each in answers}


def test_transitive_callers_are_those_that_refs_finds(tax):
    found = {each.id for each in tax.workspace.refs(ROUND, depth=9, rel="calls").items}
    assert rows(tax, UP) == rows(tax, f'?- reaches(X, "{ROUND}").') == found == {TAX, HOME, *TESTS}


def test_a_guess_is_never_a_fact(repo):
    repo.write({"a.py": "class Cart:\n    def checkout_total(self): pass\n\ndef pay(it):\n    it.checkout_total()\n"})
    assert rows(repo, '?- guess("a.py::pay", calls, X).') == {"a.py::Cart.checkout_total"}
    assert (
        not rows(repo, "?- calls(A, B).") | rows(repo, '?- edge("a.py::pay", R, B).') | rows(repo, "?- depends(A, B).")
    )


def test_every_relation_gives_the_same_rows_whichever_argument_is_given(tax):
    tax.write(
        note(
            "decision-a", "## Relations\n- gotcha: gotcha-b\n- audits: src/tax.py", anchors="[src/]", status="accepted"
        )
    )
    tax.write(note("gotcha-b", "## Relations\n- depends_on: decision-a"))
    tax.workspace.confirm("decision-a")
    tax.workspace.capture("a log line", anchor=TAX)
    tax.workspace._source.write(lambda it: record(it, [Check("command lint", Result.PASSED, [it.known(TAX)])]))

    def compare(snapshot):
        filled = set()
        for relation in SnapshotFacts(snapshot).relations():
            free = (None,) * len(relation.columns)
            everything = set(relation.rows(free))
            filled |= {relation.name} if everything else set()
            for column, value in {pair for row in everything for pair in enumerate(row)}:
                found = relation.rows((*free[:column], value, *free[column + 1 :]))
                assert {row for row in found if row[column] == value} == {
                    row for row in everything if row[column] == value
                }
        return filled

    assert tax.workspace._source.read(compare) >= {
        "governs",
        "covers",
        "tests",
        "contains",
        "audits",
        "trust",
        "premise",
        "confirmed_by",
    }


def test_the_built_in_rules_are_safe_and_stratified_and_printed(tax):
    def check(snapshot):
        program = Program(rules := Rulebook(snapshot).rules, SnapshotFacts(snapshot))
        validate(program, rules, Allowance())
        for rule in rules:
            plan(program, rule, [False] * len(rule.head.terms))
            program.check_stratified(rule)
        return {rule.head.name for rule in rules} | {
            each.name for each in program.facts.relations() if each.columns != ("Src", "Dst")
        }

    names, printed = tax.workspace._source.read(check), tax.workspace.rules().text
    assert rows(tax, f'{printed}\n?- reaches(X, "{TAX}").') == {HOME, *TESTS}
    assert names <= set(re.findall(r"(\w+)\(", (PROJECT / "docs" / "queries.md").read_text(encoding="utf-8")))


def test_freshness_and_blast_radius_follow_the_code(tax):
    tax.write(
        note("gotcha-rounding", anchors=f"[{ROUND}]")
        | note("task-audit", "## Relations\n- depends_on: gotcha-rounding")
    )
    tax.workspace.confirm("gotcha-rounding")
    tax.commit().replace("src/tax.py", "0.01", "0.05")
    assert rows(tax, "?- freshness(N, stale).") == {"gotcha-rounding", "task-audit"}
    assert rows(tax, "?- freshness(N, valid).", at="HEAD") == {"gotcha-rounding"}
    assert rows(tax, f'?- affects("{ROUND}", X).') >= {TAX, HOME, *TESTS, "gotcha-rounding"}
    assert rows(tax, '?- depends("task-audit", X).') == {"gotcha-rounding"}


def test_unresolved_rulings_are_live_and_open(tax):
    tax.write(
        note("decision-open", anchors=f"[{TAX}]")
        | note("decision-closed")
        | note("decision-idea", status="proposed")
        | note("decision-new", "## Relations\n- supersedes: decision-closed\n- contradicts: gotcha-odd")
        | note("gotcha-odd")
        | note("task-a", "## Relations\n- deferred: decision-open\n- deferred: decision-closed")
    )
    assert rows(tax, "?- unresolved(N, Why).") == {
        ("decision-open", "deferred"),
        ("decision-idea", "proposed"),
        ("decision-new", "contradicted"),
        ("gotcha-odd", "contradicted"),
    }
    assert rows(tax, '?- unresolved_in("src/tax.py", N).') == {"decision-open"}


def test_requirements_without_code_or_tests(tax):
    tax.write(
        note("requirement-tax")
        | note("requirement-home")
        | note("requirement-none")
        | note("requirement-old", status="rejected")
    )
    tax.workspace.link(TAX, "implements", "requirement-tax")
    tax.workspace.link(HOME, "implements", "requirement-home")
    assert rows(tax, "?- unimplemented(R).") == {"requirement-none"}
    assert rows(tax, "?- untested(R).") == {"requirement-home", "requirement-none"}


def test_a_verification_expires_and_does_not_name_what_is_now_denied(tax):
    covered = {"command a": TAX, "command b": ROUND, "command c": "docs/tax.md"}
    tax.workspace._source.write(
        lambda it: record(it, [Check(name, Result.PASSED, [it.known(id)]) for name, id in covered.items()])
    )
    tax.replace("src/tax.py", "0.01", "0.05")
    tax.write({".knowledge/config.toml": 'deny = ["docs/"]\n'})
    assert rows(tax, "?- expired(C).") == {"command b", "command c"}
    assert rows(tax, "?- covers(_, B).") == {TAX, ROUND}


def test_a_name_resolves_to_the_nearest_live_definition(repo):
    repo.write(
        {
            "a.py": "def cap(): pass\ndef fee(): pass\ndef old(): pass\ndef unseen(): pass\n",
            "b.py": "def fee(): pass\n",
            "c.py": "import a, b\nfrom a import cap, old\nclass C:\n    def cap(self): pass\ndef f():\n    a.fee(), b.fee()\n",
        }
    )
    repo.workspace.link("a.py::cap", "supersedes", "a.py::old")
    assert rows(repo, '?- resolves("c.py::f", N, D).') == {("cap", "a.py::cap"), ("C", "c.py::C"), ("f", "c.py::f")}
    assert rows(repo, '?- resolves("c.py::C", cap, D).') == {"c.py::C.cap"}
    assert rows(repo, '?- ambiguous("c.py::f", N).') == {"fee"}


def test_a_programs_own_predicate_does_not_change_the_built_in_rules(tax):
    answer = tax.workspace.query(f'calls(1, 2). ?- calls(A, _), reaches("{HOME}", B).')
    assert [each.values for each in answer.items] == [{"A": 1, "B": TAX}, {"A": 1, "B": ROUND}]
    assert answer.warnings == ("a rule defines calls/2, which hides the facts of that name",)


def test_a_name_in_place_of_an_id_is_pointed_out_and_sql_is_only_text(tax):
    assert tax.workspace.query('?- calls(X, "income_tax").').warnings == (
        f'no block has the id "income_tax"; did you mean "{TAX}"?',
    )
    text = json.dumps("'; DROP TABLE blocks; -- \0%")
    assert not rows(
        tax, f"p(X) :- name(X, {text}). p(X) :- path(X, {text}). p(X) :- calls(X, {text}). p(X) :- kind(X, 3). ?- p(X)."
    )
    assert rows(tax, '?- name(X, "income_tax").') == {TAX}


def test_a_committed_rule_is_a_check_and_a_predicate(tax):
    rules = '% Layers\r\nrounds(X) :- calls(X, Y), name(Y, round_cents).\r\ncheck(A, "do not round") :- rounds(A), calls(A, B).\r\nwarn(X, "long") :- lines(X, 8, _), definition(X), matches(X, "src/").'
    tax.write({LAYERS: rules.encode("utf-16")})
    report = tax.workspace.check()
    assert [(each.id, each.start, each.severity, each.why) for each in report.items] == [
        (TAX, 15, "error", f'do not round (B = "{ROUND}", by {LAYERS}:3)'),
        (TAX, 8, "warning", f"long (by {LAYERS}:4)"),
    ]
    assert not report.ok
    assert rows(tax, "?- rounds(X).") == {TAX}
    tax.replace("src/tax.py", "round_cents(tax)", "tax")
    assert tax.workspace.check().ok


@pytest.mark.parametrize(
    "text", ["p(X) :- ", "?- block(X).", "p(X) :- blok(X).", "check(X) :- block(X).", "p :- not p.", b"\0\1\2"]
)
def test_a_broken_file_of_rules_fails_the_check_and_spares_the_others(tax, text):
    tax.write({LAYERS: text, ".knowledge/rules/more.dl": 'warn("no block", "odd").'})
    assert problems(tax) == [(LAYERS, "broken"), ("no block", "rule")]
    assert rows(tax, f'?- calls("{HOME}", X).') == {TAX}


def test_the_command_prints_rows_derivations_and_faults(tax):
    done = tax.run("query", "-", "--why", "--limit", "1", stdin=UP)
    assert re.sub(r"\d+t\n", "Nt\n", done.stdout).splitlines() == [
        f"X={TAX} Nt",
        f'  up("{TAX}")  % query:1',
        f'    calls("{TAX}", "{ROUND}")',
        "3 more; raise --limit, or use --all",
    ]
    assert tax.run("query", 'v("a\\nb"). v("7"). v(7). ?- v(X).').stdout == 'X=7\nX="7"\nX="a\\nb"\n'
    failed = tax.run("query", "--json", "?- call(X, Y).")
    assert (failed.returncode, json.loads(failed.stdout)["error"], json.loads(failed.stdout)["column"]) == (
        2,
        "unknown-predicate",
        4,
    )
    assert not tax.git("status", "--porcelain")


def test_a_word_that_no_fact_can_hold_is_pointed_out(tax):
    program = (
        'p(X) :- kind(X, "Function"). p(X) :- freshness(X, stal). p(X) :- edge(X, call, _), kind(X, file). ?- p(X).'
    )
    assert tax.workspace.query(program).warnings == (
        'no Kind is "Function"; did you mean "function"?',
        'no Freshness is "stal"; did you mean "stale"?',
        'no Rel is "call"; did you mean "calls"?',
    )


def test_a_check_that_would_never_run_is_reported(tax):
    rule = '(X, "no") :- calls(X, _).'
    tax.write({LAYERS: "chek" + rule, LAYERS + ".txt": "check" + rule, "elsewhere.dl": "check" + rule})
    (tax.root / ".knowledge/rules/linked.dl").symlink_to("../../elsewhere.dl")
    said = [each.why for each in tax.workspace.check().items]
    assert len(said) == 3
    assert all(part in " ".join(said) for part in ("ends in .dl", "symbolic link", "nothing uses chek"))


def test_a_file_of_rules_means_the_same_in_every_saved_form(tax):
    text = f'% Café\ncafé(X) :- calls(X, "{ROUND}").\nwarn(X, "café") :-\n    café(X).\n'
    tax.write({f".knowledge/rules/{at}.DL": form for at, form in enumerate(saved_forms(text))})
    found = [(each.id, each.why.partition(" (")[0]) for each in tax.workspace.check().items]
    assert found == [(TAX, "café")] * len(saved_forms(text))


def test_a_check_that_names_a_block_which_is_gone_does_not_pass_unseen(tax):
    tax.write({LAYERS: 'check(X, "do not call it") :- calls(X, "src/tax.py::old_name").'})
    assert problems(tax) == [(LAYERS, "broken")]
    assert tax.workspace.check().ok
    assert not tax.workspace.check(strict=True).ok
