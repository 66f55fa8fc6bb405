import shutil

import pytest

import kenning

pytestmark = pytest.mark.usefixtures("sandbox")

LIBRARY = "(library (shop tax) (export tax) (import (rnrs) (shop rate))\n(define (hidden x) (* x rate))\n(define (tax x) (hidden x)))\n"
RATE = "(library (shop rate) (export rate) (import (rnrs)) (define rate 2))\n"
PROGRAM = "(define (hidden x) (* x 2))\n"
SCHEME = '(display "hi") (list (hidden 21) "é")'
JAVASCRIPT = "process.stdout.write('hi'); Promise.resolve([hidden(21), 'é'])"
PYTHON = "print('hi', end='')\n[_hidden(21), 'é']"


@pytest.mark.parametrize(
    ("program", "files", "expression", "value"),
    [
        (
            "python3",
            {
                "src/shop/tax.py": "from .rate import RATE\ndef _hidden(x): return x * RATE\n",
                "src/shop/rate.py": "RATE = 2\n",
                "src/shop/__init__.py": "",
            },
            PYTHON,
            "[42, 'é']",
        ),
        (
            "python3",
            {"bin/my-tool.py": "def _hidden(x): return x * 2\nif __name__ == '__main__': 1 / 0\n"},
            PYTHON,
            "[42, 'é']",
        ),
        ("python3", {"os.py": "def _hidden(x): return x * 2\n"}, PYTHON, "[42, 'é']"),
        (
            "node",
            {
                "tax.mjs": "import { rate } from './rate.mjs';\nconst hidden = (x) => x * rate; // end",
                "rate.mjs": "export const rate = 2;\n",
            },
            JAVASCRIPT,
            "[ 42, 'é' ]",
        ),
        (
            "node",
            {
                "tax.js": "const rate = require('./rate');\nfunction hidden(x) { return x * rate; }\nsetTimeout(() => {}, 20000);\n",
                "rate.js": "module.exports = 2;\n",
            },
            JAVASCRIPT,
            "[ 42, 'é' ]",
        ),
        ("guile", {"tax.scm": PROGRAM}, SCHEME, '(42 "é")'),
        ("guile", {"lib/shop/tax.scm": "(define-module (shop tax))\n" + PROGRAM}, SCHEME, '(42 "é")'),
        ("guile", {"lib/shop/tax.scm": LIBRARY, "lib/shop/rate.scm": RATE}, SCHEME, '(42 "é")'),
        ("chezscheme", {"tax.ss": PROGRAM}, SCHEME, '(42 "é")'),
        ("chezscheme", {"lib/shop/tax.sls": LIBRARY, "lib/shop/rate.sls": RATE}, SCHEME, '(42 "é")'),
    ],
)
def test_an_expression_sees_all_of_a_modules_definitions(repo, program, files, expression, value):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    evaluated = repo.write(files).workspace.eval(expression, in_=next(iter(files)), memory=300)
    assert (evaluated.value, evaluated.stdout) == (value, "hi"), evaluated.stderr


def test_a_cut_repeats_the_old_behaviour_and_a_drafts_too(repo):
    def evaluated(**state):
        return kenning.Workspace(repo.root, **state).eval("f()", in_="f")

    repo.write({"a.py": "def f():\n    return 'first'\n"})
    first = evaluated()
    repo.replace("a.py", "first", "second")
    draft = kenning.Workspace(repo.root, writer="w").draft
    draft.write("f", "def f():\n    return 'drafted'")
    drafted = evaluated(writer="w")
    draft.write("f", "def f():\n    return 'redrafted'")
    assert (first.value, drafted.value, evaluated().value) == ("'first'", "'drafted'", "'second'")
    assert evaluated(at=first.cut) == first
    assert evaluated(at=drafted.cut, writer="w") == drafted


def test_a_failure_has_no_value(tax):
    failed = tax.workspace.eval("income_tax(None)", in_="src/tax.py")
    assert (failed.ok, failed.value) == (False, None)
    assert "TypeError" in failed.stderr
    assert not tax.workspace.eval("__import__('sys').exit(0)", in_="src/tax.py").ok
    assert tax.workspace.eval("'x' * 2000", in_="src/tax.py", output=1000).limit == "output"
    with pytest.raises(kenning.BadRequest, match="kenning run"):
        tax.workspace.eval("1", in_="docs/tax.md")


def test_the_command_prints_the_value_and_the_cut(tax):
    lines = tax.run("eval", "take_home(100)", "--in", "take_home").stdout.splitlines()
    assert (lines[0], lines[-1]) == ("value: Decimal('90.00')", "exit 0 at @1")
