"""Valid code that a grammar cannot read is no syntax error, and broken code still is."""

import pytest

from kenning import DoesNotParse, Workspace
from kenning.features.notes.fingerprints import fingerprints_in
from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import language_for, parse
from kenning.parse.specs import spec_of

LAGGING = [
    ("a.go", 'package a\nvar one = []T{{A: new("a@b)"), B: new(wanted(1))}}\nfunc last() {}'),
    ("a.go", "package a\nfunc (r R) one[T any](x T) { wanted() }\nfunc last() {}"),
    ("a.ts", "interface I {\n  a: 1\n  instanceof_a: 1\n}\nfunction last() { wanted() }\nfunction wanted() {}"),
    ("a.ts", "import { wanted } from 'a';\nconst one = wanted<typeof import('b')>();\nfunction last() {}"),
    ("a.ts", "import defer * as wanted from 'a';\nexport * from 'b' with { type: 'json' };\nconst last = wanted();"),
    ("a.tsx", 'const wanted = () => <a href="?a&b=1&c=2">a && b {wanted()}</a>;\nfunction last() {}'),
    ("a.js", "function wanted() { return '\0' }\nconst last = () => throw wanted();"),
    ("a.vue", "<script lang=ts>\nimport defer * as wanted from 'a';\nconst last = wanted();\n</script>"),
    ("a.py", "class One[T = int]:\n    def f(self):\n        lazy import a\n        return wanted()\ndef last(): ..."),
    ("A.java", "value class A { A() { check(); super(wanted()); } void last(String @Nullable ... a) {} }"),
    ("a.cs", "class A { void One() { var async = 1; wanted(async); } void last() {} }"),
    ("a.rs", 'unsafe extern "C" { pub safe fn wanted(); }\nfn last() { become wanted(); }'),
    ("a.php", "<?php\nclass A { function __construct(final public int $a) { wanted(); } function last() {} }"),
    ("a.cc", "class A {\nsignals:\n  void one();\nprivate slots:\n  void last() { wanted(); }\n};"),
    ("a.tsx", "const wanted = () => <p>1) R&D &, Q&A & more {wanted()} <b>&</b></p>;\nfunction last() {}"),
    ("A.java", "class A { void last(Object o) { switch (o) { case A _, B _ -> wanted(); default -> {} } } }"),
    ("a.jsx", 'const wanted = () => <p class="a">Drag & drop your files here {wanted()}</p>;\nfunction last() {}'),
    ("a.kt", 'fun last(a: A) = when (a) {\n  is B<*> if (a.b ?: "0") >= "8" -> wanted()\n  else -> 0\n}'),
    ("a.cc", "template class A<B, &C::d>;\nauto last() -> int { return wanted(); }"),
    ("a.kt", "fun last(a: Map<\n  A,\n  B,\n>) {\n  wanted()\n}"),
    ("a.kt", "class A { fun last() { wanted() } }"),
    ("a.swift", "func last(_ a: [3 of Int], ) { if let x = wanted(), { } }"),
    ("a.c", "void last(void) { TRACE(int i); switch (a) { case 1 ... 3: wanted(); } }"),
]
BROKEN = [
    *(("a.py", text) for text in ("def f(:", "def f", "def f(x)\n    pass", "x = = 2", "x = 'a", "retrun x", "[1 2]")),
    *(("a.ts", text) for text in ("function f( {", "export class", "const a = ;", "const = 1", "}")),
    *(("a.go", "package a\n" + text) for text in ("func F() int { return 1 + }", "type A", "var x = new(f(1)")),
    *(("A.java", f"class A {{ {text} }}") for text in ("void f() { g()\n h(); }", "public int\n", "int x = ;")),
    *(("a.ts", text) for text in ("const a f(1);", "a.(1);", "import import a from 'a';")),
    ("A.java", "class A { void f() { g() } }"),
    *(("a.ts", f"function f() {{\n  {text}\n}}") for text in ("a = = = 2", "not valid code", "<<<", "const = ;")),
    *(("a.c", f"void f(void) {{\n  {text}\n}}") for text in ("g(,,)", "a = 1 2", "```", "if a ==", "a b c")),
    ("A.java", "public A extends B {}"),
    ("a.kt", "fun f(a: Int {}"),
    ("a.sh", "f() {\n  if a; then\n    b\n}"),
    ("a.sql", "CREATE TABLE a (id int;"),
    ("a.rb", "def f\n  1"),
    ("a.rs", "fn f() -> { }"),
    ("a.php", "<?php\nfunction f( {"),
    ("a.c", "int f(void) { return 1\n}"),
]
LAST = {"py": "def last(): ...", "go": "func last() {}", "rs": "fn last() {}", "ts": "function last() {}"}


@pytest.mark.parametrize(("path", "text"), LAGGING)
def test_what_a_grammar_lacks_costs_no_block_no_edge_and_no_complaint(path, text):
    parsed = parse(path, text)
    assert path == "a.vue" or language_for(spec_of(path)).tree(path, text + "\n").has_error, "the grammar has caught up"
    assert parsed.problem is None
    assert "last" in [block.name for block in parsed.blocks]
    assert [each for each in parsed.references if "wanted" in each.chain and each.rel == "uses"]


@pytest.mark.parametrize(("path", "text"), BROKEN)
def test_a_typo_is_reported_wherever_it_is(path, text):
    for rest in ("", LAST.get(path.partition(".")[2], "")):
        assert parse(path, f"{text}\n\n{rest}\n").problem.startswith("syntax error at line")


def test_a_typo_is_reported_at_its_own_line_in_a_file_that_the_grammar_lags():
    text = "package a\n\nvar p = new(f(1))\n\nfunc F() int { return 1 + }\n"
    assert parse("a.go", text).problem == "syntax error at line 5"


def test_a_dialect_draws_no_complaint_and_keeps_its_blocks():
    parsed = parse("a.sql", "CREATE TABLE a (\n  b TEXT NOT NULL REFERENCES u ON DELETE CASCADE,\n  c TEXT\n);\n")
    assert (parsed.problem, [block.name for block in parsed.blocks[1:]]) == (None, ["a", "b", "c"])


def test_a_masked_word_keeps_its_spelling():
    blocks = parse("a.ts", "interface Book {\n  title: string\n  in_stock: boolean\n}\n").blocks
    assert (blocks[-1].id, blocks[-1].signature) == ("a.ts::Book.in_stock", "in_stock: boolean")


def test_a_fingerprint_covers_what_is_masked():
    texts = [f"package a\n\nfunc (r R) M[T {bound}](x T) {{}}\n" for bound in ("any", "comparable")]
    one, other = (fingerprints(text, parse("a.go", text).blocks[1:]) for text in texts)
    assert one != other


def test_a_confirmation_of_a_file_holds_though_mending_finds_other_blocks():
    text = "export interface Book {\n  title: string\n  in_stock: boolean\n}\n"
    blocks = parse("b.ts", text).blocks
    assert fingerprints_in(text, blocks, blocks[:1]) == ["signatures1:f423c9b8fb9b2f3f6cfc"]


def test_a_draft_may_add_what_the_grammar_lacks_and_still_may_not_break_the_file(repo):
    repo.write({"a.go": "package a\n\nfunc F() *int { return nil }\n"})
    draft = Workspace(repo.root, writer="me").draft
    draft.write("a.go::F", "func F() *int { return new(len(x)) }\n")
    draft.commit()
    assert "new(len(x))" in repo.text("a.go")
    with pytest.raises(DoesNotParse):
        draft.write("a.go::F", "func F() *int { return new(len(x) }\n")
