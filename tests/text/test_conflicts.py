import pytest

from kenning.text.conflicts import conflict_line


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n", 1),
        ("a\n\n<<<<<<<<<< ours\nb\n", 3),
        ("a\n>>>>>>> topic\n", 2),
        ("Heading\n<<<<<<< \n\nHeading\n=======\n", None),
        ("x = '<<<<<<< HEAD'\n", None),
    ],
)
def test_a_conflict_is_found_by_either_marker(text: str, line: int | None, end: str) -> None:
    assert conflict_line(text.replace("\n", end)) == line
