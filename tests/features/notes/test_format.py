"""What the first release wrote in `.knowledge/` must open whole in every later one, with the same verdicts.

The fixture and the verdicts beside it stand for what users have committed. Never change them to make this pass.
"""

import json

from repository import PROJECT, Repository, freshness

FIXTURE = PROJECT / "tests/fixtures/format-1"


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
