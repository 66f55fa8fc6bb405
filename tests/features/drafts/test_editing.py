import codecs
import subprocess
import sys
from pathlib import Path

import pytest
from repository import ids, note

import kenning
from kenning.store.journal.journal import Record

CART = '''\
import os


class Cart:
    """A cart."""

    def add(self, item):
        self.items.append(item)

    def total(self):
        return 0


def empty():
    return Cart()
'''


def drafting(repo, writer="w"):
    return kenning.Workspace(repo.root, writer=writer)


def drafted(repo, path):
    return drafting(repo).read(path).items[0].text


def actions(answer):
    return [(item.action, item.id) for item in answer.items]


def test_a_draft_is_seen_by_its_writer_alone_and_leaves_the_work_tree(tax):
    before = tax.text("src/tax.py")
    drafting(tax).draft.write("round_cents", "def round_cents(amount):\n    return take_home(amount)")
    assert [ref.src for ref in drafting(tax).refs("take_home").items] == ["src/tax.py::round_cents"]
    assert not drafting(tax, "other").refs("take_home").items
    assert not drafting(tax, "other").draft.list().items
    assert tax.text("src/tax.py") == before
    assert not tax.git("status", "--porcelain")


def test_a_change_remembers_its_base_and_a_second_write_keeps_it(tax):
    draft = drafting(tax).draft
    first = draft.write("take_home", "def take_home(income):\n    return 1").items[0]
    second = draft.write("take_home", "def take_home(income):\n    return 2").items[0]
    assert first.base == second.base != second.version != first.version


def test_a_writer_sees_the_notes_that_the_draft_makes_stale(tax):
    tax.workspace.note.new("gotcha", "rounding", anchor="round_cents", text="Half to even.")
    drafting(tax).draft.write("round_cents", "def round_cents(amount):\n    return amount")
    assert [item.freshness for item in drafting(tax).note.list().items] == ["stale"]
    assert [item.freshness for item in tax.workspace.note.list().items] == ["valid"]


@pytest.mark.parametrize("indent", ["", "  ", "    ", "\t"])
def test_text_takes_the_indentation_of_its_block(repo, indent):
    repo.write({"cart.py": CART})
    drafting(repo).draft.write("Cart.total", f"\n{indent}def total(self):\n{indent}    return 1\n\n")
    assert drafted(repo, "cart.py") == CART.replace("return 0", "return 1")


def test_a_string_keeps_its_value_and_a_docstring_moves_with_its_function(repo):
    repo.write({"cart.py": CART})
    drafting(repo).draft.write("Cart.total", 'def total(self):\n    """A\n    b."""\n    return """x\ny"""')
    assert '        """A\n        b."""\n        return """x\ny"""\n' in drafted(repo, "cart.py")


def test_spaces_become_tabs_in_a_file_of_tabs(repo):
    repo.write({"a.go": b"package a\n\nfunc F() int {\n\treturn 0\n}\n"})
    drafting(repo).draft.write("F", "func F() int {\n  if true {\n    return 1\n  }\n  return 0\n}")
    assert "\tif true {\n\t\treturn 1\n\t}\n" in drafted(repo, "a.go")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.rstrip("\n").encode(),
    ],
)
def test_every_other_byte_stays(repo, save):
    text = CART.replace("A cart", "Un café")
    repo.write({"cart.py": save(text)})
    first, second = drafting(repo, "a").draft, drafting(repo, "b").draft
    first.write("empty", "def empty():\r\n    return 'é'\r\n")
    second.insert("empty", "def full():\n    pass")
    first.commit()
    second.commit()
    expected = text.replace("return Cart()\n", "return 'é'\n\n\ndef full():\n    pass\n")
    assert (repo.root / "cart.py").read_bytes() == save(expected)


@pytest.mark.parametrize("name", ["-x.sh", "cafe\u0301/cafe\u0301.sh", "a b.sh", "C#/a.sh"])
def test_a_file_keeps_its_name_and_its_mode(repo, name):
    (file := repo.write({name: "old\n"}).root / name).chmod(0o750)
    draft = drafting(repo).draft
    draft.write(name, "\ufeffnew")
    assert [each.stat().st_mode & 0o777 for each in Path(draft.path().path).rglob("*.sh")] == [0o750]
    draft.commit()
    assert (list(repo.root.glob("[!.]*/*.sh")) or list(repo.root.glob("*.sh"))) == [file]
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new\n", 0o750)


