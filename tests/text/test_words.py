import unicodedata

import pytest

from kenning.parse.knowledge.claims import read_claim
from kenning.text.words import Vocabulary


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("Créneaux réservés", "creneaux reserves"),
        (unicodedata.normalize("NFD", "façade"), "facade"),
        ("Łódź", "lodz"),
        ("Straße", "STRASSE"),
        ("Smørrebrød", "smorrebrod"),
        ("đơn hàng", "don hang"),
        ("größteMenge", "grosste_menge"),
        ("\u201cround_cents\u201d", "round_cents"),
        ("заказами", "Заказ"),
        ("πελάτες", "πελατης"),
    ],
)
def test_a_word_has_the_same_terms_however_it_is_typed(written, typed):
    assert Vocabulary().terms(written) == Vocabulary().terms(typed) != []


def test_a_claim_keeps_the_words_on_which_its_confirmations_rest():
    assert read_claim("Größe заказами").words == ("grösse", "заказами")
