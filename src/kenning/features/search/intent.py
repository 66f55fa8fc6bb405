"""What a short question wants besides matching words: an area of the repository, or the far ends of some edges."""

import re
from typing import NamedTuple

from kenning.features.search.areas import Area


class Relation(NamedTuple):
    """The edges that answer a question about a name."""

    label: str
    """What `why` says before the name."""
    rels: tuple[str, ...]
    out: bool = False
    only_tests: bool = False


class Intent(NamedTuple):
    """A question, understood."""

    subject: str
    """The text without the words that only say what kind of answer is wanted."""
    area: Area | None = None
    relation: Relation | None = None


_USING = ("calls", "uses", "inherits", "imports")
_WHICH = r"(?:who|(?:what|which)(?: \w+)?)"
# Each is followed by the forms of its question, in which @ stands for the name.
_RELATIONS = (
    (Relation("called by", ("calls",), out=True), (f"{_WHICH} does @ call", "callees (?:of|for) @")),
    (Relation("used by", _USING, out=True), (f"{_WHICH} does @ (?:use|depend on|import)", "dependencies of @")),
    (
        Relation("calls", ("calls",)),
        (
            f"{_WHICH} (?:calls?|invokes?) @",
            "(?:callers|calls|call sites) (?:of|to|for) @",
            "where is @ called(?: from)?",
        ),
    ),
    (
        Relation("uses", _USING),
        (
            f"{_WHICH} (?:uses?|imports?|references?|depends? on) @",
            "(?:uses|users|usages?|references) (?:of|to) @",
            "where is @ (?:used|imported|referenced)",
        ),
    ),
    (
        Relation("extends", ("inherits", "overrides")),
        (
            f"{_WHICH} (?:extends?|implements?|overrides?|subclass(?:es)?|inherits?(?: from)?) @",
            "(?:subclasses|implementations|overrides) of @",
        ),
    ),
)
_TESTED_BY = Relation("tests", ("tests", "calls", "uses"), only_tests=True)
_TEST_WORDS = r"(?:unit )?(?:tests?|specs?)"
_AREAS = {
    Area.TEST: rf"(?:^specs?|\b(?:unit )?tests?)(?: cases?)? (?:for|of|that|which|about|cover\w*|check\w*|exercis\w*)\b"
    rf"|^(?:which|what) {_TEST_WORDS}\b|^tests\b|(?<!\bin )\b(?:{_TEST_WORDS}|tested)\W*$",
    Area.DOCS: r"\b(?:docs|documentation|documented|the manual)\b|\b(?=readme|guide\b|tutorial)"
    r"|^how (?:do i|can i|to)\b",
    Area.NOTES: r"\b(?:notes? (?:on|about|for)|decisions?|decided|gotchas?)\b|^why\b",
}
_LEAD_IN = r"(?:(?:find|show|list) (?:me )?)?(?:all )?(?:the )?"
_NAME = r"(?:the )?(?:(?:function|method|class) )?`?(?P<name>[^\s`?]+?)`?(?: (?:function|method|class))?"


def read_intent(question: str) -> Intent:
    """Understand a question, if it has one of the known forms."""
    text = " ".join(question.split())
    if " " not in text:
        return Intent(question)
    for area, pattern in _AREAS.items():
        if re.search(pattern, text, re.IGNORECASE):
            subject = re.sub(pattern, " ", text, flags=re.IGNORECASE).strip(" ?") or text
            return Intent(subject, area, _TESTED_BY if area is Area.TEST else None)
    if re.match(r"(?i)wh|.* (?:of|to|for) \S+$", text):  # Most texts are spared the compiling of every form.
        for relation, forms in _RELATIONS:
            for form in forms:
                if found := re.fullmatch(_LEAD_IN + form.replace("@", _NAME) + "[ ?.]*", text, re.IGNORECASE):
                    return Intent(found["name"], None, relation)
    return Intent(question)


def area_to_change(title: str) -> Area | None:
    """The documents, for an order such as "update the docs". Any other is about the source."""
    is_of_docs = re.match(
        r"(?i)(?:update|fix|improve|correct|clarify|rewrite) (?:the )?(?:docs|documentation|readme)\b", title
    )
    return Area.DOCS if is_of_docs else None
