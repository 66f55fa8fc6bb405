"""What a release wrote in `.knowledge/` must open whole in every later one, with the same verdicts.

The fixture and the verdicts beside it stand for what users have committed. Never change them to make this pass.
"""

import json

import pytest
from repository import PROJECT, Repository, freshness

FIXTURE = PROJECT / "tests/fixtures/format-1"
SECOND = PROJECT / "tests/fixtures/format-2"


def findings(repo):
    workspace, (blocks, edges) = repo.workspace, repo.graph()
    return {
        "notes": {
            each.id: [
                each.type,
                each.title,
                each.status,
                each.origin,
                *each.anchors,
                each.freshness,
                "by a person" in each.why,
            ]
            for each in workspace.note.list(limit=None).items
        },
        "problems": sorted(f"{each.severity} {each.problem} {each.id}" for each in workspace.check(limit=None).items),
        "links": sorted(" ".join(edge) for edge, row in edges.items() if row["via"] == "declared"),
        "not told apart": sorted([pair.a, pair.b] for pair in workspace.note.duplicates().items if "gotcha" in pair.a),
        "alias": workspace.read("gotcha-bankers").items[0].id,
        "left out": sorted(path for path in ("private/payroll.py", "build/out.py") if path not in blocks),
    }


def test_the_first_format_opens_whole_with_the_same_verdicts(repo):
    assert findings(repo.copy_from(FIXTURE)) == json.loads(FIXTURE.with_suffix(".json").read_text(encoding="utf-8"))


def test_it_does_so_in_a_checkout_with_windows_line_ends_and_no_git(tmp_path):
    files = (file for file in FIXTURE.rglob("*") if file.is_file())
    repo = Repository(tmp_path, git=False).write(
        {
            str(file.relative_to(FIXTURE)): file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
            for file in files
        }
    )
    expected = json.loads(FIXTURE.with_suffix(".json").read_text(encoding="utf-8"))["notes"]
    assert freshness(repo) == {name: fields[-2] for name, fields in expected.items()}


def edit_every_anchor(repo, old, new):
    for file in repo.root.glob("berth.*"):
        repo.replace(file.name, old, new)
    return set(freshness(repo).items())


def test_the_second_format_opens_whole_and_this_release_would_write_the_same(repo):
    notes = repo.copy_from(SECOND).workspace.note.list().items
    assert {each.freshness for each in notes} == {"valid"} and len(notes) == 7
    assert [each.reasons for each in notes if each.reasons] == [("Checked against the harbour\u2019s rules.",)]
    assert {each.paths for each in repo.workspace.confirm(*(each.id for each in notes)).items} == {()}


def test_the_second_format_tells_a_change_to_the_claim_from_one_beside_it(repo):
    beside = edit_every_anchor(repo.copy_from(SECOND), "wave", "nod")
    assert {each for each in beside if each[1] != "unverified"} == {("constraint-quoted", "valid")}
    assert {state for _, state in edit_every_anchor(repo, "4", "3")} == {"stale"}


@pytest.mark.parametrize(("old", "new"), [("format = 2", "format = 3"), ('moor" = "1 ', 'moor" = "garbled ')])
def test_evidence_that_cannot_be_read_makes_any_change_an_error(repo, old, new):
    (file,) = repo.copy_from(SECOND).root.glob(".knowledge/confirmations/gotcha-python-*")
    repo.replace(file, old, new)
    assert freshness(repo)["gotcha-python"] == "valid"
    assert ("gotcha-python", "stale") in edit_every_anchor(repo, "wave", "nod")
