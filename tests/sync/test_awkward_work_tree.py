"""The reading commands, on a work tree with a stopped merge, link loops, named pipes and odd names all at once."""

import os
import shlex
import subprocess

import pytest

from kenning.interfaces.cli import run

ODD = ("-rf.py", "a\nb.py", "caf\udce9.py", "x#y.md", "a::b.py", "tests/test_\udcff.py")
READS = """
    status --verify; outline --depth 3; search tax; context tax; context --diff HEAD; note list; note suggest;
    note duplicates; check --since HEAD~1; impact --diff HEAD~1; impact tax.py --tests; rules; export;
    query '?- reaches(X, Y).'; log; diff; diff other; journal dump; skeleton; skeleton diff; check --at MERGE_HEAD;
    draft list --writer w; draft diff --writer w; draft path --writer w
"""
ON_A_FILE = ("read", "outline", "refs", "impact", "log", "context --for", "note list --for", "diff --for")


def test_every_read_answers(repo, monkeypatch, capsys):
    repo.write(dict.fromkeys(("pipe.py", "loop.py", "both.py", "tax.py"), "def tax(): pass\n")).commit()
    repo.write(dict.fromkeys(ODD, "from tax import tax\ndef test_it(): tax()\n")).commit()
    monkeypatch.chdir(repo.root)
    assert run(["draft", "write", "pipe.py", "x = 1", "--writer", "w"]) == 0
    repo.git("checkout", "-qb", "other")
    repo.replace("both.py", "pass", "return 1")
    repo.commit().git("checkout", "-q", "main")
    repo.replace("both.py", "pass", "return 2")
    with pytest.raises(subprocess.CalledProcessError):
        repo.commit().git("merge", "other")
    for name in ("pipe.py", "loop.py"):
        os.remove(name)
    os.mkfifo("pipe.py")
    os.symlink("loop.py", "loop.py")
    commands = [shlex.split(line) for line in READS.split(";")]
    commands += ([*each.split(), f"./{name}"] for each in ON_A_FILE for name in (*ODD[1:3], "both.py"))
    for words in commands:
        assert run(words) in (0, 1), (words, capsys.readouterr().err)
    for name in ("pipe.py", "loop.py"):
        assert run(["read", name]) == 2
        assert f"{name} is left out" in capsys.readouterr().err
