"""What a failed run seems to have wanted of all that its sandbox withheld, going by what it printed."""

import os
import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from kenning.features.drafts.sandbox.host import Host
from kenning.model.scope import Scope
from kenning.worktree.files import is_in

_SHOWN = 3
"""Of each kind."""
_READ = 200_000
"""Characters, from the end."""
_CANNOT = r"(?:cannot|can't|could not|unable to|failed to)"
_REFUSED = rf"(?i:ECONNREFUSED|connection ?refused|{_CANNOT} connect|connect call failed)"
_ABSENT = rf"(?i:no such file|not found|ENOENT|not exist|{_CANNOT} (?:open|find|read))|{_REFUSED}"
_VARIABLE = r"\b[A-Z][A-Z0-9_]{2,}\b"
_UNSET = (
    r"(?i:field required|ImproperlyConfigured|env(?:ironment)?[ _-]?var|dotenv|NotPresent)"
    rf"|(?:KeyError|key not found|[Mm]issing)\W{{1,3}}{_VARIABLE}"
    rf"|{_VARIABLE}\W{{1,3}}(?:is |parameter )?(?:not set|must be set|not found|required|missing|undefined|unbound)"
)
_LOCAL_PORT = r"(?i)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|::1|port)\W{1,4}(\d{1,5})\b"
_PATH = r"(?<![\w.:/~-])/[\w.@+/-]{0,1000}\w"
_SETTINGS_FILE = r"\.(?:flask)?env\b|\.dev\.vars"
_LISTENING = "0A"


@dataclass(frozen=True)
class Withheld:
    """Something that the sandbox kept from a run."""

    what: str
    flag: str
    """What grants it, as it is typed in the current folder."""


def wanted(output: str, hidden: Collection[str], host: Host) -> tuple[Withheld, ...]:
    """`hidden` are the absolute paths of the workspace's hidden files. None of them is opened."""
    output = output[-_READ:]
    absent = "\n".join(line for line in output.splitlines() if re.search(_ABSENT, line))
    paths = list(_paths(absent, host))
    ports = _ports(output, host, is_explained=bool(paths))
    kinds = _files(output, hidden), ports, paths, _variables(output, host)
    return tuple(each for kind in kinds for each in islice(kind, _SHOWN))


def _files(output: str, hidden: Collection[str]) -> Iterator[Withheld]:
    """Libraries pass over a missing file of settings in silence, and a setting is then found to be missing."""
    words, lacks_setting = {word.rstrip(".") for word in re.findall(r"[\w.@+-]+", output)}, re.search(_UNSET, output)
    for path in sorted(hidden, key=lambda each: (each.count("/"), each)):
        name = os.path.basename(path)
        is_named = name in words or (" " in name and name in output)
        if is_named or (lacks_setting and re.search(_SETTINGS_FILE, name)):
            shown = os.path.relpath(path)
            yield Withheld(f"the file {shown}", _allowing(shown))


def _ports(output: str, host: Host, is_explained: bool) -> Iterator[Withheld]:
    """Only a port on which something listens is offered. Some errors name none, and may mean a socket."""
    if not re.search(_REFUSED, output):
        return
    closed = _listening().difference(host.grants.port)
    named = [*map(int, re.findall(_LOCAL_PORT, output))]
    for port in dict.fromkeys(port for port in named if port in closed):
        yield Withheld(f"port {port} of this machine", f"--port {port}")
    if not named and not is_explained:
        yield Withheld("the ports of this machine", "--port N")


def _paths(absent: str, host: Host) -> Iterator[Withheld]:
    """A repository chooses what is printed, so no secret file, and no folder that might hold one, is ever offered."""
    for path in dict.fromkeys(re.findall(_PATH, absent)):
        with suppress(OSError):
            is_offered = not host.shows(path) and not Scope().omits(os.path.realpath(path)[1:])
            if is_offered and Path(path).is_socket():
                yield Withheld(f"the socket {path}", _allowing(path))
            elif is_offered and Path(path).is_file() and not is_in(path, host.root):
                yield Withheld(f"the file {path}", _allowing(path))


def _variables(output: str, host: Host) -> Iterator[Withheld]:
    if re.search(_UNSET, output):
        for name in dict.fromkeys(re.findall(_VARIABLE, output)):
            if name in os.environ and name not in host.environment and name not in ("PWD", "OLDPWD", "SHLVL"):
                yield Withheld(f"the variable {name}", f"--env {name}")


def _allowing(path: str) -> str:
    return "--allow " + shlex.quote("./" + path if path.startswith("-") else path)


def _listening() -> set[int]:
    """Read from Linux's tables, so that no server is disturbed."""
    ports = set()
    for table in ("tcp", "tcp6"):
        with suppress(OSError):
            rows = map(str.split, Path("/proc/net", table).read_text().splitlines()[1:])
            ports |= {int(local.rpartition(":")[2], 16) for _, local, _, state, *_ in rows if state == _LISTENING}
    return ports
