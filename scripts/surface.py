"""Kenning's public Python surface, read from the code. The API reference and the contract's test are made from it."""

import ast
import inspect
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from enum import Enum
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import kenning


class Field(NamedTuple):
    """An attribute of a result or an error. JSON has it under the same name, less any last `_`."""

    name: str
    type: str
    doc: str


def operations() -> Iterator[tuple[str, Callable[..., object]]]:
    """Each method of a workspace, and of its groups such as `note`, by its dotted name."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = kenning.Workspace(folder, writer="any")
        for name, member in members(kenning.Workspace):
            if not isinstance(member, property):
                yield name, member
            elif not isinstance(group := getattr(workspace, name), str):
                yield from ((f"{name}.{verb}".removesuffix(".__call__"), each) for verb, each in members(type(group)))


def members(cls: type) -> Iterator[tuple[str, Callable[..., object] | property]]:
    """The public methods and properties that a class itself defines. A result or an enum promises only its data."""
    if is_dataclass(cls) or issubclass(cls, Enum):
        return
    for name, member in vars(cls).items():
        is_public = name[0] != "_" or name in ("__call__", "__enter__", "__iter__")
        if is_public and (inspect.isfunction(member) or isinstance(member, property)):
            yield name, member


def classes() -> Iterator[type]:
    """Every public class but `Workspace`."""
    named = (getattr(kenning, name) for name in kenning.__all__ if name != "Workspace")
    return (each for each in named if isinstance(each, type))


def bases(cls: type) -> list[type]:
    """The public classes that a class derives from, nearest first."""
    return [
        base for base in cls.__mro__[1:] if base.__name__ in kenning.__all__ and base is getattr(kenning, base.__name__)
    ]


def spelling_of_base(cls: type) -> str:
    """The nearest public base, with its type argument if it has one, as in `Listing[Hit]`."""
    name = bases(cls)[0].__name__
    return next((each for each in map(ast.unparse, _definition(cls).bases) if each.startswith(name + "[")), name)


def fields(cls: type) -> list[Field]:
    """A class's fields, less those that it has from a public base."""
    own = (each for each in reversed(cls.__mro__) if each is cls or each.__module__.startswith("kenning."))
    inherited = {each for base in bases(cls) for each in base.__mro__}
    return [field for each in own if each not in inherited for field in _declared(each) if field.name[0] != "_"]


def codes(error: type) -> list[str]:
    """The codes that an error can have. A class with several lists them in its docstring."""
    _, _, listed = (error.__doc__ or "").partition("Its `code` is")
    return re.findall(r"`([\w-]+)`", listed) or [error.code]


def signature(function: Callable[..., object]) -> str:
    """The parameters and result as the source spells them, without `self`."""
    node = _definition(function)
    parameters = re.sub(r"^self(, )?", "", ast.unparse(node.args)).replace("=", " = ").replace("'", '"')
    return f"({parameters}) -> {ast.unparse(node.returns)}"


def _declared(cls: type) -> Iterator[Field]:
    for node, after in pairwise([*_definition(cls).body, None]):
        if isinstance(node, ast.AnnAssign):
            doc = after.value.value if isinstance(after, ast.Expr) else ""
            yield Field(node.target.id, ast.unparse(node.annotation).strip("'"), " ".join(doc.split()))
    if issubclass(cls, Exception) and "__init__" in vars(cls):
        for node in ast.walk(_definition(cls.__init__)):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr != "code":
                yield Field(node.attr, "", "")


def _definition(defined: Callable[..., object]) -> ast.stmt:
    node = _module(inspect.getmodule(defined))
    for name in defined.__qualname__.split("."):
        node = [each for each in node.body if getattr(each, "name", None) == name][-1]
    return node


@cache
def _module(module: object) -> ast.Module:
    return ast.parse(inspect.getsource(module))
