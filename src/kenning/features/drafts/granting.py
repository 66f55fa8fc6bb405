"""`grant`: the grants that a user keeps for a workspace, in a file that its repository cannot supply."""

import json
import os
from pathlib import Path

from kenning.features.drafts.sandbox.grants import Grants, has_value, name_of_variable
from kenning.model.errors import BadConfig, BadRequest, BadWorkspace, Refused
from kenning.model.ids import version_of
from kenning.model.offers import offer
from kenning.worktree.files import is_in, write_whole
from kenning.worktree.location import Location
from kenning.worktree.privacy import OWNER_ONLY

_VERSION = 1


class KeptGrants:
    """One workspace's. Each path is kept with the place to which it led, since a commit can turn it into a link."""

    def __init__(self, location: Location) -> None:
        config = os.environ.get("XDG_CONFIG_HOME", "")
        folder = Path(config if os.path.isabs(config) else os.path.expanduser("~/.config"), "kenning", "grants")
        self._root = location.root
        self._file = folder / f"{version_of(os.fsencode(location.root))[:16]}.json"
        self._is_outside = not is_in(os.path.realpath(self._file), location.top)

    def in_force(self) -> Grants:
        """Less the paths and variables that are absent now, as a socket is while its server is down."""
        kept, places = self._read()
        allow = tuple(filter(os.path.exists, kept.allow))
        for path in allow:
            if os.path.realpath(path) != places[path]:
                advice = f"if that is right, run {offer('grant --allow', path)}, and if not, add --remove"
                raise Refused(f"{path} was granted, and now leads to {os.path.realpath(path)}; {advice}")
        return Grants(allow, kept.port, tuple(filter(has_value, kept.env)))

    def change(self, given: Grants, remove: bool) -> Grants:
        """Add some grants, or remove them, or else all. What is then kept is returned without variables' values."""
        kept, places = self._read()
        if remove:
            kept = _without(kept, given) if given != Grants() else Grants()
        else:
            kept |= given.checked(self._root)
            places |= {path: os.path.realpath(path) for path in given.allow}
        if remove or given != Grants():
            self._write(kept, places)
        return Grants(kept.allow, kept.port, tuple(map(name_of_variable, kept.env)))

    def _read(self) -> tuple[Grants, dict[str, str]]:
        if not self._is_outside or not os.path.exists(self._file):
            return Grants(), {}
        try:
            fields = json.loads(self._file.read_bytes())
            if fields["version"] != _VERSION:
                raise BadConfig(f"{self._file} has version {fields['version']}; upgrade Kenning to read it")
            places = dict(fields["allow"])
            return Grants(tuple(places), tuple(map(int, fields["port"])), tuple(map(str, fields["env"]))), places
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise BadConfig(f"cannot read the grants in {self._file} ({error!r}); mend it or delete it") from error

    def _write(self, kept: Grants, places: dict[str, str]) -> None:
        if not self._is_outside:
            raise Refused(f"{self._file} would lie in the repository; set XDG_CONFIG_HOME to a folder outside it")
        allow = {path: places[path] for path in kept.allow}
        fields = {"version": _VERSION, "workspace": self._root, "allow": allow, "port": kept.port, "env": kept.env}
        try:
            write_whole(str(self._file), json.dumps(fields, indent=2).encode() + b"\n", OWNER_ONLY)
        except OSError as error:
            raise BadWorkspace(f"cannot write {self._file}: {error.strerror}") from error


def _without(kept: Grants, given: Grants) -> Grants:
    names = {*map(name_of_variable, given.env)}
    for unknown in {*given.allow, *given.port, *names} - {*kept.allow, *kept.port, *map(name_of_variable, kept.env)}:
        raise BadRequest(f"{unknown} is not granted; `kenning grant` lists what is")
    return Grants(
        tuple(path for path in kept.allow if path not in given.allow),
        tuple(port for port in kept.port if port not in given.port),
        tuple(each for each in kept.env if name_of_variable(each) not in names),
    )
