import unicodedata

import pytest

from kenning.features.search.query import read_query

REPORT = """The café's tax is off by a cent

It fails when the income is in the top bracket, and the rounding goes down:

Traceback (most recent call last):
  File "/srv/src/tax.py", line 19, in round_cents
decimal.InvalidOperation
python: 3.11
"""
FORMS = {
    "crlf": REPORT.replace("\n", "\r\n"),
    "cr": REPORT.replace("\n", "\r"),
    "twice converted": REPORT.replace("\n", "\r\r\n"),
    "mark and blank lines": "\ufeff\n\n" + REPORT,
    "decomposed": unicodedata.normalize("NFD", REPORT),
    "padded": "".join(line.ljust(120) + "\n" for line in REPORT.splitlines()),
    "indented": "    " + REPORT.replace("\n", "\n    "),
    "no-break spaces": REPORT.replace(" ", "\xa0"),
    "typographic": REPORT.replace('"/', "“/").replace('",', "”,").replace("'", "’"),
    "coloured": REPORT.replace("19", "\x1b[1;35m19\x1b[0m"),
    "hyperlinked": REPORT.replace("round_cents", "\x1b]8;;file:///a\x1b\\round_cents\x1b]8;;\x07"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_report_asks_the_same_however_it_was_saved(form):
    assert read_query(FORMS[form]).text == read_query(REPORT).text
