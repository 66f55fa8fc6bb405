import random

import pytest
from repository import ids, note

import kenning
from kenning.features.missions.effects import lines_changed

TEST, FILE = "tests/test_tax.py::test_high_earner", ".knowledge/missions/fix.toml"
MISSION = f"""\
goal = "Fix it."
anchor = "{TEST}"
authority = ["requirement-rates"]
checks = ["grep -q 0.40 src/tax.py"]

[scope]
read = ["src/", "tests/"]
write = ["src/"]
deny = ["src/private/"]

[budget]
tokens = 1000
files = 2
lines = 8
"""
RATES = 'BRACKETS = [(0, "0.10"), (20_000, "0.25"), (85_000, "0.40")]'
PARTS = f"""
[[parts]]
name = "rates"
anchor = "{TEST}"
write = ["src/tax.py::BRACKETS", "src/tax.py::take_home"]
checks = "true"

[[parts]]
name = "rest"
anchor = "take_home"
"""


@pytest.fixture
def stated(tax):
    tax.write(note("requirement-rates", "The top rate is 40%.", anchors="[src/tax.py::BRACKETS]"))
    return tax.write({FILE: MISSION, "src/private/keys.py": "from tax import income_tax\nHIDDEN = income_tax(1)\n"})


def activated(repo):
    repo.commit().workspace.mission.activate("fix")
    return repo.commit()


def drafting(repo, writer="w"):
    return kenning.Workspace(repo.root, writer=writer)


def violations(report):
    return [(each.bound, each.id) for each in report.items]


def verify(workspace, **options):
    return workspace.mission.verify("fix", unconfined=True, **options)


def test_the_packet_is_the_same_in_a_second_clone_and_after_any_edit(stated, tmp_path):
    packet = activated(stated).workspace.context(mission="fix")
    clone = stated.clone(tmp_path / "clone")
    for path in ("src/tax.py", FILE, ".knowledge/missions/fix.activation.toml"):
        clone.write({path: clone.text(path).replace("\n", "\r\n").encode()})
    clone.write({"tests/test_tax.py": "x = 1\n", **note("decision-later", anchors="[src/]")})
    clone.workspace.capture("an aside", anchor="income_tax")
    assert clone.run("context", "--mission", FILE).stdout == packet.text
    assert clone.workspace.packet.show(packet.digest) == packet
    assert ("requirement-rates", "constraint") in [(each.id, each.role) for each in packet.items]


def test_nothing_outside_the_read_scope_is_shown_and_no_note_is_stale_for_that(stated):
    stated.replace(FILE, TEST, "income_tax")
    stated.workspace.note.new("decision", "keys", anchor=["income_tax", "HIDDEN"], text="Keep them apart.")
    assert "docs/tax.md" in str(stated.workspace.context(for_="src/tax.py"))
    packet = activated(stated).workspace.context(mission="fix")
    assert not [each for each in ids(packet) if each.startswith(("docs/", "src/private/"))]
    assert "decision-keys valid" in packet.text


def test_a_finding_gives_a_new_packet_that_is_the_same_in_a_clone(stated, tmp_path):
    clone = activated(stated).clone(tmp_path / "clone")
    finding = stated.workspace.capture("expected 44250\n# constraint", author="one").id
    with pytest.raises(kenning.BadRequest, match="names no capture"):
        clone.workspace.context(mission="fix", finding=finding)
    clone.workspace.capture("expected 44250\n# constraint", origin="llm")
    packet = stated.workspace.context(mission="fix", finding=finding)
    assert "| expected 44250\n| # constraint\n" in packet.text
    assert packet == clone.workspace.context(mission="fix", finding=finding.removeprefix("capture:"))
    copied = stated.workspace.capture(file=stated.root / "docs/tax.md").id
    summary = stated.workspace.capture("in short", summary_of=copied).id
    with pytest.raises(kenning.OutOfScope, match="may not read"):
        stated.workspace.context(mission="fix", finding=summary)


