"""Reads the calls that send or await an event, name a callback, or start a program."""

import re

from tree_sitter import Node

from kenning.model.blocks import Kind
from kenning.model.seams import Seam
from kenning.parse import chains
from kenning.parse.seams.calls import FUNCTIONS, LISTS, Call, ancestors, call_of, items, names_of, parameters, plain
from kenning.parse.seams.facts import Ask, by_name, by_path
from kenning.parse.seams.file import SeamFile
from kenning.parse.seams.frameworks.naming import COMMON_EVENTS, INTERPRETERS
from kenning.parse.seams.rows import CallsBack, Keyed, Starts
from kenning.parse.seams.values import MAX_DEPTH
from kenning.parse.specs import CODE_SUFFIXES
from kenning.parse.syntax import descendants, line_of, source

_COMMON_EVENTS = frozenset(COMMON_EVENTS.split())
_TYPE = re.compile(r"(?<![@\w$])[A-Z]\w*")


def keyed(file: SeamFile, call: Call, row: Keyed) -> bool:
    """Offer or ask for the keys of a call."""
    node = call.argument(*row.key) if row.key else call.receiver
    if row.is_typed:
        found = [names for each in items(node) if (names := _class_of(file, each))]
        found = found or ([_parameter_type(call)] if row.is_annotation else [])
        keys = {names[-1]: "".join(file.chains_of(names, call.node)) for names in found if names}
    else:
        keys = {key: "" for each in items(node) for key in _keys(file, each)}
    handler = call.block or call.argument(*row.handler)
    if row.offers and not row.is_annotation and handler == node:
        return False
    targets = file.here(call.node) if row.is_annotation else file.targets(handler) if row.offers else []
    if row.offers and (titles := [key for key in keys if key and key not in _COMMON_EVENTS]):
        file.name_if_inline(call, handler, row.title.format(titles[0]))
    for key, chain in keys.items():
        spelt = f"{key} {file.path}" if key in _COMMON_EVENTS else key
        if key and row.offers:
            file.offer(row.seam, spelt, targets)
        elif key:
            file.ask(line_of(call.node), Ask(row.seam, spelt, chain))
    return any(keys)


def calls_back(file: SeamFile, call: Call, row: CallsBack) -> bool:
    """Ask for each method that a symbol names."""
    block = file.block_at(line_of(call.node))
    owner = block.id if block.kind is Kind.CLASS else block.parent
    cls = next((name for name, symbol in file.parsed.symbols.items() if owner in symbol.ids), None)
    given = [*(call.given if row.by_position else ()), *map(call.argument, row.options)]
    for symbol in (each for node in given for each in items(node) if each.type.endswith("symbol")):
        name = source(symbol).lstrip(":")
        if cls:
            file.ask(line_of(symbol), Ask(Seam.SYMBOL, "", chains.member(chains.own(cls) + chains.INSTANCE, name)))
    return True


def starts(file: SeamFile, call: Call, row: Starts) -> bool:
    """Ask for the program of a command line: by its name, its module or its script."""
    given = [*call.given, *items(call.argument("args"))]
    given += [each for later in call.after() if later.name in ("arg", "args") for each in later.given]
    words = [*row.interpreter.split(), *(word for each in given for word in _words(file, each, 0))]
    for before, word in zip(["", *words], words, strict=False):
        name = word.rpartition("}")[2].lstrip("./")
        if before == "-m":
            ask = Ask(Seam.PROGRAM, "", f"{by_name(f'{name}.__main__')}\n{by_name(name)}")
        elif name.endswith(CODE_SUFFIXES):
            ask = Ask(Seam.PROGRAM, "", by_path(name))
        elif name and not name.startswith("-") and not re.fullmatch(INTERPRETERS, name.rpartition("/")[2]):
            ask = Ask(Seam.PROGRAM, name.rpartition("/")[2], by_path(name) if "/" in name else "")
        else:
            continue
        file.ask(line_of(call.node), ask)
        return True
    return False


def _words(file: SeamFile, node: Node, depth: int) -> list[str]:
    """The words of a command. A path that is put together, as by `join(root, "bin", "cli")`, is one."""
    node = plain(node)
    if depth < MAX_DEPTH and (value := file.values.assigned(node)):
        return _words(file, value, depth + 1)
    if node.type in LISTS or (source(node.child_by_field_name("operator")) == "+" and "[" in source(node)):
        return [word for each in node.named_children for word in _words(file, each, depth + 1)]
    if "string" in node.type:
        return file.values.text(node).split()
    if node.type in FUNCTIONS or node.type in ("object", "dictionary", "hash"):
        return []
    inner = call_of(node)
    if inner and len(inner.given) == 1 and not inner.receiver and names_of(inner.given[0]):  # As `str(SCRIPT)`.
        return _words(file, inner.given[0], depth + 1)
    parts = (source(each) for each in descendants(node) if each.type.endswith(("_content", "_fragment")))
    return ["/".join(part.strip("/") for part in parts if part != "..")]


def _keys(file: SeamFile, node: Node) -> list[str]:
    """A string, and the name of any constant that holds it, which is all that another file sees."""
    names = names_of(node)
    is_constant = bool(names) and (names[-1].isupper() or (len(names) > 1 and names[-2][0].isupper()))
    return [file.values.word(node), *(names[-1:] if is_constant else ())]


def _class_of(file: SeamFile, node: Node) -> list[str]:
    """The dotted name of the class that an expression makes or names, or of the signal that it is."""
    value = file.values.assigned(node)
    is_local = value is not None and any(each.type in FUNCTIONS for each in ancestors(value))
    if call := call_of(value if is_local else node):
        names = [*names_of(call.receiver), *re.findall(r"\w+", call.name)]
        return names[: max((at + 1 for at, name in enumerate(names) if name[0].isupper()), default=0)]
    names = [name for name in names_of(node) if name not in ("class", "java")]
    for function in (each for each in ancestors(node) if each.type in FUNCTIONS and len(names) == 1):
        if declared := dict(parameters(function)).get(names[0]):
            return _TYPE.findall(declared.partition("<")[0])
    return names


def _parameter_type(call: Call) -> list[str]:
    function = next((each for each in ancestors(call.node) if each.type in FUNCTIONS), None)
    first = parameters(function)[:1] if function else []
    return _TYPE.findall(first[0][1].partition("<")[0]) if first else []
