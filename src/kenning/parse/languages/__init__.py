"""Parses a file in its language. A language's module is imported only when a file needs it."""

from dataclasses import replace
from functools import cache
from importlib import import_module

from kenning.parse.canonical import canonical, moved
from kenning.parse.chunks import chunked
from kenning.parse.facts import Parsed
from kenning.parse.language import Language
from kenning.parse.limits import TOO_DEEP, PastLimit, TooSlow, check_blocks, time_limit
from kenning.parse.mentions import references_in, without_code
from kenning.parse.prose import Prose
from kenning.parse.specs import TEXT, Spec, is_prose
from kenning.parse.specs.choosing import InLanguage, spec_for, spec_named
from kenning.text.conflicts import conflict_line

PARSER_FAILURES = (PastLimit, RecursionError, AttributeError, LookupError, StopIteration, TypeError, ValueError)
"""What a language raises past a limit, or on a tree whose shape it did not foresee. One file must not stop an index."""


def language_of(part: InLanguage) -> Language:
    """The parser of a file or a block."""
    return language_for(spec_for(part))


def searchable(file: InLanguage, text: str) -> str:
    """A file's text at the same length, with only the words by which it is to be found."""
    return language_of(file).searchable(text) if spec_for(file).has_outputs else text


def parse(path: str, text: str, language: str = "") -> Parsed:
    """Parse a file. What its language cannot make sense of is kept as text, with the reason."""
    plain, spec = canonical(text), spec_named(language, path)
    try:
        with time_limit(plain):
            parsed = language_for(spec).parse(path, plain)
            check_blocks(parsed.blocks, plain)
            parsed = _completed(parsed, path, plain, spec)
    except PARSER_FAILURES as failure:
        parsed = _completed(Parsed([], problem=_reason(failure)), path, plain, spec)
        parsed = replace(parsed, timed_out=isinstance(failure, TooSlow))
    blocks = [replace(block, language=language) for block in parsed.blocks] if language else parsed.blocks
    return replace(parsed, blocks=moved(blocks, plain, text), problem=_conflict(path, plain) or parsed.problem)


def _completed(parsed: Parsed, path: str, text: str, spec: Spec) -> Parsed:
    """With chunks if nothing could be read, and with the mentions of prose or the seams of anything else."""
    if parsed.problem and len(parsed.blocks) < 2:
        parsed = replace(chunked(path, text), problem=parsed.problem)
    if parsed.details is not None:  # A note knows which of its lines are prose.
        return parsed
    if not (is_prose(path) if spec is TEXT else spec.is_prose):
        from kenning.parse.seams.reading import with_spelt_keys

        return with_spelt_keys(parsed, path, text, spec.family)
    language = language_for(spec)
    shown = language.shown(path, text) if isinstance(language, Prose) else text
    return replace(parsed, references=[*parsed.references, *references_in(shown, parsed.blocks)])


def _reason(failure: Exception) -> str:
    if isinstance(failure, PastLimit):
        return str(failure)
    return (
        TOO_DEEP if isinstance(failure, RecursionError) else f"a fault in Kenning's parser ({type(failure).__name__})"
    )


@cache
def language_for(spec: Spec) -> Language:
    """The parser of a language."""
    language: Language = import_module(f"{__name__}.{spec.parser or spec.name}").LANGUAGE
    return language.of(spec)


def _conflict(path: str, text: str) -> str | None:
    line = conflict_line(text)
    if line and is_prose(path):  # A page about merging shows the markers as code.
        line = conflict_line(without_code(text))
    return f"merge conflict at line {line}" if line else None
