"""Reads Rails' routes, which are a small language of nested scopes, and what its conventions name."""

import re
from typing import NamedTuple

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.model.names import qualified_name
from kenning.model.seams import Seam
from kenning.parse.seams.calls import Call, call_of
from kenning.parse.seams.facts import HOLE, Ask, Endpoint, Place, by_name, joined
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.inflection import camel_case, plural, singular, snake_case
from kenning.parse.seams.tables import is_migration
from kenning.parse.syntax import line_of, operands

_MODEL = r"< (?:ApplicationRecord|ActiveRecord::Base)"
_VERBS = ("get", "post", "put", "patch", "delete", "options", "match")
_ACTIONS = (
    *(("index", "GET", False, ""), ("create", "POST", False, ""), ("new", "GET", False, "new")),
    *(("show", "GET", True, ""), ("edit", "GET", True, "edit"), ("update", "PUT PATCH", True, "")),
    ("destroy", "DELETE", True, ""),
)
"""Each with its methods, whether it is on one member, and what follows in its path."""


class _Level(NamedTuple):
    """A path, with the words that the names of the routes there have."""

    path: str = ""
    name: str = ""


class _Nesting(NamedTuple):
    """What the blocks around a statement say."""

    level: _Level = _Level()
    module: str = ""
    controller: str = ""
    member: _Level | None = None
    collection: _Level | None = None
    is_on: bool = False
    """Whether it is in `member` or `collection`, where an action's name goes first."""
    shallow: _Level | None = None
    """Where members stand, if they are not nested."""
    outside: _Level = _Level()
    """The level around all resources."""


