import re
import subprocess
import sys

import pytest
from repository import ids

import kenning
from kenning.features.impact import users_of
from kenning.graph.change import Change

SHAPES = {
    "shapes.py": """
        def scale(x): return x

        class Shape:
            def area(self): return 0

        class Square(Shape):
            def area(self): return scale(4)
            def __len__(self): return 4

        class Circle(Shape):
            def area(self): return 3

        def total(shape: Shape): return shape.area()
    """,
    "test_shapes.py": """
        from shapes import Circle, Square, total

        def measure(shape): return total(shape)
        def test_square(): assert measure(Square())
        def test_circle(): assert measure(Circle())
        def test_nothing(): pass
    """,
}


def selected(repo, *names, **options):
    answer = repo.workspace.impact(*names, tests=True, limit=None, **options)
    return sorted(item.id.partition("::")[2] for item in answer.items)


def test_what_is_affected_comes_nearest_first_with_its_route(tax):
    answer = tax.workspace.impact("round_cents")
    assert ids(answer)[0] == "src/tax.py::income_tax"
    assert [item.depth for item in answer.items] == sorted(item.depth for item in answer.items)
    test = next(item for item in answer.items if item.id.endswith("test_high_earner"))
    assert test.certain
    assert [(edge.src, edge.dst) for edge in test.route] == [
        ("src/tax.py::income_tax", "src/tax.py::round_cents"),
        (test.id, "src/tax.py::income_tax"),
    ]
    assert tax.workspace.impact("round_cents", limit=1).more == len(answer.items) - 1


def test_the_text_says_a_path_once_and_no_part_of_a_route_twice(repo):
    repo.write(SHAPES | {"test_more.py": "from shapes import total\ndef test_total(): total(1)\n"})
    lines = repo.run("impact", "total", "--tests").stdout.splitlines()
    assert [re.sub(r" \d+-\d+ \d+t", "", line) for line in lines] == [
        "test_more.py::test_total calls shapes.py::total",
        "test_shapes.py::test_circle calls ::measure, calls total",
        " ::test_square calls ::measure",
    ]


def test_docs_and_notes_are_affected_but_lead_to_no_code(repo):
    repo.write({"src/a.py": "def tidy_up(): pass\ndef other(): pass\n", "README.md": "# Use\nCall `tidy_up`.\n"})
    workspace = repo.workspace
    workspace.note.new("decision", "own", anchor=["src/a.py::tidy_up", "src/a.py::other"], text="Why.")
    workspace.note.new("gotcha", "folder", anchor="src/", text="Mind.")
    workspace.note.new("decision", "later", text="Rests on it.")
    workspace.note.new("decision", "apart", anchor="src/a.py::other", text="Elsewhere.")
    workspace.link("decision-later", "depends_on", "decision-own")
    assert ids(workspace.impact("tidy_up")) == ["decision-own", "gotcha-folder", "README.md#use", "decision-later"]


def test_an_override_is_run_only_by_the_tests_that_make_its_class(repo):
    answer = repo.write(SHAPES).workspace.impact("scale", tests=True)
    assert ids(answer) == ["test_shapes.py::test_square"]
    assert [edge.rel for edge in answer.items[0].route] == ["calls", "overrides", "calls", "calls", "calls"]
    assert not answer.items[0].certain
    assert not answer.complete


RANKED = {
    "shop/prices.py": "def round_price(x): return x\ndef quote(x): return round_price(x)\ndef discount(x): return x\n",
    "test_cart.py": "from shop.prices import *\n" + "".join(f"def test_a{n}(): round_price({n})\n" for n in range(9)),
    "test_money.py": "from shop.prices import *\ndef test_rounding(): quote(1)\ndef test_z(): discount(1)\n",
}


def in_order(repo, *names, **options):
    return [each.partition("::")[2] for each in ids(repo.workspace.impact(*names, tests=True, limit=None, **options))]


def test_a_test_that_is_named_after_the_change_comes_before_nearer_ones(repo):
    assert in_order(repo.write(RANKED), "round_price")[:2] == ["test_rounding", "test_a0"]


def test_each_changed_block_has_a_test_among_the_first(repo):
    assert "test_z" in in_order(repo.write(RANKED), "round_price", "discount")[:3]


def test_a_test_that_last_failed_comes_first_and_then_one_that_has_changed(repo):
    repo.write(RANKED).commit().workspace.observe(
        '<testsuite><testcase name="test_a7"><failure/></testcase></testsuite>'
    )
    repo.replace("shop/prices.py", "round_price(x): return x", "round_price(x): return +x")
    repo.replace("test_cart.py", "round_price(5)", "round_price(50)")
    assert in_order(repo, diff="HEAD")[:3] == ["test_a7", "test_a5", "test_rounding"]


