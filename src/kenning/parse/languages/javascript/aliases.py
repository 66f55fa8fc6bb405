"""Reads the aliases that a bundler's or test runner's config spells out. No config is run."""

import json
import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node

from kenning.parse.languages.javascript.manifests import HOME, JavaScriptPatterns, alias_patterns, mapper_patterns
from kenning.parse.languages.javascript.nodes import arguments, bare, field, literal
from kenning.parse.syntax import descendants, field_text, operands, source

KEY = "javascript aliases"
"""Each config exports its aliases under this key, as JSON after the chain's first character."""

_TOOLS = "vite|vitest|webpack|rspack|rsbuild|rollup|svelte|vue|next|nuxt|astro|craco|jest|babel"
_CONFIG = re.compile(rf"(?:electron\.)?({_TOOLS})\.(config|conf|base|common|shared|dev|prod|mix)\b")
_BUILT_IN: dict[str, JavaScriptPatterns] = {
    "vite": {"/*": [f"{HOME}/*"]},
    "vue": {"@/*": [f"{HOME}/src/*"]},
    "nuxt": {sign + "/*": [f"{HOME}/app/*", f"{HOME}/*"] for sign in "~@"},
}
_KIT = re.compile(r"""@sveltejs/kit/vite["']""")
_DEEPEST = 8
"""How many variables a value is followed through, which also ends a circle."""


def aliases_of(path: str, root: Node) -> str | None:
    """What a file exports under `KEY`, if it is a config. A target starts at `HOME`, or at the workspace's root."""
    tool = _CONFIG.match(posixpath.basename(path))
    if not tool:
        return None
    config = _Config(path, root)
    patterns = dict(_BUILT_IN.get(tool[1], {}))
    if tool[1] == "svelte" or _KIT.search(source(root)):
        given = (config.path(value) for files in config.settings("files") for value in _values(files, "lib"))
        patterns |= alias_patterns("$lib", next(filter(None, given), "src/lib"))
    searched = (
        each
        for table in config.settings("resolve")
        for listed in _values(table, "modules")
        for each in operands(listed)
    )
    if folders := [folder for folder in map(config.path, searched) if folder and "node_modules" not in folder]:
        patterns["*"] = [folder + "/*" for folder in folders]
    for name, target in config.aliases():
        patterns |= mapper_patterns(name, target) if name.startswith("^") else alias_patterns(name, target)
    for name, target in (pair for table in config.settings("moduleNameMapper") for pair in config.entries(table)):
        patterns |= mapper_patterns(name, target)
    return json.dumps(patterns) if patterns else None


class _Config:
    """Works out the values that need no more than constants and the functions that join paths."""

    def __init__(self, path: str, root: Node) -> None:
        self._nodes = list(descendants(root))
        declarators = (node for node in self._nodes if node.type == "variable_declarator")
        self._variables = {field_text(node, "name"): field(node, "value") for node in declarators}
        file, folder = "/" + path, posixpath.dirname("/" + path)
        self._places = {"__filename": file, "import.meta.url": file, "__dirname": folder, "import.meta.dirname": folder}

    def settings(self, name: str) -> Iterator[Node]:
        """The value of each property of this name, at any depth."""
        tables = (node for node in self._nodes if node.type == "object")
        return (self._meant(value) for table in tables for value in _values(table, name))

    def aliases(self) -> Iterator[tuple[str, str]]:
        """Each name and target that is stated, assigned, or given to a builder such as webpack-chain."""
        tables = list(self.settings("alias"))
        for node in (each for each in self._nodes if each.type in ("assignment_expression", "call_expression")):
            subject = operands(node)[0]
            given = arguments(node) if node.type == "call_expression" else operands(node)[1:]
            if field_text(subject, "property") == "alias":
                tables += map(self._meant, given)
            elif _is_in_aliases(subject) and given and (target := self.path(given[-1])):
                yield _name(given[0] if given[1:] else operands(subject)[-1]), target
        yield from (pair for table in tables for pair in self.entries(table))

    def entries(self, table: Node, depth: int = 0) -> Iterator[tuple[str, str]]:
        """Each name and target in an object, or in a list of `{ find, replacement }`."""
        for part in operands(table) if table.type in ("object", "array") else ():
            if part.type == "spread_element" and depth < _DEEPEST:
                yield from (pair for each in operands(part) for pair in self.entries(self._meant(each), depth + 1))
            names = _values(part, "find", "name") if table.type == "array" else [field(part, "key") or part]
            targets = _values(part, "replacement", "alias") if table.type == "array" else [field(part, "value") or part]
            if names and targets and (target := self.path(targets[0])):
                yield _name(names[0]), target

    def path(self, node: Node, depth: int = 0) -> str | None:
        """The path that an expression spells, if that can be told."""
        node = bare(node)
        if (known := literal(node)) is not None:
            return HOME + known if known.startswith("/") and not depth else known
        if source(node) in self._places or depth == _DEEPEST:
            return self._places.get(source(node))
        if node.type in ("call_expression", "new_expression"):
            return self._called(node, depth + 1)
        if node.type in ("template_string", "binary_expression"):
            parts = [
                source(each) if each.type == "string_fragment" else self.path(each, depth + 1)
                for each in operands(node)
            ]
            return None if None in parts else "".join(filter(None, parts))
        is_wrapped = node.type in ("array", "template_substitution") or field_text(node, "property") == "pathname"
        inner = next(iter(operands(node)), None) if is_wrapped else self._variables.get(source(node))
        return self.path(inner, depth + 1) if inner else None

    def _called(self, call: Node, depth: int) -> str | None:
        """Any function that is not known is taken to join its arguments, as the helpers in configs do."""
        name, given = source(operands(call)[0]).rpartition(".")[2], [self.path(each, depth) for each in arguments(call)]
        parts = [each for each in given if each is not None]
        if len(parts) < len(given) or not parts:
            return HOME if name == "cwd" else None
        if name == "dirname":
            return parts[0] + "/.."
        return "/../".join(reversed(parts)) if name == "URL" else "/".join(parts)

    def _meant(self, node: Node) -> Node:
        return bare(self._variables.get(source(node)) or node)


def _is_in_aliases(node: Node) -> bool:
    """Whether it is `alias[name]` or `alias.name`, as `alias.set` is, or a further `set` after one."""
    holder = field(node, "object")
    while holder and holder.type == "call_expression" and field_text(operands(holder)[0], "property") == "set":
        holder = field(operands(holder)[0], "object")
    return holder is not None and field_text(holder, "property") == "alias"


def _values(table: Node, *names: str) -> list[Node]:
    parts = (part for part in operands(table) if _name(field(part, "key") or part) in names)
    return [field(part, "value") or part for part in parts]


def _name(node: Node) -> str:
    return field_text(node, "pattern") if node.type == "regex" else literal(node) or source(node)
