"""A text as editors, systems and people save it."""

import unicodedata


def saved_forms(text):
    """The bytes of each form, with the plain one first."""
    retyped = (
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        text.replace("\n", "  \n"),
        text.replace("    ", "\t"),
        unicodedata.normalize("NFD", text),
        "\n\n" + text.rstrip(),
    )
    encoded = [text.encode(codec) for codec in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252")]
    return [*encoded, *(each.encode() for each in retyped)]
