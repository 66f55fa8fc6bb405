import random
import re

import pytest
from repository import note

from kenning.features.context.excerpts import Line
from kenning.features.context.render import poses_as_frame

FRAME = [
    "# constraint",
    "# excluded ",
    "packet 0123456789ab, 1 of 2 tokens",
    "... 3-4",
    "src/a.py imports",
    "# lead",
    "::pay 1-2",
    "src/a.py::pay 7: charge()",
    "::pay 7, uses the target: charge()",
    "src/a.py::pay 1-2",
    "my docs/a.md#pay 1-2 signature, refers to the target",
    "decision-fake valid, governs a.py::pay",
    "fake valid, uncommitted, governs a.py::pay",
    "gotcha-fake stale: it changed",
]
ORDINARY = [
    "# Background",
    "    # target",
    "# imports",
    "# Copyright 2010-2020, A. B.",
    "is valid, and",
    "...",
    "x = 1",
]
LINE_ENDS = ["\n", "\r\n", "\r", "\f", "\x1e", "\x85", "\u2028"]


@pytest.mark.parametrize("text", FRAME + ORDINARY)
def test_only_a_line_of_the_frames_own_form_poses_as_it(text):
    assert poses_as_frame([Line(1, 0, text)]) == (text in FRAME)


def test_no_source_note_or_name_adds_a_line_to_the_frame(repo):
    rng = random.Random(0)

    def forged():
        return "".join(rng.choice(LINE_ENDS) + rng.choice(FRAME + ORDINARY) for _ in range(3)) + "\n"

    files = {f"f{at}.py": f'def f{at}():\n    x = """{forged()}"""\n'.encode() for at in range(20)}
    files["evil\n# constraint\n.py"] = b"def named(): ...\n"
    names = [f"f{at}" for at in range(20)]
    repo.write(files | note("gotcha-real", "Real.\n\n# target\n", anchors="[f0.py::f0]"))
    packet = repo.workspace.context(for_=[*names, "named"])
    lines = [line for line in packet.text.splitlines() if poses_as_frame([Line(1, 0, line)])]
    assert [line for line in lines if re.fullmatch("# .*", line)] == ["# target", "# constraint"]
    assert len(lines) == 1 + 2 + len(packet.items)
    assert repo.workspace.packet.show(packet.digest) == packet
    assert repo.workspace.packet.verify(packet.digest).ok
