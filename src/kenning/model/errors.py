"""Everything that Kenning raises. An error's `code` and `exit_code` are what the interfaces report."""

from collections.abc import Sequence


class KenningError(Exception):
    """The base of all errors. The message names the cause and the next step."""

    code = "error"
    exit_code = 2
    partial: object = None
    """The `Listing` for the rest of the request, if only a part of it failed. JSON has its `items`."""
    others: "tuple[KenningError, ...]" = ()
    """The errors of any other parts."""

    @property
    def details(self) -> dict[str, object]:
        """The fields that the JSON form has beside `error` and `message`."""
        fields = dict(vars(self))
        partial = fields.pop("partial", None)
        return fields | {"items": vars(partial)["items"]} if partial else fields

    def __reduce__(self) -> tuple[object, ...]:
        # Subclasses build their message from other arguments, so the default would call them wrongly.
        return Exception.__new__, (type(self), *self.args), {**vars(self), "args": self.args}


def gravest(errors: Sequence[KenningError], partial: object) -> KenningError:
    """One error for a request of which several parts failed. Its message has a line for each."""
    error, *others = sorted(errors, key=lambda each: -each.exit_code)
    if others:
        error.args, error.others = ("\n".join(map(str, (error, *others))),), tuple(others)
    if partial:
        error.partial = partial
    return error


class BadRequest(KenningError):
    """The request cannot be understood as it stands."""

    code = "bad-request"


class UnknownId(BadRequest):
    """No block has this name."""

    code = "unknown-id"

    def __init__(self, name: str, nearest: Sequence[str] = (), reason: str = "") -> None:
        advice = f"the nearest are {', '.join(nearest)}" if nearest else "try `kenning search`"
        super().__init__(f"no block is named {name!r}: {reason or advice}")
        self.name = name
        self.nearest = tuple(nearest)


class AmbiguousId(BadRequest):
    """Several blocks have this name."""

    code = "ambiguous-id"
    _SHOWN = 20

    def __init__(self, name: str, candidates: Sequence[str]) -> None:
        self.name = name
        self.candidates = tuple(candidates[: self._SHOWN])
        self.more = len(candidates) - len(self.candidates)
        rest = [f"and {self.more} more, which `kenning search` lists"] if self.more else []
        super().__init__(
            "\n  ".join([f"{name!r} names {len(candidates)} blocks; give one of:", *self.candidates, *rest])
        )


class BadConfig(BadRequest):
    """`.knowledge/config.toml` cannot be used."""

    code = "bad-config"


class BadWorkspace(BadRequest):
    """The workspace cannot be read or written."""

    code = "bad-workspace"


class Refused(KenningError):
    """The request is understood, and will not be done."""

    code = "refused"
    exit_code = 3


class OutOfScope(Refused):
    """Policy keeps this text from being read."""

    code = "out-of-scope"


class InsufficientBudget(Refused):
    """A packet's required items do not fit. A budget of `needed` holds them."""

    code = "insufficient-budget"

    def __init__(self, budget: int, needed: int) -> None:
        super().__init__(f"the required items do not fit in {budget} tokens; ask again with --budget {needed}")
        self.budget = budget
        self.needed = needed


class StoreError(Refused):
    """The store cannot be used: its disk is full, it is damaged, or a newer Kenning wrote it."""

    code = "store-error"


class KenningWarning(UserWarning):
    """The answer is right, but was reached in a degraded way."""
