import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

WITHOUT_OVERLAYS = """#!/bin/sh
for word; do [ "$word" = --overlay-src ] && echo "bwrap: Unknown option $word" >&2 && exit 1; done
exec {} "$@"
"""


@functools.cache
def _works(*words):
    command = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", *words, "true"]
    return bool(shutil.which("bwrap")) and subprocess.run(command, capture_output=True).returncode == 0


@pytest.fixture
def sandbox(monkeypatch):
    """A working bubblewrap, with the Python that has pytest first on the PATH."""
    if not _works():
        pytest.skip("needs bubblewrap, on a system that allows user namespaces")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts a script first on the PATH."""

    def install(name, script):
        (folder := tmp_path / "programs").mkdir(exist_ok=True)
        (folder / name).write_text(script)
        (folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)

    return install


@pytest.fixture(params=["overlay", "copy"])
def isolation(request, sandbox, programs):
    """Each way to confine a run. For a copy, bubblewrap refuses overlays as it did before 0.11."""
    if request.param == "copy":
        programs("bwrap", WITHOUT_OVERLAYS.format(shutil.which("bwrap")))
    elif not _works("--overlay-src", "/etc", "--tmp-overlay", "/mnt"):
        pytest.skip("needs bubblewrap 0.11 and Linux 5.11")
    return request.param
