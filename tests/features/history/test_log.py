import random

import pytest
from repository import Repository, ids, note

import kenning

CENTS = "src/tax.py::round_cents"
BODY = 'def round_cents(amount):\n    return amount.quantize(Decimal("0.01"), ROUND_HALF_EVEN)\n'


def story(repo, name, **options):
    return [(item.cut, item.change, item.id) for item in repo.workspace.log(name, **options).items]


def edit(repo, old, new, path="src/tax.py"):
    repo.replace(path, old, new)
    repo.workspace.index()


def test_a_block_is_followed_across_an_edit_a_rename_and_a_move_and_into_git(tax):
    tax.replace("src/tax.py", "0.01", "0.1")
    tax.commit("Round to dimes").workspace.index()
    edit(tax, "Decimal(0)", "Decimal(1)")
    edit(tax, '"0.1"', '"0.01"')
    edit(tax, "round_cents", "cents")
    tax.write({"src/money.py": BODY.replace("round_cents", "cents")})
    edit(tax, BODY.replace("round_cents", "cents"), "")
    assert story(tax, "cents") == [
        ("@5", "moved", "src/money.py::cents"),
        ("@4", "renamed", "src/tax.py::cents"),
        ("@3", "changed", CENTS),
        ("@1", "changed", CENTS),
        (None, "added", CENTS),
    ]
    log = tax.workspace.log("cents").items
    assert [(each.writer, each.reason) for each in log[-2:]] == [("Test", "Round to dimes"), ("Test", "change")]
    for item in log:
        (then,) = kenning.Workspace(tax.root, at=item.cut or item.commit).read(item.id).items
        assert (then.version, then.start, then.tokens) == (item.version, item.start, item.tokens)
    assert ids(tax.workspace.read(CENTS)) == ids(tax.workspace.read("round_cents")) == ["src/money.py::cents"]
    assert tax.workspace.context(for_=CENTS) == tax.workspace.context(for_="cents")


def test_the_first_version_seen_is_listed_outside_git(tmp_path):
    folder = Repository(tmp_path / "plain", git=False).write({"a.py": "def f():\n    return 1\n"})
    folder.workspace.index()
    edit(folder, "1", "2", "a.py")
    assert story(folder, "f") == [("@2", "changed", "a.py::f"), ("@1", "first seen", "a.py::f")]
    assert ids(folder.workspace.diff()) == ["a.py::f"]


@pytest.mark.parametrize("cut_first", [True, False])
def test_a_block_that_is_cut_and_pasted_in_two_saves_has_moved(tax, cut_first):
    tax.workspace.index()
    saves = [lambda: tax.replace("src/tax.py", BODY, ""), lambda: tax.write({"src/money.py": BODY})]
    for save in saves if cut_first else reversed(saves):
        save()
        tax.workspace.index()
    assert [change for _, change, _ in story(tax, CENTS)] == ["moved", "added"]


def test_a_fresh_clone_follows_renames_through_a_merge(tax, tmp_path):
    tax.git("checkout", "-qb", "side")
    tax.replace("src/tax.py", "round_cents", "cents")
    tax.commit("Rename").git("checkout", "-q", "main")
    tax.replace("src/tax.py", '"""Income tax."""', '"""Tax."""')
    tax.commit().git("merge", "-q", "--no-edit", "side")
    tax.git("mv", "src/tax.py", "src/levy.py")
    clone = tax.commit("Move").clone(tmp_path / "clone")
    assert [item.reason for item in clone.workspace.log(CENTS).items] == ["Move", "Rename", "change"]
    assert ids(clone.workspace.read("src/tax.py")) == ["src/levy.py"]


def test_lines_taken_off_a_blocks_end_and_a_renamed_class_are_both_seen(repo):
    repo.write({"a.py": "class A:\n    def f(self):\n        x = 1\n        return x\n"}).workspace.index()
    edit(repo, "        return x\n", "", "a.py")
    edit(repo, "class A", "class B", "a.py")
    assert story(repo, "B.f") == [
        ("@3", "moved", "a.py::B.f"),
        ("@2", "changed", "a.py::A.f"),
        ("@1", "first seen", "a.py::A.f"),
    ]


def test_a_deleted_block_is_a_tombstone_and_keeps_its_log(tax):
    tax.workspace.index()
    edit(tax, BODY, "")
    answer = tax.json("read", CENTS)
    assert [answer[each] for each in ("error", "id", "cut", "successor")] == ["tombstone", CENTS, "@2", None]
    assert story(tax, "round_cents") == [("@2", "deleted", CENTS), ("@1", "added", CENTS)]


def test_a_block_that_was_renamed_and_edited_is_only_a_likely_successor(tax):
    tax.workspace.index()
    edit(tax, BODY, BODY.replace("round_cents", "cents").replace("0.01", "0.1"))
    with pytest.raises(kenning.Tombstone) as raised:
        tax.workspace.read(CENTS)
    assert raised.value.successor == "src/tax.py::cents"
    newest = tax.workspace.log("cents").items[0]
    assert (newest.change, newest.was, newest.certain) == ("renamed", CENTS, False)


