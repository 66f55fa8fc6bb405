import pytest
from repository import ids

import kenning

SHOP = """\
import os


class Cart:
    def add(self, item):
        self.items.append(item)

    def total(self):
        return sum(item.price for item in self.items)

    def clear(self):
        self.items = []


def ship(cart):
    return [item.name for item in cart.items if item.is_in_stock]
"""
PAGE = "# Shop\n\n## Carts\n\nA cart holds items.\n\n## Shipping\n\nIt is free.\n\n## Returns\n\nNone.\n"
ENCODINGS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "no last newline": lambda text: text.rstrip("\n").encode("utf-8-sig"),
}


@pytest.fixture
def shop(repo):
    repo.write({"shop.py": SHOP, "shop.md": PAGE}).commit().workspace.index()
    return repo


def changes(diff):
    return [(item.change, item.id, item.was) for item in diff.items]


def test_a_diff_is_by_block_and_the_same_from_a_cut_or_a_revision(shop):
    shop.replace("shop.py", "item.price", "item.cost")
    shop.replace("shop.py", "def ship", "def send")
    shop.replace("shop.py", "    def clear(self):\n        self.items = []\n", "    size = 0\n")
    shop.replace("shop.md", "## Returns\n\nNone.\n", "\n\n")
    diff = shop.workspace.diff()
    assert changes(diff) == [
        ("deleted", "shop.md#returns", None),
        ("changed", "shop.py::Cart.total", None),
        ("deleted", "shop.py::Cart.clear", None),
        ("added", "shop.py::Cart.size", None),
        ("renamed", "shop.py::send", "shop.py::ship"),
    ]
    assert diff.items[1].patch[-1] == "+        return sum(item.cost for item in self.items)"
    assert diff.items == shop.workspace.diff("@1", "@2").items == kenning.Workspace(shop.root, at="@2").diff("@1").items
    assert len(shop.workspace.diff(for_="Cart").items) == 3
    assert shop.workspace.diff(limit=2).more == 3
    assert not shop.workspace.diff("HEAD", "@1").items
    assert shop.workspace.diff("@1..@2").items == diff.items


def test_a_moved_file_is_one_difference(shop):
    (shop.root / "lib").mkdir()
    shop.git("mv", "shop.py", "lib/shop.py")
    assert changes(shop.workspace.diff(for_="lib")) == [("moved", "lib/shop.py", "shop.py")]


@pytest.mark.parametrize("moment", ["@9", "nowhere", "", "--output=x"])
def test_an_unknown_state_is_a_bad_request(shop, moment):
    for request in (lambda: shop.workspace.diff(moment), lambda: shop.workspace.restore("ship", moment)):
        with pytest.raises(kenning.BadRequest):
            request()


@pytest.mark.parametrize("encode", ENCODINGS.values(), ids=ENCODINGS)
def test_an_old_version_comes_back_and_no_other_byte_changes(repo, encode):
    repo.write({"shop.py": encode(SHOP)}).workspace.index()
    edited = SHOP.replace("import os", "import sys")
    repo.write({"shop.py": encode(edited.replace("item.price", "0").replace("item.name", "1"))}).workspace.index()
    done = repo.workspace.restore("Cart.total", "@1", by="ada", reason="it was right")
    repo.workspace.restore("ship", "@1")
    assert (repo.root / "shop.py").read_bytes() == encode(edited)
    newest = repo.workspace.log("Cart.total").items[0]
    assert (done.replaced, newest.cut, newest.writer, newest.reason) == ("@2", "@3", "ada", "it was right")
    assert repo.workspace.restore("ship", "@1").replaced is None


@pytest.mark.parametrize(
    ("name", "path", "text"),
    [
        ("Cart.add", "shop.py", "    def add(self, item):\n        self.items.append(item)\n\n"),
        ("Cart.clear", "shop.py", "\n    def clear(self):\n        self.items = []\n"),
        ("ship", "shop.py", SHOP[SHOP.index("\n\ndef ship") :]),
        ("shop.md#shipping", "shop.md", "## Shipping\n\nIt is free.\n\n"),
    ],
)
def test_a_deleted_block_comes_back_where_it_stood(shop, name, path, text):
    shop.replace(path, text, "")
    shop.workspace.restore(name)
    assert shop.git("status", "--short") == ""
    assert [item.change for item in shop.workspace.log(name).items] == ["added", "deleted", "added"]


