import gc
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from repository import Repository

MEMORY = "/dev/shm"


def pytest_configure():
    gc.set_threshold(50_000, 10, 10)


def pytest_collection_finish():
    gc.freeze()  # Each full collection would walk all that the tests have imported.


def _memory_will_do():
    """A container's is often small, or runs no programs."""
    if sys.platform != "linux" or not os.access(MEMORY, os.W_OK):
        return False
    return shutil.disk_usage(MEMORY).free > 1 << 30 and not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC


@pytest.fixture
def _scratch(request):
    """In memory, since the store flushes each write. A sandbox has a /dev of its own, so its tests use the disk."""
    parent = MEMORY if "sandbox" not in request.fixturenames and _memory_will_do() else None
    # A server's last thread may still be closing its files while they are removed.
    with tempfile.TemporaryDirectory(prefix="pytest-", dir=parent, ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


@pytest.fixture
def tmp_path(_scratch):
    """Takes the place of pytest's own, which lists the folders of all earlier tests to number a new one."""
    (_scratch / "test").mkdir()
    return _scratch / "test"


@pytest.fixture(autouse=True)
def _private_cache(_scratch, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(_scratch / "cache"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(_scratch / "config"))


@pytest.fixture(autouse=True, scope="session")
def _private_settings():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("GIT_", "KENNING_"))]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        yield


@pytest.fixture(scope="session")
def _empty(tmp_path_factory):
    """Git makes each of the two common repositories once, and tests get copies."""
    empty = Repository(tmp_path_factory.mktemp("empty"))
    for sample in empty.root.glob(".git/hooks/*.sample"):
        sample.unlink()
    return empty


@pytest.fixture(scope="session")
def _committed(_empty, tmp_path_factory):
    return _empty.copy_to(tmp_path_factory.mktemp("committed")).copy_from(Repository.EXAMPLE).commit()


@pytest.fixture
def repo(_empty, tmp_path):
    """An empty git repository."""
    return _empty.copy_to(tmp_path / "repo")


@pytest.fixture
def tax(_committed, repo):
    """The manual's example project, committed."""
    _committed.copy_to(repo.root)
    return repo


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI installs every outside program, so nothing may skip: {report.longrepr}"
    return report