def test_the_users_of_an_edited_block_and_of_a_removed_one_are_found(repo):
    repo.write(SHAPES).commit().replace("shapes.py", "def scale(x): return x\n", "")
    repo.replace("shapes.py", "def total(shape: Shape)", "def total(shape: Shape, unit)")
    with repo.workspace._source.now() as now:
        change = Change.since(now, "HEAD")
        users = users_of(now, change, [*change.removed, *change.changed])
    assert [(user.name, edge.rel) for user, edge in users.items()] == [
        ("test_shapes.py", "imports"),
        ("measure", "calls"),
        ("area", "mentions"),
    ]


def test_an_implicit_call_is_followed(repo):
    assert selected(repo.write(SHAPES), "Square.__len__") == ["test_square"]


def test_an_answer_with_nothing_in_doubt_is_complete(repo):
    answer = repo.write(SHAPES).workspace.impact("total", tests=True)
    assert (len(answer.items), answer.complete, answer.doubts) == (2, True, ())


@pytest.mark.parametrize(
    ("more", "doubt"),
    [
        ({"broken.py": "def (:\n"}, "broken.py did not parse"),
        ({"cli.py": "import shapes\ndef main(): shapes.total(1)\n"}, "cli.py::main has no known caller"),
        ({"boot.py": "import shapes\nshapes.total(1)\n"}, "boot.py runs it on import"),
        ({"test_made.py": "import shapes\nadd_tests(shapes.total)\n"}, "test_made.py holds no test"),
        ({"any.py": "import shapes\ndef run(n): getattr(shapes, n)()\n"}, "any.py::run looks up a name"),
    ],
)
def test_what_cannot_be_known_is_said(repo, more, doubt):
    answer = repo.write(SHAPES | more).workspace.impact("total", tests=True)
    assert (len(answer.items), answer.complete) == (2, False)
    assert answer.doubts[0].startswith(doubt)


def test_finding_no_test_is_not_called_complete(repo):
    repo.write({"a.py": "def lonely(): pass\n"})
    done = repo.run("impact", "lonely", "--tests")
    assert (done.returncode, done.stdout[:29]) == (0, "incomplete: no test was found")


