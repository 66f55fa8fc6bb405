import random

import pytest
from lsprotocol.types import Position

from kenning.interfaces.lsp.positions import Addresses, Positions


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_an_offset_survives_the_trip_to_the_editor(encoding):
    pieces = random.Random(1).choices(["a", "é", "€", "😀", "\n", "\r\n", "\rb", "\x0c", "\u2028"], k=300)
    text = Positions("".join(pieces), encoding)
    offsets = [len("".join(pieces[:count])) for count in range(len(pieces) + 1)]
    assert [text.offset(text.position(offset)) for offset in offsets] == offsets


def test_a_position_past_an_end_or_inside_a_character_is_drawn_back():
    text = Positions("😀a\r\nb", "utf-16")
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