class RailsRoutes:
    """Reads one file of routes."""

    def __init__(self, file: SeamFile) -> None:
        self._file, self._values = file, file.values
        self._concerns: dict[str, Node] = {}

    def read(self, node: Node | None, nesting: _Nesting = _Nesting()) -> None:  # noqa: B008
        """Offer the routes in a node."""
        for each in operands(node):
            if not (call := call_of(each)):
                self.read(each, nesting)
            elif call.name in (*_VERBS, "root") and not call.receiver:
                self._route(call, nesting)
            elif call.name in ("resources", "resource"):
                for name in map(self._values.word, call.given):
                    self._resource(call, name, nesting)
            elif call.name == "concern" and (block := each.child_by_field_name("block")):
                self._concerns[self._option(call, 0)] = block
            elif call.name == "concerns":
                self._read_concerns([name for given in call.given for name in self._values.texts(given)], nesting)
            else:
                self.read(each.child_by_field_name("block"), self._inside(call, nesting))

    def _option(self, call: Call, *selectors: int | str, default: str = "") -> str:
        node = call.argument(*selectors)
        return default if node is None else "" if node.type == "nil" else self._values.text(node)

    def _inside(self, call: Call, nesting: _Nesting) -> _Nesting:
        if call.name in ("member", "collection"):
            return _on(nesting, call.name)
        if call.name == "shallow":
            return nesting._replace(shallow=nesting.outside)
        if call.name == "controller":
            return nesting._replace(controller=self._option(call, 0))
        if call.name not in ("namespace", "scope"):
            return nesting
        word = self._option(call, 0) if call.name == "namespace" else ""
        level = _deeper(nesting.level, self._option(call, "path", 0), self._option(call, "as", default=word))
        return nesting._replace(
            level=level,
            module=joined(nesting.module, self._option(call, "module", default=word)),
            controller=self._option(call, "controller", default=nesting.controller),
            outside=nesting.outside if nesting.member else level,
        )

    def _resource(self, call: Call, word: str, nesting: _Nesting) -> None:
        is_one, path, name = call.name == "resource", self._option(call, "path", default=word), word
        name = self._option(call, "as", default=word)
        one = name if is_one else singular(name)
        shallow = nesting.outside if "shallow" in call.keywords else nesting.shallow
        collection = _deeper(nesting.level, path, name if is_one or one != name else f"{name}_index")
        new = _deeper(nesting.level, path, one)
        member = new if is_one else _deeper(shallow or nesting.level, f"{path}/{HOLE}", one)
        inner = nesting._replace(
            level=member,
            module=joined(nesting.module, self._option(call, "module")),
            controller=self._option(call, "controller", default=plural(word) if is_one else word),
            member=member,
            collection=collection,
            is_on=False,
            shallow=shallow,
        )
        only, but = (self._values.texts(call.argument(key)) for key in ("only", "except"))
        self.read(call.node.child_by_field_name("block"), inner)
        self._read_concerns(self._values.texts(call.argument("concerns")), inner)
        for action, methods, on_member, ending in _ACTIONS:
            if action in but or ("only" in call.keywords and action not in only) or (is_one and action == "index"):
                continue
            level = member if on_member else new if ending else collection
            place = Place([self._file.path], joined(level.path, ending), _words(ending, level.name))
            self._offer(call, place, methods, joined(inner.module, inner.controller), action)

    def _read_concerns(self, names: list[str], nesting: _Nesting) -> None:
        for name in names:
            if block := self._concerns.pop(name, None):  # So that one which names itself ends.
                self.read(block, nesting)
                self._concerns[name] = block

    def _route(self, call: Call, nesting: _Nesting) -> None:
        nesting = _on(nesting, self._option(call, "on"))
        if call.name == "root":
            path, target = "", self._option(call, "to", 0)
        elif call.given:
            path, target = self._option(call, 0), self._option(call, "to")
        else:
            path = next(iter(call.keywords), "")
            target = self._option(call, path)
        if "{" in target:  # A redirect, or an application of its own.
            return
        words = re.sub(r"\(.*\)", "", path).strip("/").replace("-", "_")
        controller, _, action = target.rpartition("#")
        controller = controller or self._option(call, "controller", default=nesting.controller)
        if not (controller and action):
            action = self._option(call, "action", default=action or words.rpartition("/")[2])
            controller = controller or words.rpartition("/")[0]
        usual = "root" if call.name == "root" else words.replace("/", "_") if re.fullmatch(r"[\w/]+", words) else ""
        word, level = self._option(call, "as", default=usual), nesting.level
        name = word and (_words(word, level.name) if nesting.is_on else _words(level.name, word))
        methods = " ".join(self._values.texts(call.argument("via"))).upper().replace("ALL", "")
        methods = methods if call.name == "match" else "GET" if call.name == "root" else call.name.upper()
        controller = controller[1:] if controller.startswith("/") else joined(nesting.module, controller)
        self._offer(call, Place([self._file.path], joined(level.path, path), name), methods, controller, action)

    def _offer(self, call: Call, place: Place, methods: str, controller: str, action: str) -> None:
        target = by_name(camel_case(f"{controller}_controller"))
        declarer = self._file.block_at(line_of(call.node)).id
        self._file.route(line_of(call.node), Endpoint(place, methods, [target], action, declarer))


def ask_by_convention(file: SeamFile) -> None:
    """A controller's or mailer's action shows the view of its name, and a model has the table of its plural."""
    views = re.search(r"app/(?:controllers/(.+)_controller|mailers/(.+))\.\w+$", file.path)
    has_usual_table = "table_name =" not in file.text and not is_migration(file)
    for block in file.parsed.blocks:
        if views and block.kind is Kind.METHOD:
            file.ask(block.start, Ask(Seam.TEMPLATE, f"{views[1] or views[2]}/{block.name}"))
        elif block.kind is Kind.CLASS and re.search(_MODEL, block.signature) and has_usual_table:
            file.ask(block.start, Ask(Seam.TABLE, plural(snake_case(qualified_name(block).rpartition(".")[2]))))


def _on(nesting: _Nesting, where: str) -> _Nesting:
    level = {"member": nesting.member, "collection": nesting.collection}.get(where)
    return nesting._replace(level=level, is_on=True) if level else nesting


def _deeper(level: _Level, path: str, name: str) -> _Level:
    return _Level(joined(level.path, path), _words(level.name, name))


def _words(*words: str) -> str:
    return "_".join(filter(None, words))