def test_fixtures_and_set_up_code_reach_their_tests(repo, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    repo.write(
        {
            "lib.py": "def asked(): pass\ndef always(): pass\ndef prepare(): pass\n",
            "tests/conftest.py": "import lib, pytest\n@pytest.fixture\ndef db(): lib.asked()\n",
            "tests/deep/conftest.py": "import lib, pytest\n@pytest.fixture(autouse=True)\ndef on(): lib.always()\n",
            "tests/deep/er/test_a.py": "def test_a(db): pass\ndef test_b(): pass\n",
            "tests/test_c.py": """
                import lib, unittest
                class Checks:
                    def test_shared(self): pass
                class Case(Checks, unittest.TestCase):
                    def setUp(self): lib.prepare()
                def test_c(): pass
            """,
        }
    )
    assert selected(repo, "asked") == ["test_a"]
    assert selected(repo, "always") == ["test_a", "test_b"]
    assert selected(repo, "prepare") == ["Checks.test_shared"]
    words = repo.workspace.impact("prepare", "asked", runner="pytest").arguments
    assert words == ("tests/deep/er/test_a.py::test_a", "tests/test_c.py::Case::test_shared")
    ran = subprocess.run([sys.executable, "-m", "pytest", "-q", *words], cwd=repo.root, capture_output=True, text=True)
    assert "2 passed" in ran.stdout


def test_tables_visitors_and_registries_are_followed(repo):
    repo.write(
        {
            "lib.py": """
                def shout(text): pass
                def hush(text): pass
                FILTERS = {"loud": shout, "quiet": hush}
                def render(template): return FILTERS[template.split("|")[1]]

                class Number: pass
                class Name: pass
                class Visitor:
                    def visit(self, node): return getattr(self, "visit_" + type(node).__name__)(node)
                    def visit_Number(self, node): pass

                app = App()
                @app.route("/")
                def home(): pass
            """,
            "test_lib.py": """
                from lib import *
                def test_loud(): render("x|loud")
                def test_other(): render("x|" + input())
                def test_number(): Visitor().visit(Number())
                def test_name(): Visitor().visit(Name())
                def test_web(): app.client().get("/")
            """,
        }
    )
    assert selected(repo, "shout") == ["test_loud"]
    assert selected(repo, "hush") == ["test_loud", "test_other"]
    assert selected(repo, "visit_Number") == ["test_number"]
    assert selected(repo, "home") == ["test_web"]


def test_mixins_and_methods_found_by_a_computed_name_are_followed(repo):
    repo.write(
        {
            "lib.py": """
                class Base:
                    def label(self): pass
                    def show(self): self.label()
                class Loud:
                    def label(self): pass
                class Sign(Loud, Base): pass

                class Shell:
                    def run(self, name): getattr(self, name)()
                    def stop(self): pass
            """,
            "test_lib.py": """
                from lib import *
                def test_sign(): Sign().show()
                def test_base(): Base().show()
                def test_shell(): Shell().run(input())
            """,
        }
    )
    assert selected(repo, "Loud.label") == ["test_sign"]
    assert selected(repo, "Shell.stop") == ["test_shell"]


def test_a_diff_selects_for_edits_removals_new_tests_and_data(repo):
    repo.write(SHAPES | {"rates.csv": "1\n", "test_data.py": "def test_rates(): open('rates.csv')\n"}).commit()
    assert repo.workspace.impact(diff="HEAD", tests=True) == kenning.Impact(())
    repo.replace("shapes.py", "return 3", "return 3.1")
    repo.replace("test_shapes.py", "def test_nothing(): pass", "def test_new(): pass")
    assert selected(repo, diff="HEAD") == ["test_circle", "test_new"]
    repo.commit().replace("shapes.py", "def scale(x): return x\n", "")
    repo.write({"rates.csv": "2\n"})
    assert selected(repo, diff="HEAD") == ["test_rates", "test_square"]


@pytest.mark.parametrize(
    ("runner", "files", "words"),
    [
        (
            "go",
            {
                "go.mod": "module m\n",
                "p/a.go": "package p\nfunc target() {}\n",
                "p/a_test.go": 'package p\nimport "testing"\nfunc TestA(t *testing.T) { target() }\n',
            },
            ["-run=^(TestA)$", "./p"],
        ),
        (
            "cargo",
            {
                "Cargo.toml": '[package]\nname = "m"\n',
                "src/lib.rs": "fn target() {}\nmod tests {\n    #[test]\n    fn works() { super::target(); }\n}\n",
            },
            ["--workspace", "--", "tests::works"],
        ),
        (
            "jest",
            {
                "a.js": "export function target() {}\n",
                "a.test.js": "import {target} from './a';\ndescribe('A', () => {\n  it('is %s', () => target());\n});\n",
            },
            ["--runTestsByPath", "a.test.js", r"--testNamePattern=(A[\s\S]*is[\s\S]*)$"],
        ),
    ],
)
def test_a_runner_gets_its_own_arguments(repo, runner, files, words):
    assert list(repo.write(files).workspace.impact("target", runner=runner).arguments) == words


def test_printed_arguments_reach_a_runner_as_the_files_are_named(repo):
    folders = ["$(touch made); it's *", "-p", "cafe\u0301"]
    test = "from lib import target\ndef test_it(): target()\n"
    repo.write({"lib.py": "def target(): pass\n"} | {f"{folder}/test_a.py": test for folder in folders})
    printed = repo.run("impact", "target", "--runner", "pytest").stdout
    expected = [f"{folder}/test_a.py::test_it" for folder in (folders[0], "./-p", folders[2])]
    for line in (f"printf '%s\\n' {printed}", "xargs printf '%s\\n'"):
        done = subprocess.run(line, shell=True, cwd=repo.root, input=printed, capture_output=True, encoding="utf-8")
        assert done.stdout.splitlines() == expected


def test_a_bad_request_says_what_to_give(tax):
    with pytest.raises(kenning.BadRequest, match="--diff"):
        tax.workspace.impact()
    with pytest.raises(kenning.BadRequest, match="pytest, go"):
        tax.workspace.impact("round_cents", runner="nose")


def test_a_path_is_a_shortest_chain_in_either_direction(repo):
    workspace = repo.write(SHAPES).workspace
    chain = workspace.path("measure", "scale")
    names = ["measure", "total", "Shape.area", "Square.area", "scale"]
    assert [item.id.partition("::")[2] for item in chain.items] == names
    assert [item.edge and item.edge.rel for item in chain.items] == [None, "calls", "calls", "overrides", "calls"]
    back = workspace.path("scale", "measure")
    assert (ids(back), back.backwards) == (ids(chain)[::-1], True)
    assert ids(workspace.path("scale", "scale")) == ["shapes.py::scale"]
    assert repo.run("path", "test_nothing", "scale").stdout == "no path either way\n"
