"""A draft keeps the commas of a JSON file right, beside comments too, and keeps a trailing one where it was."""

import pytest

from kenning.parse import splicing
from kenning.parse.file import parsed_file


@pytest.mark.parametrize(
    ("before", "key", "text", "after"),
    [
        ('"a": 1,|"b": 2,', "b", '"b": 3,', '"a": 1,|"b": 3,'),
        ('"a": 1,|"b": 2, // Why.', "b", '"b": 3 // How.', '"a": 1,|"b": 3, // How.'),
        ('"a": 1,|"b": 2', "b", '"b": 3,', '"a": 1,|"b": 3'),
        ('"a": 1,|/* B. */|"b": 2', "a", '"a": "//"', '"a": "//",|/* B. */|"b": 2'),
        ('"a": 1,|"b": 2,', "b", None, '"a": 1,'),
        ('"a": 1, // Why.|"b": 2', "b", None, '"a": 1 // Why.'),
    ],
)
def test_commas(before, key, text, after):
    def spelt(members):
        return ("{\n" + "".join(f"  {line}\n" for line in members.split("|")) + "}\n").encode()

    file = parsed_file("a.jsonc", spelt(before))
    block = file.by_id[f"a.jsonc::{key}"]
    assert (splicing.replaced(file, block, text) if text else splicing.removed(file, block)) == spelt(after)
