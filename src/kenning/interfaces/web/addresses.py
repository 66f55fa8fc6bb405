"""How a page's address is written and read. Ids go in the query, where a browser never tidies `..` or `//`."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from kenning.model.errors import BadRequest


def address(page: str, /, **fields: object) -> str:
    """A page with those of the fields that have a value. `for_` is written `for`."""
    query = urlencode({name.removesuffix("_"): value for name, value in fields.items() if value}, safe="/:")
    return f"{page}?{query}" if query else page


def address_of(id: str) -> str:
    """The page of a block or a folder."""
    return address("/outline", id=id) if id.endswith("/") else address("/read", id=id)


@dataclass(frozen=True)
class PageRequest:
    """The page that was asked for, with its fields."""

    page: str
    fields: dict[str, str]

    @classmethod
    def parse(cls, target: str) -> "PageRequest":
        """Read the target of an HTTP request."""
        page, _, query = target.partition("?")
        return cls(page, dict(parse_qsl(query)))

    def text(self, name: str) -> str:
        """A field, which is empty if it is left out. A space at either end of an id may be part of a file's name."""
        given = self.fields.get(name, "")
        return given if name in ("id", "for") and given.strip() else given.strip()

    def number(self, name: str, default: int) -> int:
        """A field that counts something."""
        text = self.text(name) or str(default)
        if not text.isdecimal() or len(text) > 9:
            raise BadRequest(f"{name} must be a whole number of up to 9 digits, not {text[:40]!r}")
        return int(text)

    def limit(self, usual: int) -> int | None:
        """A list's limit. The field `all` lifts it, as `--all` does."""
        return None if self.text("all") else usual

    def but(self, **fields: object) -> str:
        """This address with some fields changed."""
        return address(self.page, **(self.fields | fields))
