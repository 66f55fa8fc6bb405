"""Go, Java and Rust, one file at a time: blocks, tests and fingerprints."""

import random
from pathlib import Path

import pytest

from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse

SAMPLES = Path(__file__).parent.parent / "samples"
SOURCES = sorted(path for suffix in ("go", "java", "rs") for path in SAMPLES.rglob(f"*.{suffix}"))


def blocks(path, text):
    parsed = parse(path, text)
    assert parsed.problem is None
    return {block.id.partition("::")[2]: block for block in parsed.blocks}


def prints(path, text):
    found = blocks(path, text)
    return dict(zip(found, fingerprints(text, list(found.values())), strict=True))


@pytest.mark.parametrize(
    ("path", "text", "name", "signature", "doc", "header"),
    [
        ("a.go", "package a\n\n// F is.\n// Truly.\nfunc (t *T) F(\n\ta int,\n) error {\n}\n", "T.F", "func (t *T) F(a int) error", (3, 4), (5, 7)),
        ("a.go", "package a\ntype (\n\tA int // Not of B.\n\t// B is.\n\tB struct {\n\t}\n)\n", "B", "type B struct", (4, 4), (5, 5)),
        ("a.go", "// Package a is.\npackage a\nfunc f() {}\n", "", "", (1, 1), None),
        ("A.java", "class A {\n/** Is.\n */\n@Deprecated(since = 1)\npublic int f(int a)\nthrows E {\n}\n}\n", "A.f", "public int f(int a) throws E", (2, 3), (5, 6)),
        ("A.java", "interface A {\n/** Is. */\nint f();\n}\n", "A.f", "int f()", (2, 2), (3, 3)),
        ("a.rs", "impl<T> A<T> {\n/// Is.\n/// Truly.\n#[inline]\npub fn f(&self) -> T {\n}\n}\n", "A.f", "pub fn f(&self) -> T", (2, 3), (5, 5)),
        ("a.rs", "//! The crate.\n\n/// Is.\ntrait A {\nfn f(\n&self,\n);\n}\n", "A.f", "fn f(&self)", None, (5, 7)),
        ("a.rs", "//! The crate.\n//! More.\nfn f() {}\n", "", "", (1, 2), None),
        ("a.rs", "//! The crate.\n/// Is.\nfn f() {}\n", "f", "fn f()", (2, 2), (3, 3)),
    ],
)  # fmt: skip
def test_a_block_has_its_signature_and_doc_comment(path, text, name, signature, doc, header):
    block = blocks(path, text)[name]
    assert (block.signature, block.doc, block.header) == (signature, doc, header)


GO_TESTS = """package a
func TestA(t *testing.T) {}
func FuzzA(f *testing.F) {}
func Example() {}
func (s *Suite) TestB() {}
func TestMain(m *testing.M) {}
func Testimony() {}
"""
JAVA_TESTS = """class A extends TestCase {
@org.junit.Test void a() {}
@ParameterizedTest @ValueSource(ints = 1) void b(int n) {}
public void testC() {}
private void testHelper() {}
@BeforeEach void before() {}
}
class B { public void testConnection() {} }
"""
RUST_TESTS = """#[cfg(test)] fn helper() {}
#[tokio::test(flavor = "multi_thread")] async fn a() {}
mod tests {
#[test]
// It must.
#[should_panic]
fn b() {}
fn test_helper() {}
}
"""


@pytest.mark.parametrize(
    ("path", "text", "tests"),
    [
        ("a_test.go", GO_TESTS, ["TestA", "FuzzA", "Example", "Suite.TestB"]),
        ("a.go", GO_TESTS, []),
        ("A.java", JAVA_TESTS, ["A.a", "A.b", "A.testC"]),
        ("a.rs", RUST_TESTS, ["a", "tests.b"]),
    ],
)
def test_the_tests_are_those_that_a_runner_collects(path, text, tests):
    assert [name for name, block in blocks(path, text).items() if block.test] == tests


