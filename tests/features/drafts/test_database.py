"""A web application that loads a tracked `.env`, and whose tests need a real PostgreSQL."""

import glob
import os
import shutil
import socket
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import kenning

APPLICATION = {
    "shop/__init__.py": "",
    "shop/database.py": """import psycopg
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_file=".env")
    database_url: str


def one(query):
    with psycopg.connect(Settings().database_url) as connection:
        return connection.execute(query).fetchone()[0]
""",
    "shop/reports.py": """from shop.database import one


def total():
    return one("SELECT sum(n) FROM generate_series(1, 3) n")


def largest():
    return one("SELECT max(n) FROM generate_series(1, 3) n")
""",
    "shop/web.py": """import json

from shop import reports


def answer(value, start_response):
    start_response("200 OK", [("Content-Type", "application/json")])
    return [json.dumps(value).encode()]


def total_page(environ, start_response):
    return answer(reports.total(), start_response)


def largest_page(environ, start_response):
    return answer(reports.largest(), start_response)
""",
    "tests/test_web.py": """from shop.web import largest_page, total_page


def test_total():
    assert total_page({}, print) == [b"6"]


def test_largest():
    assert largest_page({}, print) == [b"3"]
""",
    "pytest.ini": "[pytest]\npythonpath = .\n",
}


@pytest.fixture
def postgres():
    """The port of a new server. It refuses to run as root."""
    folders = os.pathsep.join([*glob.glob("/usr/lib/postgresql/*/bin"), os.environ["PATH"]])
    if not shutil.which("initdb", path=folders):
        pytest.skip("needs PostgreSQL")
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as data, socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
        free.close()
        if user:
            shutil.chown(data, user)

        def run(program, *words):
            command = [shutil.which(program, path=folders), "-D", data, *words]
            subprocess.run(command, user=user, cwd=data, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth", "trust", "--username", "shop", "--no-sync")
        run("pg_ctl", "start", "--wait", "--log", "log", "-o", f"-p {port} -h 127.0.0.1 -k {data}")
        yield port
        run("pg_ctl", "stop", "--mode", "immediate")


@pytest.mark.slow
def test_two_drafts_are_checked_at_once_and_committed_as_verified(repo, sandbox, postgres, monkeypatch):
    monkeypatch.chdir(repo.root)
    repo.write(APPLICATION | {".env": f"DATABASE_URL=postgresql://shop@127.0.0.1:{postgres}/postgres\n"}).commit()
    queries = {"total": "SELECT 1 + 2 + 3", "largest": "SELECT greatest(1, 2, 3)"}
    for name, query in queries.items():
        kenning.Workspace(repo.root, writer=name).draft.write(name, f"def {name}():\n    return one({query!r})\n")

    def check(writer):
        return repo.run("draft", "diff", "--check", "--writer", writer)

    assert "withheld: the file .env; --allow .env grants it" in check("total").stdout
    repo.workspace.grant(allow=".env")
    assert f"withheld: port {postgres} of this machine; --port {postgres} grants it" in check("total").stdout
    repo.workspace.grant(port=postgres)
    with ThreadPoolExecutor() as pool:
        assert [each.returncode for each in pool.map(check, queries)] == [0, 0]
    for writer in queries:
        kenning.Workspace(repo.root, writer=writer).draft.commit(verified=True)
    assert all(query in repo.text("shop/reports.py") for query in queries.values())
