"""A key that is spelt as a path is not taken for the file."""

from repository import problems


def test_a_deleted_file_is_lost_and_can_be_restored_though_keys_have_its_name(repo):
    workspace = repo.write({"a.py": "def f(): pass\n", "b.json": '{"a.py": 1, "tab.size": 2}\n'}).commit().workspace
    workspace.skeleton.adopt("all", "a.py")
    workspace.note.new("gotcha", "a", anchor="a.py")
    (repo.root / "a.py").unlink()
    assert ("gotcha-a", "lost-anchor") in problems(repo)
    workspace.restore("a.py")
    assert repo.text("a.py") == "def f(): pass\n"
    assert workspace.read("tab.size").items[0].path == "b.json"