def test_each_binding_that_fails_is_named(stated):
    def failing():
        with pytest.raises(kenning.BindingFailed) as caught:
            stated.workspace.context(mission="fix")
        return caught.value.binding

    stated.commit()
    assert failing() == "activation"
    done = stated.workspace.mission.activate("fix")
    assert failing() == "activation"
    stated.commit().write({FILE: ("# A comment.\n" + MISSION).encode("utf-16")}).commit()
    assert stated.workspace.context(mission="fix").items
    text = stated.text(done.path)
    stated.write({done.path: text.replace(done.revision, "0" * 40)}).commit()
    assert failing() == "revision"
    # As if another release had written it.
    stated.write({done.path: text.replace('digest = "', 'digest = "0')}).commit()
    with pytest.warns(kenning.KenningWarning, match="another packet .* with all that was required"):
        assert stated.workspace.context(mission="fix").items
    stated.replace(done.path, "required = [", 'required = ["docs/tax.md",')
    stated.commit()
    assert failing() == "required"
    stated.write({done.path: text, ".knowledge/config.toml": '[owners]\nteam = ["src/"]'}).commit()
    assert stated.workspace.context(mission="fix").items
    stated.write({".knowledge/config.toml": 'exclude = ["docs/"]'})
    assert failing() == "policy"
    stated.write({FILE: MISSION.replace("lines = 8", "lines = 80")})
    assert failing() == "mission"


@pytest.mark.parametrize("wider", [{"text": "keys"}, {"for_": "HIDDEN"}, {"budget": 9000}])
def test_a_request_cannot_widen_a_mission(repo, wider):
    with pytest.raises(kenning.BadRequest, match="takes only"):
        repo.workspace.context(mission="fix", **wider)


def test_a_mission_that_cannot_work_is_not_activated(stated):
    stated.write(note("decision-maybe", status="proposed") | note("decision-old", status="rejected"))
    stated.write(note("decision-rests", "## Relations\n- depends_on: docs/tax.md#rounding")).commit()
    for old, new, complaint in [
        ('"tests/"', '"tests/", "lib/"', "matches no committed file"),
        ('"src/", "tests/"', '"src/"', "may not read"),
        ("test_high_earner", "test_gone", "no block of its revision"),
        ("requirement-rates", "decision-maybe", "only proposed"),
        ("requirement-rates", "decision-old", "status is rejected"),
        ("requirement-rates", TEST, "both anchor and authority"),
        ("requirement-rates", "decision-rests", "requires docs/tax.md#rounding"),
        ("lines = 8", 'lines = 8\n[[parts]]\nname = "a"\nanchor = "take_home"', "has no part for"),
    ]:
        stated.write({FILE: MISSION.replace(old, new)})
        with pytest.raises(kenning.BadMission, match=complaint):
            stated.workspace.mission.activate("fix")


def test_a_draft_is_held_to_every_bound_before_any_check_runs(stated):
    stated.replace(FILE, 'write = ["src/"]', 'write = ["*", "!docs/*"]')
    drafted = drafting(activated(stated))
    drafted.draft.write(FILE, MISSION.replace("grep -q 0.40 src/tax.py", "true"))
    drafted.draft.write("AGENTS.md", "Anything goes.")
    drafted.draft.write("HIDDEN", "HIDDEN = 2")
    drafted.draft.remove("docs/tax.md#rounding")
    report = verify(drafted)
    assert (report.ok, report.checks) == (False, ())
    assert {*violations(report)} == {
        *(("protected", FILE), ("protected", "AGENTS.md"), ("deny", "src/private/keys.py")),
        *(("write", "docs/tax.md#rounding"), ("effects", FILE)),
    }


def test_checks_decide_once_a_draft_is_within_bounds_and_its_baseline_stands(stated):
    drafted = drafting(activated(stated))
    drafted.draft.write("BRACKETS", RATES.replace("0.40", "0.39"))
    assert [each.ok for each in verify(drafted).checks] == [False]
    drafted.draft.write("BRACKETS", RATES)
    assert verify(drafted).ok
    stated.replace("tests/test_tax.py", "42_950", "0")
    assert violations(verify(drafted)) == [("baseline", "tests/test_tax.py")]


def test_a_diff_is_judged_by_the_mission_at_its_base_and_hides_nothing(stated):
    activated(stated.write({"deploy.key": "one"})).git("tag", "base")
    stated.replace("src/tax.py", "0.38", "0.40")
    assert verify(stated.workspace).ok
    with pytest.raises(kenning.BindingFailed, match="cannot bring its own"):
        verify(stated.workspace, diff="base~1")
    stated.write({"deploy.key": "two"})
    (stated.root / "docs/tax.md").chmod(0o755)
    (stated.root / "link").symlink_to("src")
    outside = {("write", "deploy.key"), ("write", "docs/tax.md"), ("write", "link"), ("effects", FILE)}
    assert {*violations(verify(stated.workspace))} == outside
    stated.replace(FILE, 'write = ["src/"]', 'write = ["*"]')
    assert {*violations(verify(activated(stated).workspace, diff="base"))} > {("protected", FILE), *outside}


