"""The templates' small filters. What they give as plain text, the templates escape."""

import re
import shlex

from markupsafe import Markup

from kenning.interfaces.text import counted as plainly_counted
from kenning.model.ids import folders, split_id
from kenning.text.controls import one_line, spelt_out
from kenning.workspace.viewing import REASON_PHRASES

_GIST = 500
"""A note's first paragraphs are shown until they have so many characters."""


def command(name: str, /, *arguments: str, **flags: str) -> str:
    """A command to paste into a shell. A repository chooses its ids, so each is quoted and none can pass for a flag."""
    options = [
        word
        for flag, value in flags.items()
        for word in ([f"--{flag}={value}"] if value.startswith("-") else [f"--{flag}", value])
    ]
    is_dashed = any(each.startswith("-") for each in arguments)
    words = [*options, "--", *arguments] if is_dashed else [*arguments, *options]
    return one_line(f"kenning {name} {shlex.join(words)}".rstrip())


def breakable(id: str) -> Markup:
    """An id that wraps between its parts, and cannot disguise itself."""
    return Markup("<wbr>").join(re.split(r"(?<=/)(?=.)|(?=::|#)", one_line(id)))


def with_code(message: str) -> Markup:
    """A message in which each pair of backticks marks code."""
    pieces = re.split(r"`([^`\n]+)`", spelt_out(message))
    return Markup().join(Markup("<code>{}</code>").format(text) if at % 2 else text for at, text in enumerate(pieces))


def plainly(why: str) -> str:
    """The reasons for a hit or an item, with a phrase in place of each signal's name."""
    return ", ".join(REASON_PHRASES.get(reason, reason) for reason in why.split(", "))


def gist(body: str) -> str:
    """The start of a note or of its decision, up to the end of a paragraph, or to a heading that follows prose."""
    body = re.split(r"(?im)^##+ decision(?: outcome)?$", body, maxsplit=1)[-1]
    heading = re.search(r"(?m)^[^#\n].*\n+(?=##+ )", body)
    ends = [body.rstrip().find("\n\n", _GIST), heading.end() if heading else -1]
    return body[: min((end for end in ends if end > 0), default=None)]


def short_name(id: str) -> str:
    """An id without its folders, and without its file if it is inside one."""
    path, _, rest = split_id(id)
    return rest if rest and not rest.isdecimal() else id[path.rstrip("/").rfind("/") + 1 :]


def label(id: str) -> str:
    """A block's name among others. A file keeps its own folder, since many are called `__init__.py` or `index.js`."""
    return short_name(id) if split_id(id)[1] else "/".join(id.split("/")[-2:])


def distinct_labels(ids: list[str]) -> dict[str, str]:
    """A label for each id. Those that would share one get as much of their paths as tells them apart."""

    def ending(id: str, depth: int) -> str:
        path, separator, rest = split_id(id)
        return "/".join(path.split("/")[-depth:]) + separator + rest

    labels = {id: label(id) for id in ids}
    for shared in set(labels.values()):
        alike = [id for id, each in labels.items() if each == shared]
        depth = 1
        while len({ending(id, depth) for id in alike}) < len(alike):
            depth += 1
        labels |= {id: ending(id, depth) for id in alike if len(alike) > 1}
    return labels


def crumbs(path: str) -> list[str]:
    """The ids that lead to a path, ending with its own."""
    return [*reversed(list(folders(path))), path]


def thousands(count: int) -> str:
    """A page, unlike a command, separates thousands."""
    return f"{count:,}"


def counted(count: int, noun: str) -> str:
    """A number of things."""
    return plainly_counted(count, noun, ",")