def test_lines_that_stay_keep_their_own_ends_and_indentation(repo):
    files = {"a.js": b"class A {\r\n  m() {\n\tf();\r\n\treturn 1;\n  }\r\n}\n", "b.txt": b"\n\nOne 1.\r\nTwo.\n"}
    workspace = drafting(repo.write(files))
    for name in ("A.m", "b.txt#1"):
        workspace.draft.write(name, workspace.read(name).items[0].text.replace("1", "2"))
    workspace.draft.commit()
    assert {path: repo.text(path).encode() for path in files} == {
        "a.js": files["a.js"].replace(b"1", b"2"),
        "b.txt": b"\n\nOne 2.\r\nTwo.\n",
    }


def test_a_block_on_the_same_line_is_not_lost_unasked(repo):
    draft = drafting(repo.write({"a.js": "class A { m() {} }\nconst a = 1, b = 2;\n"})).draft
    for edit in (lambda: draft.remove("A.m"), lambda: draft.write("a.js::a", "const a = 5;")):
        with pytest.raises(kenning.BadRequest, match="shares a line"):
            edit()
    assert ids(draft.write("a.js::a", "const a = 5, b = 2;"))
    assert ("remove", "a.js::A") in actions(draft.remove("A.m", force=True))


def test_a_note_keeps_its_front_matter_however_it_was_saved(repo):
    front = b"\r\n---\r\nid: gotcha-a\r\ntype: gotcha\r\n...\r\n"
    draft = drafting(repo.write({(path := ".knowledge/entities/gotcha-a.md"): front + b"Old.\r\n"})).draft
    draft.write("gotcha-a", "New.")
    draft.insert("gotcha-a", "# Title", before=True)
    draft.commit()
    assert (repo.root / path).read_bytes() == front + b"# Title\r\n\r\nNew.\r\n"


def test_a_draft_holds_no_capture_no_key_no_huge_file_and_no_broken_text(repo, monkeypatch):
    monkeypatch.setattr("kenning.features.drafts.draftable.MAX_BYTES", 200)
    key = "-----BEGIN RSA PRIVATE KEY-----\n" + "hush" * 20
    repo.write({".knowledge/config.toml": "max_file_bytes = 50", "deploy.txt": key, "huge.txt": "x" * 201})
    draft, capture = drafting(repo).draft, repo.workspace.capture("Seen.").id
    for name, reason in ((capture, "never changes"), ("deploy.txt", "private key"), ("huge.txt", "the most")):
        with pytest.raises(kenning.KenningError, match=reason):
            draft.remove(name)
    for text, reason in ((key, "private key"), ("x" * 201, "the most"), ("\udcff", "not Unicode")):
        with pytest.raises(kenning.KenningError, match=reason):
            draft.write("new.txt", text)


def test_drafts_need_nothing_that_windows_lacks(tax):
    script = """if True:
        import os, sys
        sys.modules.update(dict.fromkeys(["fcntl", "grp", "pty", "pwd", "resource", "termios"]))
        for name in "O_NONBLOCK fork getgid getuid killpg mkfifo mknod statvfs sysconf".split():
            delattr(os, name)
        sys.platform = "other"
        from kenning import *
        draft = Workspace(".", writer="w").draft
        draft.remove("take_home"), draft.path(), draft.diff(), draft.commit()
    """
    subprocess.run([sys.executable, "-c", script], cwd=tax.root, check=True)
    assert "take_home" not in tax.text("src/tax.py")


def test_a_character_that_the_encoding_lacks_is_refused(repo):
    repo.write({"a.py": "x = 'é'\n".encode("cp1252")})
    with pytest.raises(kenning.BadRequest, match="cp1252"):
        drafting(repo).draft.write("x", "x = '日'")


