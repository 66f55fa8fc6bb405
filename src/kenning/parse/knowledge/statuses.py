"""The words in which decision records give their status, in the languages that they are often written in."""

import re

from kenning.model.notes import PROPOSED, UNCLEAR, WITHDRAWN

LABEL = "status|state|estado|estatus|situação|statut|état|stato|zustand|stan|статус|状态|狀態|ステータス|状態|상태"
"""Matches the word for a status."""

_WORDS = {
    "accepted": "accepted approved adopted decided agreed active implemented final done amended "
    "aceito aceita aceite aprovado aprovada aceptado aceptada aprobado aprobada accepté acceptée adopté adoptée "
    "akzeptiert angenommen entschieden accettato accettata approvato geaccepteerd zaakceptowany zaakceptowana "
    "принято принят принята 已接受 已采纳 已批准 承認済み 承認 採用 승인됨 승인 채택",
    PROPOSED: "proposed draft pending open review discussion deferred postponed wip rfc proposto proposta propuesto "
    "propuesta rascunho borrador proposé proposée brouillon vorgeschlagen entwurf bozza voorgesteld proponowany "
    "предложено черновик 提议 草案 提案中 提案 제안됨 제안",
    "rejected": "rejected declined withdrawn abandoned cancelled canceled dropped refused rejeitado rejeitada "
    "recusado rechazado rechazada rejeté rejetée refusé abgelehnt verworfen rifiutato respinto afgewezen odrzucony "
    "odrzucona отклонено отклонён 已拒绝 已否决 却下 不採用 거부됨 기각",
    "deprecated": "deprecated obsolete retired outdated reverted obsoleto obsoleta descontinuado depreciado obsolète "
    "déprécié dépréciée veraltet deprecato verouderd przestarzały устарело 已弃用 已废弃 非推奨 廃止 폐기됨",
    "superseded": "superseded superceded replaced substituído substituída reemplazado reemplazada sustituido remplacé "
    "remplacée ersetzt abgelöst sostituito vervangen zastąpiony заменено 已取代 置換済み 대체됨",
}
_MEANINGS = {word: status for status, words in _WORDS.items() for word in words.split()}
_STRUCK = re.compile(r"~~[^~]*+~~|<(?:s|del)>[^<]*+</(?:s|del)>")
_UNSAID = re.compile(r"\W*?\[ ].*|\W*+[a-z -]+ by\W*+(n/?a|none|nothing|tbd)?\W*+")
"""A box that is not ticked, or a template's line that nobody has filled in."""
_CHOICES = re.compile(r"[|/,]| or ")
_CLAUSE_END = re.compile(r"->|=>|\N{RIGHTWARDS ARROW}|[,;]|\.\s")
_STATED = re.compile(r"\b(?:is|was|been) (?:now )?(\w+)")
_AFTER_A_STATUS = frozenset({"by", "on", "in", "since"})


def status_in(lines: list[str]) -> str:
    """The status that some lines state. If they are a history, a withdrawal counts wherever it stands."""
    plain = (_STRUCK.sub("", line).lower().replace("[x]", "") for line in lines)
    first, *later = [line for line in plain if not _UNSAID.fullmatch(line)] or [""]
    choices = {_leading(part) for part in _CHOICES.split(first)} - {None}
    if len(choices) > 2:  # A template's list, from which nobody has chosen.
        return UNCLEAR
    sentence = _STATED.search(first)
    opening = _leading(first) or (_MEANINGS.get(sentence[1]) if sentence else None)
    stated = [opening, *map(_entry, [*_CLAUSE_END.split(first)[1:], *later])]
    found = next((each for each in (*sorted(WITHDRAWN), "accepted", PROPOSED) if each in stated), None)
    return found or ("accepted" if _words(first)[:1] in (["supersedes"], ["amends"]) else UNCLEAR)


def _words(line: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", line)


def _leading(line: str) -> str | None:
    return next(map(_MEANINGS.get, _words(line)), None)


def _entry(line: str) -> str | None:
    """The status in a later entry of a history, which a sentence that happens to start with such a word is not."""
    following = _words(line.partition("(")[0])[1:2]
    return _leading(line) if _AFTER_A_STATUS.issuperset(following) else None
