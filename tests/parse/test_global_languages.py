"""What C, C++, C#, PHP, Ruby and Scheme give beyond the edges that their samples state."""

import random
import textwrap
from pathlib import Path

import pytest

from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse
from kenning.parse.specs import spec_of
from kenning.text.lines import pieces

SAMPLES = Path(__file__).parent.parent / "samples"
LANGUAGES = ("c", "cpp", "csharp", "php", "ruby", "scheme")


def blocks_of(path, text):
    parsed = parse(path, textwrap.dedent(text).lstrip("\n"))
    assert parsed.problem is None
    return {block.id.partition("::")[2]: block for block in parsed.blocks[1:]}


def prints(path, text):
    parsed = parse(path, text)
    assert parsed.problem is None
    return dict(zip((block.id for block in parsed.blocks), fingerprints(text, parsed.blocks), strict=True))


# A file, the same file as a formatter might leave it, and an edit to the meaning of the block `total`.
RESTYLED = {
    "a.c": (
        "#define TWICE(x) (2*(x))\nstruct line { int cents; int count; }; enum mode { UP, DOWN };\n"
        'int total(struct line*l){puts("a b");return TWICE(l->cents)+1;}\n',
        "/* Doubles. */\n#define TWICE(x) \\\n  (2 * (x))\nstruct line {\n  int cents;  // Each.\n  int count;\n};\n"
        "enum mode {\n  UP,\n  DOWN,\n};\n"
        'int\ntotal (struct line *l)\n{\n  puts ("a "\n "b");\n  return TWICE (l->cents) + 1; /* Tip. */\n}\n',
        ("+1", "-1"),
    ),
    "a.cc": (
        "namespace s { class Cart { public: int size() const; vector<list<int> > rows; }; int total() { return 1; } }",
        "namespace s {\nclass Cart {\n public:\n  /// How many.\n  int size() const;\n  vector<list<int>> rows;\n};\n"
        "int total() {\n  return 1;\n}\n}  // namespace s\n",
        ("return 1;", "\n#ifdef TAX\nreturn 1;\n#endif\n"),
    ),
    "a.cs": (
        "class Cart { int[] a = {1, 2}; int total(bool b) { if (b) return (1 + 2); return 0; } }",
        "class Cart\n{\n  #region All\n  int[] a = { 1, 2, };\n  /// <summary>Sum.</summary>\n  int total(bool b)\n"
        "  {\n    if (b)\n    {\n      return 1 + 2; // Tip.\n    }\n    return 0;\n  }\n  #endregion\n}\n",
        ("1 + 2", "1 * 2"),
    ),
    "a.php": (
        "<?php class Cart { function total($a) { IF ($a) return array('it\\'s', TRUE); return new Line; } }",
        "<?php\nclass Cart\n{\n    /** Sum. */\n    function total($a)\n    {\n        if ($a) {\n"
        '            return ["it\'s", true,]; # Tip.\n        }\n        return new Line();\n    }\n}\n',
        ("TRUE", "FALSE"),
    ),
    "a.rb": (
        "class Cart; def total a; log 'it\\'s', :at => 1000; a.each { |l| l.price() }; %w[x y]; end; end",
        'class Cart\n  # Sum.\n  def total(a)\n    log("it\'s", at: 1_000) # Tip.\n    a.each do |l|\n'
        '      l.price\n    end\n    ["x", "y"]\n  end\nend\n',
        ("l.price", "l.tax"),
    ),
    "a.scm": (
        "(define rate 2) (define (total a) (let ((b 'x)) (+ a b)))",
        ';; Rate.\n(define rate 2)\n(define (total a)\n  "Sum."\n  #| a #| b |# |#\n'
        "  (let ([b (quote x)]) ; Tip.\n    #;(old) (+ a b)))\n",
        ("(+ a b)", "(+ (a b))"),
    ),
}


@pytest.mark.parametrize("path", RESTYLED)
def test_formatting_and_comments_change_no_fingerprint(path):
    text, restyled, _ = RESTYLED[path]
    assert prints(path, text) == prints(path, restyled) == prints(path, restyled.replace("\n", "\r\n"))


