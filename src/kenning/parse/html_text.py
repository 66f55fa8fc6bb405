"""The text of an HTML page: what a browser would show, with headings and list items marked as in Markdown."""

import re
from html.parser import HTMLParser

_HEAD = 2000
_START = re.compile(
    r"\s*+(<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(!doctype\s+html|html|head|body)\b", re.IGNORECASE | re.DOTALL
)
_HIDDEN = frozenset({"script", "style", "template", "noscript", "svg"})
_BREAKS = (
    dict.fromkeys(("p", "div", "section", "article", "table", "ul", "ol", "pre", "blockquote", "title"), "\n\n")
    | {f"h{level}": "\n\n" + "#" * level + " " for level in range(1, 7)}
    | {"li": "\n- ", "br": "\n", "tr": "\n", "dt": "\n", "dd": "\n", "td": " ", "th": " ", "code": "`"}
)


def is_html(name: str, text: str) -> bool:
    """A whole page is known by its start, and a fragment by its name too."""
    is_fragment = name.lower().endswith((".html", ".htm", ".xhtml")) and text.lstrip().startswith("<")
    return is_fragment or bool(_START.match(text[:_HEAD]))


def html_text(html: str) -> str:
    """A page's text, with its headings and lists."""
    page = _Page()
    # As a browser does, take `<![` for a comment and a vast number for no character, where `HTMLParser` would raise.
    page.feed(re.sub(r"&#\d{20,};?", "\ufffd", html.replace("<![", "<!_")) + "\n")
    # It is never closed, which would take quadratic time over tags that have no end. A browser drops those too.
    lines = "\n".join(line.rstrip() for line in "".join(page.parts).splitlines())
    return re.sub(r"\n{3,}", "\n\n", lines).strip() + "\n"


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts = ["\n"]
        self._hidden = self._preformatted = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._add("" if self._preformatted and tag == "code" else _BREAKS.get(tag, ""))
        if tag in _HIDDEN:
            self._hidden += 1
        elif tag == "pre":
            self._preformatted += 1

    def handle_endtag(self, tag: str) -> None:
        if tag in _HIDDEN and self._hidden:
            self._hidden -= 1
        elif tag == "pre" and self._preformatted:
            self._preformatted -= 1
        if _BREAKS.get(tag, "").startswith("\n\n"):
            self._add("\n\n")
        elif tag == "code" and not self._preformatted:
            self._add("`")

    def handle_data(self, data: str) -> None:
        flowed = re.sub(r"\s+", " ", data)
        starts_line = self.parts[-1].endswith(("\n", " "))
        self._add(data if self._preformatted else flowed.lstrip() if starts_line else flowed)

    def _add(self, text: str) -> None:
        if text and not self._hidden:
            self.parts.append(text)
