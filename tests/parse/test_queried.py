"""The languages that a query describes. Their samples state their blocks and edges."""

import re
from pathlib import Path

import pytest
from repository import PROJECT, ids

from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse, queried
from kenning.parse.specs import TEXT, queried as specs, spec_of
from kenning.parse.specs.choosing import chosen

# A file of each sample, a documented block in it, and an edit to that block's code.
BLOCKS = {
    "kotlin/shop/Cart.kt": ("Cart", '"cart"', '"cart "'),
    "scala/shop/Cart.scala": ("Cart", ".sum", ".max"),
    "swift/Sources/Shop/Cart.swift": ("Cart", "Int = 1", "Int = 2"),
    "objc/Shop/Cart.m": ("Cart", "rounded(1)", "rounded(2)"),
    "elixir/lib/cart.ex": ("Shop.Cart.total", ") + total", ") - total"),
    "lua/lua/shop/cart.lua": ("Cart.total", "sum = 0", "sum = 1"),
    "zig/src/cart.zig": ("Cart", "*const Cart", "*Cart"),
    "haskell/src/Shop/Cart.hs": ("total", "Cart -> Int", "Cart -> Word"),
    "ocaml/lib/cart.ml": ("total", "let rec total", "let total"),
    "julia/src/Shop.jl": ("Cart", "{Int}", "{UInt}"),
    "perl/lib/Shop/Cart.pm": ("Shop.Cart.total", "($self)", "$self"),
    "powershell/Cart.ps1": ("Get-Total", "[Cart] $cart", "$cart"),
    "shell/bin/cart.sh": ("total", '"${LIMIT}"', "${LIMIT}"),
    "solidity/src/Cart.sol": ("Cart", "external", "public"),
    "sql/migrations/001_carts.sql": ("cart", " NOT NULL", ""),
    "hcl/main.tf": ("cloud_bucket.carts", "-carts", "- carts"),
    "css/cart.css": (".cart-.total", "1s", "2s"),
    "dockerfile/Dockerfile": ("build", "RUN make $HOME", "RUN make"),
    "make/Makefile": ("all", "cart.o clean", "cart.o"),
}
TESTS = {
    "kotlin/test/CartTest.kt": ["CartTest.adds-a-line", "CartSpec.a-cart.starts-empty"],
    "scala/test/CartSuite.scala": ["CartSuite.adds-a-line", "CartSuite.cost"],
    "swift/Tests/ShopTests/CartTests.swift": ["CartTests.testAdding"],
    "objc/ShopTests/CartTests.m": ["CartTests.testAdding"],
    "elixir/test/cart_test.exs": ["Shop.CartTest.a-cart.starts-empty"],
    "lua/spec/cart_spec.lua": ["a-cart.starts-empty"],
    "zig/src/cart.zig": ["starts-empty"],
    "haskell/test/CartSpec.hs": ["spec.a-cart.starts-empty"],
    "ocaml/lib/cart.ml": ["starts-empty"],
    "julia/test/runtests.jl": ["starts-empty"],
    "perl/t/cart.t": ["starts-empty"],
    "powershell/Cart.Tests.ps1": ["a-cart.starts-empty"],
    "shell/test/cart.bats": ["rounds-down"],
    "solidity/test/Cart.t.sol": ["CartTest.test_adding"],
    "hcl/tests/cart.tftest.hcl": ["makes_a_bucket"],
}


def sample(path):
    return (PROJECT / "tests/samples" / path).read_text()


def block_in(path, text, name):
    return next(block for block in parse(path, text).blocks if block.id == f"{path}::{name}")


def fingerprint_in(path, text, name):
    return fingerprints(text, [block_in(path, text, name)])


@pytest.mark.parametrize("spec", specs.QUERIED, ids=lambda spec: spec.name)
def test_a_language_takes_under_150_lines_and_has_a_sample(spec):
    (statement,) = re.findall(rf'(?ms)^\w+ = \S+\n    name="{spec.name}".*?^\)', Path(specs.__file__).read_text())
    query = (Path(queried.__file__).parent / f"queries/{spec.name}.scm").read_text()
    assert len(statement.splitlines()) + len(query.splitlines()) < 150
    assert spec in map(spec_of, BLOCKS)


