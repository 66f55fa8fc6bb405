"""The folders in which a project's manifests say that its packages lie."""

import posixpath
import re

from kenning.model.tables import strings, values

_SETUP = re.compile(
    r"""package_dir \s*=\s* (?: \{ \s* (?:""|'') \s*:\s* ["'] | =\s* ) ([\w./-]+)
      | find_(?:namespace_)?packages\( \s* (?:where\s*=\s*)? ["'] ([\w./-]+)""",
    re.VERBOSE,
)
# Under `tool`, the keys whose values are folders that hold packages, and those whose values are packages' own folders.
_ROOTS = (
    *("setuptools.packages.find.where", "poetry.packages.from", "pdm.build.package-dir", "maturin.python-source"),
    *("hatch.build.sources", "hatch.build.targets.wheel.sources", "uv.build-backend.module-root"),
    *("pytest.ini_options.pythonpath", "pytest.pythonpath"),
)
_PACKAGES = ("hatch.build.packages", "hatch.build.targets.wheel.packages")

Folders = list[tuple[str, str]]
"""A package's name and its folder. With no name, the folder holds packages. Folders are relative to the manifest."""


def from_pyproject(text: str) -> Folders:
    """What the build back ends' and pytest's tables say. Raises `ValueError` for text that is not TOML."""
    import tomllib

    tools = tomllib.loads(text).get("tool")
    parents = (posixpath.dirname(folder.rstrip("/")) for folder in strings(tools, *_PACKAGES))
    tables = (table for table in values(tools, ("setuptools", "package-dir")) if isinstance(table, dict))
    mapped = [(name, folder) for table in tables for name, folder in table.items() if isinstance(folder, str)]
    return [*mapped, *(("", root) for root in (*strings(tools, *_ROOTS), *parents))]


def from_setup(text: str) -> Folders:
    """What `setup.cfg` or `setup.py` says, where it says so in plain strings."""
    return [("", mapped or searched) for mapped, searched in _SETUP.findall(text)]


def project_name(text: str) -> str:
    """The name in any of the manifests, as a project that is one module would spell that module."""
    found = re.search(r"""(?m)(?:^|\()\s*name\s*=\s*["']?([\w.-]+)""", text)
    return found[1].lower().replace("-", "_") if found else ""


READERS = {"pyproject.toml": from_pyproject, "setup.cfg": from_setup, "setup.py": from_setup}
