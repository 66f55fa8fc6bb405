import os
import subprocess

from repository import KENNING


def test_workers_spell_file_names_as_their_parent_does_in_any_locale(repo):
    repo.write({f"é{number}.txt": "text" for number in range(101)})
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run([KENNING, "index"], cwd=repo.root, env=ascii_only, capture_output=True, text=True)
    assert done.stdout == "101 files, 202 blocks; parsed 101, linked 101\n"


def test_a_name_that_is_qualified_too_deeply_draws_no_edge_and_stops_nothing(repo):
    deep = ".".join(["a"] * 1500)
    repo.write({"a.cs": f"namespace {deep} {{ class A {{ void f() {{ g(); }} }} }}", "b.py": "def b():\n    b()\n"})
    assert [edge for edge in repo.graph()[1] if edge[1] == "calls"] == [("b.py::b", "calls", "b.py::b")]
