"""The secret that keeps a machine's other users out of the view. It is kept, so that bookmarks outlast a restart."""

import os
import re
import secrets
from contextlib import suppress
from html import escape
from pathlib import Path

from kenning.workspace.serving import private_file, write_private


class Secret:
    """One user's secret for one workspace."""

    def __init__(self, root: str) -> None:
        self._file = Path(private_file(root, ".view"))
        self.cookie = f"kenning-{self._file.stem}"
        """Browsers send a cookie to every port of a host, so each workspace has one of its own."""
        self.value = self._read() or self._make()

    def is_among(self, offered: list[str]) -> bool:
        """Whether one of some strings is the secret."""
        return any(secrets.compare_digest(each.encode(errors="replace"), self.value.encode()) for each in offered)

    def page_leading_to(self, address: str) -> str:
        """The address of a private file that leads on to one with the secret. All users can read a command line."""
        file = self._file.with_suffix(".html")
        write_private(str(file), f'<meta http-equiv="refresh" content="0;url={escape(address)}">'.encode())
        return file.as_uri()

    def _read(self) -> str | None:
        with suppress(OSError, ValueError):
            is_private = os.name != "posix" or not self._file.stat().st_mode & 0o077
            kept = self._file.read_text() if is_private else ""
            if re.fullmatch("[0-9a-f]{48}", kept):
                return kept
        return None

    def _make(self) -> str:
        made = secrets.token_hex(24)
        with suppress(OSError):  # It then lasts only as long as this server.
            self._file.unlink(missing_ok=True)
            write_private(str(self._file), made.encode())
        return made
