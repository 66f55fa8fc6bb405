"""A common word has more postings than a search reads, and the answer must not show it."""

import pytest
from repository import ids

from kenning.features.search import matches


@pytest.fixture
def shop(repo):
    for part in range(4):
        bodies = (
            f"def step_{part}_{at}():\n    return {'ledger + ' * (at % 7 + 1)}{'other + ' * at}0\n" for at in range(30)
        )
        repo.write({f"part{part}.py": "\n\n".join(bodies)})
    return repo.write({"books.py": f"def close_books():\n    return balance + ledger + {'other + ' * 200}0\n"})


def test_the_best_keep_their_scores_and_every_match_is_still_counted(shop, monkeypatch):
    def answers():
        best = shop.workspace.search("balance ledger", limit=1)
        return best, set(ids(shop.workspace.search("balance ledger", limit=None)))

    whole = answers()
    monkeypatch.setattr(matches, "_FOR_QUESTION", 2)
    monkeypatch.setattr(matches, "_READ", 5)
    best, everything = answers()
    assert (best, everything) == whole
    assert ids(best) == ["books.py::close_books"] and best.more == 120


def test_a_filter_finds_a_weak_match(shop, monkeypatch):
    monkeypatch.setattr(matches, "_READ", 1)
    assert ids(shop.workspace.search("ledger", path="books.py")) == ["books.py::close_books"]
