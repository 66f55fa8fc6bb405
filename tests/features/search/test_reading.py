import pytest
from repository import ids

import kenning

SOURCES = {
    "go.mod": "module example.org/depot\n",
    "yard/crate.go": "package yard\n\ntype Crate[T any] struct{}\n\nfunc (c *Crate[T]) Seal() {}\n",
    "hoist/Cargo.toml": '[package]\nname = "big-hoist"\nversion = "0.1.0"\n',
    "hoist/src/lib.rs": "pub mod rope;\npub fn wind() {}\n",
    "hoist/src/rope.rs": "pub fn wind() {}\npub struct Knot;\nimpl Drop for Knot {\n  fn drop(&mut self) {}\n}\n",
    "dock.cc": "namespace port { namespace east {\nclass Dock {\n  ~Dock() {}\n  int berth() { return 1; }\n"
    "  int berth(int n) { return n; }\n  bool operator<(Dock o) { return 1; }\n};\nint tide() { return 1; }\n}}\n",
    "west.cc": "namespace west {\nint tide() { return 2; }\n}\n",
    "Ship.php": "<?php\nnamespace Fleet\\Hulls;\nclass Ship {\n  function sail() {}\n}\n",
    "Pier.java": "package org.bay;\nclass Pier {\n  class Post {\n    void tie() {}\n  }\n}\n",
    "tug.js": "export class Tug {\n  #pull() {}\n  honk() {}\n}\n",
}
BERTHS = ["dock.cc::Dock.berth()", "dock.cc::Dock.berth(int)"]
NAMES = {
    "yard/crate.go::Crate.Seal": ("(*Crate).Seal", "yard.(*Crate[...]).Seal", "example.org/depot/yard.(*Crate).Seal"),
    "hoist/src/lib.rs::wind": ("crate::wind", "big_hoist::wind"),
    "hoist/src/rope.rs::wind": ("crate::rope::wind", "big_hoist::rope::wind()"),
    "hoist/src/rope.rs::Knot.drop": ("<Knot as Drop>::drop", "crate::rope::Knot::<u8>::drop"),
    "dock.cc::tide": ("port::east::tide", "::port::east::tide"),
    "dock.cc::Dock.~Dock": ("port::east::Dock::~Dock",),
    "dock.cc::Dock.operator<": ("east::Dock::operator<",),
    "dock.cc::Dock.berth(int)": ("Dock::berth(int)",),
    "Ship.php::Ship.sail": ("\\Fleet\\Hulls\\Ship::sail", "Ship->sail()"),
    "Pier.java::Pier.Post.tie": ("org.bay.Pier$Post.tie", "Post#tie"),
    "tug.js::Tug.#pull": ("Tug.#pull", "#pull", "tug.js::Tug.#pull"),
    "tug.js::Tug.honk": ("Tug.prototype.honk",),
}


def test_a_name_is_taken_as_its_language_spells_it(repo):
    workspace = repo.write(SOURCES).workspace
    meant = {name: [block] for block, names in NAMES.items() for name in names}
    answers = workspace.batch([lambda held, name=name: held.read(name) for name in meant]).items
    assert {name: each.error or ids(each.result) for name, each in zip(meant, answers, strict=True)} == meant


def test_a_wrong_qualifier_or_a_missing_file_names_nothing(repo):
    names = ("north::tide", "east::port::tide", "Dock::tide", "crate::chain::wind", "gone/dock.cc::tide", "rope/wind")
    answers = repo.write(SOURCES).workspace.batch([lambda held, name=name: held.read(name) for name in names])
    assert [type(each.error) for each in answers.items] == [kenning.UnknownId] * len(names)


def test_an_overloaded_name_stands_for_all_its_signatures(repo):
    users = "class Users {\n  void a() { new Bell().ring(1); }\n  void b() { new Bell().ring(); }\n}\n"
    bell = "class Bell {\n  void ring() {}\n  void ring(int n) {}\n}\n"
    workspace = repo.write({**SOURCES, "Bell.java": bell, "Users.java": users}).workspace
    assert ids(workspace.read("port::east::Dock::berth")) == ids(workspace.outline("Dock.berth")) == BERTHS
    assert ids(workspace.refs("Bell.ring")) == ["Users.java::Users.a", "Users.java::Users.b"]
    with pytest.raises(kenning.AmbiguousId):
        workspace.read("tide")


def test_many_signatures_of_one_body_do_not_crowd_out_a_guess_at_it(repo):
    signatures = "".join(f"  toot(a: {kind}): void\n" for kind in ("string", "number", "boolean", "object"))
    horn = f"export class Horn {{\n{signatures}  toot(a: unknown) {{}}\n}}\n"
    repo.write({"horn.ts": horn, "use.ts": "export function warn(any: any) { any.toot(1); }\n"})
    assert [(ref.id, ref.certain) for ref in repo.workspace.refs("Horn.toot").items] == [("use.ts::warn", False)]


@pytest.fixture
def gauge(repo):
    return repo.write({"gauge.py": b"def level():\r\n    a = 1\r\n    b = 2\r\n    return a + b\r\n\r\nTOP = 9"})


@pytest.mark.parametrize(
    ("lines", "block", "text", "partial"),
    [
        ("2-3", "gauge.py::level", "    a = 1\r\n    b = 2\r\n", True),
        ("4-99", "gauge.py", "    return a + b\r\n\r\nTOP = 9", True),
        ("6-6", "gauge.py::TOP", "TOP = 9", False),
    ],
)
def test_a_range_gives_just_its_lines(gauge, lines, block, text, partial):
    (item,) = gauge.workspace.read(f"gauge.py:{lines}").items
    assert (item.id, item.text, item.partial) == (block, text, partial)


@pytest.mark.parametrize(("lines", "cause"), [("3-2", "first comes first"), ("0-2", "from 1"), ("7-9", "lines 1 to 6")])
def test_a_range_without_lines_says_why(gauge, lines, cause):
    with pytest.raises(kenning.BadRequest, match=cause):
        gauge.workspace.read(f"gauge.py:{lines}")


def test_lines_are_numbered_as_in_their_file_and_a_part_does_not_look_whole(gauge):
    assert gauge.run("read", "-n", "gauge.py:2-4", "--limit", "2").stdout.splitlines() == [
        "gauge.py::level, only lines 2-4",
        "2:    a = 1",
        "3:    b = 2",
        "1 more; raise --limit, or use --all",
    ]


def test_the_known_ids_are_answered_and_the_gravest_error_is_raised(gauge):
    gauge.write({".env": "A=1\n"})
    with pytest.raises(kenning.OutOfScope) as raised:
        gauge.workspace.read("missing", "TOP", ".env")
    assert ids(raised.value.partial) == ["gauge.py::TOP"]
    assert [each.name for each in raised.value.others] == ["missing"] and "'missing'" in str(raised.value)


def test_every_interface_gives_the_partial_answer_with_its_error(gauge):
    done = gauge.run("read", "TOP", "missing")
    assert (done.returncode, "TOP = 9" in done.stdout, "'missing'" in done.stderr) == (2, True, True)
    answer = gauge.json("read", "TOP", "missing")
    assert (answer["error"], [item["id"] for item in answer["items"]]) == ("unknown-id", ["gauge.py::TOP"])
    assert "TOP = 9\nerror: no block is named 'missing'" in gauge.run("batch", "read TOP missing").stdout
