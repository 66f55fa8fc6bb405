"""Queries as people type and paste them."""

import pytest
from repository import Repository, ids

from kenning.features.search import REASON_PHRASES, Request, read_query
from kenning.features.search.reasons import POINTING, SUMMED
from kenning.features.search.weights import weights_for

FILES = {
    "shop/cli.py": "def options(parser):\n"
    + "".join(f"    parser.add('--option-{n}')\n" for n in range(60))
    + "    parser.add('--fixed-strings')\n    fail(f'cannot open {parser.name} for writing the ledger')\n",
    **{f"shop/strings{n}.py": "def fix_string(string):\n    fixed = string.strip()\n" for n in range(5)},
    "shop/ledger.py": "def open_ledger(writing):\n    return open(ledger, writing)\n",
    "shop/stock.py": "def reconcile(rows):\n    return sorted(rows)\n\n\ndef restock():\n    reconcile([])\n",
    "shop/abroad.py": 'def runden():\n    """Rundet die Beträge."""\n\n\ndef cobrar():\n    """Suma las facturas."""\n',
    "shop/fees.py": "def cap(cents):\n    return min(cents, 900)\n",
}
NOISE = "".join(f"2026-03-04 10:00:00 INFO GET /item/{n} by user{'abcdefg'[n % 7]} 200\n" for n in range(900))


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return Repository(tmp_path_factory.mktemp("typed") / "shop").write(FILES).workspace


@pytest.mark.parametrize(
    ("text", "block", "why"),
    [
        ("fixed-strings", "shop/cli.py::options", "exact text"),
        ("--fixed-strings", "shop/cli.py::options", "exact text"),
        ("cannot open books.csv for writing the ledger", "shop/cli.py::options", "exact text"),
        ("recconcile", "shop/stock.py::reconcile", "near name"),
        ("reconclie", "shop/stock.py::reconcile", "near name"),
        ("reconsile", "shop/stock.py::reconcile", "near name"),
        ("open_leger", "shop/ledger.py::open_ledger", "near name"),
        ("who calls reconsile", "shop/stock.py::restock", "calls reconcile"),
    ],
)
def test_the_very_text_or_a_name_one_letter_away_comes_first(shop, text, block, why):
    hit = shop.search(text).items[0]
    assert (hit.id, hit.why.split(", ")[0]) == (block, why)


@pytest.mark.parametrize(("word", "name"), [("Betrag", "runden"), ("Betraege", "runden"), ("facturar", "cobrar")])
def test_a_word_finds_its_other_forms_in_other_languages(shop, word, name):
    assert ids(shop.search(word)) == [f"shop/abroad.py::{name}"]


def test_a_word_that_the_workspace_has_is_not_respelt(shop):
    assert ids(shop.search("rows")) == ["shop/stock.py::reconcile"]


@pytest.mark.parametrize(
    "failure",
    [
        'Traceback (most recent call last):\n  File "/srv/shop/fees.py", line 2, in cap\nTypeError\n',
        "2026-03-04 10:00:01 ERROR it broke\n    at cap (/srv/shop/fees.py:2:5)\n",
    ],
)
def test_a_frame_counts_anywhere_in_a_long_log(shop, failure):
    packet = shop.context(NOISE + failure + NOISE)
    assert (packet.items[0].id, packet.items[0].why) == ("shop/fees.py::cap", "traceback")
    assert "only its frames" in packet.notice


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("round_cents", Request.QUESTION),
        ("how are fees capped", Request.QUESTION),
        ("update and delete statements", Request.QUESTION),
        ("show all callers of cap", Request.QUESTION),
        ("show the cap on each invoice", Request.CHANGE),
        ("add a cap on fees", Request.CHANGE),
        ("feat(api): a cap on fees", Request.CHANGE),
        ("billing: remove the cap", Request.CHANGE),
        ("we need a cap on fees", Request.CHANGE),
        ("Fees are wrong\n" + "They were capped twice for one customer. " * 4, Request.REPORT),
    ],
)
def test_a_text_is_a_question_a_change_or_a_report(text, kind):
    assert read_query(text).request is kind


def test_every_reason_has_a_phrase_and_stands_for_signals():
    assert REASON_PHRASES.keys() == POINTING.keys() | SUMMED.keys()
    assert set(POINTING).union(*SUMMED.values()) <= weights_for(Request.REPORT).keys()
