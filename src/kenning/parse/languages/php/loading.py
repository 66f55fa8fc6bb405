"""Finds the file that defines a class, function or constant, or that an `include` names.

A specifier is `./` and a path, or else the full names that a name may stand for, in order and separated by spaces.
"""

import json
from collections.abc import Iterator

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.manifests import table_in
from kenning.parse.paths import beside, folders_to_root, joined

FILE = "./"


def key_of(full_name: str) -> str:
    """The key under which a definition is exported. PHP ignores the case of classes and functions."""
    return "php " + full_name.lower()


def locate(specifier: str, path: str, repository: Repository) -> Chain:
    """What a name or an `include` in the file `path` leads to."""
    if specifier.startswith(FILE):
        found = beside(path, specifier)
        return chains.file(found) if repository.exists(found) else chains.FOREIGN
    for name in specifier.split():
        if definitions := dict(repository.exported(key_of(name))):
            # Of several files that define it, the one that Composer would load is meant.
            loaded = (path, *_autoloaded(name, path, repository)) if len(definitions) > 1 else ()
            chosen = next((each for each in loaded if each in definitions), None)
            return chains.member(chains.file(chosen), definitions[chosen]) if chosen else chains.space(key_of(name))
    return chains.FOREIGN


def _autoloaded(name: str, path: str, repository: Repository) -> Iterator[str]:
    for folder in folders_to_root(path):
        for prefix, root, keeps_prefix in repository.manifest(folder + "composer.json", _rules) or ():
            if name.startswith(prefix):
                relative = (name if keeps_prefix else name[len(prefix) :]).replace("\\", "/")
                yield joined(joined(folder, root), relative + ".php")


def _rules(text: str) -> list[tuple[str, str, bool]]:
    """Each PSR-4 and PSR-0 rule, longest prefix first: the prefix, its folder, and whether paths repeat the prefix."""
    manifest = json.loads(text)
    rules = [
        (prefix, root, standard == "psr-0")
        for section in ("autoload", "autoload-dev")
        for standard in ("psr-4", "psr-0")
        for prefix, roots in table_in(manifest, section, standard).items()
        for root in (roots if isinstance(roots, list) else [roots])
        if isinstance(root, str)
    ]
    return sorted(rules, key=lambda rule: -len(rule[0]))
