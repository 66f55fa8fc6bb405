"""The fixtures hold notes that were confirmed, in each format, while their files were only text."""

import pytest
from repository import PROJECT, freshness, ids, problems


@pytest.fixture(params=[1, 2])
def old(request, repo):
    return repo.copy_from(PROJECT / f"tests/fixtures/as-text-{request.param}")


def test_they_still_hold_and_can_be_confirmed_anew(old):
    assert set(freshness(old).values()) == {"valid"}
    assert problems(old, strict=True) == []
    old.workspace.confirm("concept-named")
    old.replace("app/Fines.kt", "* 50", "* 60")
    assert freshness(old)["concept-named"] == "stale"


def test_a_note_on_a_chunk_that_is_gone_governs_its_file(old):
    assert ids(old.workspace.note.list(for_="db/schema.sql")) == ["concept-chunk"]


def test_a_change_is_noticed(old):
    old.replace("app/Fines.kt", "* 50", "* 60")
    old.replace("db/schema.sql", "days", "weeks")
    noticed = {name for name, _ in problems(old)}
    assert noticed - {"concept-quoted"} == {"concept-whole", "concept-named", "concept-chunk"}


def test_a_quote_holds_through_a_change_elsewhere(repo):
    repo.copy_from(PROJECT / "tests/fixtures/as-text-2").replace("app/Fines.kt", "other() = 1", "other() = 2")
    assert freshness(repo)["concept-quoted"] == "valid"
    repo.replace("app/Fines.kt", "* 50", "* 60")
    assert freshness(repo)["concept-quoted"] == "stale"


def test_an_anchor_that_was_added_since_is_not_vouched_for(old):
    old.replace(".knowledge/entities/concept-whole.md", "app/Fines.kt", "app/Fines.kt::other")
    assert freshness(old)["concept-whole"] == "unverified"