@pytest.mark.parametrize("path", RESTYLED)
def test_an_edit_changes_a_fingerprint_and_a_rename_does_not(path):
    text, _, edit = RESTYLED[path]
    before = prints(path, text)
    total = next(block for block in before if block.endswith("total"))
    assert prints(path, text.replace(*edit))[total] != before[total]
    assert prints(path, text.replace("total", "sum"))[total.replace("total", "sum")] == before[total]


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        ("a.rb", 'def f = "a\\n"', "def f = 'a\\n'"),
        ("a.rb", 'def f = "#{a}"', "def f = '#{a}'"),
        ("a.rb", "A = <<~X.strip\n  a\nX\n", "A = <<~X.strip\n  b\nX\n"),
        ("a.rb", "def f\n  g(<<~X, <<~Y)\n  a\n  X\n  b\n  Y\nend", "def f\n  g(<<~X, <<~Y)\n  a\n  X\n  c\n  Y\nend"),
        ("a.rb", "def f = (a + b) * c", "def f = a + b * c"),
        ("a.php", '<?php function f() { return "$a"; }', "<?php function f() { return '$a'; }"),
        ("a.php", '<?php function f() { return "a\\n"; }', "<?php function f() { return 'a\\n'; }"),
        ("a.c", 'char *f(void) { return "a  b"; }', 'char *f(void) { return "a b"; }'),
        ("a.c", "int f(void) { return a + ++b; }", "int f(void) { return a++ + b; }"),
        ("a.cs", "class A { void F() { if (a) { b(); c(); } } }", "class A { void F() { if (a) b(); c(); } }"),
        (
            "a.cs",
            "class A { void F() { if (a) { if (b) c(); } else d(); } }",
            "class A { void F() { if (a) if (b) c(); else d(); } }",
        ),
        ("a.cs", 'class A { string F() => $"{a} b"; }', 'class A { string F() => $"{a} c"; }'),
    ],
)
def test_what_only_looks_like_formatting_changes_the_fingerprint(path, one, other):
    assert list(prints(path, one).values())[-1] != list(prints(path, other).values())[-1]


@pytest.mark.parametrize(
    ("path", "text", "name", "signature"),
    [
        ("a.c", "\n\n/* Adds\n   up. */\nstatic int\ntotal(int a)\n{ return a; }", "total", "static int total(int a)"),
        ("a.h", "//\n\n// Adds\n// up.\n#define TOTAL(a) \\\n  (a)", "TOTAL", "#define TOTAL(a)"),
        (
            "a.h",
            "class A {\n\n// Adds\n// up.\ntemplate <class T>\nT total(T a) const;\n};",
            "A.total",
            "template <class T> T total(T a) const",
        ),
        ("a.cs", "class A {\n\n/// Adds\n/// up.\n[Pure]\nint Total(int a) => a;\n}", "A.Total", "int Total(int a)"),
        (
            "a.php",
            "<?php\n\n/** Adds\n * up. */\n#[Pure]\nfunction total($a): int {}",
            "total",
            "function total($a): int",
        ),
        ("a.rb", "class A\n\n# Adds\n# up.\ndef total(a,\n b) # Both.\nend\nend", "A.total", "def total(a, b)"),
        ("a.scm", ";\n\n;; Adds\n;; up.\n(define (total a)\n a)", "total", "(define (total a) ...)"),
    ],
)
def test_a_definition_has_its_signature_and_its_doc_comment(path, text, name, signature):
    block = next(each for each in parse(path, text).blocks if each.id == f"{path}::{name}")
    assert (block.signature, block.start, block.doc) == (signature, 3, (3, 4))


@pytest.mark.parametrize(
    ("path", "text", "tests"),
    [
        ("tests/a.c", "void test_sum(void) {}\nvoid helper(void) {}\nTest(cart, adds) {}", ["test_sum", "cart.adds"]),
        ("src/a.c", "void test_and_set(void) {}\nPHP_FUNCTION(total) {}", []),
        (
            "a.cc",
            'TEST_P(Cart, Adds) {}\nTEST_CASE("adds up", "[cart]") {}\nBOOST_FIXTURE_TEST_CASE(sums, Cart) {}',
            ["Cart.Adds", "adds up", "sums"],
        ),
        (
            "a.cs",
            "class A { [Fact] void B() {}\n[NUnit.TestCase(1)] void C() {}\n[SetUp] void D() {} }",
            ["A.B", "A.C"],
        ),
        (
            "ATest.php",
            "<?php class ATest { function testB() {}\n/** @test */\nfunction c() {}\n#[Test] function d() {}\n"
            "function e() {} }\ndescribe('cart', function () {\nit('adds up', fn () => 1)->skip();\n});",
            ["ATest.testB", "ATest.c", "ATest.d", "cart.adds up"],
        ),
        (
            "spec/a_spec.rb",
            "describe Cart, '#total' do\n  before { 1 }\n  it 'adds up' do\n  end\n  it { 1 }\nend",
            ["Cart #total.adds up", "Cart #total.it"],
        ),
        (
            "test/a_test.rb",
            "class A\n  def test_b; end\n  def c; end\n  test 'd e' do\n  end\nend",
            ["A.test_b", "A.d e"],
        ),
        ("lib/a.rb", "class A\n  def test_b; end\n  it 'c' do\n  end\nend", []),
        ("a.scm", '(test-group "a"\n (test-eq "b c" 1 1))\n(test-group "d"\n (test-eq 1 1))', ["a.b c", "d"]),
    ],
)
def test_what_a_runner_would_collect_is_a_test(path, text, tests):
    assert [name for name, block in blocks_of(path, text).items() if block.test] == tests


