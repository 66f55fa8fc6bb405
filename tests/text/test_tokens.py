import random
import string

import pytest
import toktok
from repository import PROJECT

from kenning.text.tokens import ceiling, estimate


def real(text):
    return toktok.batch_count([text], "o200k_base")[0]


def characters(first, last):
    return [chr(code) for code in range(first, last)]


ALPHABETS = {
    "base64": string.ascii_letters + string.digits + "+/",
    "hex": "0123456789abcdef",
    "lower case": string.ascii_lowercase,
    "upper case": string.ascii_uppercase,
    "vowels": "aeiou",
    "syllables": [consonant + vowel for consonant in "bdgklmnprstz" for vowel in "aeiou"],
    "punctuation": string.punctuation,
    "rules": "-=",
    "white space": " \t\r\n",
    "controls": characters(1, 32),
    "two bytes": characters(0x80, 0x800),
    "cyrillic": characters(0x410, 0x450),
    "indic": characters(0x900, 0x1000),
    "symbols": characters(0x2000, 0x2C00),
    "chinese": characters(0x4E00, 0x9FFF),
    "korean": characters(0xAC00, 0xD7A3),
    "emoji": characters(0x1F300, 0x1F650),
}


def noise(alphabet, words):
    chance = random.Random(words)
    made = ("".join(chance.choices(ALPHABETS[alphabet], k=chance.choice((2, 4, 7, 30)))) for _ in range(words))
    return "".join(word + chance.choice("     \n") for word in made)


@pytest.mark.parametrize("alphabet", ALPHABETS)
def test_no_kind_of_text_passes_its_ceiling(alphabet):
    for text in (noise(alphabet, 30), noise(alphabet, 600), noise(alphabet, 3) * 200):
        assert real(text) <= ceiling(text)


def test_code_is_estimated_closely_and_stays_under_its_ceiling():
    texts = [path.read_text(encoding="utf-8") for path in sorted((PROJECT / "src/kenning/graph").glob("*.py"))]
    assert all(real(text) <= ceiling(text) for text in texts)
    assert 0.88 < sum(map(real, texts)) / sum(map(estimate, texts)) < 1


@pytest.mark.parametrize("alphabet", ["base64", "syllables", "punctuation", "two bytes", "emoji"])
def test_a_packet_of_unusual_text_keeps_its_budget(repo, alphabet):
    repo.write({f"data/{n}.txt": "widget\n" + noise(alphabet, 5 + n) for n in range(25)})
    for budget in (200, 1500):
        packet = repo.workspace.context("widget", budget=budget)
        assert budget / 5 < real(packet.text) <= packet.tokens <= budget


def test_a_long_text_is_estimated_from_all_of_its_length():
    text = "the cat sat on the mat\n" * 2000 + noise("hex", 4000)
    assert 0.75 < real(text) / estimate(text) < 1.1
