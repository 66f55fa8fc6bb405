"""The secret that keeps a machine's other users out of the view. It is kept, so that bookmarks outlast a restart.

It travels in addresses, and never in a cookie, which a browser would send to every other port of this machine.
"""

import os
import re
import secrets
from contextlib import suppress
from html import escape
from pathlib import Path

from kenning.interfaces.web.addresses import TOKEN
from kenning.workspace.serving import private_file, write_private

_OWN_LINK = re.compile(r' (?:href|action)="(?!/static/)/[^"#]*')
_QUERY_FORM = re.compile(r'<form (?![^>]*method="post").*?(?=</form>)', re.DOTALL)
"""Such a form's fields replace the query of its `action`."""


class Secret:
    """One user's secret for one workspace."""

    def __init__(self, root: str) -> None:
        self._file = Path(private_file(root, ".view"))
        self.name = self._file.stem
        """What a browser keeps it under, since workspaces can take turns on one port."""
        self.value = self._read() or self._make()

    def matches(self, offered: str) -> bool:
        """Whether a string is the secret."""
        return secrets.compare_digest(offered.encode(errors="replace"), self.value.encode())

    def added_to(self, address: str, joiner: str = "&") -> str:
        """An address that lets a reader in."""
        return f"{address}{joiner if '?' in address else '?'}{TOKEN}={self.value}"

    def passed_on(self, html: str) -> str:
        """A page whose links and forms have the secret if they lead to another. Escaped text cannot pose as one."""
        html = _OWN_LINK.sub(lambda link: self.added_to(link[0], "&amp;"), html)
        return _QUERY_FORM.sub(rf'\g<0><input type="hidden" name="{TOKEN}" value="{self.value}">', html)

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
