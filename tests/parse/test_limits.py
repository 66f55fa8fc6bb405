"""Whatever a file holds, it is parsed or else kept as text with the reason."""

import pytest

from kenning.model.blocks import Kind
from kenning.parse import limits
from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import language_for, parse
from kenning.parse.specs import spec_of

AROUND_AN_EXPRESSION = {
    "a.py": "def g():\n    x = %s\n",
    "a.ts": "function g() { x = %s; }\n",
    "a.go": "package p\nfunc g() { x := %s }\n",
    "a.java": "class A { void g() { var x = %s; } }\n",
    "a.rs": "fn g() { let x = %s; }\n",
    "a.cc": "void g() { auto x = %s; }\n",
    "a.cs": "class A { void g() { var x = %s; } }\n",
    "a.php": "<?php function g() { $x = %s; }\n",
    "a.rb": "def g\n  x = %s\nend\n",
    "a.scm": "(define (g) %s)\n",
}


def kept_as_text(path, text):
    """The reason."""
    parsed = parse(path, text)
    assert {block.kind for block in parsed.blocks[1:]} == {Kind.CHUNK}
    assert len(set(fingerprints(text, parsed.blocks[1:3]))) == len({text[b.begin : b.stop] for b in parsed.blocks[1:3]})
    return parsed.problem


@pytest.mark.parametrize("path", [path for path in AROUND_AN_EXPRESSION if path != "a.scm"])
def test_deep_nesting_is_reported(path):
    assert kept_as_text(path, AROUND_AN_EXPRESSION[path] % ("f(" * 1100 + "a" + ")" * 1100)) == "nested too deeply"


def test_scheme_takes_any_depth():
    assert parse("a.scm", "(define (g) " + "(f " * 1100 + ")" * 1101).blocks[1].id == "a.scm::g"


@pytest.mark.parametrize("path", AROUND_AN_EXPRESSION)
def test_a_merge_conflict_is_reported_as_such(path):
    text = AROUND_AN_EXPRESSION[path] % "\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> topic\n"
    assert parse(path, text).problem == f"merge conflict at line {text.splitlines().index('<<<<<<< HEAD') + 1}"


@pytest.mark.parametrize("path", ["a.md", "a.mdx", "a.rst", "a.txt", "a.json", "a.yaml", "a.toml", "Makefile"])
def test_a_merge_conflict_in_prose_or_data_is_reported_as_such(path):
    assert parse(path, "\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> topic\n").problem == "merge conflict at line 2"


def test_a_page_may_show_conflict_markers_as_code():
    assert parse("a.md", "# Merging\n\n```\n<<<<<<< HEAD\n1\n=======\n2\n>>>>>>> topic\n```\n").problem is None


def test_too_many_blocks_are_reported(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BLOCKS_IN_FILE", 3)
    assert kept_as_text("a.md", "# a\n# b\n# c\n") == "more than 3 blocks"


def test_a_long_line_is_refused_only_if_many_blocks_share_it():
    padding = f"/* {'x' * limits.MAX_SHARED_LINE} */"
    assert parse("a.c", f"int a, b; {padding}").problem is None
    assert kept_as_text("a.c", "".join(f"int a{n};" for n in range(20)) + padding).endswith("many blocks, at line 1")


def test_a_fault_in_a_parser_costs_only_that_file(monkeypatch):
    monkeypatch.setattr(language_for(spec_of("a.go")), "parse", lambda path, text: [][0])
    assert kept_as_text("a.go", "package p\n") == "a fault in Kenning's parser (IndexError)"


def test_a_fingerprint_does_not_depend_on_pythons_stack():
    text = f"fn b() {{ use {'a::{' * 600}b{'}' * 600}; }}\n"
    flat = f"fn b() {{ use {'a::' * 600}b; }}\n"
    blocks = parse("a.rs", "fn b() {}\n").blocks[1:]
    assert fingerprints(text, blocks) == fingerprints(flat, blocks)


def test_a_block_on_which_its_language_fails_falls_back_on_its_words_alone(monkeypatch):
    text, go = "package p\nfunc a() {}\nfunc b() { 1 }\nfunc c() {}\n", language_for(spec_of("a.go"))
    expand = go.expand
    monkeypatch.setattr(go, "expand", lambda node: [][0] if node.type == "int_literal" else expand(node))
    schemes = [each.partition(":")[0] for each in fingerprints(text, parse("a.go", text).blocks[1:])]
    assert schemes == ["go1", "text1", "go1"]


@pytest.mark.parametrize(
    "expression", ["a + " * limits.MAX_TREE_DEPTH, "a<" * (limits.MAX_OPEN_ANGLES + 1)], ids=["a sum", "open angles"]
)
def test_what_would_exhaust_the_grammars_stack_or_memory_is_reported(expression):
    assert kept_as_text("a.cs", AROUND_AN_EXPRESSION["a.cs"] % expression) == "nested too deeply"


def test_a_grammar_that_runs_past_its_time_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS_FOR_ANY_FILE", -limits.ALWAYS_QUICK)
    assert kept_as_text("a.py", "# c\n" * limits.ALWAYS_QUICK) == "too slow to parse"


def test_a_manifest_that_names_no_possible_file_is_passed_over(repo):
    files = {
        "package.json": r'{"dependencies": {"b": "file:\ud800", "c": "link:../c"}}',
        "a.js": "import 'b'; import 'c'",
    }
    (repo.root.parent / "c").mkdir()
    (repo.root.parent / "c/index.js").write_text("")
    assert {rel for _, rel, _ in repo.write(files).graph()[1]} == {"contains"}


def test_work_that_runs_past_its_time_is_stopped(monkeypatch):
    def endless(path, text):
        while text:
            pass

    monkeypatch.setattr(limits, "SECONDS_FOR_ANY_FILE", -limits.ALWAYS_QUICK)
    monkeypatch.setattr(language_for(spec_of("a.go")), "parse", endless)
    assert kept_as_text("a.go", "a\n" * limits.ALWAYS_QUICK) == "too slow to parse"


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("void f() { EXPECT_THROW(g(), int); }\nstruct NAME(Slot) { int a; };\n", None),
        ("void f() { EXPECT_THROW(g(), int); }\n\nvoid h() { a = 1 b = 2; }\n", "syntax error at line 3"),
        ("void f() { CHECK(g());\n", "syntax error at line 1"),
    ],
)
def test_in_c_only_the_errors_that_no_macro_explains_are_reported(text, problem):
    assert parse("a.cc", text).problem == problem


def test_a_name_that_spans_lines_gives_an_id_of_one_line():
    assert parse("a.rb", "class A::\n  B\nend\n").blocks[1].id == "a.rb::A.B"


def test_a_number_of_any_length_has_a_fingerprint():
    text = f"const big = 1{'0' * 9000}n;\n"
    assert fingerprints(text, parse("a.js", text).blocks[1:])[0].startswith("js1:")
