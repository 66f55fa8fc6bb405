"""The language by itself: its answers against clingo's, its derivations, and how much work it does."""

import json
import random
import re

import clingo
import pytest

import kenning
from kenning.features.datalog.derivation import derivation
from kenning.features.datalog.engine import Engine
from kenning.features.datalog.limits import MAX_CHARACTERS, MAX_DEPTH, MAX_PREDICATES, MAX_TOKENS, Allowance
from kenning.features.datalog.parser import parse
from kenning.features.datalog.plan import validate
from kenning.features.datalog.program import FactSet, Program
from kenning.features.datalog.syntax import Layer

SEEDS = 60
VALUES = ["1", "2", "10", '"a"', '"b"']
CHAIN = [(at, at + 1) for at in range(300)]


class Tables:
    """Relations from lists of rows."""

    def __init__(self, **tables):
        self._relations = {
            name: FactSet(name, ("",) * len(rows[0]), "", lambda _, rows=rows: rows, tuple(range(len(rows[0]))))
            for name, rows in tables.items()
        }
        self.relation, self.relations = self._relations.get, self._relations.values


def run(text, facts=None, allowance=None):
    rules, allowance = parse(text, "query", Layer.QUERY), allowance or Allowance()
    program = Program(rules, facts or Tables())
    validate(program, rules, allowance)
    engine = Engine(program, allowance)
    return engine, engine.ask(rules[-1])


def chain(levels):
    return "p0. " + "".join(f"p{n + 1} :- p{n}. " for n in range(levels)) + f"?- p{levels}."


def atom(name, terms):
    return f"{name}({', '.join(terms)})" if terms else name


class RandomProgram:
    """Safe and stratified by construction: a rule negates and counts only what is in a lower stratum."""

    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        self.arity = {"e": 2, "f": 2, "u": 1, "t": 3} | {f"p{n}": rng.choice([0, 1, 2, 2, 2, 3]) for n in range(5)}
        self.stratum = {name: rng.randint(1, 3) if name[0] == "p" else 0 for name in self.arity}
        self.stored = {
            name: [tuple(json.loads(rng.choice(VALUES)) for _ in range(self.arity[name])) for _ in range(size)]
            for name, size in (("e", 8), ("f", 5), ("u", 3), ("t", 12))
        }
        self.derived = [name for name in self.arity if name not in self.stored]
        rules = [self._rule(name) for name in self.derived for _ in range(rng.randint(1, 3))]
        self.text = "\n".join([*rules, *(self._linear(name) for name in self.derived if self.arity[name] > 1)])

    def _atom(self, highest, terms):
        name = self.rng.choice([name for name in self.arity if self.stratum[name] <= highest])
        return atom(name, [self.rng.choice(terms) for _ in range(self.arity[name])])

    def _rule(self, name):
        rng, stratum = self.rng, self.stratum[name]
        terms = [*"XXYYZZW_", rng.choice(VALUES)]
        body = [self._atom(rng.choice([0, stratum]), terms) for _ in range(rng.randint(1, 3))]
        known = [*re.findall("[W-Z]", "".join(body)), rng.choice(VALUES)]
        if rng.random() < 0.3:
            inner = [rng.choice(["e(K, L)", "f(L, K)", f"t(K, L, {rng.choice(known)})"])]
            inner += [rng.choice(["", "not "]) + self._atom(stratum - 1, [*known, "K"])]
            body.append(f"N = count {{ {rng.choice(['K', 'K, L'])} : {', '.join(inner)} }}")
            known.append("N")
        if rng.random() < 0.2:
            body.append(f"V = {rng.choice(known)}")
            known.append("V")
        if rng.random() < 0.4:
            body.append("not " + self._atom(stratum - 1, [*known, "_"]))
        if rng.random() < 0.3:
            body.append(f"{rng.choice(known)} {rng.choice(['=', '!=', '<', '<=', '>', '>='])} {rng.choice(known)}")
        rng.shuffle(body)
        return f"{atom(name, [rng.choice(known) for _ in range(self.arity[name])])} :- {', '.join(body)}."

    def _linear(self, name):
        """A rule that changes one argument and passes on the others, which can be a tail call."""
        head = [*"XYZ"[: self.arity[name]]]
        moved = self.rng.choice(head)
        body = [f"{self.rng.choice('ef')}({moved}, W)", atom(name, ["W" if each == moved else each for each in head])]
        return f"{atom(name, head)} :- {', '.join(self.rng.sample(body, 2))}."

    def model(self):
        """Every atom that clingo derives."""
        facts = [atom(name, list(map(json.dumps, row))) + "." for name, rows in self.stored.items() for row in rows]
        control = clingo.Control(["--warn=none", "0"])
        control.add("\n".join([*facts, self.text.replace("count", "#count")]))
        control.ground()
        with control.solve(yield_=True) as models:
            (symbols,) = [model.symbols(atoms=True) for model in models]
        return {(each.name, tuple(json.loads(str(value)) for value in each.arguments)) for each in symbols}

    def questions(self):
        """For each predicate, one with nothing given, and some with random arguments given."""
        for name in self.derived:
            for chance in (0, 0.4, 0.4, 0.8):
                free = "ABC"[: self.arity[name]]
                yield name, [self.rng.choice(VALUES) if self.rng.random() < chance else each for each in free]


