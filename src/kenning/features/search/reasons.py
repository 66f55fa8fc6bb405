"""The reasons that a hit's `why` gives: which signals each stands for, and what it means in plain words."""

POINTING = {
    "exact name": 0.1,
    "near name": 0.1,
    "exact text": 0.5,
    "note": 0.1,
    "traceback": 0.1,
    "named": 0.7,
    "quoted": 1.5,
}
"""The signals that are the first reason from this value on, whatever they add to the score."""

SUMMED = {
    "words": ("title", "words", "code words", "coverage"),
    "name": ("name", "whole name"),
    "path": ("path", "folder", "file name", "whole file name", "named file"),
    "file": ("file", "file coverage"),
    "precedent": ("precedent", "commit words", "precedent lines"),
    **{name: (name,) for name in ("identifiers", "quoted", "named", "class")},
    "used by a match": ("used by a match", "imported"),
    **{name: (name,) for name in ("companion", "seam", "bridge", "namesake")},
}
"""The other reasons, each with the signals that it stands for."""

REASON_PHRASES = {
    "exact name": "has exactly this name",
    "near name": "has this name but for one letter",
    "exact text": "spells this very text",
    "note": "is a note on this subject",
    "traceback": "is in the stack trace",
    "named": "is named in the request",
    "quoted": "shares a run of words with the request",
    "words": "has words of the request",
    "name": "has words of the request in its name",
    "path": "has words of the request in its path",
    "file": "is in a file about this",
    "class": "is in a class or section about this",
    "identifiers": "uses identifiers that the request spells",
    "used by a match": "is used by a good match",
    "precedent": "was changed by commits with a like subject",
    "companion": "usually changes along with a good match",
    "seam": "is joined to a good match by a route, table or other key",
    "bridge": "is where a matching test, document or label leads",
    "namesake": "is in a file that is named like a good match's",
}
"""Each completes a sentence that starts with the block's name."""
