"""Reads the calls that declare routes and mount routers."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.seams.calls import LAMBDAS, Call, ancestors, call_of, entries, items, names_of, parameters
from kenning.parse.seams.facts import (
    ANY_SEGMENTS,
    HOLE,
    MOUNTS,
    ROUTERS,
    Endpoint,
    Mounting,
    Place,
    by_name,
    joined,
)
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.naming import HTTP_METHODS, REQUEST_PARAMETERS, ROUTER_TYPE
from kenning.parse.seams.inline import InlineHandler
from kenning.parse.seams.methods import method_in, methods_in
from kenning.parse.seams.modules import module_targets
from kenning.parse.seams.routers import Router, Routers
from kenning.parse.seams.rows import Groups, Mounts, Registers, Resources
from kenning.parse.syntax import line_of, source

_METHOD_FIRST = re.compile(rf"({HTTP_METHODS}) +(\S*)")
_PATH_GIVERS = ("route", "Path")


class RouteReader:
    """Each method reads a call by a row, and says whether the row fits."""

    def __init__(self, file: SeamFile, routers: Routers) -> None:
        self._file, self._routers = file, routers
        self._passed: set[str] = set()

    def group(self, call: Call, row: Groups) -> bool:
        """Note the prefix of an annotated class, and the functions to which a group's variable is passed."""
        if not row.is_annotation:
            if variable := _variable_given(call):
                self.passed_on(variable)
                self._offer_router(call, variable)
            self._mount_parameter([call, *call.after()][-1].node)
            return False
        block, is_class = self._routers.annotated(call.node)
        self._routers.of_classes[block] = self._routers.under(self._routers.of(call), call, row)
        return is_class

    def route(self, call: Call, row: Registers) -> bool:
        """Offer a route."""
        if row.is_annotation:
            return self._annotated_route(call, row)
        handler = call.block or call.argument(*row.handler)
        if handler is None or (row.needs_router and not call.receiver):
            return False
        if row.needs_router and not (_takes_request(handler) or self._routers.looks_like_one(call.receiver)):
            return False
        inner = call_of(handler)
        if inner and inner.name in ("include", "StripPrefix"):
            return False
        # As in `route("/a").get(handler)`.
        is_chained = any(each.name in _PATH_GIVERS for each in call.before())
        if not is_chained and call.argument(*row.path) == handler:
            return False
        paths = [""] if is_chained else self._routers.paths(call, row.path, row.is_regex)
        methods, name = self._methods(call, row), self._file.values.word(call.argument(*row.name))
        if row.methods == (0,) and not methods:
            return False
        if not paths or any(" " in each and not _METHOD_FIRST.fullmatch(each) for each in paths):
            return False
        is_path = re.match(r"/(?!\*\*)|/\*\*/|\{[A-Z]|[A-Z]+ /", paths[0])
        if row.needs_slash and not (is_path or is_chained or self._routers.looks_like_one(call.receiver)):
            return False
        router = self._routers.of(call)
        for later in (*call.after(), *call.before()):
            if later.name == "Methods":
                methods = " ".join(methods_in(each) for each in later.given)
            elif later.name in ("name", "Name") and later.node.end_byte > call.node.end_byte:
                name = self._file.values.word(later.argument(0))
        for path in paths:
            first = _METHOD_FIRST.fullmatch(path)
            allowed, path = (first[1], first[2]) if first else (methods, path)
            self._file.name_if_inline(call, handler, f"{allowed or 'ANY'} {path or '/'}")
            is_subtree = row.takes_subtree and path.endswith("/") and path != "/"
            place = _below(router.place, path + "**" if is_subtree else path, name)
            for verbs, targets, action in self._handlers(handler, router, allowed):
                self._offer(place, verbs, targets, action, call.node)
        return True

    def resources(self, call: Call, row: Resources) -> bool:
        """Offer the usual routes of a controller, and mount those that it declares itself."""
        controller = call.argument(1, "viewset")
        listed = {self._file.values.text(call.argument(0, "prefix")): controller} if controller else call.keywords
        for spelt, each in listed.items():
            self._resource(call, row, spelt.strip("^$"), each)
        return bool(listed)

    def _resource(self, call: Call, row: Resources, spelt: str, controller: Node) -> None:
        values = self._file.values
        name = values.word(call.argument(*row.name))
        name = name or (re.sub("viewset$", "", "".join(names_of(controller)[-1:]).lower()) if row.name else spelt)
        place = _below(self._routers.of(call).place, spelt if row.name else spelt.replace(".", f"/{HOLE}/"), name)
        options = {each.name: each.given for each in call.after()} | {k: [v] for k, v in call.keywords.items()}
        only, but = ({w for each in options.get(key, ()) for w in values.texts(each)} for key in ("only", "except"))
        targets = self._class_targets(controller)
        for methods, path, action, ending in row.actions:
            if action not in but and (action in only or not only):
                self._offer(_below(place, path, ending), methods, targets, action, call.node)
        self._file.export(MOUNTS, Mounting(place._replace(name=place.name + "-"), targets))

    def mount(self, call: Call, row: Mounts) -> bool:
        """Offer a mount."""
        child, prefix = call.argument(*row.router), call.argument(*row.prefix)
        if child is None or child.type in LAMBDAS or (child == prefix and "string" in child.type):
            return False
        name = self._file.values.word(call.argument(*row.name))
        if child.type == "tuple" and len(items(child)) == 2:  # The patterns and their namespace.
            child, namespace = items(child)
            name = name or self._file.values.word(namespace)
        prefixes = self._routers.paths(call, row.prefix) if prefix != child else []
        if prefixes and row.prefix == (0,) and not prefixes[0].startswith(("/", "{")):
            return False
        if prefix and row.prefix == (0,) and "string" not in prefix.type and prefixes[:1] == [ANY_SEGMENTS]:
            prefixes = []  # It is middleware.
        place = self._routers.of(call).place
        for targets in map(self._router_targets, _looped_over(child) or [child]):
            for each in prefixes or [""]:
                mounted = _below(place, each, name and name + ":")
                self._file.export(MOUNTS, Mounting(mounted, targets, replaces=row.replaces and bool(prefixes)))
        return True

    def _offer_router(self, call: Call, variable: str) -> None:
        """Let other files declare routes on a router that they import."""
        name, place = f"{self._file.path}::{variable}", self._routers.made_by(call).place
        if name in (holders := self._routers.holders(call.node, variable)):
            self._file.export(ROUTERS, [name, place._replace(holders=holders)])

    def passed_on(self, variable: str) -> None:
        """Mount, under a router, each parameter that its variable is given to."""
        values = self._file.values
        if variable not in self._passed:
            self._passed.add(variable)
            for span in values.uses(variable):
                self._mount_parameter(values.node_at(*span))

    def _mount_parameter(self, argument: Node) -> None:
        call = call_of(argument.parent.parent) if argument.parent else None
        if call and argument in call.given and (router := self._routers.held_by(argument)) and router.is_known:
            targets = self._file.chains_of([*names_of(call.receiver), call.name], call.node)
            self._file.export(MOUNTS, Mounting(router.place, targets, f" {call.given.index(argument)}"))

    def parameters_passed_on(self) -> None:
        """The same for the parameters that are declared as routers."""
        for found in re.finditer(rf"(\w+) \*?(?:{ROUTER_TYPE})", self._file.text):
            self.passed_on(found[1])

    def _annotated_route(self, call: Call, row: Registers) -> bool:
        file, routers = self._file, self._routers
        block, paths = file.block_at(line_of(call.node)), routers.paths(call, row.path)
        if call.receiver and not (paths and all(each[:1] in "/{" for each in paths)):
            return False  # It is another library's `get` or `patch`.
        name, holder = file.values.word(call.argument(*row.name)), call.annotation and call.annotation.parent
        defined = holder and holder.child_by_field_name("definition")
        if holder and defined and (own := source(defined.child_by_field_name("name"))) != block.name:
            file.inline_handlers.append(InlineHandler(own, holder))  # It lies in a function, as in a factory.
        outer = routers.of_classes.get(block.parent or "") or [routers.of(call)]
        if "detail" in call.keywords or row.path == ("url_path",):  # A view set's action stands under its class.
            detail = HOLE if source(call.keywords.get("detail")) == "True" else ""
            paths, name = [joined(detail, paths[0] if paths else block.name)], name or block.name.replace("_", "-")
            outer = [Router(Place([block.parent or block.id], is_part=True))]
        elif call.receiver:
            name = name or block.name
        paths = paths or [each.place.path for each in routers.of_classes.get(block.id, ())] or [""]
        for router in outer:
            for path in paths:
                place = _below(router.place, path, name)
                owner = (block.parent or "").rpartition(":")[2].removesuffix("Controller")
                place = place._replace(path=place.path.replace("[controller]", owner).replace("[action]", block.name))
                methods = self._methods(call, row) if block.kind is not Kind.CLASS else ""
                self._offer(place, methods, [chains.block(block.id)], "", call.node)
        return True

    def _methods(self, call: Call, row: Registers) -> str:
        given = call.argument(*row.methods)
        return methods_in(given) if given else method_in(call.name) or row.default_methods

    def _handlers(self, node: Node, router: Router, methods: str) -> Iterator[tuple[str, list[str], str]]:
        """The methods, targets and action of each handler that an argument names."""
        values, parts, call = self._file.values, items(node), call_of(node)
        if len(parts) == 2 and "string" in parts[1].type:  # `[Controller::class, "show"]`
            yield methods, self._class_targets(parts[0]), values.word(parts[1])
        elif "string" in node.type:
            owner, _, action = values.word(node).rpartition("@")
            if owner or router.controller:
                yield methods, [_by_class(owner)] if owner else self._class_targets(router.controller), action
        elif call and call.name == "as_view" and call.given and (actions := entries(call.given[0])):
            yield from ((verb.upper(), self._file.targets(node), values.word(each)) for verb, each in actions.items())
        else:
            yield methods, self._file.targets(node), ""

    def _class_targets(self, node: Node | None) -> list[str]:
        is_spelt = node is not None and "string" in node.type
        return [_by_class(self._file.values.word(node))] if is_spelt else self._file.targets(node)

    def _router_targets(self, node: Node) -> list[str]:
        """A variable of this file by its own name, and anything else by what it names."""
        file, call = self._file, call_of(node)
        if call and call.receiver and call.name in ("routes", "middleware"):
            node = call.receiver
        value = file.values.assigned(node) or (file.values.assigned(node.named_children[0]) if _is_urls(node) else None)
        if modules := module_targets(file, value or node):
            return modules
        made = call_of(value)
        variable = names_of(node)[0] if value and names_of(node) else ""
        holders = self._routers.holders(value, variable) if value and variable else []
        own = [chains.block(each) for each in holders if each.endswith((f" {variable}", f"::{variable}"))]
        is_made_here = not made or bool(self._routers.held_by(made.node) and self._routers.made_by(made).is_known)
        return own if own and is_made_here else [*own, *file.targets(value), *file.targets(node)]

    def _offer(self, place: Place, methods: str, targets: list[str], action: str, node: Node) -> None:
        if targets:
            declarer = self._file.declarer_at(line_of(node)).id
            self._file.route(line_of(node), Endpoint(place, methods, targets, action, declarer))