def test_a_deleted_file_comes_back_but_not_a_block_without_it(shop):
    (shop.root / "shop.py").unlink()
    with pytest.raises(kenning.Refused, match=r"restore shop\.py first"):
        shop.workspace.restore("shop.py::ship")
    assert shop.run("restore", "shop.py", "--at", "@1").returncode == 0
    assert shop.text("shop.py") == SHOP


def test_a_method_that_became_a_function_comes_back_at_its_new_depth(repo):
    repo.write({"a.py": "class A:\n    x = 1\n    def f():\n        return 1\n"}).workspace.index()
    repo.write({"a.py": "class A:\n    x = 1\ndef f():\n    return 1\n"}).workspace.index()
    repo.write({"a.py": "class A:\n    x = 1\ndef f():\n    return 2\n"}).workspace.index()
    repo.workspace.restore("f", "@1")
    assert repo.text("a.py") == "class A:\n    x = 1\ndef f():\n    return 1\n"


def test_edits_that_were_not_recorded_are_not_overwritten_until_they_are(shop):
    shop.replace("shop.py", "item.price", "item.cost")
    with pytest.raises(kenning.Refused, match="@2"):
        shop.workspace.restore("Cart.total", "@1")
    assert "item.cost" in shop.text("shop.py")
    shop.workspace.restore("Cart.total", "@1")
    assert "item.cost" in kenning.Workspace(shop.root, at="@2").read("Cart.total").items[0].text


@pytest.mark.parametrize("files", [{".gitignore": "new.py\n", "new.py": "MINE = 1\n"}, {"new.py": b"\0mine"}])
def test_a_file_whose_text_the_journal_lacks_is_never_overwritten(shop, files):
    shop.write({"new.py": "OLD = 1\n"}).workspace.index()
    before = (shop.write(files).root / "new.py").read_bytes()
    for _ in range(2):
        with pytest.raises(kenning.Refused):
            shop.workspace.restore("new.py", "@2")
    assert (shop.root / "new.py").read_bytes() == before


def test_a_restored_member_gets_its_comma(repo):
    repo.write({"a.json": '{\n  "a": 1,\n  "b": 2\n}\n'}).workspace.index()
    repo.write({"a.json": '{\n  "a": 1\n}\n'}).workspace.restore("a.json::b")
    assert (repo.root / "a.json").read_text() == '{\n  "a": 1,\n  "b": 2\n}\n'


def test_a_block_that_would_break_its_file_is_refused(repo):
    repo.write({"a.json": '{\n  "a": 1,\n  "b": 2\n}\n'}).workspace.index()
    repo.write({"a.json": '{"a": 1}\n'})
    with pytest.raises(kenning.Refused, match="does not fit"):
        repo.workspace.restore("a.json::b")


def test_nothing_is_restored_through_a_link(shop, tmp_path):
    shop.write({"lib/a.py": "A = 1\n"}).workspace.index()
    (shop.root / "lib").rename(tmp_path / "outside")
    (tmp_path / "outside/a.py").unlink()
    (shop.root / "lib").symlink_to(tmp_path / "outside")
    with pytest.raises(kenning.KenningError, match="link"):
        shop.workspace.restore("lib/a.py")
    assert not list((tmp_path / "outside").iterdir())


def test_a_removed_note_comes_back(tax):
    tax.workspace.note.new("gotcha", "rounding", text="Half to even.")
    tax.workspace.note.remove("gotcha-rounding")
    tax.workspace.restore("gotcha-rounding")
    assert ids(tax.workspace.note.list()) == ["gotcha-rounding"]


