"""Gets a whole answer to the model. Each client cuts a long one, or leaves it in a file, at a size of its own."""

import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any, NamedTuple

from kenning.model.errors import BadRequest


class Capacity(NamedTuple):
    """How many bytes a client passes on: of one answer, and of each of its text parts."""

    answer: int = 39_000
    part: int = 39_000


_CAPACITIES = {
    "visual studio code|code - oss|vscod": Capacity(part=8_000),
    "copilot": Capacity(answer=19_000),
    r"codex.* gpt-(5\.[5-9]|[6-9])": Capacity(answer=32_000),  # These may wrap it in JSON, within 40,000.
    "codex": Capacity(answer=9_500),
}
"""By a pattern for the name that the client gives, and then its model's."""
_MAX_LINES = 1_900
"""opencode passes on 2,000."""
_KEPT_RESTS = 16


def capacity_of(client: str, meta: Mapping[str, Any] | None = None) -> Capacity:
    """That of the client with this name. Codex's depends on its model, which it tells in each call's `_meta`."""
    turn = (meta or {}).get("x-codex-turn-metadata")
    caller = f"{client} {turn.get('model') if isinstance(turn, dict) else ''}".lower()
    return next((each for pattern, each in _CAPACITIES.items() if re.search(pattern, caller)), Capacity())


class Delivery:
    """Sends what fits, and keeps the rest for the asking, since a call that wrote or ran cannot just be made again."""

    def __init__(self) -> None:
        self._rests: dict[str, str] = {}
        self._numbers = map(str, count(1))

    def parts(self, text: str, capacity: Capacity) -> list[str]:
        """The text parts of an answer."""
        text = text.encode(errors="backslashreplace").decode()  # The SDK cannot send a lone surrogate.
        page = _head(text, capacity.answer)
        if rest := text[len(page) :]:
            number = next(self._numbers)
            self._rests = dict([*self._rests.items(), (number, rest)][-_KEPT_RESTS:])
            line_end = "" if page.endswith("\n") else "\n"
            page += f"{line_end}cut here; for the other {len(rest)} characters, `ask` the command `rest {number}`"
        return list(_split(page, capacity.part)) if capacity.part < capacity.answer and page else [page]

    def rest(self, parameters: Mapping[str, Any]) -> str | None:
        """The rest of an earlier answer, if that is what a call asks for."""
        asked = re.fullmatch(r"\s*(?:kenning )?rest (\d+)\s*", str(parameters.get("command")))
        if asked and asked[1] not in self._rests:
            raise BadRequest(f"no rest {asked[1]} is kept; make the first call again")
        return self._rests[asked[1]] if asked else None


def _split(text: str, size: int) -> Iterator[str]:
    while part := _head(text, size):
        yield part
        text = text[len(part) :]


def _head(text: str, size: int) -> str:
    """As many whole lines as fit, unless that would waste half the room."""
    head = text[:size].encode()[:size].decode(errors="ignore")
    head = "\n".join(head.split("\n")[:_MAX_LINES])
    whole_lines = head[: head.rfind("\n") + 1]
    return whole_lines if head != text and 2 * len(whole_lines) > len(head) else head
