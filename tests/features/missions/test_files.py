"""Missions and skeletons as people write and save them."""

import contextlib
import random
import re

import pytest
from forms import saved_forms

import kenning
from kenning.features.missions.bindings import of_files
from kenning.features.missions.mission import MAX_BYTES, load

FILE, SKELETON = ".knowledge/missions/fix.toml", ".knowledge/skeletons/shape.toml"
MISSION = """\
goal = "Mend the café."
anchor = "café.py::pay"
authority = [
    "decision-café",
]
checks = ["true"]
skeleton = "shape"

[scope]
read = ["src/"]
write = ["src/café.py::pay"]
deny = ["src/private/"]

[budget]
tokens = 1000
files = 2
lines = 8

[[parts]]
name = "one"
anchor = "pay"
"""
SHAPE = 'covers = "src/"\nopen = "src/a.py::f"\n[fixed]\n"src/a.py" = ["path", "import import os"]\n'


@pytest.fixture
def bound(repo):
    """From the texts of a mission and its skeleton to their bindings."""

    def bindings(mission=MISSION, skeleton=SHAPE):
        files = {FILE: mission, SKELETON: skeleton}
        view = present.with_files({path: it.encode() if isinstance(it, str) else it for path, it in files.items()})
        return of_files(view, load(view, "fix"))

    with repo.workspace._source.now() as present:
        yield bindings


def test_a_mission_means_the_same_however_it_is_saved_or_typed(bound):
    shouted = "Version = 1\n" + re.sub(r"(?m)^\[*\w+", lambda key: key[0].upper(), MISSION)
    windows = MISSION.replace('"src/café.py::pay"', r"'.\src\café.py::pay'").replace(
        '"src/private/"', r"'src\private\'"
    )
    listed = MISSION.replace('"pay"', '[" pay"]').replace('"shape"', f'"{SKELETON}"')
    for form in (*saved_forms(MISSION), shouted, windows, listed):
        assert bound(form) == bound()


def test_every_statement_of_a_mission_is_bound(bound):
    values = [found.span() for found in re.finditer(r'(?<=")(?!shape)\w|(?<== )\d', MISSION)]
    edits = [MISSION[:start] + "7" + MISSION[start:] for start, _ in values]
    edits += [MISSION + f'{key} = "x"' for key in ("goal", "authority", "write", "checks")]
    digests = {bound(each)["mission"] for each in (MISSION, 'overlap = "none"\n' + MISSION, *edits)}
    assert len(digests) == len(edits) + 2 == 18


@pytest.mark.parametrize(
    ("path", "old", "new", "complaint"),
    [
        (FILE, "authority", "autority", "did you mean 'authority'"),
        (FILE, "deny", "denny", r"\[scope\] has the unknown key 'denny'; did you mean 'deny'"),
        (FILE, "lines = 8", "lines = 8\nchecks = []", "move it above"),
        (FILE, "[scope]", 'deny = "docs/"\n[scope]', r"move it under \[scope\]"),
        (FILE, "deny", 'Deny = "docs/"\ndeny', "deny twice"),
        (FILE, "lines = 8", "lines = inf", "whole number"),
        (FILE, "lines = 8", "lines = " + "9" * 5000, "not valid TOML"),
        (FILE, "[scope]", "[scope", "not valid TOML"),
        (FILE, "[scope]", "<<<<<<< ours\n[scope]", "merge conflict at line 9"),
        (FILE, '"true"', "“true”", "straight quotes"),
        (FILE, "src/private/", r"src\private", "write a path with /"),
        (FILE, "src/private/", r"src\new", "backslash began an escape"),
        (FILE, "src/private/", "../private/", "cannot leave"),
        (FILE, "src/café.py", "C:/shop/café.py", "cannot leave"),
        (FILE, '"src/"', ",".join(f'"{at}"' for at in range(1001)), "over 1000 patterns"),
        (FILE, "goal", "version = 2\ngoal", "upgrade Kenning"),
        (FILE, "goal", "version = true\ngoal", "write version = 1"),
        (FILE, "goal", "a." * 50_000 + "goal", "dotted parts"),
        (FILE, '["true"]', "[" * 50_000, "too deeply"),
        (FILE, "goal", "#" * MAX_BYTES + "\ngoal", "has over"),
        (FILE, "goal", "\1\2\3\4\0\5\6goal", "left out as binary"),
        (SKELETON, "[fixed]", ">>>>>>> theirs", "merge conflict at line 3"),
        (SKELETON, "covers", "cover", "did you mean 'covers'"),
        (SKELETON, '"path"', '"paht"', "did you mean 'path'"),
        (SKELETON, '"src/a.py"', "a.py", "its id in quotes"),
        (SKELETON, "[fixed]", '[fixed]\nopen = "b.py"', "move it above"),
    ],
    ids=lambda value: value[-20:],
)
def test_what_is_wrong_with_a_file_is_named(bound, path, old, new, complaint):
    texts = {FILE: MISSION, SKELETON: SHAPE}
    texts[path] = texts[path].replace(old, new, 1)
    with pytest.raises(kenning.BadMission, match=f"^{path}.*{complaint}"):
        bound(*texts.values())


def test_no_name_of_a_skeleton_leads_out_of_its_folder(bound):
    for name in ("../../x", "/etc/passwd", ".knowledge/skeletons/../config", r"..\\x"):
        with pytest.raises(kenning.BadRequest, match="is not a file of"):
            bound(MISSION.replace("shape", name))


def test_a_mangled_file_is_read_or_refused(bound):
    rng, read = random.Random(0), 0
    for text, kind in [(MISSION, "mission"), (SHAPE, "skeleton")] * 30:
        values = list(re.finditer(r'"[^"]*"|\d+', text))
        start, stop = rng.choice(values).span()
        odd = rng.choice(["{}", "[[]]", "[1]", "1979-05-27", "nan", '""', '"!"', '"[z-a]"', r'"\u0000"', '"#"', "'\\'"])
        with contextlib.suppress(kenning.BadRequest):
            read += bool(bound(**{kind: text[:start] + odd + text[stop:]}))
    assert 0 < read < 40