def test_an_old_name_does_not_come_back_over_a_new_block_that_has_it(shop):
    shop.replace("shop.py", "def ship", "def send")
    shop.workspace.index()
    shop.replace("shop.py", "import os", "def ship():\n    pass")
    with pytest.raises(kenning.Refused, match="rename that first"):
        shop.workspace.restore("send", "@1")


def test_an_only_method_comes_back_inside_its_brackets(repo):
    text = "class Cart {\n  total() {\n    return 1;\n  }\n}\n\nfunction ship() {}\n"
    repo.write({"cart.js": text}).workspace.index()
    repo.write({"cart.js": "class Cart {\n}\n\nfunction ship() {}\n"}).workspace.restore("Cart.total")
    assert repo.text("cart.js") == text


def _differences(repo, **options):
    return [(each.change, each.id, each.patch) for each in repo.workspace.diff(**options).items]


def test_an_added_and_a_deleted_block_come_with_their_text_and_a_mark_where_a_child_is_left_out(repo):
    repo.write({"a.py": "def gone():\n    raise Stop\n"}).commit()
    repo.write({"a.py": "class New:\n    a()\n\n    def f(self): pass\n    b()\n"})
    assert sorted(_differences(repo)) == [
        ("added", "a.py::New", ("+class New:", "+    a()", "...", "+    b()")),
        ("added", "a.py::New.f", ("+    def f(self): pass",)),
        ("deleted", "a.py::gone", ("-def gone():", "-    raise Stop")),
    ]


@pytest.mark.parametrize(
    ("path", "head", "first", "second"),
    [
        ("a.py", "", "def f(): pass\n", "def g(): pass\n"),
        ("a.py", "class A:\n", "    def f(self): pass\n", "    def g(self): pass\n"),
        ("a.py", "", "def f(): pass\n", "print(1)\n"),
        ("a.go", "package a\n", "func f() {}\n", "func g() {}\n"),
        ("a.md", "", "# One\ntext\n", "# Two\nmore\n"),
    ],
)
def test_a_block_that_changes_places_in_its_file_has_moved(repo, path, head, first, second):
    repo.write({path: head + first + second}).commit().write({path: head + second + first})
    [moved] = repo.workspace.diff().items
    assert (moved.change, moved.patch) == ("moved", ()) and moved.old_start not in (None, moved.start)


def test_a_block_that_is_only_pushed_down_has_not_moved(repo):
    repo.write({"a.py": "x = 1\ndef f(): pass\n"}).commit().write(
        {"a.py": "import b\ndef e(): pass\nx = 1\ndef f(): pass\n"}
    )
    assert [each[:2] for each in _differences(repo)] == [("changed", "a.py"), ("added", "a.py::e")]


@pytest.mark.parametrize(
    ("path", "text", "typo"),
    [
        ("a.py", "def f():\n    return 1\ndef g():\n    return 2\n", ("f():", "f(:")),
        ("a.js", "function f() {\n  return 1\n}\nfunction g() {\n  return 2\n}\n", ("f() {", "f( {")),
        ("a.json", '{\n"f": 1,\n"g": 2\n}\n', ('"f"', '"f')),
    ],
)
def test_a_file_that_does_not_parse_says_where_and_loses_no_block(repo, path, text, typo):
    repo.write({path: text}).commit().replace(path, *typo)
    for options in ({}, {"for_": f"{path}::f"}):
        [file] = repo.workspace.diff(**options).items
        assert (file.change, file.id) == ("changed", path) and "line" in file.problem
    repo.commit().write({path: text})
    assert [(each.change, each.problem) for each in repo.workspace.diff().items] == [("changed", None)]


def test_whatever_misses_a_block_says_that_its_file_does_not_parse(repo):
    repo.write({"a.json": '{"limit": 1}', "b.py": "limit = 2"}).workspace.note.new(
        "gotcha", "x", anchor="a.json::limit"
    )
    repo.commit().write({"a.json": '{"limit: 1}'})
    assert "a.json does not parse" in repo.workspace.check().items[0].why
    with pytest.raises(kenning.Tombstone, match=r"a\.json does not parse"):
        repo.workspace.read("a.json::limit")
