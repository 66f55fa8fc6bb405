"""Markdown: a section for each heading, and a `ref` for each link into the repository."""

import posixpath
import re
from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import pyromark

from kenning.model.blocks import Lines
from kenning.model.ids import normal
from kenning.parse import chains
from kenning.parse.facts import Parsed, Reference
from kenning.parse.language import Language
from kenning.parse.lines import LineTable
from kenning.parse.outline import Outline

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
    events: Any = pyromark.events_with_range(text, options=_OPTIONS)
    for event, span in events:
        kind, value = next(iter(event.items())) if isinstance(event, dict) else (event, " ")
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


def link_target(address: str, path: str) -> str | None:
    """The id that a link in the file `path` points at, unless it leaves the repository."""
    if not address or _EXTERNAL.match(address):
        return None
    location, _, fragment = address.partition("#")
    location = normal(unquote(location.partition("?")[0]))
    target = posixpath.normpath(posixpath.join(posixpath.dirname(path), location)).lstrip("/") if location else path
    if target.startswith("../") or not target.isprintable():
        return None
    fragment = normal(unquote(fragment)).lower()
    return (
        f"{target}#{fragment}"
        if fragment.isprintable() and fragment and target.lower().endswith((".md", ".markdown", ".mdx", ".rst"))
        else target
    )


class Markdown(Language):
    """CommonMark, with GitHub's tables and wikilinks."""

    name = "markdown"

    def parse(self, path: str, text: str) -> Parsed:
        page, outline = read_page(text), Outline(path, text)
        outline.add_sections(page.headings)
        blocks = outline.finish()
        starts = [block.start for block in blocks]
        references = [
            Reference(blocks[bisect_right(starts, line) - 1].id, "ref", chains.block(target), line)
            for address, line in page.links
            if (target := link_target(address, path))
        ]
        return Parsed(blocks, references=references)


LANGUAGE = Markdown()
