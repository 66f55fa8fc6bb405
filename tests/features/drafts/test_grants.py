import os
import socket
import socketserver
import threading
from contextlib import contextmanager

import pytest

import kenning

ASK = """import socket, sys
with socket.socket(socket.AF_UNIX) if "/" in sys.argv[1] else socket.create_connection(("localhost", int(sys.argv[1]))) as s:
    if "/" in sys.argv[1]:
        try:
            s.connect(sys.argv[1])
        except OSError as error:
            sys.exit(f"{sys.argv[1]}: {error}")
    s.sendall(b"ping" * 100_000)
    s.shutdown(socket.SHUT_WR)
    print(len(s.makefile("rb").read()))
"""


class Doubling(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(self.rfile.read() * 2)


@contextmanager
def serving(address=("127.0.0.1", 0)):
    kind = socketserver.UnixStreamServer if isinstance(address, str) else socketserver.TCPServer
    with kind(address, Doubling) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield address if isinstance(address, str) else server.server_address[1]
        finally:
            server.shutdown()


@pytest.fixture
def app(repo, monkeypatch):
    monkeypatch.chdir(repo.root)
    return repo.write({".env": "MOTTO=HUSH\n", "web/.env.local": "OTHER=1\n", "ask.py": ASK}).commit()


def flags(ran):
    return [each.flag for each in ran.withheld]


def test_one_hidden_file_is_granted_and_stays_read_only(app, isolation):
    ran = app.workspace.run("cat .env; cat web/.env.local; echo more >> .env", allow=".env")
    assert (ran.stdout, flags(ran)) == ("MOTTO=HUSH\n", ["--allow web/.env.local"])
    assert app.text(".env") == "MOTTO=HUSH\n"


def test_a_folder_or_the_history_grants_no_hidden_file(app, sandbox):
    assert not app.workspace.run("cat .env web/.env.local .git/config", allow=[".", "web", ".git/config"]).stdout


def test_a_granted_file_reaches_an_unconfined_run_from_any_folder(app, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert app.workspace.run("cat web/.env.local", allow="web/.env.local", unconfined=True).stdout == "OTHER=1\n"


def test_only_the_granted_port_is_reached(app, isolation):
    with serving() as granted, serving() as other:
        assert app.workspace.run(f"python ask.py {granted}", port=granted).stdout == "800000\n"
        assert "ConnectionRefusedError" in app.workspace.run(f"python ask.py {other}", port=granted).stderr


@pytest.mark.parametrize("place", ["db.sock", "../db.sock"])
def test_a_socket_is_granted_wherever_it_lies(app, isolation, place):
    with serving(os.path.abspath(place)) as path:
        assert flags(app.workspace.run(f"python ask.py {path}")) == [f"--allow {path}"]
        assert app.workspace.run(f"python ask.py {path}", allow=place).stdout == "800000\n"


def test_a_failed_run_names_what_it_seems_to_have_wanted(app, sandbox, monkeypatch, tmp_path):
    monkeypatch.setenv("SHOP_MODE", "test")
    (tmp_path / "id_rsa").write_text("HUSH")
    with serving() as port, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        expected = {
            f'connection to server at "127.0.0.1", port {port} failed: Connection refused': [f"--port {port}"],
            f"Error: connect ECONNREFUSED ::1:{port}": [f"--port {port}"],
            f"dial tcp 127.0.0.1:{unused.getsockname()[1]}: connect: connection refused": [],
            "ConnectionRefusedError: [Errno 111] Connection refused": ["--port N"],
            "PROJECT_NAME\n  Field required": ["--allow .env", "--allow web/.env.local"],
            "KeyError: 'SHOP_MODE'": ["--allow .env", "--allow web/.env.local", "--env SHOP_MODE"],
            f"{tmp_path}/id_rsa: No such file": [],
            f"assert 3 == {port}, in process.env": [],
        }
        for output, wanted in expected.items():
            assert flags(app.workspace.run(["sh", "-c", 'echo "$0"; exit 1', output])) == wanted, output
    assert not app.workspace.run("echo .env").withheld
    assert "withheld: the file .env; --allow .env grants it\n" in app.run("run", "cat", ".env").stdout


def test_grants_are_kept_outside_the_repository_for_that_workspace_alone(app, sandbox, tmp_path):
    kept = app.run("grant", "--allow", ".env", "--port", "5432", "--env", "MODE=HUSH").stdout
    assert kept == f"--allow {app.root}/.env\n--port 5432\n--env MODE\n"
    assert app.workspace.run("cat .env; echo $MODE").stdout == "MOTTO=HUSH\nHUSH\n"
    assert not app.git("status", "--porcelain", "--ignored") and b"HUSH" not in app.store_bytes()
    assert app.clone(tmp_path / "clone").workspace.grant() == kenning.Grants()
    assert app.workspace.grant(env="MODE", port=5432, remove=True) == kenning.Grants((f"{app.root}/.env",))
    with pytest.raises(kenning.BadRequest, match="80 is not granted"):
        app.workspace.grant(port=80, remove=True)
    assert app.run("grant", "--remove").stdout == "nothing is granted\n"


def test_a_repository_cannot_turn_a_kept_grant_to_another_file(app, tmp_path):
    app.workspace.grant(allow=".env")
    (app.root / ".env").unlink()
    assert app.workspace.run("true", unconfined=True).ok
    (tmp_path / "diary").write_text("HUSH")
    (app.root / ".env").symlink_to(tmp_path / "diary")
    with pytest.raises(kenning.Refused, match=r"now leads to .*diary"):
        app.workspace.run("cat .env")


def test_a_repository_that_holds_the_users_settings_grants_nothing(app, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    app.workspace.grant(port=22)
    (tmp_path / "settings").rename(app.root / ".config")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(app.root / ".config"))
    assert app.workspace.grant() == kenning.Grants()
    with pytest.raises(kenning.Refused, match="would lie in the repository"):
        app.workspace.grant(port=22)


def test_the_journal_keeps_nothing_that_a_check_printed_of_a_granted_file(app, sandbox):
    app.write({".knowledge/config.toml": 'checks = ["cat .env"]\n'})
    draft = kenning.Workspace(app.root, writer="w").draft
    draft.write("new.py", "x = 1\n")
    assert draft.diff(check=True, allow=".env").checks[0].stdout == "MOTTO=HUSH\n"
    assert b"HUSH" not in app.store_bytes()


@pytest.mark.parametrize("port", [0, 65536, "80"])
def test_a_bad_port_is_named(app, port):
    with pytest.raises(kenning.BadRequest, match="--port"):
        app.workspace.grant(port=[port])
