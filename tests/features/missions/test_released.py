"""A mission, its activation, a skeleton and rules as the first release wrote them. Never edit the fixture."""

import pytest
from repository import PROJECT, ids

FIXTURE = PROJECT / "tests/fixtures/missions-1"
ACTIVATION = ".knowledge/missions/rounding.activation.toml"
TOTAL, ROUNDED = "shop/cart.py::total", "shop/cart.py::rounded"


@pytest.fixture
def released(repo, monkeypatch):
    """The same files, author and time make the very commit that the activation names."""
    for who in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{who}_DATE", "@1700000000 +0000")
    texts = {
        path.relative_to(FIXTURE).as_posix(): path.read_text("utf-8") for path in FIXTURE.rglob("*") if path.is_file()
    }
    activation = {ACTIVATION: texts.pop(ACTIVATION)}
    return repo.write(texts).commit().write(activation).commit()


@pytest.mark.filterwarnings("ignore:this Kenning compiles another packet")
def test_the_mission_is_still_active(released):
    workspace = released.workspace
    assert {TOTAL, ROUNDED, "requirement-rounding"} <= {*ids(workspace.context(mission="rounding", part="code"))}
    assert "docs/prices.md#prices" in ids(workspace.context(mission="rounding", part="docs"))
    released.replace("shop/cart.py", "int(amount)", "round(amount)")
    report = workspace.mission.verify("rounding", unconfined=True)
    assert (report.items, [each.ok for each in report.checks]) == ((), [True, True])


def test_the_skeleton_still_holds_and_the_rules_mean_the_same(released):
    workspace = released.workspace
    conformance = workspace.skeleton.check("shop")
    assert (conformance.items, conformance.facts) == ((), 30)
    assert [
        (each.id, each.why.partition(" (")[0]) for each in workspace.check().items if each.problem in ("rule", "broken")
    ] == [(TOTAL, 'no test covers this "price"')]
    assert workspace.query(f'?- callers("{ROUNDED}", N).').items[0].values == {"N": 1}
