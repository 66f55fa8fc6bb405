"""Paths that are typed in a subfolder."""

import pytest

from kenning.interfaces.cli import run


@pytest.mark.parametrize(
    ("command", "start"),
    [
        ("outline .", "src/a.py "),
        ("outline ..", "a.py "),
        ("outline deep", "src/deep/b.py "),
        ("read ./a.py::f", "src/a.py::f "),
        ("read a.py", "a.py "),
        ("read deep/b.py:1", "src/deep/b.py::deep "),
        ("read deep", "src/deep/b.py::deep "),
        ("search f --path ./", "src/a.py::f "),
        ("draft write ./new.py x=1 --writer w", "insert src/new.py"),
        ("read ../../a.py", "kenning: no block is named '../a.py': it is outside the workspace"),
    ],
)
def test_a_path_starts_at_the_current_folder_unless_it_is_an_id(repo, monkeypatch, capsys, command, start):
    repo.write({"a.py": "def f(): pass\n", "src/a.py": "def f(): pass\n", "src/deep/b.py": "def deep(): pass\n"})
    monkeypatch.chdir(repo.root / "src")
    run(command.split())
    assert "".join(capsys.readouterr()).startswith(start)
