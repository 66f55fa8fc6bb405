"""Works out on which router a call stands, and under what prefix, from the calls and assignments around it."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from tree_sitter import Node

from kenning.model.blocks import CALLABLES, Kind
from kenning.parse.seams.calls import FUNCTIONS, Call, ancestors, call_of, names_of, parameters, plain
from kenning.parse.seams.facts import ANY_SEGMENTS, HOLE, OWN_PREFIX, Place, joined
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.naming import ROUTER, ROUTER_TYPE
from kenning.parse.seams.frameworks.routing import FILE_NAMESPACE, FILE_PREFIXES
from kenning.parse.seams.rows import Groups, Selectors
from kenning.parse.seams.values import MAX_DEPTH
from kenning.parse.syntax import line_of, source

_GROUP = re.compile(r"\((?:[^()\\]|\\.)*\)[?*+]?")
_WILD = re.compile(r"(?:\[[^\]]*\]|\\[dwS]|(?<!\\)\.(?=[*+]))(?:[*+?]|\{[\d,]+\})?")


class Router(NamedTuple):
    """A router as one file sees it."""

    place: Place
    controller: Node | None = None
    is_known: bool = False
    """Whether it was made by a framework's call, or is declared as a router."""


class Routers:
    """The routers of one file."""

    def __init__(self, file: SeamFile, group_row: Callable[[Call], Groups | None]) -> None:
        self._file, self._group_row = file, group_row
        self.of_classes: dict[str, list[Router]] = {}
        """What annotations say of a class or a function, by its id."""

    def of(self, call: Call, depth: int = 0) -> Router:
        """The router on which a call is made, or else the one around it."""
        if depth > MAX_DEPTH * 2:
            return Router(self._place(call.node))
        if call.receiver and (router := self.held_by(call.receiver, depth + 1)):
            return router
        return self._around(call.node, depth + 1)

    def held_by(self, node: Node, depth: int = 0) -> Router | None:
        """The router that an expression holds, unless it only names a class or a package."""
        node = plain(node)
        if call := call_of(node):
            return self.made_by(call, depth + 1)
        if not (names := names_of(node)) or (source(node)[0].isupper() and not names[-1].isupper()):
            return None
        value = self._file.values.assigned(node)
        for function in (each for each in ancestors(node) if each.type in FUNCTIONS and len(names) == 1):
            if value and function.start_byte < value.start_byte < function.end_byte:
                break
            for number, (name, text) in enumerate(parameters(function)):
                if name == names[0]:
                    return self._parameter(function, number, text, depth)
        if not value or depth > MAX_DEPTH * 2:
            imported = self._file.chains_of(names, node)[0] if names[0] in self._file.parsed.imports else ""
            return Router(self._place(node)._replace(router=imported))
        made = self.held_by(value, depth + 1) or Router(self._place(value))
        if made.place.holders[0] != self._place(value).holders[0]:  # It is a group of another variable.
            return made
        return made._replace(place=made.place._replace(holders=self.holders(value, names[-1])))

    def made_by(self, call: Call, depth: int = 0) -> Router:
        """The router that a call gives: its receiver's, under whatever the call adds."""
        row, router = self._group_row(call), self.of(call, depth)
        if row and row.is_part:  # Its receiver is a package.
            router = Router(self._place(call.node))
        return self.under(router, call, row)[0] if row else router

    def under(self, router: Router, call: Call, row: Groups) -> list[Router]:
        """A router with each prefix that a call adds."""
        place, values = router.place, self._file.values
        name = values.word(call.argument(*row.name))
        place = place._replace(name=place.name + (name and name + row.name_ends), is_part=place.is_part or row.is_part)
        prefixes = self.paths(call, row.prefix, row.is_regex) or [""]
        mark = OWN_PREFIX if row.is_part else ""
        controller = call.argument(*row.controller) or router.controller
        return [Router(place._replace(path=joined(place.path, each) + mark), controller, True) for each in prefixes]

    def paths(self, call: Call, selectors: Selectors, is_regex: bool = False) -> list[str]:
        """The paths among a call's arguments. One that starts with what is not known may have any prefix."""
        node = call.argument(*selectors)
        if node is None or node.type in FUNCTIONS or "=>" in source(node):
            return []
        texts = self._file.values.texts(node)
        texts = [_without_regex(each) for each in texts] if is_regex else texts
        is_bare = "string" in node.type and not any("interp" in each.type for each in node.named_children)
        return [each if is_bare or not each.startswith(HOLE) else ANY_SEGMENTS + each[2:] for each in texts]

    def holders(self, node: Node, variable: str = "") -> list[str]:
        """The names by which a mount may mean a router that is made at a node."""
        block = self._file.declarer_at(line_of(node))
        found = [f"{block.id} {variable}"] if variable else []
        if variable in self._file.parsed.symbols and block.kind not in CALLABLES:
            found.append(f"{block.path}::{variable}")
        return list(dict.fromkeys((*found, block.id, block.path)))

    def looks_like_one(self, node: Node | None) -> bool:
        """Whether a receiver is a router, going by how it was made or else by its name."""
        router = self.held_by(node) if node else None
        return bool(router and (router.is_known or re.search(ROUTER, "".join(names_of(node)[-1:]))))

    def _parameter(self, function: Node, number: int, text: str, depth: int) -> Router:
        """A lambda that is given to a group gets that group. Any other function gets what its callers pass."""
        if any(self._groups_around(function, stop_at_function=True)):
            return self._around(function, depth + 1)
        place = self._place(function)
        is_typed = bool(re.search(ROUTER_TYPE, text))
        holders = [f"{place.holders[0]} {number}", *place.holders]
        return Router(place._replace(holders=holders, is_part=is_typed), is_known=is_typed)

    def _around(self, node: Node, depth: int) -> Router:
        if group := next(self._groups_around(node), None):
            return self.made_by(group, depth)
        return Router(self._place(node))

    def _groups_around(self, node: Node, stop_at_function: bool = False) -> Iterator[Call]:
        for each in ancestors(node):
            if stop_at_function and each.type in FUNCTIONS:
                return
            call = call_of(each)
            is_inside = call and not (call.receiver and node.start_byte < call.receiver.end_byte)
            if call and is_inside and not call.annotation and self._group_row(call):
                yield call

    def _place(self, node: Node) -> Place:
        file = self._file
        prefix = next((each for end, each in FILE_PREFIXES.items() if f"/{file.path}".endswith(f"/{end}")), "")
        return Place(self.holders(node), prefix, self._namespace)

    @cached_property
    def _namespace(self) -> str:
        found = re.search(FILE_NAMESPACE, self._file.text)
        return f"{found[1]}:" if found else ""

    def annotated(self, node: Node) -> tuple[str, bool]:
        """The id of the block that an annotation stands on, and whether that is a class."""
        block = self._file.block_at(line_of(node))
        owner = next((each for each in ancestors(node) if each.type.endswith(("_declaration", "_statement"))), None)
        on_class = owner is not None and owner.type.startswith(("class", "interface", "export"))
        is_member = node.parent is not None and node.parent.type in ("class_body", "decorated_definition")
        if on_class and not is_member and block.kind in CALLABLES and block.parent:  # Both are on one line.
            return block.parent, True
        return block.id, block.kind in (Kind.CLASS, Kind.TYPE)


def _without_regex(pattern: str) -> str:
    """The path that a regular expression matches, with a hole for each group or class of characters."""
    pattern = pattern.replace("\\\\", "\\").lstrip("^").removesuffix("$").removesuffix("\\Z").replace("/?", "/")
    while found := _GROUP.search(pattern):
        is_optional = found[0][-1] in "?*"
        hole = "" if is_optional else "**" if re.search(r"(?<!\\)\.[*+]", found[0]) else HOLE
        pattern = pattern[: found.start()] + hole + pattern[found.end() :]
    return _WILD.sub(lambda found: "**" if found[0][0] == "." else HOLE, pattern).replace("\\", "")
