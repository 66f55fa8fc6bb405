"""Each file in `projects` is a small application. `=== PATH` starts one of its files, and `=== edges` lists every edge
that it has across a seam, as `SRC VIA DST`. Those from a route's declaration to its handler are left out."""

import random
from pathlib import Path

import pytest
from repository import Repository

from kenning.model.seams import SEAMS

PROJECTS = sorted((Path(__file__).parent / "projects").iterdir())


def read(project):
    parts = (part.partition("\n") for part in project.read_text().split("=== ")[1:])
    files = {path: text for path, _, text in parts}
    return files, files.pop("edges").splitlines()


def seams(repo):
    edges = repo.graph()[1]
    assert not any(row["certain"] for row in edges.values() if row["via"] in SEAMS)
    return sorted(
        f"{src} {row['via']} {dst}" for (src, _, dst), row in edges.items() if row["via"] in SEAMS - {"route"}
    )


@pytest.mark.parametrize("project", PROJECTS, ids=lambda project: project.stem)
def test_the_seams_are_just_those_listed(repo, project):
    files, expected = read(project)
    assert set(seams(repo.write(files))) == set(expected)


@pytest.mark.slow
@pytest.mark.parametrize("project", PROJECTS, ids=lambda project: project.stem)
def test_an_index_that_grew_file_by_file_has_the_same_seams(repo, project):
    files, expected = read(project)
    for path in random.Random(1).sample(sorted(files), len(files)):
        repo.write({path: files[path]}).workspace.index()
    assert seams(repo) == sorted(expected)


@pytest.mark.slow
@pytest.mark.parametrize("project", PROJECTS, ids=lambda project: project.stem)
def test_line_ends_and_a_byte_order_mark_change_no_seam(repo, project):
    files, expected = read(project)
    repo.write({path: ("\ufeff" + text.rstrip().replace("\n", "\r\n")).encode() for path, text in files.items()})
    assert seams(repo) == sorted(expected)


@pytest.mark.slow
@pytest.mark.parametrize("project", PROJECTS, ids=lambda project: project.stem)
def test_an_index_whose_files_were_each_cut_short_equals_a_new_one(repo, project, tmp_path):
    files, _ = read(project)
    repo.write(files).workspace.index()
    for path in random.Random(1).sample(sorted(files), 3):
        lines = files[path].splitlines(keepends=True)
        repo.write({path: "".join(lines[: len(lines) * 2 // 3])}).workspace.index()
    fresh = Repository(tmp_path / "fresh").write({path: repo.text(path) for path in files})
    assert repo.graph()[1] == fresh.graph()[1]
