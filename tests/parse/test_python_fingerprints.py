import ast
from pathlib import Path

import black
import pytest

from kenning.parse.fingerprints import fingerprints
from kenning.parse.languages import parse


def prints(text):
    parsed = parse("a.py", text)
    assert parsed.problem is None
    return dict(zip((block.id for block in parsed.blocks), fingerprints(text, parsed.blocks), strict=True))


def of_body(body):
    return prints("def f(a, b):\n" + "".join(f"    {line}\n" for line in body.split("\n")))["a.py::f"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return a, b", "return (\n    a,\n    b,\n)"),
        ("a[(1, 2)]", "a[1, 2]"),
        ("a, b", "(a, b)"),
        ("x: List[a.B | None] = 1", "x: (\n    List[\n        a.B\n        | None\n    ]\n) = 1"),
        ("x: Dict[a, b] = 1", "x: Dict[\n    a,\n    b,\n] = 1"),
        ("sum((x for x in a))", "sum(x for x in a)"),
        ("with a as x, b as y: pass", "with (\n    a as x,\n    b as y,\n):\n    pass"),
        ("del (a, b)", "del a, b"),
        ("for (x, y) in a: pass", "for x, y in a:\n    pass"),
        ("return 'it\\'s' '\\xAB'", 'return u"it\'s\\xab"'),
        ("return 0XFF, 1E5, 1_0., .5J", "return 0xff, 1e5, 1_0.0, 0.5j"),
        ("'old words'\nreturn a", '("new " "words")\nreturn a'),
        ("a(); b()", "a()  # first\nb()"),
    ],
)
def test_what_a_formatter_changes_keeps_the_fingerprint(before, after):
    assert of_body(before) == of_body(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("return 1", "return 1.0"),
        ("return 'a b'", "return 'a  b'"),
        ("return 'a'", "return b'a'"),
        ("return '\\n'", "return r'\\n'"),
        ("return '\\x41B'", "return '\\x41b'"),
        ("return f'{a:.2f}'", "return f'{a:.3f}'"),
        ("return f'{a:{b}d}'", "return f'{a:{b}x}'"),
        ("return '{a}'", "return f'{a}'"),
        ("return a < b", "return a <= b"),
        ("return (a + b) * 2", "return a + b * 2"),
        ("return a", "return a,"),
        ("return a[0]", "return a[0,]"),
        ("return a(b, 1)", "return a((b, 1))"),
        ("x: Literal[1, -1]", "x: Literal[1 - 1]"),
        ("if a:\n    a()\nb()", "if a:\n    a()\n    b()"),
    ],
)
def test_a_literal_an_operator_or_an_indent_changes_the_fingerprint(before, after):
    assert of_body(before) != of_body(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("class A:\n    @b\n    def f(self): pass\n", "class A:\n    @b\n# outdented\n    def f(self): pass\n"),
        ("def f():\n    return (a +\n        b)\n", "def f():\n    return (a +\nb)\n"),
        ("if a: x = 1; y = 2\n", "if a:\n    x = 1\n    y = 2\n"),
        (
            "@overload\ndef f(a: L[1, 2]): ...\ndef f(a): pass\n",
            "@overload\ndef f(a: L[\n1,\n2,\n]): ...\ndef f(a): pass\n",
        ),
    ],
)
def test_layout_changes_no_id_and_no_fingerprint(before, after):
    assert prints(before) == prints(after)


def test_a_method_keeps_its_fingerprint_when_it_is_renamed_or_gains_a_neighbour():
    alone = prints("class A:\n    def f(self):\n        return 'f'\n")
    beside = prints("class A:\n    def g(self):\n        return 'f'\n    def h(self): pass\n")
    assert alone["a.py::A.f"] == beside["a.py::A.g"]


@pytest.mark.parametrize("width", [40, 200])
def test_black_changes_no_fingerprint_of_a_real_module(width):
    text = Path(ast.__file__).with_name("textwrap.py").read_text()
    assert prints(black.format_str(text, mode=black.Mode(line_length=width))) == prints(text)