def test_macros_around_declarations_do_not_hide_them():
    header = """
        BEGIN_DECLS
        #if 0
        this is not C {
        #endif
        PUBLIC(char *) name_of(int id) __THROW __nonnull((1));
        always_inline size_t size_of(const char *MY_RESTRICT text) { return 0; }
        DISABLE_WARNINGS(4251)
        class API Store {
          MOCK_METHOD(void, Save, (int id), (override));
          Store() LOCKS(mutex);
          bool operator<(const Store& other) const;
        };
        END_DECLS
    """
    assert list(blocks_of("a.h", header)) == ["name_of", "size_of", "Store", "Store.Store", "Store.operator<"]


def test_a_private_overload_keeps_a_call_from_being_certain_of_the_public_one(repo):
    code = "namespace a {\nstatic void put(bool b) {}\nvoid put(int i) {}\nvoid run() { put(true); }\n}"
    _, edges = repo.write({"a.cc": code}).graph()
    assert [edges["a.cc::run", "calls", f"a.cc::put({each})"]["certain"] for each in ("bool", "int")] == [False, False]


def test_libraries_in_one_file_keep_their_names_apart(repo):
    code = """
        (library (a) (export f) (import (rnrs))
          (define (g) 1)
          (define (f) (g)))
        (library (b) (export) (import (a))
          (define (h) (f) (g)))
    """
    _, edges = repo.write({"a.sls": code}).graph()
    assert {key[::2] for key in edges if key[1] == "calls"} == {("a.sls::f", "a.sls::g"), ("a.sls::h", "a.sls::f")}


@pytest.mark.parametrize("manifest", ["[]", '{"autoload": {"psr-4": {"A": [1]}}}', "{"])
def test_without_a_usable_composer_rule_a_class_defined_twice_is_uncertain(repo, manifest):
    cls = "<?php class A {}"
    repo.write({"composer.json": manifest, "x/A.php": cls, "y/A.php": cls, "b.php": "<?php new A();"})
    _, edges = repo.graph()
    assert [edges["b.php", "calls", f"{each}/A.php::A"]["certain"] for each in "xy"] == [False, False]


@pytest.mark.parametrize("text", ["(define (f) 1)\n(define (g)", '(define (f) 1)\n"open', "(define (f) 1)\n)"])
def test_scheme_reports_where_it_stops_making_sense(text):
    parsed = parse("a.scm", text)
    assert (parsed.problem, parsed.blocks[1].id) == ("syntax error at line 2", "a.scm::f")


def sources(language):
    files = sorted((SAMPLES / language).rglob("*.*"))
    return [file for file in files if spec_of(file.name).name in LANGUAGES]


@pytest.mark.parametrize("language", LANGUAGES)
def test_half_typed_code_still_gives_blocks_that_cover_it(language):
    chance = random.Random(language)
    for file in chance.choices(sources(language), k=30):
        text = file.read_text()
        for _ in range(4):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(["", "(", "}", "::", "é", '"']) + text[at + chance.randrange(9) :]
        blocks = parse(file.name, text).blocks
        assert "".join(text[begin:stop] for _, begin, stop in pieces(blocks)) == text
        assert len(fingerprints(text, blocks)) == len({block.id for block in blocks})


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_graph_is_the_same_whatever_order_the_files_come_in(repo, tmp_path, language):
    whole = type(repo)(tmp_path / "whole").copy_from(SAMPLES / language)
    for file in sorted((SAMPLES / language).rglob("*.*"), reverse=True):
        repo.write({file.relative_to(SAMPLES / language): file.read_bytes()}).workspace.index()
    assert repo.graph() == whole.graph()
