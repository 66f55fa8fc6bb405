"""The areas of a repository. Each competes for its own places in a ranking, and a text may ask for one."""

import re
from enum import StrEnum
from functools import lru_cache

from kenning.graph.roles import FileRole, conventional_role
from kenning.model.scope import KNOWLEDGE
from kenning.model.stored import is_stored
from kenning.parse.specs import CODE_SUFFIXES, GENERATED_NAMES, LOCK_FILES, MINIFIED_NAMES, PROSE_SUFFIXES, spec_of


class Area(StrEnum):
    """What a file is to someone who searches."""

    SOURCE = "source"
    TEST = "test"
    DOCS = "docs"
    NOTES = "notes"
    DATA = "data"
    """Settings, templates and all else that is neither code nor prose."""
    ASIDE = "aside"
    """Change logs, each `Sideline`, and what else is generated or brought in from elsewhere."""


LEAST_PLACES = dict.fromkeys(Area, 4) | {Area.NOTES: 10}
"""So many of each area's best are looked at, however the others do."""


class Sideline(StrEnum):
    """A family of files that has the source's words and is seldom what is meant. A value matches a text that asks."""

    TRANSLATION = r"translat|locale|locali[sz]|\bi18n|\bl10n|\blanguages?\b"
    FIXTURE = r"fixture|snapshot|test ?data|golden"
    MIGRATION = r"migrat"
    EXAMPLE = r"\b(?:examples?|samples?|demos?|benchmarks?)\b"
    BUNDLED = r"vendor|third.party|\bbundled|generated"


_SHOWING = ("doc", "docs", "documentation", "website", "www", "example", "sample", "demo", "bench", "benchmark")
"""Folders at the top, whose code only shows or measures the source."""
_EXAMPLES = frozenset(("examples", "_examples", "samples", "demos", "snippets", "benches", "benchmarks"))
_FIXTURES = frozenset(("fixtures", "__fixtures__", "testdata", "snapshots", "__snapshots__", "cassettes", "golden"))
_LOCALES = frozenset(("locale", "locales", "_locales", "lang", "langs", "i18n", "l10n", "translations", "messages"))
_BUNDLES = frozenset(("extern", "dist", "generated", "gen", "single_include"))
_RELEASES = frozenset(("releases", "release-notes", "whatsnew", "whats_new", "versioned_docs"))
_LOGS = ("changes", "changelog", "history", "news")
_MADE_BY_TOOLS = (*GENERATED_NAMES, *MINIFIED_NAMES, *LOCK_FILES)
_LANGUAGE_CODE = re.compile(r"(?:^|/|messages[._])(?:[a-z]{2}|[a-z]{2,3}[-_@][a-z]{2,4}(?:[-_][a-z]{2})?)(?:/|\.\w+$)")
_TRANSLATED = re.compile(r"\.(?:pot?|xlf|xliff|arb|ftl|strings)$|/values-[a-z]{2}(?:-\w+)?/strings\.")
_MIGRATION = re.compile(r"migrat[^/]*/(?:[^/]+/)*v?\d")
_TEST_FOLDER = re.compile(r"[-_/](?:tests?|e2e)/")


@lru_cache(maxsize=1 << 16)
def area_of(path: str) -> Area:
    """A file's area, as far as its path tells."""
    if path.startswith(KNOWLEDGE):
        return Area.NOTES
    if is_stored(path):
        return Area.DOCS
    lower = path.lower()
    if _TRANSLATED.search(lower):  # These match by the thousand, so they are settled first.
        return Area.ASIDE
    *folders, name = lower.split("/")
    is_test = conventional_role(path) is FileRole.TEST or _TEST_FOLDER.search("/" + lower)
    if is_test and not re.fullmatch(spec_of(path).shipped_test_path, path):
        return Area.TEST
    if sideline_of(path) or not _RELEASES.isdisjoint(folders):
        return Area.ASIDE
    stem = name.rpartition(".")[0]
    if not stem:
        return Area.ASIDE if name in _LOGS else Area.DATA
    if name.endswith(PROSE_SUFFIXES):
        return Area.ASIDE if stem in _LOGS else Area.DOCS
    return Area.SOURCE if name.endswith(CODE_SUFFIXES) else Area.DATA


@lru_cache(maxsize=1 << 16)
def sideline_of(path: str) -> Sideline | None:
    """The sideline that a file is in, if any."""
    lower = path.lower()
    *folders, name = lower.split("/")
    if _TRANSLATED.search(lower):
        return Sideline.TRANSLATION
    if conventional_role(path) is FileRole.VENDORED or name.endswith(_MADE_BY_TOOLS) or _BUNDLES & {*folders}:
        return Sideline.BUNDLED
    if name.endswith(PROSE_SUFFIXES):
        return None
    if not _FIXTURES.isdisjoint(folders) or name.endswith(".snap"):
        return Sideline.FIXTURE
    if (folders and folders[0] in _SHOWING) or not _EXAMPLES.isdisjoint(folders):
        return Sideline.EXAMPLE
    if not _LOCALES.isdisjoint(folders) and _LANGUAGE_CODE.search(lower, _after_locales(lower)):
        return Sideline.TRANSLATION
    return Sideline.MIGRATION if _MIGRATION.search(lower) else None


def _after_locales(path: str) -> int:
    """Where the last folder of translations in a path ends."""
    return max(f"/{path}".rfind(f"/{folder}/") + len(folder) for folder in _LOCALES if f"/{folder}/" in f"/{path}")
