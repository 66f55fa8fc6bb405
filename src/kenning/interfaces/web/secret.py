"""The secret that keeps a machine's other users out of the view. It is kept, so that bookmarks outlast a restart."""

import os
import re
import secrets
from contextlib import suppress
from html import escape
from pathlib import Path

from kenning.sync.files import write_whole
from kenning.sync.location import in_private_cache, locate
from kenning.sync.privacy import OWNER_ONLY


class Secret:
    """One user's secret for one workspace."""

    def __init__(self, root: str) -> None:
        self._file = Path(in_private_cache(locate(root)).store + ".view")
        self.cookie = f"kenning-{self._file.stem}"
        """Browsers send a cookie to every port of a host, so each workspace has one of its own."""
        self.value = self._read() or self._make()

    def is_among(self, offered: list[str]) -> bool:
        """Whether one of some strings is the secret."""
        return any(secrets.compare_digest(each.encode(errors="replace"), self.value.encode()) for each in offered)

    def page_leading_to(self, address: str) -> str:
        """The address of a private file that leads on to one with the secret. All users can read a command line."""
        file = self._file.with_suffix(".html")
        write_whole(str(file), f'<meta http-equiv="refresh" content="0;url={escape(address)}">'.encode(), OWNER_ONLY)
        return file.as_uri()

    def _read(self) -> str | None:
        with suppress(OSError, ValueError):
            is_private = os.name != "posix" or not self._file.stat().st_mode & 0o077
            if is_private and re.fullmatch("[0-9a-f]{48}", kept := self._file.read_text()):
                return kept
        return None

    def _make(self) -> str:
        made = secrets.token_hex(24)
        with suppress(OSError):  # It then lasts only as long as this server.
            self._file.unlink(missing_ok=True)
            write_whole(str(self._file), made.encode(), OWNER_ONLY)
        return made
