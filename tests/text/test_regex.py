import pytest

from kenning.model.errors import BadRequest
from kenning.text.regex import Regex


@pytest.mark.parametrize(
    ("pattern", "options", "text", "lines"),
    [
        (r"a\d", {}, "a1 a2\nb\na3", [1, 3]),
        ("^b$", {}, "a\r\nb\r\nbb\r\n", [2]),
        ("^b$", {}, "a\rb\rbb\r", [2]),
        ("^$", {}, "a\n\nb\n", [2]),
        ("", {}, "a\nb", [1, 2]),
        ("", {}, "", []),
        (r"a\sb|a[^x]b", {}, "a\nb\na b\n", [3]),
        (r"a[^\n]b|\\n", {}, "a\nb\na b\n\\n", [3, 4]),
        ("a.(", {"fixed": True}, "ab(\na.(\n", [2]),
        ("ÉTÉ", {"ignore_case": True}, "hiver\nété\n", [2]),
        ("rate", {"word": True}, "rates\nrate_x\nprorate rate\nérate\nrate\n", [3, 5]),
        ("-x", {"word": True}, "a-x\na -x\n", [2]),
        ("(a+)+$", {}, "a" * 50_000 + "!", []),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_matching_lines_are_numbered(pattern, options, text, lines):
    regex = Regex(pattern, **options)
    assert list(regex.lines_in(text)) == lines
    assert regex.occurs_in(text) == bool(lines)


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("tax(", r"missing \)"),
        ("a(?=b)", "look-around"),
        (r"(a)\1", "invalid escape"),
        ("a\nb", "line break"),
        (r"a\nb", "line break"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_cause(pattern, cause, capfd):
    with pytest.raises(BadRequest, match=cause):
        Regex(pattern)
    assert capfd.readouterr().err == ""


def test_a_column_counts_characters():
    assert Regex("x").column_in("ééx") == 2