def claimed(claim):
    name, _, rest = claim.partition("(")
    return name, tuple(json.loads(f"[{rest[:-1]}]"))


def test_random_programs_give_clingos_answers_and_derive_them_from_true_premises():
    answered = asked = 0
    for seed in range(SEEDS):
        program = RandomProgram(seed)
        model, rules = program.model(), parse(program.text, "rules", Layer.PROJECT)
        validate(linked := Program(rules, Tables(**program.stored)), rules, Allowance())
        for name, terms in program.questions():
            expected = {
                tuple(value for term, value in zip(terms, row, strict=True) if term not in VALUES)
                for each, row in model
                if each == name
                and all(term not in VALUES or json.loads(term) == value for term, value in zip(terms, row, strict=True))
            }
            engine, text = Engine(linked, Allowance()), f"?- {atom(name, terms)}."
            table = engine.ask(*parse(text, "query", Layer.QUERY))
            assert set(table.answers) == expected, f"seed {seed}:\n{program.text}\n{text}"
            for row in list(table.answers)[-1:]:
                premises = [each for each in derivation(engine, table, row) if each.by not in ("test", "absent")]
                assert {claimed(each.claim) for each in premises} <= model, f"seed {seed}:\n{program.text}\n{text}"
            asked, answered = asked + 1, answered + bool(expected)
    assert answered > asked / 3


@pytest.mark.parametrize("step", ["e(X, Y), p(Y, Z)", "p(Y, Z), e(X, Y)", "p(X, Y), e(Y, Z)", "e(Y, Z), p(X, Y)"])
@pytest.mark.parametrize(("question", "answers"), [("p(200, Z)", 100), ("p(X, 100)", 100), ("p(200, 300)", 1)])
def test_a_given_argument_costs_only_what_it_reaches_however_the_closure_is_written(step, question, answers):
    _, table = run(f"p(X, Y) :- e(X, Y). p(X, Z) :- {step}. ?- {question}.", Tables(e=CHAIN), spent := Allowance())
    assert len(table.answers) == answers
    assert spent.rows_seen < 5 * len(CHAIN)  # The whole closure has 45,150 rows.


def test_a_derivation_follows_tail_calls_down_to_the_facts():
    engine, table = run("p(X, Y) :- e(X, Y).\np(X, Z) :- e(X, Y), p(Y, Z).\n?- p(297, Z).", Tables(e=CHAIN))
    assert [(each.depth, each.claim, each.by) for each in derivation(engine, table, (300,))] == [
        (0, "p(297, 300)", "query:2"),
        (1, "e(297, 298)", "fact"),
        (1, "p(298, 300)", "query:2"),
        (2, "e(298, 299)", "fact"),
        (2, "p(299, 300)", "query:1"),
        (3, "e(299, 300)", "fact"),
    ]


def test_a_long_derivation_says_where_it_is_cut():
    engine, table = run("p(X, Y) :- e(X, Y). p(X, Z) :- e(X, Y), p(Y, Z). ?- p(0, 300).", Tables(e=CHAIN))
    premises = derivation(engine, table, ())
    assert len(premises) < 110
    assert premises[-1].by == "cut"


def test_rows_time_and_depth_are_bounded():
    product = "?- e(A, _), e(B, _), e(C, _), e(D, _)."
    with pytest.raises(kenning.QueryTooLarge, match="over 5000 rows"):
        run(product, Tables(e=CHAIN), Allowance(max_rows=5000))
    with pytest.raises(kenning.QueryTooLarge, match="--timeout"):
        run(product, Tables(e=CHAIN), Allowance(seconds=1e-9))
    assert run(chain(MAX_DEPTH - 2))[1].answers
    with pytest.raises(kenning.QueryTooLarge, match="levels deep"):
        run(chain(MAX_DEPTH))


def test_a_wide_row_counts_as_several():
    def seen(width):
        run(f"?- e(A, _), w({', '.join('_' * width)}).", Tables(e=CHAIN, w=[(1,) * width]), spent := Allowance())
        return spent.rows_seen

    assert seen(200) > 8 * seen(1)


