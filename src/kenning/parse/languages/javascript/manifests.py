"""Reads `package.json`, `pnpm-workspace.yaml` and `tsconfig.json`. What is not of the documented type is ignored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kenning.parse.languages.json import read_json
from kenning.parse.manifests import table_in

_DEPENDENCIES = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_LINKS = ("file:", "link:")
_TYPES = ("types", "typings")
_PLAIN_REGEX = re.compile(r"\^?(?P<start>(?:\\+[^\w\\]|[\w@~#/-])+)(?P<rest>\(\.[*+]\))?(?P<end>\$)?")

HOME = "<rootDir>"
"""In an alias's target, the folder of the package."""

JavaScriptPatterns = dict[str, list[str]]
"""What each specifier may stand for, best first. A `*` in a specifier carries over to its targets."""


@dataclass(frozen=True)
class Package:
    """A `package.json`. Declaration files come last among targets, since the code that runs says more."""

    name: str
    entries: list[str]
    exports: JavaScriptPatterns | None
    imports: JavaScriptPatterns
    workspaces: list[str]
    links: dict[str, str]
    """The folder of each dependency that is given as `file:` or `link:`."""
    aliases: JavaScriptPatterns
    """Those of its `jest` table."""


@dataclass(frozen=True)
class Config:
    """One `tsconfig.json`, without what it extends."""

    extends: list[str]
    references: list[str]
    folders: dict[str, str]
    """Those of `baseUrl`, `rootDir` and `outDir` that it sets."""
    paths: JavaScriptPatterns | None


def read_package(text: str) -> Package:
    """Read a `package.json`."""
    data = table_in(read_json(text))
    exports, workspaces = data.get("exports"), data.get("workspaces")
    has_subpaths = any(name.startswith(".") for name in table_in(exports))
    versions = {name: version for kind in _DEPENDENCIES for name, version in table_in(data, kind).items()}
    return Package(
        name=next(_strings(data.get("name")), ""),
        entries=[entry for name in ("source", "main", "module", *_TYPES) for entry in _strings(data.get(name))],
        exports=None if exports is None else _patterns(exports if has_subpaths else {".": exports}),
        imports=_patterns(data.get("imports")),
        workspaces=list(_strings(table_in(workspaces).get("packages") or workspaces)),
        links={name: text[5:] for name, spec in versions.items() for text in _strings(spec) if text.startswith(_LINKS)},
        aliases={
            pattern: targets
            for regex, given in table_in(data, "jest", "moduleNameMapper").items()
            for pattern, targets in mapper_patterns(regex, next(_strings(given), "")).items()
        },
    )


def read_pnpm_workspaces(text: str) -> list[str]:
    """The patterns in a `pnpm-workspace.yaml`."""
    from kenning.parse.languages.yaml import read_documents

    return [
        pattern for document in read_documents(text) for pattern in _strings(table_in(document.value).get("packages"))
    ]


def read_config(text: str) -> Config:
    """Read a `tsconfig.json` or `jsconfig.json`."""
    data = table_in(read_json(text))
    options, references = table_in(data, "compilerOptions"), data.get("references")
    return Config(
        extends=list(_strings(data.get("extends"))),
        references=list(_strings(references)),
        folders={name: path for name in ("baseUrl", "rootDir", "outDir") for path in _strings(options.get(name))},
        paths=_patterns(options["paths"]) if "paths" in options else None,
    )


def alias_patterns(name: str, target: str) -> JavaScriptPatterns:
    """A bundler's alias, which stands for a module and all below it, unless it ends in webpack's `$`."""
    if "*" in name or name.endswith("$"):
        return {name.removesuffix("$"): [target]}
    return {name.rstrip("/") + "/*": [target + "/*"]} | ({} if name.endswith("/") else {name: [target]})


def mapper_patterns(regex: str, target: str) -> JavaScriptPatterns:
    """An alias that is a regular expression, if that is a plain start and at most one group. A stand-in is no alias."""
    found = _PLAIN_REGEX.fullmatch(regex)
    if not found or "mock" in target.lower():
        return {}
    start = found["start"].replace("\\", "")
    if found["rest"]:
        return {start + "*": [target.replace("$1", "*")]}
    return {start: [target]} if found["end"] else {start + "*": [target + "*"]}


def matching(patterns: JavaScriptPatterns, specifier: str) -> list[str]:
    """The targets of the exact specifier, or else of the pattern with the longest start that fits it."""
    if specifier in patterns:
        return patterns[specifier]
    for pattern in sorted(patterns, key=lambda each: (-each.find("*"), -len(each))):
        start, star, end = pattern.partition("*")
        if star and specifier.startswith(start) and specifier[len(start) :].endswith(end):
            return [target.replace("*", specifier[len(start) :].removesuffix(end)) for target in patterns[pattern]]
    return []


def is_member(folder: str, workspaces: list[str]) -> bool:
    """Whether a folder fits the globs of a workspace. The last that fits decides, and `!` excludes."""
    for pattern in reversed(workspaces):
        if _fits(folder.split("/"), re.sub(r"^!?(\./)?|/$", "", pattern).split("/")):
            return not pattern.startswith("!")
    return False


def _fits(names: list[str], pattern: list[str]) -> bool:
    from fnmatch import fnmatchcase

    reached = {0}
    for part in pattern:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1)) if reached else reached
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
    return len(names) in reached


def _patterns(value: object) -> JavaScriptPatterns:
    return {specifier: list(_strings(targets)) for specifier, targets in table_in(value).items()}


def _strings(value: object) -> Iterator[str]:
    """Every string in a value, through lists of fallbacks and tables of conditions."""
    if isinstance(value, str) and value.isprintable():
        yield value
    elif isinstance(value, dict):
        yield from _strings([value[name] for name in sorted(value, key=_TYPES.__contains__)])
    elif isinstance(value, list):
        for each in value:
            yield from _strings(each)
