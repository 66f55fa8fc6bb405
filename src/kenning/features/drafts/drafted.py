"""One file of a draft, and how it follows the work tree."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from kenning.features.drafts.merge import Chooser, Clash, Side, merge
from kenning.parse.file import ParsedFile, parsed_file


@dataclass(frozen=True)
class Drafted:
    """A file before and after a draft's changes. `None` is no file."""

    path: str
    base: bytes | None
    """Each block that the draft changes is here as it was when the change was made."""
    content: bytes | None
    since: int
    """The last cut at which the base was known to hold."""
    claims: frozenset[str] = frozenset()
    """The ids of the blocks that were written whole."""
    shown: Mapping[str, str | None] = field(default_factory=dict)
    """The versions of stale blocks that a refusal has handed to the writer."""
    forced: bool = False
    """Whether the writer wants it even though it does not parse."""
    stated: str = ""
    """The language that `.gitattributes` gives it."""

    @property
    def old(self) -> ParsedFile:
        """The base, parsed."""
        return parsed_file(self.path, self.base, self.stated)

    @property
    def new(self) -> ParsedFile:
        """The content, parsed."""
        return parsed_file(self.path, self.content, self.stated)

    def over(self, present: bytes | None, choose: Chooser = lambda _: Side.MINE) -> bytes | None:
        """The file as it is now, with the draft's changes."""
        return merge(self.path, self.base, self.content, present, self.claims, choose, self.stated)

    def clashes(self, present: bytes | None) -> list[Clash]:
        """The changes whose base has moved."""
        found: dict[str, Clash] = {}

        def note(clash: Clash) -> Side:
            found[clash.id] = clash
            return Side.MINE

        self.over(present, note)
        return list(found.values())

    def carried(self, present: bytes | None, cut: int, settled: Collection[str] = ()) -> "Drafted":
        """The same changes on the present. A stale one keeps its old base, unless its id is in `settled`."""
        content, stale = self.over(present), {clash.id for clash in self.clashes(present)}.difference(settled)
        if not stale:
            return replace(
                self, base=present, content=content, since=self.since if present == self.base else cut, shown={}
            )
        # Taking the draft's changes back out leaves the present, but for the stale blocks, which are as they were.
        partly = self.over(present, lambda clash: Side.MINE if clash.id in stale else Side.THEIRS)
        base = merge(self.path, self.content, self.base, partly, (), lambda _: Side.THEIRS, self.stated)
        carried = replace(self, base=base, content=content)
        return carried if carried.clashes(present) else replace(self, content=content)
