"""How a page's address is written and read. Ids go in the query, where a browser never tidies `..` or `//`."""

from dataclasses import dataclass, replace
from urllib.parse import parse_qsl, urlencode

from kenning.model.errors import BadRequest

TOKEN = "token"
"""The field that holds the secret."""


def address(page: str, /, **fields: object) -> str:
    """A page with those of the fields that have a value. `for_` is written `for`."""
    query = urlencode({name.removesuffix("_"): value for name, value in fields.items() if value}, safe="/:")
    return f"{page}?{query}" if query else page


def address_of(id: str, line: int | None = None, **state: object) -> str:
    """The page of a block or a folder, perhaps at a line."""
    page = address("/outline" if id.endswith("/") else "/read", id=id, **state)
    return f"{page}#L{line}" if line else page


@dataclass(frozen=True)
class PageRequest:
    """The page that was asked for, with its fields."""

    page: str
    fields: dict[str, str]
    token: str

    @classmethod
    def parse(cls, target: str) -> "PageRequest":
        """Read the target of an HTTP request."""
        page, _, query = target.partition("?")
        fields = dict(parse_qsl(query))
        token = fields.pop(TOKEN, "")
        return cls(page, fields, token)

    def with_form(self, form: str) -> "PageRequest":
        """This request with the fields that were posted. A form ends its lines with CRLF."""
        posted = {name: value.replace("\r\n", "\n") for name, value in parse_qsl(form)}
        return replace(self, fields=self.fields | posted)

    def text(self, name: str) -> str:
        """A field, which is empty if it is left out. A space at either end of an id or a pattern is part of it."""
        given = self.fields.get(name, "")
        return given if name in ("id", "for", "pattern") and given.strip() else given.strip()

    def number(self, name: str, default: int) -> int:
        """A field that counts something."""
        text = self.text(name) or str(default)
        if not text.isdecimal() or len(text) > 9:
            raise BadRequest(f"{name} must be a whole number of up to 9 digits, not {text[:40]!r}")
        return int(text)

    def limit(self, usual: int) -> int | None:
        """A list's limit. The field `all` lifts it, as `--all` does."""
        return None if self.text("all") else usual

    @property
    def state(self) -> dict[str, str]:
        """The fields that choose another state than the present, as `--at` and `--writer` do."""
        return {name: self.text(name) for name in ("at", "writer") if self.text(name)}

    def but(self, **fields: object) -> str:
        """This address with some fields changed."""
        return address(self.page, **(self.fields | fields))

    def to(self, id: str, line: int | None = None, **state: str | None) -> str:
        """The page of a block or a folder, in this page's state unless another is given."""
        return address_of(id, line, **(state or self.state))

    def asked_by(self, name: object) -> str:
        """The field that gave a name, so that another can be tried in its place."""
        given = (field for field in ("id", "for", "folder") if field in self.fields)
        return min(given, key=lambda field: self.text(field) != name, default="id")