@pytest.mark.parametrize("text", ["def empty(:", "def empty():\nreturn 1", "def empty():\n    a = 1\n      b = 2"])
def test_text_that_does_not_parse_is_refused_unless_forced(repo, text):
    draft = drafting(repo.write({"cart.py": CART})).draft
    with pytest.raises(kenning.DoesNotParse):
        draft.write("empty", text)
    assert not draft.list().items
    assert draft.write("empty", text, force=True).problem
    with pytest.warns(kenning.KenningWarning, match="does not parse"):
        draft.commit()
    assert text in repo.text("cart.py")


@pytest.mark.parametrize(
    ("target", "where", "around"),
    [
        ("Cart.add", {}, "(item)\n\n    def new(self):\n        pass\n\n    def total"),
        ("Cart.add", {"before": True}, '"""\n\n    def new(self):\n        pass\n\n    def add'),
        ("Cart", {"inside": True}, "return 0\n\n    def new(self):\n        pass\n\n\ndef empty"),
        ("Cart", {}, "return 0\n\n\ndef new(self):\n    pass\n\n\ndef empty"),
        ("cart.py", {}, "Cart()\n\n\ndef new(self):\n    pass\n"),
    ],
)
def test_inserted_text_is_spaced_like_its_neighbours_and_removing_it_undoes_that(repo, target, where, around):
    draft = drafting(repo.write({"cart.py": CART})).draft
    (change,) = draft.insert(target, "def new(self):\n    pass", **where).items
    assert (change.action, change.base) == ("insert", None)
    assert around in drafted(repo, "cart.py")
    draft.remove("new")
    assert not draft.list().items


def test_a_method_goes_before_the_brace_of_an_empty_class(repo):
    repo.write({"a.js": "class A {\n}\nfunction f() {\n  return 1;\n}\n"})
    drafting(repo).draft.insert("A", "m() {}", inside=True)
    assert drafted(repo, "a.js").startswith("class A {\n  m() {}\n}\n")


def test_json_keeps_its_commas_right(repo):
    draft = drafting(repo.write({"a.json": '{\n  "a": 1,\n  "b": 2\n}\n'})).draft
    draft.write("a.json::a", '"a": 5')
    draft.insert("a.json::b", '"c": 3')
    assert drafted(repo, "a.json") == '{\n  "a": 5,\n  "b": 2,\n  "c": 3\n}\n'
    draft.remove("a.json::c")
    assert drafted(repo, "a.json") == '{\n  "a": 5,\n  "b": 2\n}\n'


def test_prose_notes_and_whole_files_can_be_drafted(tax):
    tax.write(note("gotcha-cents", "Old.", anchors="[src/tax.py]"))
    draft = drafting(tax).draft
    draft.write("docs/tax.md#marginal-rates", "## Marginal rates\n\nBy slices.")
    draft.write("gotcha-cents", "# cents\nNew.")
    draft.write("lib/fees.py", "def fee():\n    return 1")
    draft.remove("tests/test_tax.py")
    assert ids(drafting(tax).read("fee")) == ["lib/fees.py::fee"]
    assert actions(draft.commit()) == [
        ("write", "gotcha-cents"),
        ("write", "docs/tax.md#marginal-rates"),
        ("insert", "lib/fees.py"),
        ("remove", "tests/test_tax.py"),
    ]
    assert "By slices.\n\n## Rounding" in tax.text("docs/tax.md")
    assert tax.text(".knowledge/entities/gotcha-cents.md").endswith("anchors: [src/tax.py]\n---\n# cents\nNew.\n")
    assert not (tax.root / "tests").exists()


def test_a_new_path_is_never_taken_for_the_end_of_another_and_a_misspelt_name_makes_no_file(tax):
    draft = drafting(tax).draft
    assert actions(draft.write("tax.py", "x = 1")) == [("insert", "tax.py")]
    with pytest.raises(kenning.UnknownId):
        draft.write("tax.income_taxx", "x = 1")


@pytest.mark.parametrize(
    "path",
    [
        "../out.py",
        "/tmp/out.py",
        ".git/hooks/x.py",
        ".hg/hgrc.py",
        "a/.Kenning/x.py",
        "a\nb.py",
        "a\udcff.py",
        pytest.param("a/" * 600 + "x.py", id="long"),
        "out/x.py",
        "./.env",
        "private/x.py",
        "build/x.py",
        "src/",
        "src/tax.py/x.py",
    ],
)
def test_a_draft_holds_only_paths_in_the_workspace_and_in_scope(tax, tmp_path, path):
    tax.write({".gitignore": "build/\n", "build/x.py": "x = 1\n", ".knowledge/config.toml": 'deny = ["private/"]\n'})
    (tax.root / "out").symlink_to(tmp_path)
    with pytest.raises((kenning.BadRequest, kenning.OutOfScope)):
        drafting(tax).draft.write(path, "y = 1")
    assert not drafting(tax).draft.list().items


