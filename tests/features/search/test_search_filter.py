"""The paths to which a search is narrowed."""

from repository import ids


def test_the_root_as_a_path_allows_every_file(repo):
    workspace = repo.write({"a.py": "slug = 1", "deep/er/b.py": "slug = 2"}).workspace
    for root in (".", "./"):
        assert sorted(ids(workspace.search("slug", path=root, kind="variable"))) == ["a.py::slug", "deep/er/b.py::slug"]