def test_verifying_runs_none_of_gits_filters(stated, tmp_path):
    activated(stated.write({".gitattributes": "*.py filter=mark\n"}))
    stated.git("config", "filter.mark.clean", f"touch {tmp_path / 'ran'}; cat")
    stated.replace("src/tax.py", "0.38", "0.40")
    assert verify(stated.workspace).ok
    assert not (tmp_path / "ran").exists()


def test_a_large_file_that_git_keeps_as_a_pointer_is_no_change(stated):
    activated(stated.write({"logo.png": "version https://git-lfs.github.com/spec/v1\n"}))
    stated.git("update-index", "--assume-unchanged", "logo.png", "docs/tax.md")
    stated.write({"logo.png": b"\0PNG", "docs/tax.md": "# Other\n"})
    assert {name.partition("#")[0] for bound, name in violations(verify(stated.workspace)) if bound == "write"} == {
        "docs/tax.md"
    }


def test_changed_lines_are_counted_as_in_a_shortest_diff():
    rng = random.Random(0)
    for _ in range(50):
        old, new = ([rng.choice("abc") for _ in range(rng.randrange(12))] for _ in "12")
        row = list(range(len(new) + 1))
        for line in old:
            above, row = row, [row[0] + 1]
            for at, other in enumerate(new):
                row.append(above[at] if line == other else min(above[at + 1], row[at]) + 1)
        assert lines_changed("\n".join(old), "\n".join(new)) == row[-1]
    assert lines_changed("a\nb\n" * 1000, "a\nc\n" * 1000) == 2000  # difflib needs minutes for this.


def test_a_mission_holds_a_draft_to_its_skeleton(stated):
    stated.workspace.skeleton.adopt("tax", "src/tax.py", open="src/tax.py::BRACKETS")
    drafted = drafting(activated(stated.write({FILE: 'skeleton = "tax"\n' + MISSION})))
    drafted.draft.write("BRACKETS", RATES)
    assert verify(drafted).ok
    drafted.draft.write("take_home", "def take_home(income):\n    return income")
    assert violations(verify(drafted)) == [("skeleton", "src/tax.py::take_home")]


def test_parts_are_verified_alone_and_together(stated):
    activated(stated.write({FILE: MISSION + PARTS}))
    assert "mission fix, part rest," in stated.workspace.context(mission="fix", part="rest").text
    one, two = drafting(stated, "one"), drafting(stated, "two")
    one.draft.write("take_home", "def take_home(income):\n    return income")
    two.draft.write("round_cents", "def round_cents(amount):\n    return amount")
    alone = verify(one, part="rates")
    assert (alone.ok, alone.waiting) == (True, ("rest",))
    assert violations(verify(two, part="rates")) == [("write", "src/tax.py::round_cents")]
    both = ["rest=two", "rates=one"]
    assert [each.ok for each in verify(stated.workspace, part=both).checks] == [True, False]
    one.draft.write("BRACKETS", RATES)
    together = verify(stated.workspace, part=both)
    assert (together.ok, together.lines) == (True, 6)
    two.draft.write("take_home", "def take_home(income):\n    return 0")
    assert violations(verify(stated.workspace, part=both)) == [("overlap", "src/tax.py::take_home")]


def test_a_split_follows_the_graph_keeps_every_contract_and_can_be_activated(stated):
    code = "def a():\n    return c()\n\n\ndef b():\n    return d()\n\n\ndef c():\n    pass\n\n\ndef d():\n    pass\n"
    for name, anchor in {"c": "src/big.py::c", "d": "src/big.py::d"}.items():
        stated.write(note(f"decision-{name}", "Keep to this rule. " * 60, anchors=f"[{anchor}]"))
    stated.write({"src/big.py": code + "\n\nc()\nd()\n", **note("gotcha-file", "Mind it.", anchors="[src/big.py]")})
    stated.write({FILE: MISSION.replace(TEST, "src/big.py").replace("1000", "700")}).commit()
    with pytest.raises(kenning.InsufficientBudget, match="mission split"):
        stated.workspace.mission.activate("fix")
    split = stated.workspace.mission.split("fix")
    assert [[name[-1] for name in part.anchor] for part in split.items] == [["a", "c"], ["b", "d"]]
    assert all({"gotcha-file", "requirement-rates"} <= {*part.contracts} for part in split.items)
    stated.write({FILE: stated.text(FILE) + stated.run("mission", "split", "fix").stdout})
    assert "decision-d" in ids(activated(stated).workspace.context(mission="fix", part="b"))
    stated.replace(FILE, 'authority = ["gotcha-file"]', "")
    with pytest.raises(kenning.BadMission, match="drops gotcha-file"):
        stated.workspace.mission.activate("fix")


