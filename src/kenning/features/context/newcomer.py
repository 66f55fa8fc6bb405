"""A newcomer's question, which the overview answers better than any block."""

import re
from dataclasses import replace

from kenning.features.context.evidence import OVERVIEW, literal
from kenning.features.context.packet import Candidate, Role
from kenning.features.search import Query
from kenning.graph.lookup import as_folder
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Kind
from kenning.model.errors import InsufficientBudget

_SUBJECT = (
    r"(?:(?:this|the) (?:whole )?(?:project|repo|repository|code ?base|workspace)|this (?:code|app\w*|library|tool)"
    r"|`?(?P<path>[^\s`]*/[^\s`]*)`?|the `?(?P<name>[^\s`]+)`? (?:folder|directory|package))"
)
_ARRANGED = r"(?:organi[sz]ed|structured|laid out|arranged|built|tested|built and tested)"
_SURVEY = (
    r"(?:(?:high.level |quick |short )?(?:overview|tour|summary)|architecture|structure|layout"
    r"|main (?:parts|components|modules)|entry points?)"
)
_LEAD_IN = r"(?:(?:can you )?(?:give|show|explain|describe)(?: me)? |what(?: is|'s| are) |where are )?(?:an? |the )?"
_FORMS = (
    r"what(?: is|'s) (?:in )?@(?: about| for)?",
    r"what does @ do",
    rf"how is @ {_ARRANGED}",
    r"how does @ work",
    r"(?:explain|describe|summari[sz]e|tell me about|walk me through|introduce me to|i(?: am|'m) new to) @",
    r"how (?:do i|to) (?:build|run|test|build and test|get started (?:with|in|on)) @",
    rf"{_LEAD_IN}{_SURVEY} (?:of|for|in) @",
    r"where (?:do|should) i (?:start|begin)(?: reading)? (?:with|in) @",
)
"""In each, @ stands for the project or a folder."""
_WITHOUT_SUBJECT = (
    rf"{_LEAD_IN}(?:project |repo |code ?base )(?:overview|structure|layout|architecture)"
    r"|(?:give me )?an overview|where (?:do|should) i (?:start|begin)(?: reading)?|i(?: am|'m) new here|what is this"
)
_USUAL_BUDGET = 1500
_FRAME_TOKENS, _FENCED_SHARE = 70, 0.85
"""The packet's own lines cost so much, and the fence leaves about this share of the rest."""


def overview_for(snapshot: Snapshot, query: Query, budget: int) -> Candidate | None:
    """The overview, if a text asks what the project or one of its folders is, and the budget has room for one."""
    folder = None if query.is_report else _folder_asked_about(snapshot, query.text)
    room = min(_USUAL_BUDGET, int((budget - _FRAME_TOKENS) * _FENCED_SHARE))
    if folder is None or room < 1:
        return None
    from kenning.features.context.overview.composing import compile_overview

    try:
        overview = compile_overview(snapshot, folder, room)
    except InsufficientBudget:
        return None
    found = literal(Kind.DOCUMENT, OVERVIEW + overview.folder, overview.text, "")
    return replace(found, role=Role.TARGET, drawn_on=overview.paths)


def _folder_asked_about(snapshot: Snapshot, text: str) -> str | None:
    """Only the first clause counts, as in "what is this project, and how do I test it?"."""
    clause = re.split(r"[,;?!]|\.(?:\s|$)| and (?=wh|how)", " ".join(text.split()))[0]
    if re.fullmatch(_WITHOUT_SUBJECT, clause, re.IGNORECASE):
        return "."
    if not re.search(_SUBJECT, clause, re.IGNORECASE):  # Most texts are spared the compiling of every form.
        return None
    for form in _FORMS:
        if found := re.fullmatch(form.replace("@", _SUBJECT), clause, re.IGNORECASE):
            folder = found["path"] or found["name"] or "."
            return folder if folder == "." or as_folder(snapshot, folder) is not None else None
    return None
