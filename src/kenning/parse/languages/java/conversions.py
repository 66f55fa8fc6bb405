"""Which arguments a parameter surely cannot take, going by the simple names of their types."""

NULL, LAMBDA = "null", "->"

_BOXES = {
    **{name.title(): name for name in ("byte", "short", "long", "float", "double", "boolean")},
    "Integer": "int",
    "Character": "char",
}
_NUMBERS = ("byte", "short", "int", "long", "float", "double")
_ABOVE_VALUES = ("Object", "Comparable", "Serializable")


def accepts(parameter: str, argument: str) -> bool:
    """False only if the call could not compile."""
    if parameter.endswith("..."):
        return accepts(parameter[:-3], argument) or accepts(parameter[:-3] + "[]", argument)
    if parameter == argument:
        return True
    if argument == NULL:
        return parameter not in _BOXES.values()
    if argument == LAMBDA:
        return parameter != "Object" and not _is_closed(parameter)
    if argument.endswith("[]"):
        return parameter.endswith("[]") or parameter in ("Object", "Serializable", "Cloneable")
    if argument == "String":
        return parameter in (*_ABOVE_VALUES, "CharSequence")
    if (primitive := _BOXES.get(argument, argument)) in _BOXES.values():
        return parameter in (*_ABOVE_VALUES, "Number", *_wider(primitive)) or _BOXES.get(parameter) == primitive
    return argument != "Object" and not _is_closed(parameter)


def _is_closed(name: str) -> bool:
    """Whether no class or lambda of a repository can be of this type."""
    return name in ("String", "Class", *_BOXES, *_BOXES.values()) or name.endswith("[]")


def _wider(primitive: str) -> tuple[str, ...]:
    if primitive == "char":
        return (primitive, *_wider("int"))
    return _NUMBERS[_NUMBERS.index(primitive) :] if primitive in _NUMBERS else (primitive,)