def test_a_file_that_has_since_been_denied_is_neither_shown_nor_committed(tax):
    draft = drafting(tax).draft
    draft.write("take_home", "def take_home(income):\n    return 'hush'")
    tax.write({".knowledge/config.toml": 'deny = ["src/"]\n'})
    with pytest.warns(kenning.KenningWarning, match="has left the scope"):
        assert "hush" not in draft.diff().patch
    with pytest.raises(kenning.OutOfScope):
        draft.commit()


def test_a_record_from_elsewhere_with_a_bad_path_or_details_can_only_be_discarded(repo):
    details = '{"base": null, "since": 0, "claims": [], "shown": {}}'
    records = [Record("draft", "main/w/../out.py", None, details), Record("draft", "main/w/a.py", None, "[]")]
    with repo.workspace._source.now() as now, now.transaction("w") as transaction:
        transaction.record(records)
    with pytest.raises(kenning.OutOfScope, match=r"\.\./out\.py"):
        drafting(repo).draft.commit()
    drafting(repo).draft.discard()
    assert not drafting(repo).draft.writers()


def test_discard_drops_one_change_of_any_kind_or_all(repo):
    draft = drafting(repo.write({"cart.py": CART})).draft
    draft.write("empty", "def empty():\n    pass")
    draft.remove("Cart.add")
    draft.insert("Cart.total", "def size(self):\n    pass")
    assert ids(draft.discard("Cart.add")) == ["cart.py::Cart.add"]
    assert ids(draft.discard("size")) == ["cart.py::Cart.size"]
    assert drafted(repo, "cart.py") == CART.replace("return Cart()", "pass")
    draft.write("b.py", "x = 1")
    assert ids(draft.discard("empty")) == ["cart.py::empty"]
    assert ids(draft.discard()) == ["b.py"]
    assert not draft.list().items


def test_a_batch_can_list_a_draft_and_cannot_change_or_run_it(tax):
    drafting(tax).draft.remove("take_home")
    requests = [lambda w: w.draft.list(), lambda w: w.draft.discard(), lambda w: w.draft.diff(check=True)]
    listed, *refused = drafting(tax).batch(requests).items
    assert ids(listed.result) == ["src/tax.py::take_home"]
    assert all("only reads" in str(answer.error) for answer in refused)


def test_the_patch_is_one_that_git_applies(tax):
    odd = {'a "b".py': b"\xef\xbb\xbfz = 1\r\n", "long.txt": "".join(f"{n}\n-\n" for n in range(400)).encode()}
    tax.write({"open.py": b"x = 1"} | odd).commit()
    draft = drafting(tax).draft
    draft.write("z", "z = 2")
    draft.write("long.txt", tax.text("long.txt").replace("77", "x").replace("\n5\n-", "").replace("399", "y\nz"))
    draft.write("x", "x = 2")
    draft.write("new.py", "y = 1")
    draft.remove("docs/tax.md")
    (patch := tax.root.parent / "draft.patch").write_bytes(draft.diff().patch.encode())
    tax.git("apply", str(patch))
    assert (tax.text("open.py"), tax.text("new.py")) == ("x = 2", "y = 1\n")
    assert not draft.list().items


def test_the_commands_take_a_writer_and_refuse_a_stale_commit_with_exit_3(tax):
    text = "def take_home(income):\n    return 1\n"
    assert tax.run("--writer", "w", "draft", "write", "take_home", "-", stdin=text).stdout.startswith("write src/")
    assert "these have one: w" in tax.run("draft", "list").stderr
    tax.replace("src/tax.py", "income - income_tax(income)", "2")
    refused = tax.run("draft", "commit", "--writer", "w", "--json")
    assert refused.returncode == 3
    assert '"error": "stale-baseline"' in refused.stdout and '"merge": "def take_home' in refused.stdout