def test_a_join_of_stated_facts_costs_their_number_and_not_its_square():
    facts = "".join(f"e({a}, {b}). " for a, b in CHAIN)
    _, table = run(f"{facts} ?- e(A, B), e(B, C).", allowance=Allowance(max_rows=30 * len(CHAIN)))
    assert len(table.answers) == len(CHAIN) - 1


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (" " * MAX_CHARACTERS + "p.", "characters"),
        (f"p({'1, ' * MAX_TOKENS}1).", "words and signs"),
        ("?- p" + "(" * 100_000, "words and signs"),
        (chain(MAX_PREDICATES), "predicates"),
    ],
    ids=["characters", "terms", "brackets", "predicates"],
)
def test_a_program_past_a_limit_is_refused_before_it_is_planned(text, says):
    with pytest.raises(kenning.BadProgram, match=says) as raised:
        run(text)
    assert raised.value.code == "program-too-large"


@pytest.mark.parametrize(
    ("test", "found"),
    [
        ('starts_with(X, "src/")', {"src/a.py::f"}),
        ('ends_with(X, ".md#b")', {"docs/a.md#b"}),
        ('includes(X, "a.")', {"src/a.py::f", "docs/a.md#b"}),
        ('not matches(X, "*.py")', {"docs/a.md#b", 7}),
    ],
)
def test_string_tests_hold_only_for_strings(test, found):
    _, table = run(f'v("src/a.py::f"). v("docs/a.md#b"). v(7). ?- {test}, v(X).')
    assert {value for (value,) in table.answers} == found


@pytest.mark.parametrize(
    ("text", "code", "where", "says"),
    [
        ("p(1).\r\n?- p(X) p(Y).", "syntax-error", (2, 9), "expected `,` or `.`"),
        ("?- p('a').", "syntax-error", (1, 6), "double quotes"),
        ('?- p("a).', "syntax-error", (1, 6), "no closing quote"),
        ('?- p("\\q").', "syntax-error", (1, 6), "escapes"),
        ('?- p("\\ud800").', "syntax-error", (1, 6), "Unicode"),
        ("\ufeff?- p(\u201ca\u201d).", "syntax-error", (1, 6), "straight double quotes"),
        ("p(1).\n<<<<<<< HEAD\np(2).", "syntax-error", (2, 1), "merge conflict"),
        ("n(0). n(Y) :- n(X), Y = X + 1.", "syntax-error", (1, 27), "no arithmetic"),
        ('?- X = a"\udcff".', "syntax-error", (1, 9), 'found `"\\udcff"`'),
        ("p(1.5).", "syntax-error", (1, 3), "a number is whole"),
        ("p(X)", "syntax-error", (1, 5), "a question starts with"),
        ("?- P(X).", "syntax-error", (1, 4), "small letter"),
        ("colour(1). ?- color(X).", "unknown-predicate", (1, 15), "did you mean colour/1"),
        ("p(1). ?- p(X, Y).", "unknown-predicate", (1, 10), "did you mean p/1"),
        ("p(X, Y) :- q(X). q(1). ?- q(1).", "unsafe-rule", (1, 1), "nothing binds Y"),
        ("q(1). ?- not q(X).", "unsafe-rule", (1, 10), "nothing binds X"),
        ("q(1). ?- q(X), X < Y.", "unsafe-rule", (1, 16), "nothing binds Y"),
        ("q(1). ?- N = count { K : q(_) }.", "unsafe-rule", (1, 10), "nothing binds K"),
        ("p :- not q. q :- r. r :- p. ?- p.", "unstratified", (1, 6), "p/0 -> q/0 -> r/0 -> p/0"),
        ("p(N) :- N = count { K : p(K) }. ?- p(N).", "unstratified", (1, 25), "its own count"),
    ],
)
def test_each_fault_has_its_own_code_and_position(text, code, where, says):
    with pytest.raises(kenning.BadProgram, match=re.escape(says)) as raised:
        run(text)
    assert (raised.value.code, (raised.value.line, raised.value.column), raised.value.exit_code) == (code, where, 2)


def test_a_mangled_program_is_answered_or_refused():
    rng, refused = random.Random(0), 0
    words = re.findall(
        r'\w+|:-|\?-|".*?"|\S', 'q(1, "a"). p(X) :- q(X, _), not q(2, X), N = count { Y : q(X, Y) }, N > 0. ?- p(X).'
    )
    for _ in range(500):
        mangled = list(words)
        mangled[rng.randrange(len(words))] = rng.choice([*words, "", "\0", "é", "9" * 30])
        try:
            run(" ".join(mangled))
        except kenning.BadProgram:
            refused += 1
    assert 250 < refused < 500
