"""What could hide a test from the graph: files that are not read, and ways of testing that leave no edge."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from kenning.features.impact.runners import RUNNERS
from kenning.features.impact.structure import Structure
from kenning.model.ids import name_of
from kenning.model.scope import CONFIG, Omission
from kenning.parse.specs import Spec, Unseen, spec_of
from kenning.store.index.rows import File
from kenning.text.words import Vocabulary

_NOT_SOURCES = ("CACHEDIR.TAG", "pyvenv.cfg", "conda-meta")
"""One of these marks a folder as a tool's cache, or as installed packages."""


def hiding_places(structure: Structure, specs: Collection[Spec]) -> Iterator[tuple[str, str]]:
    """Each file that may hold or lead to an unseen test of code in these languages, with the reason."""
    families, files = {spec.family for spec in specs}, structure.snapshot.files()
    kin = tuple(suffix for spec in specs for suffix in spec.kin)

    def is_code(path: str) -> bool:
        return spec_of(path).family in families or path.lower().endswith(kin)

    for file in files:
        if file.omission is Omission.ENVIRONMENT:
            continue
        if file.omission and (is_code(file.path) or _may_be_a_folder(file)):
            yield file.path, "is not read, and may hold a test or lead to one"
        elif file.path.lower().endswith(kin):
            yield file.path, "is in a language that is not parsed, and may hold a test or lead to one"
    for path in _ignored(structure):
        if is_code(path):
            yield path, "is ignored by git, and may hold a test or lead to one"
    yield from unseen_tests(structure, specs)


def unseen_tests(structure: Structure, specs: Collection[Spec]) -> Iterator[tuple[str, str]]:
    """Each file that makes tests, or runs code from tests, in a way that leaves no edge, with the reason."""
    files = structure.snapshot.files()
    yield from _settings(structure, files, specs)
    for unseen in dict.fromkeys(each for spec in specs for each in spec.unseen):
        yield from ((path, unseen.doubt) for path in _doing(structure, files, unseen))


def _may_be_a_folder(file: File) -> bool:
    return file.omission is Omission.NESTED or (file.omission is Omission.LINK and not os.path.splitext(file.path)[1])


def _ignored(structure: Structure) -> Iterator[str]:
    """Generated code often is. Of a folder, only the files at its top are looked at."""
    snapshot = structure.snapshot
    for path in snapshot.git.ignored() if snapshot.git.is_usable else ():
        if not path.endswith("/"):
            yield path
        elif not re.search(r"(^|/)(\.|node_modules/)", path):
            with suppress(OSError):
                names = sorted(os.listdir(os.path.join(snapshot.root, name_of(path))))
                yield from () if any(mark in names for mark in _NOT_SOURCES) else (path + name for name in names)


def _settings(structure: Structure, files: list[File], specs: Collection[Spec]) -> Iterator[tuple[str, str]]:
    for name, runner in RUNNERS.items():
        if runner.collects and any(set(spec.suffixes) & set(runner.suffixes) for spec in specs):
            for file in files:
                if file.path == CONFIG or file.path.rpartition("/")[2] in runner.settings:
                    if file.omission and file.omission is not Omission.ENVIRONMENT:
                        yield file.path, f"is not read, and may tell {name} what to collect"
                    elif re.search(runner.collects, structure.text(file.path)):
                        yield file.path, f"tells {name} to collect tests by rules of its own"


def _doing(structure: Structure, files: list[File], unseen: Unseen) -> Iterator[str]:
    terms = Vocabulary().terms(unseen.word)[-1:]
    having = set(structure.snapshot.paths_with(terms)) if terms else None
    for file in files:
        if file.version and (having is None or file.path in having) and unseen in spec_of(file.path).unseen:
            block = structure.block(file.path)
            is_meant = not unseen.only_in_tests or structure.is_testing(block) or structure.has_tests(block)
            if is_meant and re.search(unseen.pattern, structure.snapshot.file_text(file.path)):
                yield file.path
