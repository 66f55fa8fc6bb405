"""What replaces or alters a definition from outside changes the hash of its surroundings, and nothing else does."""

import pytest

from kenning.parse.languages import parse
from kenning.parse.surroundings import surroundings

TEXTS = {
    "py": "LIMIT = [5]\nclass Cart:\n    def total(self):\n        return 1\n",
    "js": "let limit = [5]\nfunction price() {}\nclass Cart {\n  total() { return 1 }\n}\n",
    "ts": "let limit: number = 5\n",
    "tsx": "let limit = <b>5</b>\n",
    "rb": "LIMIT = [5]\nclass Cart\n  def total\n    1\n  end\nend\n",
    "scm": "(define limit 5)\n",
    "yaml": "cart:\n  limit: 1\n",
}


def around(suffix: str, name: str, text: str) -> str:
    parsed = parse(f"a.{suffix}", text)
    assert parsed.problem is None
    (block,) = (each for each in parsed.blocks if each.id == f"a.{suffix}::{name}")
    return surroundings(text, parsed.blocks, parsed.imports, block)


@pytest.mark.parametrize(
    ("suffix", "name", "added"),
    [
        ("py", "Cart.total", "Cart.total = len"),
        ("py", "Cart", "Cart.total = len"),
        ("py", "Cart.total", "def patch():\n    Cart.total = len"),
        ("py", "Cart.total", "setattr(Cart, 'total', len)"),
        ("py", "Cart.total", "del Cart.total"),
        ("py", "Cart.total", "    del total"),
        ("py", "Cart.total", "from other import *"),
        ("py", "LIMIT", "LIMIT += [7]"),
        ("py", "LIMIT", "if big:\n    LIMIT[0] = 7"),
        ("py", "LIMIT", "LIMIT.append(7)"),
        ("py", "LIMIT", "del other, LIMIT"),
        ("py", "LIMIT", "for LIMIT in limits: pass"),
        ("py", "LIMIT", "with limits() as LIMIT: pass"),
        ("js", "price", "price = () => 0"),
        ("js", "limit", "limit++"),
        ("js", "limit", "limit.push(7)"),
        ("js", "limit", ";[limit] = limits"),
        ("js", "Cart.total", "Cart.prototype.total = other"),
        ("js", "Cart.total", "Cart.prototype.total = function () {}"),
        ("js", "Cart.total", "Object.defineProperty(Cart.prototype, 'total', other)"),
        ("js", "Cart.total", "Cart = other"),
        ("ts", "limit", "limit *= 2"),
        ("tsx", "limit", "limit = <i>7</i>"),
        ("rb", "Cart.total", "class Cart\n  alias total other\nend"),
        ("rb", "Cart.total", "class Cart\n  alias_method :total, :other\nend"),
        ("rb", "Cart.total", "class Cart\n  undef total\nend"),
        ("rb", "Cart.total", "class Cart\n  prepend Discount\nend"),
        ("rb", "Cart.total", "Cart.define_method(:total) { 2 }"),
        ("rb", "LIMIT", "LIMIT << 7"),
        ("scm", "limit", "(set! limit 7)"),
        ("yaml", "cart.limit", "cart:\n  other: 2"),
    ],
)
def test_a_statement_that_replaces_or_alters_a_definition_counts(suffix, name, added):
    assert around(suffix, name, f"{TEXTS[suffix]}{added}\n") != around(suffix, name, TEXTS[suffix])


@pytest.mark.parametrize(
    ("suffix", "name", "added"),
    [
        ("py", "LIMIT", "def other():\n    LIMIT = 7"),
        ("py", "LIMIT", "class Other:\n    LIMIT = 1\n    LIMIT += 7"),
        ("py", "LIMIT", "other.LIMIT = LIMIT\nprint(LIMIT.count(5))"),
        ("py", "Cart.total", "Cart.other = Cart.total"),
        ("js", "limit", "function other(limit) { limit = 7 }"),
        ("js", "price", "module.exports = price"),
        ("js", "Cart.total", "Cart.prototype.other = function () {}"),
        ("rb", "Cart.total", "class Cart\n  alias other total\n  alias_method :sum, :total\nend"),
        ("rb", "Cart.total", "class Other\n  alias total other\n  prepend Discount\nend"),
        ("rb", "Cart.total", "class Cart\n  alias [] total\n  alias_method :<<, :total\nend"),
        ("js", "price", "prototype[name] = other"),
        ("scm", "limit", "(define (other limit) (set! limit 7))"),
        ("yaml", "cart.limit", "---\ncart:\n  limit: 2"),
    ],
)
def test_a_use_or_a_namesake_elsewhere_does_not(suffix, name, added):
    assert around(suffix, name, f"{TEXTS[suffix]}{added}\n") == around(suffix, name, TEXTS[suffix])


GETTER = "class Cart:\n    @property\n    def total(self): ...\n"
CGO = 'package a\n\n{}\nimport "C"\n\n// Limit is the most.\nfunc Limit() int {{ return C.limit }}\n'


@pytest.mark.parametrize(
    ("suffix", "name", "before", "after"),
    [
        ("py", "N", "N = 1\nN += 2\n", "N = 1\nN += 3\n"),
        ("py", "N", "N = 1\n", "#!/usr/bin/python\n# -*- coding: latin-1 -*-\nN = 1\n"),
        ("py", "N", "N = 1\n", "# /// script\n# dependencies = ['a']\n# ///\nN = 1\n"),
        ("py", "Cart.total", GETTER, GETTER + "    @total.getter\n    def total(self): return 2\n"),
        ("rb", "N", "N = 1\n", "# encoding: binary\n\nN = 1\n"),
        ("go", "Limit", CGO.format("// int limit = 1;\n// int b;"), CGO.format("// int limit = 2;\n// int b;")),
        ("go", "Limit", CGO.format("/*\nint limit = 1;\n*/"), CGO.format("/*\nint limit = 2;\n*/")),
        ("json", "a.b", '{\n"a": {\n"b": 1\n}\n}\n', '{\n"a": {\n"b": 1\n},\n"a": 2\n}\n'),
    ],
)
def test_an_edit_outside_that_changes_its_meaning_counts(suffix, name, before, after):
    assert around(suffix, name, after) != around(suffix, name, before)


@pytest.mark.parametrize(
    ("suffix", "name", "before", "after"),
    [
        ("py", "N", "N = ''\nN += 'a'\n", 'N = ""\r\n\r\nN += (\r\n    "a"  # More.\r\n)\r\n'),
        ("py", "N", "N = 1\n", "from other import *\nN = 1\n"),
        ("py", "N", "# coding: utf-8\nN = 1\n", "N = 1\n"),
        ("py", "Cart.total", GETTER, GETTER + "    @total.setter\n    def total(self, value): ...\n"),
        ("js", "A.n", "class A {\n  get n() {}\n}\n", "class A {\n  get n() {}\n  set n(value) {}\n}\n"),
        ("go", "Limit", CGO.format("// int limit;"), CGO.format("// int limit;").replace("the most", "a bound")),
    ],
)
def test_formatting_and_another_accessor_do_not(suffix, name, before, after):
    assert around(suffix, name, after) == around(suffix, name, before)
