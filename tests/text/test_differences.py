import random

import pytest

from kenning.text.differences import differences


@pytest.mark.parametrize(("size", "kinds"), [(30, 4), (2000, 4), (2000, 1500)])
def test_the_differences_turn_the_old_into_the_new(size, kinds):
    chance = random.Random(size + kinds)
    for _ in range(10):
        old = chance.choices(range(kinds), k=size)
        new = list(old)
        for _ in range(8):
            at, moved = chance.randrange(size), chance.randrange(size)
            new[at : at + chance.randrange(5)] = old[moved : moved + chance.randrange(5)]
        for begin, stop, new_begin, new_stop in reversed(list(differences(old, new))):
            old[begin:stop] = new[new_begin:new_stop]
        assert old == new


def test_small_changes_all_over_a_long_text_stay_small():
    old = [line for number in range(20_000) for line in (f"def f{number}():", "return 1", "")]
    found = list(differences(old, [line.replace("return 1", "return 2") for line in old]))
    assert found == [(at, at + 1, at, at + 1) for at in range(1, len(old), 3)]
