"""The diff that `check` shows under a note."""

import pytest


def changed_lines(repo, **options):
    [problem] = repo.workspace.check(**options).items
    return [line for line in problem.diff.splitlines() if not line.startswith((" ", "@@"))]


def test_a_long_diff_says_how_to_get_the_rest_and_that_gives_all_of_it(repo):
    repo.write({"a.py": "def f():\n    return 1\n"}).workspace.note.new("gotcha", "f", anchor="f", text="Gives 1.")
    added = [f"    x{n} = '{'y' * 300}'" for n in range(40)]
    repo.commit().write({"a.py": "\n".join(["def f():", *added, "    return 1\n"])})
    assert changed_lines(repo)[-1] == "... 23 more lines; use --all"
    assert changed_lines(repo, limit=None) == [f"+{line}" for line in added]


@pytest.mark.parametrize("is_committed", [False, True])
def test_the_diff_starts_at_the_latest_confirmation(repo, is_committed):
    repo.write({"a.py": "def f():\n    return 1\n"})
    repo.workspace.note.new("gotcha", "f", anchor="f", text="A constant.", by="person")
    repo.commit().replace("a.py", "1", "2")
    repo.workspace.confirm("gotcha-f", by="model")
    if is_committed:
        repo.commit()
    repo.replace("a.py", "2", "3")
    assert changed_lines(repo) == ["-    return 2", "+    return 3"]


@pytest.mark.parametrize(
    ("path", "text", "claim"),
    [
        ("a.py", '__version__ = "1.2"\nLIMIT = 50\n', "Version 1.2 stops at 50."),
        ("a.py", "def cap():\n    return 50\n", "`cap` stops at 50."),
        ("a.toml", "limit = 50\n", "It stops at 50."),
        ("a.txt", "limit 50\n", "It stops at 50."),
    ],
)
def test_a_file_that_is_an_anchor_has_its_diff_once(repo, path, text, claim):
    repo.write({path: text}).workspace.note.new("gotcha", "f", anchor=path, text=claim)
    repo.commit().replace(path, "50", "60")
    assert [(line[0], line[-2:]) for line in changed_lines(repo)] == [("-", "50"), ("+", "60")]