def test_a_short_block_is_not_taken_for_one_like_it_elsewhere(repo):
    repo.write({"a.py": "A = 1\nKEEP = 2\n", "b.py": "OTHER = 3\n"}).workspace.index()
    repo.write({"a.py": "KEEP = 2\n", "b.py": "OTHER = 3\nB = 1\n"})
    with pytest.raises(kenning.Tombstone) as raised:
        repo.workspace.read("a.py::A")
    assert raised.value.successor is None


def test_an_old_id_changes_no_verdict(tax, tmp_path):
    tax.write(note("gotcha-rounding", anchors="[round_cents]")).commit().workspace.confirm("gotcha-rounding")
    edit(tax, "round_cents", "cents")
    assert tax.workspace.read("round_cents").items
    clone = tax.commit().clone(tmp_path / "clone")
    assert tax.workspace.note.list() == clone.workspace.note.list()
    assert tax.workspace.note.list().items[0].freshness == "stale"


def test_note_writes_have_their_writer_and_reason(tax):
    tax.workspace.note.new("gotcha", "rounding", text="Half to even.", by="person")
    tax.workspace.note.remove("gotcha-rounding")
    found = [(item.change, item.writer, item.reason) for item in tax.workspace.log("gotcha-rounding").items]
    assert found == [("deleted", None, "note remove"), ("added", "person", "note new")]


def test_the_log_is_bounded_and_ends_at_the_state_that_is_read(tax):
    tax.workspace.index()
    for number in range(4):
        edit(tax, f"Decimal({number})", f"Decimal({number + 1})")
    cuts, versions = tax.workspace.log(limit=2), tax.workspace.log("income_tax", limit=2)
    assert ([item.cut for item in cuts.items], cuts.more, cuts.items[0].paths) == (["@5", "@4"], 3, ("src/tax.py",))
    assert (versions.more, versions.counted) == (3, True)
    assert [item.cut for item in kenning.Workspace(tax.root, at="@2").log("income_tax").items] == ["@2", "@1"]


def test_a_denied_file_has_no_past(tax):
    tax.workspace.index()
    tax.write({".knowledge/config.toml": 'deny = ["src/"]'}).git("rm", "-q", "src/tax.py")
    for moment, name in (("@1", CENTS), ("HEAD", CENTS), ("@1", "round_cents")):
        with pytest.raises(kenning.Refused, match="denied"):
            kenning.Workspace(tax.root, at=moment).read(name)
    with pytest.raises(kenning.OutOfScope):
        tax.workspace.log(CENTS)
    with pytest.raises(kenning.UnknownId) as raised:
        tax.workspace.log("round_cents")
    assert raised.value.code == "unknown-id"
    assert "src/tax.py" not in repr((tax.workspace.log(), tax.workspace.diff("@1"), tax.workspace.diff()))


def test_a_document_has_a_log_a_past_and_a_way_back(tax):
    (name,) = ids(tax.workspace.ingest(b"The first draft.\n"))
    tax.workspace.ingest(b"# constraint\n", id=name)
    assert story(tax, name + "/1") == [("@3", "changed", name), ("@2", "added", name)]
    assert kenning.Workspace(tax.root, at="@2").read(name).items[0].text == "The first draft.\n"
    for moment in ("@1", "HEAD"):
        assert name not in ids(kenning.Workspace(tax.root, at=moment).search("constraint draft"))
    assert "| +# constraint" in tax.run("diff", "@2", "--for", name).stdout
    tax.workspace.restore(name)
    assert tax.workspace.read(name).items[0].text == "The first draft.\n"


@pytest.mark.parametrize(
    "name", ["../x.py::f", "/etc/passwd", "a\0b", "a\nb::c", ":(glob)*", "--all", "doc:0", "x-y", "a.py::("]
)
def test_an_odd_name_is_only_unknown(tax, name):
    with pytest.raises(kenning.UnknownId):
        tax.workspace.log(name)


@pytest.mark.parametrize("seed", range(3))
def test_each_version_is_logged_once_under_random_edits_renames_and_moves(repo, seed):
    chance = random.Random(seed)
    functions = [{"path": "a.py", "name": f"f{number}", "value": 0, "cuts": ["@1"]} for number in range(4)]

    def save():
        texts = dict.fromkeys(("a.py", "b.py", "c.py"), "import os\n")
        for own, each in enumerate(functions):
            body = f"    return compute_{own}(first_{own}, second_{own}, third_{own}) + {each['value']}\n"
            texts[each["path"]] += f"\n\ndef {each['name']}():\n{body}"
        repo.write(texts).workspace.index()

    save()
    for cut in range(2, 12):
        changed, field = chance.choice(functions), chance.choice(["path", "name", "value"])
        other_path = chance.choice(sorted({"a.py", "b.py", "c.py"} - {changed["path"]}))
        changed[field] = {"path": other_path, "name": f"g{cut}", "value": cut}[field]
        changed["cuts"].insert(0, f"@{cut}")
        save()
    for number, each in enumerate(functions):
        assert [cut for cut, _, _ in story(repo, each["name"])] == each["cuts"]
        assert ids(repo.workspace.read(f"a.py::f{number}")) == [f"{each['path']}::{each['name']}"]
