"""The files of the folder that an overview is of, and what its sections all ask about them."""

import re
from functools import cached_property

from kenning.features.context.overview.results import Landmark, Remark
from kenning.features.search import Area, area_of
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import Block, Kind
from kenning.model.ids import folders
from kenning.parse.projects import PROJECT_FILES, Project, read_project
from kenning.text.lines import split_lines
from kenning.text.secrets import without_tokens

_WEIGHTS = {Area.SOURCE: 1, Area.DATA: 0.2, Area.NOTES: 0.1, Area.DOCS: 0.1, Area.TEST: 0.1, Area.ASIDE: 0.02}
"""What a line counts for."""
_SIDE_FOLDER = r"(^|/)_?(examples|samples|benches|benchmarks|testdata)/|^docs?/"
"""What is in one of these only shows or measures the project, however much of it there is."""
_LONGEST_FILE = 3000
"""In lines. The rest of a longer file is mostly tables."""
_DEEPEST_PROJECT = 2
"""How many folders down a manifest still speaks of a main part."""


class Survey:
    """One folder of a snapshot. The root is the empty string."""

    def __init__(self, snapshot: Snapshot, folder: str) -> None:
        self.snapshot, self.folder = snapshot, folder
        self.files = {file.path: file for file in snapshot.blocks_of_kind(Kind.FILE) if file.path.startswith(folder)}
        self._with_text = {path for path, version in snapshot.versions().items() if version}

    def lines(self, path: str) -> int:
        """A file's length. One that is known by path only has none."""
        return self.files[path].end if path in self._with_text and self.files[path].size else 0

    def weight(self, path: str) -> float:
        """How much of the project a file is, to someone who will work on it."""
        return min(self.lines(path), _LONGEST_FILE) * _WEIGHTS[self.area(path)]

    def area(self, path: str) -> Area:
        """A file's area as seen from the folder, so that a folder of tests or examples has a source of its own."""
        inner = path.removeprefix(self.folder)
        area = area_of(inner)
        return Area.ASIDE if area in (Area.SOURCE, Area.DATA) and re.search(_SIDE_FOLDER, inner) else area

    def depth(self, path: str) -> int:
        """How many folders lie between the surveyed one and a file."""
        return path.count("/", len(self.folder))

    @cached_property
    def projects(self) -> dict[str, Project]:
        """What the folder's manifests and build files say, outermost first. Without any, those above it speak."""
        named = [path for path in self.files if path.rpartition("/")[2] in PROJECT_FILES]
        paths = [path for path in named if self.depth(path) <= _DEEPEST_PROJECT and self._is_main(path)]
        if all(map(self.depth, paths)):
            paths += self._nearest_above()
        paths.sort(key=lambda path: (path.count("/"), PROJECT_FILES.index(path.rpartition("/")[2]), path))
        return {path: self._project(path) for path in paths}

    def landmark(self, block: Block, role: str, why: str) -> Remark:
        """The line that names a block."""
        item = self.snapshot.item(block)
        text = f"{block.id} {item.tokens}t {why}".rstrip()
        return Remark(text, Landmark(**vars(item), role=role, why=why), (block.path,))

    def _is_main(self, manifest: str) -> bool:
        """Whether a manifest is not that of an example, a test's fixture or the like."""
        return not self.depth(manifest) or self.area(manifest) not in (Area.TEST, Area.ASIDE)

    def _nearest_above(self) -> list[str]:
        for folder in (*folders(self.folder), ""):
            if found := [folder + name for name in PROJECT_FILES if folder + name in self._with_text]:
                return found
        return []

    def _project(self, path: str) -> Project:
        def is_near(name: str) -> bool:
            return any(self.snapshot.file(folder + name) for folder in (*folders(path), ""))

        return read_project(path.rpartition("/")[2], safe_text(self.snapshot, path), is_near)


def safe_text(snapshot: Snapshot, path: str) -> str:
    """A file's text, masked before any of it is cut."""
    return "\n".join(split_lines(without_tokens(snapshot.file_text(path))))


def shortened(text: str, width: int) -> str:
    """A text on one line, cut after a word and marked if it is too long."""
    text = " ".join(text.split())
    return text if len(text) <= width else text[:width].rsplit(" ", 1)[0] + " ..."
