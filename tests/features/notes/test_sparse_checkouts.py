"""What a sparse checkout leaves out cannot be judged, and is not taken for lost."""

from repository import freshness, problems


def test_a_note_on_what_is_not_checked_out_is_unverified_and_is_not_moved(repo):
    code = "def far_away():\n    return 1\n"
    workspace = repo.write({"lib/far.py": code, "src/near.py": code + "def gone(): pass\n"}).workspace
    for name, anchor in {
        "block": "lib/far.py::far_away",
        "file": "lib/far.py",
        "folder": "lib",
        "lost": "gone",
    }.items():
        workspace.note.new("gotcha", name, anchor=anchor)
    workspace.link("gotcha-file", "part_of", "lib/far.py::far_away")
    repo.replace("src/near.py", "def gone(): pass\n", "")
    repo.commit().git("sparse-checkout", "set", "--cone", "src", ".knowledge")
    far = ["gotcha-block", "gotcha-file", "gotcha-folder"]
    assert problems(repo, fix=True) == [("gotcha-lost", "lost-anchor"), *((name, "unverified") for name in far)]
    assert "outside the sparse checkout" in workspace.check().items[-1].why
    repo.git("sparse-checkout", "disable")
    assert {freshness(repo)[name] for name in far} == {"valid"}
