"""YAML front matter, as people type it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from kenning.model.ids import normal


class Malformed(ValueError):
    """A file of knowledge cannot be read."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"{reason} at line {line}")


@dataclass(frozen=True)
class FrontMatter:
    """The fields between two `---` lines. Keys are in lower case, and every value is a list of strings."""

    end: int = 0
    """The line of the closing `---`, or 0 if there is no front matter."""
    values: dict[str, list[str]] = field(default_factory=dict)
    lines: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The first and last line of each field."""

    def one(self, name: str) -> str:
        """A field that holds one value."""
        values = self.values.get(name, [])
        if len(values) > 1:
            raise Malformed(self.lines[name][0], f"{name} must be one value")
        return values[0] if values else ""

    def several(self, *names: str) -> tuple[str, ...]:
        """Fields that hold a list, or one string with commas or line breaks."""
        values = (value for name in names for value in self.values.get(name, ()))
        parts = (normal(part.strip()) for value in values for part in re.split(r"\n|,(?![^()]*\))", value))
        return tuple(dict.fromkeys(filter(None, parts)))


def read_front_matter(lines: Sequence[str]) -> FrontMatter:
    """Read it from the top of a file, below any blank lines."""
    first = next((at for at, line in enumerate(lines) if line.strip()), None)
    if first is None or lines[first].strip() != "---":
        return FrontMatter()
    last = next((at for at in range(first + 1, len(lines)) if lines[at].rstrip() in ("---", "...")), None)
    if last is None:
        raise Malformed(first + 1, "front matter that no `---` closes starts")
    # YAML allows no tabs for indenting, and would read a Windows path in double quotes as escapes.
    body = [
        line.expandtabs(2) if line.lower().startswith("title") else _slashed(line) for line in lines[first + 1 : last]
    ]
    return FrontMatter(last + 1, *_fields(body, first + 2))


def _slashed(line: str) -> str:
    return re.sub(r'\\+(?!")', "/", line.expandtabs(2))


def _fields(lines: list[str], first_line: int) -> tuple[dict[str, list[str]], dict[str, tuple[int, int]]]:
    import yaml

    try:
        root = yaml.compose("\n".join(lines), yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        reason = f"front matter is not valid YAML ({getattr(error, 'problem', None) or 'a control character'})"
        raise Malformed(first_line + (mark.line if mark else 0), reason) from error
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise Malformed(first_line, "front matter is not `key: value` lines")
    values: dict[str, list[str]] = {}
    spans = {}
    for key, node in root.value if root else ():
        name, parts = str(key.value).lower(), node.value if isinstance(node, yaml.SequenceNode) else [node]
        values.setdefault(name, []).extend(
            filter(None, (each.value.strip() for each in parts if type(each.value) is str))
        )
        last = parts[-1] if parts and not getattr(node, "flow_style", False) else node
        end = max(key.start_mark.line, last.end_mark.line - (last.end_mark.column == 0))
        spans[name] = first_line + key.start_mark.line, first_line + end
    return values, spans