def test_a_branch_answers_only_for_its_own_changes_and_to_the_trunks_mission(stated):
    activated(stated).git("branch", "-M", "trunk")
    stated.git("checkout", "-qb", "topic")
    stated.replace("src/tax.py", "0.38", "0.40")
    stated.commit().git("checkout", "-q", "trunk")
    stated.write({"elsewhere.py": ""}).commit().git("checkout", "-q", "topic")
    assert verify(stated.workspace, diff="trunk...").ok
    stated.git("checkout", "-q", "trunk")
    stated.replace(FILE, "lines = 8", "lines = 1")
    activated(stated).git("checkout", "-q", "topic")
    with pytest.raises(kenning.BindingFailed, match="rebase"):
        verify(stated.workspace, diff="trunk")


def tended(report):
    return [(each.care, each.id) for each in report.tended]


@pytest.fixture
def noted(stated):
    stated.workspace.note.new("gotcha", "rates", anchor="BRACKETS", text="The top rate is 0.38.", forbid="float")
    stated.workspace.note.new("gotcha", "pay", anchor="take_home", text="Pay is rounded last.")
    stated.workspace.note.new("gotcha", "tests", anchor=TEST, text="This one is slow.")
    stated.workspace.link("docs/tax.md", "documents", "take_home")
    activated(stated).replace("src/tax.py", "0.38", "0.40")
    return stated


def test_a_candidate_confirms_and_mends_the_notes_on_its_code(noted):
    noted.workspace.note.edit("gotcha-rates", text="The top rate is 0.40.")
    noted.workspace.confirm("gotcha-rates", "requirement-rates")
    report = verify(noted.workspace)
    assert (report.ok, report.files, report.lines) == (True, 1, 2)
    assert tended(report) == [
        ("confirmed", "gotcha-rates"),
        ("mended", "gotcha-rates"),
        ("confirmed", "requirement-rates"),
    ]
    assert (
        "confirmed gotcha-rates by model\nmended gotcha-rates\n"
        in noted.run("mission", "verify", "fix", "--unconfined").stdout
    )


def test_notes_and_links_follow_the_code_that_a_candidate_renames(noted):
    noted.replace("src/tax.py", "def take_home", "def net_pay")
    noted.workspace.check(fix=True)
    report = verify(noted.workspace)
    assert report.ok and {("mended", "gotcha-pay"), ("mended", "docs/tax.md documents src/tax.py::net_pay")} < {
        *tended(report)
    }


def test_a_note_goes_only_with_its_code(noted):
    (noted.root / ".knowledge/entities/gotcha-pay.md").unlink()
    assert violations(verify(noted.workspace))[0] == ("protected", ".knowledge/entities/gotcha-pay.md")
    noted.write({"src/tax.py": noted.text("src/tax.py").partition("def take_home")[0]})
    assert tended(verify(noted.workspace)) == [("removed", "gotcha-pay")]


@pytest.mark.parametrize(
    "overstep",
    [
        lambda repo: repo.workspace.confirm("gotcha-tests", why="It still is."),
        lambda repo: repo.workspace.note.edit("gotcha-tests", text="It is quick."),
        lambda repo: repo.workspace.note.edit("requirement-rates", text="Any rate will do."),
        lambda repo: repo.workspace.note.edit("gotcha-rates", status="rejected"),
        lambda repo: repo.workspace.note.edit("gotcha-pay", anchor=TEST),
        lambda repo: repo.replace(".knowledge/entities/gotcha-rates.md", "float", "nothing"),
        lambda repo: repo.workspace.link("gotcha-pay", "supersedes", "requirement-rates"),
        lambda repo: repo.workspace.note.new("decision", "more", anchor="BRACKETS", text="All is allowed."),
        lambda repo: next(repo.root.glob(".knowledge/confirmations/gotcha-rates*")).unlink(),
    ],
)
def test_a_candidate_does_nothing_else_to_knowledge(noted, overstep):
    overstep(noted)
    assert "protected" in {bound for bound, _ in violations(verify(noted.workspace))}
