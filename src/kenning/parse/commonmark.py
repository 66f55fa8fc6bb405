"""What a Markdown text holds, as CommonMark reads it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import pyromark

from kenning.model.blocks import Lines
from kenning.model.ids import normal
from kenning.parse.paths import beside
from kenning.text.lines import LineTable

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
)
_EXTERNAL = re.compile(r"[a-zA-Z][-+.\w]*:|//")


@dataclass
class Page:
    """What a Markdown text holds. Each link comes with its line."""

    headings: list[tuple[int, str, Lines]] = field(default_factory=list)
    links: list[tuple[str, int]] = field(default_factory=list)
    code_blocks: list[Lines] = field(default_factory=list)


def read_page(text: str) -> Page:
    """Find the headings, links and code blocks as CommonMark does."""
    page, lines = Page(), LineTable(text.encode())
    title: list[str] | None = None
    for kind, value, span in events(text):
        if title is not None and kind in ("Text", "Code", "SoftBreak"):
            title.append(value)
        if kind not in ("Start", "End") or not isinstance(value, dict):
            continue
        place = lines.line(span["start"]), lines.line(span["end"] - 1)
        if "Heading" in value:
            if title is not None:
                page.headings.append((int(value["Heading"][1]), "".join(title).strip(), place))
            title = [] if kind == "Start" else None
        elif "CodeBlock" in value:
            page.code_blocks.append(place)
        elif (link := value.get("Link") or value.get("Image")) and not isinstance(link["link_type"], dict):
            page.links.append((link["dest_url"], place[0]))  # A wikilink's type is a dict; `mentions` finds those.
    return page


def events(text: str) -> Iterator[tuple[str, Any, dict[str, int]]]:
    """The kind, value and bytes of each event. A break or a rule has a space for its value."""
    found: Any = pyromark.events_with_range(text, options=_OPTIONS)
    for event, span in found:
        kind, value = next(iter(event.items())) if isinstance(event, dict) else (event, " ")
        yield kind, value, span


def link_target(address: str, path: str) -> str | None:
    """The id that a link in the file `path` points at, unless it leaves the repository."""
    if not address or _EXTERNAL.match(address):
        return None
    location, _, fragment = address.partition("#")
    location = normal(unquote(location.partition("?")[0]))
    target = beside(path, location).lstrip("/") if location else path
    if not target or f"{target}/".startswith("../") or not target.isprintable():
        return None
    fragment = normal(unquote(fragment)).lower()
    return (
        f"{target}#{fragment}"
        if fragment.isprintable() and fragment and target.lower().endswith((".md", ".markdown", ".mdx", ".rst"))
        else target
    )
