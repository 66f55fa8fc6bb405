"""What a file of rules for agents applies to, and the other files that it names."""

import re
from collections.abc import Iterator, Sequence

from kenning.model.ids import is_inside
from kenning.model.patterns import is_valid
from kenning.parse.knowledge.front_matter import FrontMatter
from kenning.parse.paths import beside

_TOOL_FOLDER = re.compile(r"(^|(?<=/))\.(claude|cursor|github)/")
_OPT_IN = re.compile(r"(^|/)\.(cursor/rules|github/instructions)/")
"""Their tools apply these only where the front matter says so."""
_GLOB = re.compile(r"""(?:\{[^{}]*+\}|[^,"'\n])++""")
_BRACES = re.compile(r"\{([^{}]*+)\}")
_MOST_GLOBS = 200
_IMPORT = re.compile(r"`[^`]*+`|(?<!\S)@([\w./-]*[\w-])")
_INVENTED = re.compile(r"\b(e\.g\.|(for example|such as|create)\b).*", re.IGNORECASE)
"""A path after these words need never have existed."""
_PATH = re.compile(r"(?<![\w/.:@$~{<*-])(?:\./)?((?:[\w.-]++/)++(?:[\w.-]*\.[A-Za-z]\w*+)?)(?![\w/*{<\[$-]|\.\w)")


def folder_of(path: str) -> str:
    """The folder that a file of rules is for, with its last `/`, or nothing for the root."""
    found = _TOOL_FOLDER.search(path)
    return path[: found.start()] if found else path[: path.rfind("/") + 1]


def reach_of(path: str, front: FrontMatter) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Its anchors, and else the `.gitignore` patterns of the files that it governs. It may have neither."""
    folder = folder_of(path)
    typed = [value for name in ("globs", "paths", "applyto") for value, _ in front.values(name)]
    items = (glob.strip() for value in typed for glob in _GLOB.findall(value.removeprefix("[").removesuffix("]")))
    globs = list(filter(None, items))
    is_always = [value.lower() for value, _ in front.values("alwaysapply")] == ["true"]
    if is_always or not (globs or _OPT_IN.search(path)):
        return (folder or "./",), ()
    patterns = (_pattern(folder, each) for glob in globs for each in _expanded(glob))
    return (), tuple(filter(is_valid, patterns))


def imports_in(path: str, shown: Sequence[str]) -> tuple[str, ...]:
    """The paths in the workspace that it imports with `@path`."""
    named = (found[1] for line in shown for found in _IMPORT.finditer(line) if found[1])
    return tuple(dict.fromkeys(filter(is_inside, (beside(path, name) for name in named if not name.startswith("/")))))


def paths_in(shown: Sequence[str]) -> tuple[tuple[int, str], ...]:
    """What it spells as the path of a file or a folder, each with the first line that does."""
    plain = [(at, _INVENTED.sub("", line)) for at, line in enumerate(shown, 1)]
    found = {path: at for at, line in reversed(plain) for path in _PATH.findall(line)}
    return tuple(sorted((at, path) for path, at in found.items()))


def _expanded(glob: str) -> Iterator[str]:
    pending = [glob]
    for _ in range(_MOST_GLOBS):
        if not pending:
            return
        glob = pending.pop()
        braces = _BRACES.search(glob)
        if braces:
            pending += (glob[: braces.start()] + each + glob[braces.end() :] for each in braces[1].split(",")[::-1])
        else:
            yield glob


def _pattern(folder: str, glob: str) -> str:
    """A glob without a `/` matches at any depth."""
    sign = "!" if glob.startswith("!") else ""
    bare = glob.removeprefix("!").removeprefix("./")
    return f"{sign}/{folder}{bare.lstrip('/')}" if "/" in bare else f"{sign}/{folder}**/{bare}"