FORMATTED = [
    ("a.go", "func f(a int)(int){if (a>0X1F){return 1E3;};return g(a,\n)}", "// F.\nfunc f(a int) int {\n\tif a > 0x1F { // Big.\n\t\treturn 1e3\n\t}\n\treturn g(a)\n}"),
    ("a.go", 'import ("b";"a")\nvar x=1;var y=2', 'import (\n\t"a"\n\t"b"\n)\n\nvar x = 1\nvar y = 2'),
    ("a.go", "type I interface{A();B()}", "type I interface {\n\t// A is.\n\tA()\n\tB()\n}"),
    ("A.java", "import b.B;import a.A;class A{final static int X=1;A(){}int f(){return(1);}}", "import a.A;\n\n/** A. */\nclass A {\n  static final int X = 1;\n\n  A() {}\n\n  int f() {\n    return 1; // One.\n  }\n}"),
    ("A.java", 'class A { String f() { return "one two " + n; } }', 'class A {\n  String f() {\n    return "one "\n        + "two " + n;\n  }\n}'),
    ("A.java", 'class A {\nString f() { return """\n  a\n   b\n  """; }\n}', 'class A {\nString f() { return """\n      a\n       b\n      """; }\n}'),
    ("a.rs", "impl A{fn f(){g(|x|{x},);match x{|1=>{2}_=>return}}fn g(){return}}", "impl A {\n    /// F.\n    fn f() {\n        g(|x| x);\n        match x {\n            1 => 2,\n            _ => {\n                return;\n            }\n        }\n    }\n    fn g() {\n        return;\n    }\n}"),
    ("a.rs", "use b::{y,x};use a::{z};mod d;mod c;#[derive(A)]#[derive(B)]struct S{a:u8}", "use a::z;\nuse b::{x, y};\nmod c;\nmod d;\n#[derive(A, B)]\nstruct S {\n    a: u8,\n}"),
    ("a.rs", "extern fn f(){assert!(g(|x|x),vec!(1))}", 'extern "C" fn f() {\n    assert!(\n        g(|x| { x }), /* Why. */\n        vec![1,],\n    )\n}'),
]  # fmt: skip


@pytest.mark.parametrize(("path", "before", "after"), FORMATTED)
def test_formatting_and_comments_change_no_fingerprint(path, before, after):
    start = "package a\n" if path.endswith(".go") else ""
    assert prints(path, f"{start}{before}\n") == prints(path, f"{start}{after}\n".replace("\n", "\r\n"))


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.go", "func f() int { return (a + b) * c }", "(a + b) * c", "a + b*c"),
        ("a.go", 'func f() string { return "a b" }', "a b", "a  b"),
        ("a.go", "func f(a *T) {}", "*T", "T"),
        ("a.go", "const (\n\ta = iota\n\tf\n)", "\tf", "\tb\n\tf"),
        ("A.java", "class f { private int a; }", "private", "public"),
        ("A.java", 'class f { String a = 1 + 2 + "x"; }', '1 + 2 + "x"', '1 + (2 + "x")'),
        ("A.java", "@A class f {}", "@A", "@B"),
        ("a.rs", "fn f() { g() }", "g()", "g();"),
        ("a.rs", "fn f() { let a = (1,); }", "(1,)", "(1)"),
        ("a.rs", "fn f() { m!(a => b); }", "=>", "->"),
        ("a.rs", "fn f() { vec![a; b]; }", ";", ","),
        ("a.rs", "fn f() { g(|| { h(); }) }", "h();", "h()"),
        ("a.rs", "#[derive(A)]\nstruct f;", "A", "B"),
    ],
)
def test_a_change_of_meaning_changes_the_fingerprint(path, text, old, new):
    text = f"package a\n{text}\n" if path.endswith(".go") else text
    assert prints(path, text)["f"] != prints(path, text.replace(old, new, 1))["f"]


@pytest.mark.parametrize("source", SOURCES, ids=lambda source: source.relative_to(SAMPLES).as_posix())
def test_half_written_code_still_has_blocks_and_fingerprints(source):
    text, chance = source.read_text(), random.Random(source.name)
    for _ in range(10):
        cut = chance.randrange(len(text))
        broken = text[:cut] + text[cut + chance.randrange(30) :]
        found = parse(source.name, broken).blocks
        assert len({block.id for block in found}) == len(fingerprints(broken, found))
