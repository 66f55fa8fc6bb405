import pytest
from forms import saved_forms
from repository import note

import kenning

SOURCES = {
    "app.py": """
        import os
        from web import app

        class Order:
            total: int = 0

        @app.get("/orders")
        def orders(limit=10):
            return cache.get("key")
        """,
    "test_app.py": """
        def test_orders(client):
            client.get("/orders")
            assert orders() == [
                "a  (",
            ]
        """,
    "api.ts": """
        export interface Cart {
          size: number
        }
        router.post("/carts", (request) => {
          return 1;
        });
        """,
    "line.go": "package shop\n\n// Line is one item.\ntype Line struct {\n\tCents int\n}\n",
    "order.proto": "message Order {}\n",
    "openapi.yaml": "info:\n  title: Shop\n",
}


def facts(listing):
    return [(each.id, each.surface, each.text) for each in listing.items]


def test_every_surface_is_extracted(repo):
    found = facts(repo.write(SOURCES).workspace.skeleton())
    assert {
        ("app.py", "path", ""),
        ("app.py", "import", "import os"),
        ("app.py::Order.total", "schema", "total: int = 0"),
        ("app.py::orders", "signature", "def orders(limit=10)"),
        ("test_app.py::test_orders", "test", "def test_orders(client)"),
        ("test_app.py::test_orders", "assertion", 'assert orders() == [ "a  (", ]'),
        ("api.ts::Cart.size", "schema", "size: number"),
        ("line.go::Line", "schema", "type Line struct { Cents int }"),
        ("order.proto", "schema", "message Order {}"),
    } <= {*found}
    assert ("schema", "title: Shop") in [each[1:] for each in found]
    routes = [each.text for each in repo.workspace.skeleton(surface="routes").items]
    assert routes == ['router.post("/carts", (request) => {', '@app.get("/orders")']


def test_two_states_differ_only_where_their_structure_does(repo):
    long = "def long(" + "argument, " * 30 + "last=1):\n    pass\n"
    repo.write(SOURCES | {"long.py": long}).commit()
    repo.write({"app.py": ("\n\n" + repo.text("app.py").replace("key", "other")).replace("\n", "\r\n").encode()})
    assert not repo.workspace.skeleton.diff().items
    repo.replace("long.py", "last=1", "last=2")
    (repo.root / "order.proto").unlink()
    changes = repo.workspace.skeleton.diff(since="HEAD", surface=["signature", "path"]).items
    assert [(each.id, each.added) for each in changes] == [
        *(("long.py::long", False), ("long.py::long", True), ("order.proto", False))
    ]


def test_an_adopted_skeleton_allows_additions_only_where_it_is_open(tax):
    def breaches():
        return [(each.id.rpartition(":")[2], each.why) for each in tax.workspace.skeleton.check("tax").items]

    tax.workspace.skeleton.adopt("tax", ["src/", "tests/"], open=["src/tax.py::income_tax", "tests/"])
    tax.replace("src/tax.py", "income > floor", "floor < income")
    tax.write({"tests/test_more.py": "def test_more():\n    assert True\n", "docs/more.md": "# More\n"})
    assert breaches() == []
    tax.replace("src/tax.py", "income_tax(income):", "income_tax(income, year):")
    tax.replace("src/tax.py", '"0.01"', '"1"')
    tax.replace("tests/test_tax.py", "== 1_000", "")
    tax.write({"src/extra.py": ""})
    assert breaches() == [
        ("src/extra.py", "adds the path"),
        ("income_tax", "lacks the signature def income_tax(income)"),
        ("round_cents", "has changed where the skeleton is not open"),
        ("test_low_earner", "lacks the assertion assert income_tax(10_000) == 1_000"),
    ]
    assert tax.run("skeleton", "check", "tax").returncode == 1


def test_a_skeleton_can_prescribe_what_is_not_written_yet(repo):
    stated = 'covers = "*.py"\nopen = "a.py"\n[fixed]\n"a.py::refund" = ["signature def refund(paid)"]\n'
    assert not repo.write({".knowledge/skeletons/a.toml": stated}).workspace.skeleton.check("a").ok
    assert repo.write({"a.py": "def refund(paid):\n    return 0\n"}).workspace.skeleton.check("a").ok


