import random

import pytest

from kenning.model.scope import matches
from kenning.worktree.location import Location
from kenning.worktree.walk import walk

PIECES = [
    "a",
    "b",
    "ab",
    ".",
    "*",
    "*",
    "?",
    "/",
    "/",
    "/**/",
    "[ab]",
    "[!a]",
    "[a-c]",
    "[[:alpha:]]",
    "[]a]",
    "\\a",
    " ",
]
NAMES = ["a", "b", "ab", "ba", "a.b", "]", "a "]


def some_pattern(rng):
    middle = (
        "".join(rng.choices(PIECES, k=rng.randint(1, 4))).replace("**/", "\0").replace("**", "*").replace("\0", "**/")
    )
    return rng.choice(["", "", "!", "/", "**/"]) + middle + rng.choice(["", "", "/", "/**"])


def disagreements(repo, rng, rounds):
    repo.write(
        {
            "/".join([*rng.choices(NAMES[:3], k=rng.randint(0, 3)), name + "x"[: n % 2]]): ""
            for n, name in enumerate(NAMES[3:] * 8)
        }
    )
    for _ in range(rounds):
        rules = {
            folder + ".gitignore": "\n".join(some_pattern(rng) for _ in range(4)).encode() for folder in ("", "a/")
        }
        by_git = repo.write(rules).git("ls-files", "-zo", "--exclude-standard").split("\0")[:-1]
        if sorted(walk(Location(str(repo.root), None, "", ""))) != sorted(by_git):
            yield rules


def test_a_folder_is_listed_as_git_lists_it(repo):
    assert list(disagreements(repo, random.Random(1), 20)) == []


@pytest.mark.parametrize(
    ("patterns", "matched", "spared"),
    [
        (("src/", "!src/gen/"), "src/a.py", "src/gen/a.py"),
        (("*.log", "!keep/"), "keep/a.log", "keep/a.txt"),
        (("a/**",), "a/b/c", "a"),
        (("a/**/b",), "a/b/c", "x/a/b"),
        (("a[",), "a[", "a"),
        (("\xe9",), "e\u0301/x", "e"),
    ],
)
def test_a_pattern_covers_all_in_its_folder_and_a_later_one_can_take_that_back(patterns, matched, spared):
    assert matches(patterns, matched) and not matches(patterns, spared)


def test_many_wildcards_do_not_multiply_the_work():
    assert not matches(("*a" * 50 + "*b",), "a" * 250)
    assert not matches(("**/a/" * 50 + "b",), "a/" * 250 + "c")
    assert not matches(("[" * 4000,), "a")
