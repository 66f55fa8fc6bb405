import os

import pytest
from repository import Repository


@pytest.fixture(autouse=True)
def _private_environment(tmp_path_factory, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_", "KENNING_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repository(tmp_path / "repo")


@pytest.fixture
def tax(repo):
    """The manual's example project, committed."""
    repo.copy_from(Repository.EXAMPLE)
    repo.commit()
    return repo


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI installs every outside program, so nothing may skip: {report.longrepr}"
    return report
