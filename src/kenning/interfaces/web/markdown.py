"""Markdown as HTML. Only the tags named here are ever written, so raw HTML stays text and nothing is fetched."""

import re
from collections.abc import Callable
from typing import Any

import pyromark
from markupsafe import Markup, escape

from kenning.text.controls import spelt_out

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
)
_TAGS = {
    "Paragraph": "p",
    "BlockQuote": "blockquote",
    "CodeBlock": "pre",
    "HtmlBlock": "pre",
    "Item": "li",
    "Emphasis": "em",
    "Strong": "strong",
    "Strikethrough": "del",
    "Table": "table",
    "TableHead": "thead",
    "TableRow": "tr",
    "TableCell": "td",
}
_MARKS = {"SoftBreak": Markup("\n"), "HardBreak": Markup("<br>"), "Rule": Markup("<hr>")}
_OUTSIDE = re.compile(r"https?://|mailto:", re.IGNORECASE)

AddressOf = Callable[[str], str | None]
"""Gives the page that a link's destination or a code span stands for, if there is one."""


def rendered(text: str, address_of: AddressOf) -> Markup:
    """A text without its title, which the page gives. An image is only a link to it."""
    events: Any = pyromark.events(re.sub(r"\A\s*# .*", "", text), options=_OPTIONS)
    html, open_tags = list[Markup](), list[tuple[str, Markup]]()
    for event in events:
        kind, value = _named(event)
        if kind == "Start":
            name, details = _named(value)
            start, end = _tags(name, details, address_of)
            html.append(start)
            open_tags.append((name, end))
        elif kind == "End":
            html.append(open_tags.pop()[1])
        else:
            is_in_link = any(name in ("Link", "Image") for name, _ in open_tags)
            html.append(_leaf(kind, value, address_of(value) if kind == "Code" and not is_in_link else None))
    return Markup().join(html)


def _named(event: Any) -> tuple[str, Any]:
    return next(iter(event.items())) if isinstance(event, dict) else (event, None)


def _tags(name: str, details: Any, address_of: AddressOf) -> tuple[Markup, Markup]:
    if name in ("Link", "Image"):
        start, end = _link(("mailto:" if details["link_type"] == "Email" else "") + details["dest_url"], address_of)
        return start + ("image: " if name == "Image" else ""), end
    if name == "List" and details is not None:
        return Markup('<ol start="{}">').format(details), Markup("</ol>")
    if name == "FootnoteDefinition":
        return Markup('<div class="footnote"><sup>{}</sup>').format(details), Markup("</div>")
    tag = f"h{max(2, int(details['level'][1]))}" if name == "Heading" else _TAGS.get(name, "ul")
    return Markup(f"<{tag}>"), Markup(f"</{tag}>")


def _link(destination: str, address_of: AddressOf) -> tuple[Markup, Markup]:
    if page := address_of(destination):
        return Markup('<a href="{}">').format(page), Markup("</a>")
    if _OUTSIDE.match(destination):
        return Markup('<a class="outside" href="{0}" title="{0}" rel="noreferrer">').format(destination), Markup("</a>")
    return Markup('<span class="nowhere" title="{} is not here">').format(destination), Markup("</span>")


def _leaf(kind: str, value: Any, page: str | None) -> Markup:
    if kind == "Code":
        code = Markup("<code>{}</code>").format(spelt_out(value))
        return Markup('<a href="{}">{}</a>').format(page, code) if page else code
    if kind == "FootnoteReference":
        return Markup("<sup>{}</sup>").format(value)
    if kind == "TaskListMarker":
        return Markup("☑ " if value else "☐ ")
    return _MARKS.get(kind) or escape(spelt_out(value))
