"""Reads a listed file, and decides whether its text enters the graph. Nothing is parsed here."""

from typing import Any, NamedTuple

from kenning.model.ids import blob_id, version_of
from kenning.model.scope import Omission
from kenning.parse.file import ParsedFile
from kenning.parse.specs.choosing import chosen
from kenning.store.index.rows import File
from kenning.worktree.privacy import closed_folder_mode, is_private, unusual_mode
from kenning.worktree.reading import read_file


class Job(NamedTuple):
    """One path that may have changed."""

    file: File
    """Its new number and its path, with its omission if the scope leaves it out."""
    source: str | bytes
    """Its name on disk, or its content."""
    known: str | None = None
    """The identity that the index has for its path."""
    details: dict[str, Any] | None = None
    lacks_text: bool = False
    """Whether the known version came with a saved index, and so without its text."""


class Loader(NamedTuple):
    """Reads the files of one work tree."""

    root: str
    max_file_bytes: int
    is_shared: bool
    """Whether a group can read the store."""

    def load(self, job: Job) -> tuple[File, bytes]:
        """A file with its content, which is empty if it is left unread."""
        file, content = self._read(job)
        return file._replace(language=chosen(file.path, content, file.language) if file.version else ""), content

    def _read(self, job: Job) -> tuple[File, bytes]:
        file, source = job.file, job.source
        if self.is_shared and isinstance(source, str) and is_private(self.root, source):
            return file._replace(stamp=0, omission=file.omission or Omission.PRIVATE), b""
        if file.omission:
            return file, b""
        if isinstance(source, str):
            return self._from_disk(file, source)
        if len(source) > self.max_file_bytes and job.details is None:
            return file._replace(omission=Omission.OVERSIZED), b""
        return file._replace(version=version_of(source), git_blob=blob_id(source)), source

    def judge(self, jobs: list[Job]) -> list[File]:
        """Some files as an index would have them, but for the problems that only a parse finds."""
        return [admit(*self.load(job))[0] for job in jobs]

    def _from_disk(self, file: File, name: str) -> tuple[File, bytes]:
        found, stamp = read_file(self.root, name, self.max_file_bytes)
        if isinstance(found, Omission):
            return file._replace(stamp=stamp, omission=found), b""
        return file._replace(
            stamp=stamp,
            version=version_of(found),
            git_blob=blob_id(found),
            mode=unusual_mode(self.root, name),
            folder_mode=closed_folder_mode(self.root, name),
        ), found


def admit(file: File, content: bytes) -> tuple[File, ParsedFile]:
    """A loaded file with its encoding, or with the reason that its content gives for leaving it out."""
    read = ParsedFile.admitted(file.path, file.omission or content, len(content), file.language)
    if read.decoded:
        return file._replace(encoding=read.decoded.encoding), read
    return file._replace(version=None, omission=read.omission, language=""), read
