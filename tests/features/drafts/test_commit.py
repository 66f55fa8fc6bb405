import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import kenning
from kenning.features.drafts.drafted import Drafted
from kenning.text.merging import merge_lines


def draft_of(repo, writer):
    return kenning.Workspace(repo.root, writer=writer).draft


def function(name, *lines):
    return f"def {name}():\n" + "".join(f"    {line}\n" for line in lines)


def module(**bodies):
    return "\n\n".join(function(name, body) for name, body in bodies.items())


def refusal(draft):
    with pytest.raises(kenning.StaleBaseline) as caught:
        draft.commit()
    return caught.value.items


def test_writers_of_neighbouring_blocks_all_succeed(repo):
    repo.write({"a.py": "a = 1\nb = 1\nc = 1\n"})
    drafts = [draft_of(repo, str(at)) for at in range(5)]
    drafts[0].write("a.py::a", "a = 2")
    drafts[1].write("b", "b = 2")
    drafts[2].remove("c")
    drafts[3].insert("b", "d = 1")
    drafts[4].insert("b", "e = 1")
    for draft in drafts:
        draft.commit()
    assert repo.text("a.py") == "a = 2\nb = 2\ne = 1\nd = 1\n"


def test_a_refusal_hands_back_all_that_a_merge_needs(repo):
    repo.write({"a.py": module(f="return 0", g="return 0"), "b.py": "x = 0\n"})
    loser, winner, bystander = (draft_of(repo, name) for name in ("loser", "winner", "bystander"))
    base = loser.write("f", function("f", "return 1")).items[0].base
    loser.write("x", "x = 1")
    winner.write("f", function("f", "return 2"))
    bystander.write("g", function("g", "return 3"))
    landed = winner.commit(reason="two is right")
    bystander.commit()
    (conflict,) = refusal(loser)
    assert (conflict.id, conflict.base, conflict.current) == ("a.py::f", base, landed.items[0].version)
    assert conflict.since == (kenning.Since(landed.cut, "winner", "two is right", conflict.current),)
    assert conflict.text == function("f", "return 2")
    assert "<<<<<<< draft\n    return 1\n||||||| base\n    return 0\n=======\n    return 2\n" in conflict.merge
    assert repo.text("b.py") == "x = 0\n"
    assert [(change.id, change.stale) for change in loser.list().items] == [("a.py::f", True), ("b.py::x", False)]


def test_writing_again_rebases_only_on_a_version_that_a_refusal_has_shown(repo):
    draft = draft_of(repo.write({"a.py": module(f="return 0")}), "w")
    draft.write("f", function("f", "return 1"))
    repo.replace("a.py", "return 0", "return 2")
    draft.write("f", function("f", "return 3"))
    assert refusal(draft)[0].since[0].writer is None
    repo.replace("a.py", "return 2", "return 4")
    draft.write("f", function("f", "return 5"))
    refusal(draft)
    draft.write("f", function("f", "return 6"))
    draft.commit()
    assert repo.text("a.py") == module(f="return 6")


def test_a_later_change_is_based_on_the_present_while_another_is_stale(repo):
    draft = draft_of(repo.write({"a.py": module(f="return 0", g="return 0")}), "w")
    draft.write("f", function("f", "return 1"))
    repo.write({"a.py": module(f="return 2", g="return 2")})
    draft.write("g", function("g", "return 3"))
    assert [conflict.id for conflict in refusal(draft)] == ["a.py::f"]
    draft.discard("f")
    draft.commit()
    assert repo.text("a.py") == module(f="return 2", g="return 3")


def test_rebase_takes_a_clean_merge_and_else_needs_a_side(repo):
    repo.write({"a.py": function("f", "a = 0", "pass", "b = 0")})
    clean, mine, theirs = (draft_of(repo, name) for name in "abc")
    clean.write("f", function("f", "a = 1", "pass", "b = 0"))
    for draft in (mine, theirs):
        draft.write("f", function("f", "a = 0", "pass", "b = 3"))
    repo.replace("a.py", "b = 0", "b = 2")
    assert refusal(clean)[0].clean
    clean.rebase()
    clean.commit()
    assert repo.text("a.py") == function("f", "a = 1", "pass", "b = 2")
    with pytest.raises(kenning.StaleBaseline):
        mine.rebase()
    assert not theirs.rebase(keep="theirs").items
    mine.rebase(keep="mine")
    mine.commit()
    assert repo.text("a.py") == function("f", "a = 0", "pass", "b = 3")


CLASS = "class A:\n    def f(self):\n        return 0\n\n    def g(self):\n        return 0\n"


