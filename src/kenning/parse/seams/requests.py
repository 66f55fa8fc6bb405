"""Reads the calls that request a path."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from kenning.model.seams import Seam
from kenning.parse.seams.calls import FUNCTIONS, TABLES, Call, ancestors, call_named_by, call_of, names_of, parameters
from kenning.parse.seams.facts import HOLE, ROUTE_NAME, Ask, joined
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.naming import CLIENT, OWN_HOST
from kenning.parse.seams.methods import method_in, methods_in
from kenning.parse.seams.routers import Routers
from kenning.parse.seams.rows import Requests
from kenning.parse.syntax import line_of, source

_ORIGIN = re.compile(r"(?:\w+:)?//([^/]*)")
_PATH = re.compile(rf"/|{{\w*}}/|{ROUTE_NAME}")
_MAY_BE_A_PATH = re.compile(r"/|(?i:ur[li]|path|endpoint|route|reverse|base|api|prefix)")
_URL_NAME = re.compile(r"(?i)(?:url|endpoint)$")
_QUOTED_PATH = re.compile(r"""["'`](/[^\s"'`?#]*)[^\s"'`]*["'`]""")
_ONLY_HOLES = re.compile(r"(?:/|\{\})*\{\}/?")


def request(file: SeamFile, routers: Routers, call: Call, row: Requests) -> bool:
    """Ask for a path. One that is computed is asked for too, so that `impact` knows of it."""
    node, line = call.argument(*row.path), line_of(call.node)
    if (node is None and not row.is_annotation) or (node and node.type.endswith("symbol")):
        return False
    is_client = not row.needs_client or _is_on_a_client(call)
    if not is_client and not _MAY_BE_A_PATH.search(source(node)[:80]):  # As with nearly every `get`.
        return False
    path = _own_path(file.values.text(node)) if node else ""
    if path is None or not (is_client or _PATH.match(path) or (file.is_testing and _URL_NAME.search(source(node)))):
        return False
    if row.is_annotation and (outer := routers.of_classes.get(file.block_at(line).parent or "")):
        path = joined(outer[0].place.path, path)
    ask, is_computed = Ask(Seam.REQUEST, path, _methods(call, row), row.is_based), _ONLY_HOLES.fullmatch(path)
    spelt = list(_spelt_elsewhere(file, node, ask)) if node and path.endswith(HOLE) else []
    for at, each in spelt if spelt and is_computed else [(line, ask), *spelt]:
        file.ask(at, each)
    return True


def _spelt_elsewhere(file: SeamFile, node: Node, ask: Ask) -> Iterator[tuple[int, Ask]]:
    """The requests whose paths end in a variable that a test lists, or that a helper's callers in this file give."""
    block, start = file.block_at(line_of(node)), ask.key.removesuffix(HOLE)
    if block.test:
        above = file.text[block.begin : file.lines.begin(line_of(node))] if names_of(node) else ""
        yield from ((line_of(node), ask._replace(key=start + each)) for each in _QUOTED_PATH.findall(above))
        return
    function = next((each for each in ancestors(node) if each.type in FUNCTIONS), None)
    names, last = [name for name, _ in parameters(function)] if function else [], re.findall(r"\w+", source(node))[-1:]
    for span in file.values.uses(block.name) if last and last[0] in names else ():
        call = call_named_by(file.values.node_at(*span))
        is_own = call and source(call.receiver).lstrip("$") in ("", "self", "this")
        given = call.argument(last[0], names.index(last[0])) if call and is_own else None
        path = _own_path(file.values.text(given)) if given else None
        # A bare word after an unknown host says too little.
        if call and given and path is not None and (_PATH.match(path) or not start.startswith("{")):
            key = path if path.startswith(ROUTE_NAME) else start + path
            yield line_of(call.node), ask._replace(key=key, detail=ask.detail or _given_methods(call, given))


def _given_methods(call: Call, path: Node) -> str:
    return " ".join(filter(None, (methods_in(each) for each in call.given if each != path)))


def _methods(call: Call, row: Requests) -> str:
    given = call.argument(*row.methods)
    methods = next(filter(None, (method_in(each.name) for each in (call, *call.before()))), "")
    if methods and not row.default_methods and call.name != "uri":
        return methods
    is_plain = given is None and all(each.type in TABLES and "..." not in source(each) for each in call.given[1:])
    return (methods_in(given) if given else "") or methods or (row.default_methods if is_plain else "")


def _own_path(url: str) -> str | None:
    """A URL's path, unless its host is another application's."""
    origin = _ORIGIN.match(url)
    if origin and not re.fullmatch(OWN_HOST, origin[1]):
        return None
    return re.split(r"[?#]", url[origin.end() :] or "/" if origin else url)[0]


def _is_on_a_client(call: Call) -> bool:
    """By the receiver's last name, or the function that makes it, as `request` in `request(app)`."""
    if not call.receiver:
        return bool(method_in(call.name))
    maker = call_of(call.receiver)
    return bool(re.search(CLIENT, maker.name if maker else "".join(names_of(call.receiver)[-1:])))
