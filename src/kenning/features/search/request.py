"""The three kinds of request, and how a text's first words tell a change from a question."""

import re
from enum import StrEnum


class Request(StrEnum):
    """What a text is for. Each kind has its own weights."""

    QUESTION = "question"
    """A name, a few words, or a short question on how things are."""
    REPORT = "report"
    """A longer text, such as a bug report."""
    CHANGE = "change"
    """A short text that says what to do, as a commit's subject does."""


_VERBS = """
accept add adjust align allow apply avoid block bring bump change check clarify clean cleanup clear consolidate convert
correct decouple delete deprecate disable disallow display don dont drop enable enforce enhance ensure escape exclude
expose extend extract fix force guard handle harden hide honor honour ignore implement improve include increase
integrate introduce keep let limit make merge migrate move normalize omit optimise optimize permit polish prefer
preserve prevent put redesign reduce refactor refine reject remove rename reorganize replace require respect restore
restrict restructure retain return revert rework rewrite set show simplify skip speed split standardize stop streamline
strip support switch tidy treat turn tweak unify update upgrade use warn
"""
_INFLECTED = (
    "added adding adds fixed fixes fixing implemented improved removed removing renamed replaced updated updating"
)
_ORDERS = frozenset(f"{_VERBS} {_INFLECTED}".split())
_AFTER_NOUNS = ("and", "or", "of", "vs", "is", "are")
"""After a word such as `update`, these show that it is no order."""
_LABEL = r"\[?(?:feat(?:ure)?(?: request)?|fix|bug ?fix|refactor|perf|style|chore|enh(?:ancement)?|test|build|ci)\b"
_SCOPE = r"(?:\[[^\]]{1,30}\]|[\w ./-]{1,24}(?:\([^)]{0,40}\))?!?:) +"
_HOW_TO = r"(?:to|(?:do|can|should|would) (?:i|we))"
_WISH = (
    r"please |let's |(?:can|could) (?:you|we) |(?:i|we)(?:'d| would)? (?:want|need|like|should|must)\b"
    rf"|how {_HOW_TO} (?:add|implement)"
)
_SHOWING = r"show me|show (?:all )?(?:the )?(?:call\w+|us\w+|references|subclasses|\w*tests|docs) (?:of|to|for)"
_ASKING = rf"(?:how|wh(?:at|ere|en|ich|o|y)|trace|explain|{_SHOWING})\b(?! {_HOW_TO}\b)"


def asks_for_change(title: str) -> bool:
    """Whether a line gives an order or a wish, with or without a label such as `fix(api):` before it."""
    line = title.lower()
    if scope := re.match(_SCOPE, line):
        if re.match(_LABEL, line):
            return True
        line = line[scope.end() :]
    first, *rest = re.split("[ ']", line)
    if not rest or only_asks(line):
        return False
    is_order = first in _ORDERS and rest[0] not in _AFTER_NOUNS
    return is_order or bool(re.match(_WISH, line)) or "should" in rest


def only_asks(title: str) -> bool:
    """Whether a line asks how things are, and for no change."""
    return bool(re.match(_ASKING, title, re.IGNORECASE))


def without_label(title: str) -> str:
    """A line without a label such as `feat`, which says what sort of change it is and not what of."""
    return re.sub(rf"(?i)^{_LABEL}(?=[(!:\]])", "", title)