@pytest.mark.parametrize(
    ("change", "edited", "stale"),
    [
        (lambda d: d.write("A", CLASS.replace("0", "1", 1)), CLASS[:-2] + "2\n", "a.py::A"),
        (lambda d: d.write("a.py", CLASS + "x = 1\n"), "y = 1\n" + CLASS, "a.py"),
        (lambda d: d.remove("g"), CLASS[:-2] + "2\n", "a.py::A.g"),
        (lambda d: d.write("g", "def g(self): pass"), CLASS.replace("def g", "def h"), "a.py::A.g"),
        (lambda d: d.write("g", "def g(self): pass"), None, "a.py"),
        (lambda d: d.remove("a.py"), CLASS + "x = 1\n", "a.py"),
        (lambda d: d.insert("A", "x = 1"), "x = 2\n" + CLASS, "a.py::x"),
    ],
)
def test_any_way_that_a_base_can_move_is_stale_and_can_be_rebased(repo, change, edited, stale):
    change(draft := draft_of(repo.write({"a.py": CLASS}), "w"))
    repo.write({"a.py": edited}) if edited else (repo.root / "a.py").unlink()
    draft.path()  # This carries the draft to the present, which must not hide that it is stale.
    assert [conflict.id for conflict in refusal(draft)] == [stale]
    assert repo.text("a.py") == edited if edited else not (repo.root / "a.py").exists()
    draft.rebase(keep="mine")
    assert draft.commit().items


def test_two_new_files_of_one_name_clash(repo):
    (draft := draft_of(repo, "w")).write("a.py", "x = 1")
    repo.write({"a.py": "y = 1\n"})
    assert refusal(draft)[0].base is None


def test_two_changes_that_break_a_file_only_together_clash(repo):
    repo.write({"a.json": '{\n  "a": 1\n}\n'})
    first, second = draft_of(repo, "a"), draft_of(repo, "b")
    first.insert("a.json::a", '"b": 2')
    second.insert("a.json::a", '"c": 3')
    first.commit()
    assert refusal(second)[0].id == "a.json"


def test_of_ten_racing_commits_one_lands_and_the_other_nine_can_rebase(repo):
    repo.write({"a.py": module(f="return -1")})
    drafts = [draft_of(repo, f"w{at}") for at in range(10)]
    for at, draft in enumerate(drafts):
        draft.write("f", function("f", f"return {at}"))

    def lands(draft):
        try:
            return bool(draft.commit())
        except kenning.StaleBaseline:
            return False

    with ThreadPoolExecutor(10) as pool:
        landed = list(pool.map(lands, drafts))
    assert landed.count(True) == 1
    assert repo.text("a.py") == module(f=f"return {landed.index(True)}")
    for at in (at for at in range(10) if not landed[at]):
        drafts[at].rebase(keep="mine")
        drafts[at].commit()
        assert repo.text("a.py") == module(f=f"return {at}")


def test_a_commit_keeps_a_files_mode(repo):
    (repo.write({"a.py": "x = 1\n"}).root / "a.py").chmod(0o755)
    (draft := draft_of(repo, "w")).write("x", "x = 2")
    draft.commit()
    assert (repo.root / "a.py").stat().st_mode & 0o777 == 0o755


@pytest.mark.parametrize("seed", range(4))
def test_random_changes_clash_exactly_when_they_share_a_block_and_none_is_lost(seed):
    rng, base = random.Random(seed), {f"f{at}": "return 0" for at in range(6)}

    def changed(side):
        bodies = {}
        for name in base:
            bodies |= rng.choice([{name: "return 0"}] * 5 + [{name: f"return '{side}'"}, {}])
            bodies |= {name + side: "pass"} if rng.random() < 0.15 else {}
        return bodies

    for _ in range(30):
        mine, theirs = changed("m"), changed("t")
        file, now = Drafted("a.py", module(**base).encode(), module(**mine).encode(), 0), module(**theirs).encode()
        both = [name for name in base if base[name] != mine.get(name) != theirs.get(name) != base[name]]
        assert bool(file.clashes(now)) == bool(both) == bool(file.carried(now, 1).clashes(now)), (mine, theirs)
        if not both:
            merged = {name: (mine if mine.get(name) != base.get(name) else theirs).get(name) for name in mine | theirs}
            expected = [function(name, body).strip() for name, body in merged.items() if body]
            assert sorted(file.over(now).decode().strip().split("\n\n\n")) == sorted(expected), (mine, theirs)


def test_lines_merge_where_they_are_apart():
    assert merge_lines("a\nb\nc", "A\nb\nc", "a\nb\nC") == ("A\nb\nC", True)
    assert not merge_lines("a\nb\n", "A\nb\n", "a\nB\n").clean