@pytest.mark.parametrize("path", BLOCKS)
def test_a_fingerprint_follows_the_code_and_not_its_comments(path):
    text, (name, old, new) = sample(path), BLOCKS[path]
    assert block_in(path, text, name).doc
    reworded = re.sub(r"@(edge|block|maybe|never)|customer|sum of", "another word", text)
    assert fingerprint_in(path, reworded, name) == fingerprint_in(path, text, name)
    assert fingerprint_in(path, text.replace(old, new), name) != fingerprint_in(path, text, name)


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        ("a.sql", "CREATE TABLE a (b int NOT NULL);", "create table a (\n  b int not null\n);"),
        ("a.scala", "class a { def b(c: Int) = c+1 }", "class a {\n  def b(c: Int) =\n    c + 1\n}"),
        ("a.kt", "fun a(b: Int) = b+1", "fun a(\n    b: Int,\n) = b + 1"),
    ],
)
def test_a_fingerprint_ignores_layout(path, one, other):
    assert fingerprint_in(path, one, "a") == fingerprint_in(path, other, "a")


@pytest.mark.parametrize("path", TESTS)
def test_tests_are_known(path):
    found = [block.id.partition("::")[2] for block in parse(path, sample(path)).blocks if block.test]
    assert found == TESTS[path]


def test_some_files_are_known_by_their_names():
    paths = [
        "a/Dockerfile",
        "Dockerfile.dev",
        "Dockerfile.md",
        "Dockerfile.dockerignore",
        "a.b/Makefile",
        "Makefile.am",
    ]
    assert [spec_of(path).name for path in paths] == ["dockerfile", "dockerfile", "markdown", "text", "make", "text"]


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("a.m", "function y = twice(x)\n  y = 2 * x;\nend\n", TEXT.name),
        ("a.pl", "parent(tom, bob).\n", TEXT.name),
        ("a.h", "@interface Cart : NSObject\n@end\n", "objc"),
        ("bin/settle", "#!/usr/bin/env bash\n", "shell"),
    ],
)
def test_a_shared_suffix_is_settled_by_the_content(path, text, language):
    assert chosen(path, text.encode()) == language


def test_a_dialect_that_the_grammar_lacks_is_no_syntax_error():
    parsed = parse("a.sql", "PRAGMA foreign_keys=OFF;\nCREATE TABLE loan (days integer);\n")
    assert (parsed.problem, parsed.blocks[1].id) == (None, "a.sql::loan")
    assert parse("a.lua", "function f(\n").problem


def test_a_long_stretch_that_defines_nothing_is_cut_into_chunks():
    blocks = parse("a.sh", "f() { :; }\n" + "echo one more line\n" * 300).blocks
    assert [block.id for block in blocks] == ["a.sh", "a.sh::f", "a.sh#1", "a.sh#2", "a.sh#3"]


def test_an_id_that_is_a_selector_can_be_read(repo):
    repo.write({"a.css": "#sum::before { top: 0 }\n\na[href$='.pdf'] > b:not(.c) { top: 1px }\n"})
    blocks = [name for name in repo.graph()[0] if name != "a.css"]
    assert [ids(repo.workspace.read(name)) for name in blocks] == [[name] for name in blocks]
    assert len(blocks) == 2


PYTHON = {"a.py": "def f(): pass\n", "test_a.py": "from a import f\n\ndef test_f():\n    f()\n"}
JAVA = {"A.java": "class A { static void f() {} }\n", "ATest.java": "class ATest { @Test void t() { A.f(); } }\n"}


@pytest.mark.parametrize(
    ("files", "doubt"),
    [
        ({"a.zig": 'fn f() void {}\ntest "f" { f(); }\n'}, "a.zig is in a language whose calls are only partly"),
        (JAVA | {"B.kt": "class B\n"}, "B.kt is in a language whose calls are only partly"),
        ({"a.c": "void f(void) {}\n", "b.zig": "extern fn g() void;\n"}, "b.zig is in a language"),
        (PYTHON | {"a.bats": '@test "runs" {\n  shop\n}\n'}, "a.bats may run it in another process"),
    ],
)
def test_impact_is_not_complete_where_a_queried_language_may_hide_a_test(repo, files, doubt):
    assert any(doubt in each for each in repo.write(files).workspace.impact("f", tests=True).doubts)


def test_a_script_with_no_tests_casts_no_doubt_on_another_language(repo):
    assert repo.write(PYTHON | {"tests/up.sh": "up() { :; }\n"}).workspace.impact("f", tests=True).complete


def test_a_test_that_names_a_script_is_affected_by_its_functions(repo):
    repo.write({"settle.sh": "owed() { :; }\n", "test_a.py": "def test_it(copy):\n    copy('settle.sh')\n"})
    assert ids(repo.workspace.impact("owed", tests=True)) == ["test_a.py::test_it"]
