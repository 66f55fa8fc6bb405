from kenning.interfaces.text import by_file
from kenning.model.blocks import Kind
from kenning.model.ids import split_id
from kenning.model.results import Item


def test_a_listing_groups_by_file_and_says_a_path_once():
    ids = ("b.py::f", "a.md#top", "b.py::C.g", "b.py", "a.md#end")
    items = [Item(each, Kind.FUNCTION, 5, split_id(each)[0], 1, 2, "") for each in ids]
    notes = {"b.py::f": "first", "a.md#end": "\n  below"}
    assert list(by_file(items, lambda item: notes.get(item.id, ""))) == [
        "b.py::f 1-2 5t first",
        " ::C.g 1-2 5t",
        " (file)",
        "a.md#top 1-2 5t",
        " #end 1-2 5t\n  below",
    ]
