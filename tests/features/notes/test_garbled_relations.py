"""Removing a relation leaves exactly the others, or else changes nothing."""

import random

from kenning.features.notes.editing import with_targets
from kenning.parse.knowledge.front_matter import Malformed
from kenning.parse.knowledge.note import lay_out, read_note

PARTS = ["flow-a", "[[flow-b|x]]", "`a.py::g(int,int)`", "[x](flow-c.md)", "word", *", ,`([.;", ", ", ", ", " (why)"]


def links(text):
    return [link[1:3] for link in read_note(".knowledge/entities/gotcha-a.md", lay_out(text)).links]


def without(text, gone):
    return with_targets(text, lambda _, target: None if target == gone else target)


def test_what_follows_a_removed_target_does_not_join_the_one_before():
    assert links(without("# A\n- depends_on: flow-a, [[flow-b]]x\n", "flow-b")) == [("depends_on", "flow-a")]


def test_random_lines():
    choices, done = random.Random(0), 0
    for _ in range(600):
        text = "# A\n## Relations\n- depends_on: " + "".join(choices.choices(PARTS, k=6)) + "\n- part_of: flow-z\n"
        gone = choices.choice(before := links(text))[1]
        try:
            after = without(text, gone)
        except Malformed:
            continue
        assert links(after) == [link for link in before if link[1] != gone], text
        done += 1
    assert done > 570
