import random

import pytest
from lsprotocol.types import Position

from kenning.interfaces.lsp.buffers import Buffers
from kenning.interfaces.lsp.positions import Addresses, Text
from kenning.interfaces.lsp.renames import renamed_blocks

CART = "class Cart:\n    def copy(self):\n        return Cart()\n\n\ndef total(cart):\n    return sum(cart)\n"


def renames(*texts, reloaded=0):
    """What is found when a file goes through some texts, the first few of which come from the disk, and is saved."""
    buffers = Buffers()
    for at, text in enumerate((CART, *texts)):
        buffers.change("a.py", text)
        buffers.match_disk(["a.py"] if at <= reloaded else [])
    buffers.save("a.py")
    before, after, _, respelt = buffers.take_edits()
    return {each.old.block.id[6:]: each.new.block.id[6:] for each in renamed_blocks(before, after, respelt)}


def test_a_renamed_class_takes_its_members_along():
    assert renames(CART.replace("Cart", "Bag") + "\n") == {"Cart": "Bag", "Cart.copy": "Bag.copy"}


def test_a_name_that_is_typed_bit_by_bit_is_followed_though_the_body_changes_too():
    typed = [CART.replace("total", name) for name in ("tot", "t", "ta", "tally")]
    assert renames(*typed, typed[-1].replace("sum(cart)", "0 if cart is None else 1")) == {"total": "tally"}


def test_a_definition_that_replaces_another_is_no_rename():
    assert renames(CART.replace("total(cart):\n    return sum(cart)", "size(cart):\n    return len(cart)")) == {}


def test_a_rename_that_came_from_the_disk_is_not_the_editors():
    checked_out = CART.replace("total", "tally")
    assert renames(checked_out, checked_out + "X = 1\n", reloaded=1) == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_an_offset_survives_the_trip_to_the_editor(encoding):
    pieces = random.Random(1).choices(["a", "é", "€", "😀", "\n", "\r\n", "\rb", "\x0c", "\u2028"], k=300)
    text = Text("".join(pieces), encoding)
    offsets = [len("".join(pieces[:count])) for count in range(len(pieces) + 1)]
    assert [text.offset(text.position(offset)) for offset in offsets] == offsets


def test_a_position_past_an_end_or_inside_a_character_is_drawn_back():
    text = Text("😀a\r\nb", "utf-16")
    assert [text.offset(Position(*each)) for each in ((0, 1), (0, 99), (9, 0))] == [0, 2, 5]


def test_a_workspace_that_is_opened_through_a_link_is_answered_through_it(tmp_path):
    (root := tmp_path / "real").mkdir()
    (link := tmp_path / "link").symlink_to(root)
    addresses = Addresses(str(root), str(link))
    assert addresses.uri("a b.py") == (link / "a b.py").as_uri()
    assert addresses.path(addresses.uri("a b.py")) == "a b.py"
    assert addresses.path(f"{link.as_uri()}/%C3%A9%FF%2520.py") == "é\\xff%20.py"
    assert addresses.path("file://[") is addresses.path("file:///%00") is addresses.path("file:///\ud800") is None
    assert addresses.path("untitled:1") is addresses.path((tmp_path / "other.py").as_uri()) is None