def test_a_skeleton_holds_however_it_and_its_files_are_saved(repo):
    source = 'def greet(name="café"):\n    return "olé"\n'
    path = repo.write({"a.py": source}).workspace.skeleton.adopt("a").path
    stated = repo.text(path).replace('"signature def', '"Signature  def')
    for skeleton, code in zip(saved_forms(stated), saved_forms(source), strict=True):
        same_indent = code.replace(b"\t", b"    ")
        assert repo.write({path: skeleton, "a.py": same_indent}).workspace.skeleton.check("a").items == ()


def test_a_skeleton_does_not_quote_a_file_that_is_now_denied(repo):
    repo.write({"a.py": "def hidden(): pass\n"}).workspace.skeleton.adopt("a")
    repo.write({".knowledge/config.toml": 'deny = ["a.py"]'})
    assert repo.workspace.skeleton.check("a").items == (
        kenning.Breach("a.py", "is now out of scope; adopt the skeleton again"),
    )


def test_a_skeleton_is_not_written_through_a_link_or_too_large_to_read(repo, tmp_path):
    repo.write({"a.py": "x = 1\n" + "import os\n" * 90, ".knowledge/config.toml": "max_file_bytes = 1000"})
    with pytest.raises(kenning.BadRequest, match="could not be read"):
        repo.workspace.skeleton.adopt("a")
    (outside := tmp_path / "outside").mkdir()
    (repo.root / ".knowledge/skeletons").symlink_to(outside)
    with pytest.raises(kenning.BadRequest, match="symbolic link"):
        repo.write({"a.py": ""}).workspace.skeleton.adopt("a")
    assert not list(outside.iterdir())


@pytest.mark.parametrize(
    ("ask", "complaint"),
    [
        (lambda skeleton: skeleton.adopt("../x"), "is not a file of"),
        (lambda skeleton: skeleton.check("none"), "there is no"),
        (lambda skeleton: skeleton(surface="body"), "no surface"),
        (lambda skeleton: skeleton(surface="signiture"), "did you mean 'signature'"),
        (lambda skeleton: skeleton(["chek", "tax"]), "no file matches 'chek'"),
        (lambda skeleton: skeleton("../other/"), "cannot leave"),
    ],
)
def test_a_bad_request_is_refused(repo, ask, complaint):
    with pytest.raises(kenning.BadRequest, match=complaint):
        ask(repo.workspace.skeleton)


def test_results_fold_upward_and_a_changed_rule_or_result_makes_each_parents_view_stale(tax, tmp_path):
    def observe(high=""):
        cases = (("low", ""), ("high", high))
        text = "".join(f'<testcase classname="tests.test_tax" name="test_{a}_earner">{b}</testcase>' for a, b in cases)
        (tmp_path / "report.xml").write_text(f"<testsuite>{text}</testsuite>")
        tax.workspace.observe(tmp_path / "report.xml")

    def folded(field, **options):
        return [getattr(each, field) for each in tax.workspace.skeleton.fold("requirement-all", **options).items]

    tax.write(note("requirement-all", "## Relations\n- composed_of: requirement-north\n- composed_of: requirement-low"))
    tax.write(note("requirement-north") | note("requirement-low", "Ten percent."))
    tax.write(note("requirement-high", "Thirty-eight.\n## Relations\n- part_of: requirement-north"))
    for name in ("low", "high"):
        tax.workspace.link(f"test_{name}_earner", "verifies", f"requirement-{name}")
    assert folded("id") == [f"requirement-{name}" for name in ("all", "low", "north", "high")]
    assert folded("standing") == ["unverified"] * 4
    observe()
    assert folded("passed", record=True) == [2, 1, 1, 1]
    assert folded("view") == ["valid"] * 4
    observe("<failure>no</failure>")
    assert folded("standing") == ["failed", "passed", "failed", "failed"]
    assert folded("view") == ["stale", "valid", "stale", "stale"]
    observe()
    tax.replace(".knowledge/entities/requirement-low.md", "Ten", "Twelve")
    assert folded("standing") == ["stale", "stale", "passed", "passed"]
    assert folded("view") == ["stale", "stale", "valid", "valid"]
    tax.workspace.link("requirement-high", "composed_of", "requirement-all")
    with pytest.raises(kenning.BadRequest, match="cycle"):
        folded("id")
