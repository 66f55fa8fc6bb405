"""Finds the file that a `require` names, and the one among a class's files that stands for it.

A specifier is `require` or `require_relative` and a path, or `constant` and the keys that a name may have, in order.
"""

import posixpath

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.language import Repository
from kenning.parse.paths import beside, folders_to_root

CONSTANT = "constant"
PARTS, FILLED = "parts of ", "filled parts of "
"""Start the keys of the places that open a class or module: all, and those that do more than nest others in it."""

_LOAD_PATH = ("lib/", "spec/", "test/")


def locate(specifier: str, path: str, repository: Repository) -> Chain:
    """What a `require` or a constant in the file `path` leads to."""
    verb, _, name = specifier.partition(" ")
    if verb == CONSTANT:
        key = next((key for key in name.split() if repository.exported(PARTS + key)), None)
        return _main_part(key, repository) if key else chains.FOREIGN
    name = name if name.endswith((".rb", ".rake")) else name + ".rb"
    if verb == "require_relative":
        found = beside(path, name)
        return chains.file(found) if repository.exists(found) else chains.FOREIGN
    candidates = repository.named(posixpath.basename(name))
    near = (folder + root + name for folder in folders_to_root(path) for root in _LOAD_PATH)
    gems = [each for each in candidates if f"/{each}".endswith(f"/lib/{name}")]
    required = next((each for each in near if each in candidates), gems[0] if len(gems) == 1 else None)
    return chains.file(required) if required else chains.FOREIGN


def _main_part(key: str, repository: Repository) -> Chain:
    """Of the files that open a class, the one named after it, or else the only one that puts anything in it."""
    parts = dict(repository.exported(PARTS + key))
    filled = list(dict(repository.exported(FILLED + key)))
    name = key.rpartition(".")[2].lower()
    namesakes = [path for path in parts if posixpath.basename(path).replace("_", "") == name + ".rb"]
    for paths in (list(parts), namesakes, [path for path in namesakes if path in filled], filled):
        if len(paths) == 1:
            return chains.member(chains.file(paths[0]), parts[paths[0]])
    # No file stands for it, but its members are still known by their full names.
    return chains.space(f"{key.replace('.', '')}/")