def _below(place: Place, path: str, name: str) -> Place:
    """A route that has no name of its own keeps only the namespaces."""
    return place._replace(path=joined(place.path, path), name=place.name + name if name else _namespaces(place.name))


def _namespaces(name: str) -> str:
    return name[: name.rfind(":") + 1]


def _takes_request(handler: Node | None) -> bool:
    taken = parameters(handler) if handler and handler.type in LAMBDAS else []
    return len(taken) > 1 and taken[0][0].lstrip("_") in REQUEST_PARAMETERS


def _looped_over(name: Node) -> list[Node]:
    """The items of the literal list that a loop gives to a name."""
    loops = (each for each in ancestors(name) if source(each.child_by_field_name("left")) == source(name))
    return next((items(each.child_by_field_name("right")) for each in loops if each.type.startswith("for")), [])


def _variable_given(call: Call) -> str:
    """The variable to which the result of a call, or of those after it, is assigned."""
    node = [call, *call.after()][-1].node
    holder = node.parent.parent if node.parent and node.parent.type == "expression_list" else node.parent
    is_assignment = holder is not None and holder.type.startswith(("assignment", "short_var", "variable_decl"))
    return "".join(names_of(holder.named_children[0])[-1:]) if holder and is_assignment else ""


def _is_urls(node: Node) -> bool:
    return names_of(node)[1:] == ["urls"]


def _by_class(name: str) -> str:
    return by_name(re.split(r"\\+", name)[-1])
