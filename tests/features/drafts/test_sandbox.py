"""Each wall and limit, tried on files and a server that the test sets up. Every loop here has an end."""

import os
import py_compile
import shutil
import signal
import socket
import subprocess
import sys
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from repository import KENNING

import kenning


def python(code):
    return ["python3", "-S", "-c", code]


def sleepers(seconds):
    """The processes of this machine that run `sleep` with a test's own number."""
    found = []
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found += [file] * (file.read_bytes() == f"sleep\0{seconds}\0".encode())
        except OSError:
            continue
    return found


def test_a_run_sees_the_draft_the_past_or_the_present_and_changes_nothing(repo, isolation):
    repo.write({"a.py": "x = 'old'\n", "old/gone.txt": "gone\n", "a.lock": "1\n"}).commit()
    cut = repo.workspace.run(["true"]).cut
    repo.git("rm", "-qr", "old")
    repo.write({"a.py": "x = 'now'\n", "new.txt": "new\n", "a.lock": "2\n"})
    drafted = kenning.Workspace(repo.root, writer="w")
    drafted.draft.write("x", "x = 'draft'")
    drafted.draft.remove("new.txt")
    drafted.draft.write("lib/b.txt", "b")
    status = repo.git("status", "--porcelain")
    show = "cat a.py; find . -name '*.txt'; echo changed > a.py; rm a.lock; touch made"
    assert repo.workspace.run(show).stdout == "x = 'now'\n./new.txt\n"
    assert drafted.run(show).stdout == "x = 'draft'\n./lib/b.txt\n"
    assert kenning.Workspace(repo.root, at=cut).run(show).stdout == "x = 'old'\n./old/gone.txt\n"
    ran = kenning.Workspace(repo.root, at="HEAD").run("cat a.py a.lock")
    assert (ran.stdout, ran.cut) == ("x = 'old'\n1\n", repo.git("rev-parse", "HEAD").strip())
    assert (ran.isolation, "0.11" in (ran.fallback or "")) == (isolation, isolation == "copy")
    assert (repo.git("status", "--porcelain"), repo.text("a.py")) == (status, "x = 'now'\n")


def test_a_run_sees_the_draft_of_a_file_with_any_name(repo, isolation):
    repo.write({"cafe\u0301.py": "x = 1\n", "-a#b,c:d.py": "y = 1\n", "gone#e\u0301.py": "z = 1\n"})
    drafted = kenning.Workspace(repo.root, writer="w")
    drafted.draft.write("x", "x = 2")
    drafted.draft.write("y", "y = 2")
    drafted.draft.remove(drafted.read("z").items[0].path)
    assert sorted(drafted.run("cat ./*").stdout.splitlines()) == ["x = 2", "y = 2"]
    assert drafted.eval("x", in_="x").value == "2"


def test_a_run_can_add_files_to_folders_of_another_owner(repo, isolation):
    if os.getuid():
        pytest.skip("only root can give a folder away")
    os.chown(repo.write({"a/b/c.txt": "c\n"}).root / "a/b", 12345, 12345)
    assert repo.workspace.run("echo d > a/b/d.txt; cat a/b/*").stdout == "c\nd\n"


def test_status_output_and_limit_are_separate(repo, sandbox):
    ran = repo.workspace.run("echo out; echo err >&2; exit 7")
    assert (ran.ok, ran.exit_code, ran.stdout, ran.stderr, ran.limit) == (False, 7, "out\n", "err\n", None)
    assert repo.workspace.run(["no-such-program"]).exit_code == 127
    done = repo.run("run", "--timeout", "20", "--", "sh", "-c", 'echo "$@"; exit 7', "sh", "-", "--at")
    lines = done.stdout.splitlines()
    assert (done.returncode, lines[0], lines[-1]) == (1, "- --at", "exit 7 at @0")


def test_denied_files_the_store_and_other_drafts_are_out_of_sight(repo, isolation, tmp_path):
    repo.write({".knowledge/config.toml": 'deny = ["private/", "keys.py"]\n', ".gitignore": ".env\n__pycache__\n"})
    repo.write({".env": "HUSH\n", "private/a.txt": "HUSH\n", "keys.py": "k = 'HUSH'\n", "a.py": "x = 'open'\n"})
    repo.write({"node_modules/private/b.txt": "HUSH\n", "deploy": "-----BEGIN RSA PRIVATE KEY-----\nHUSH\n"})
    (tmp_path / "outside.txt").write_text("HUSH\n")
    (repo.root / "link").symlink_to(tmp_path / "outside.txt")
    (repo.root / "alias").symlink_to(".env")
    py_compile.compile(repo.root / "keys.py")
    repo.commit()
    other = kenning.Workspace(repo.root, writer="other").draft
    other.write("x", "x = 'HUSH'")
    folder = other.path().path
    for workspace in (repo.workspace, kenning.Workspace(repo.root, at="HEAD")):
        assert (
            workspace.run(f"grep -Rl -e HUSH -e open {tmp_path}; ls -d .git {folder}").stdout == f"{repo.root}/a.py\n"
        )


def test_a_store_elsewhere_stays_hidden_in_a_folder_that_is_let_in(repo, isolation, tmp_path, monkeypatch):
    monkeypatch.setenv("KENNING_DIR", str(tmp_path / "store"))
    (tmp_path / "data.txt").write_text("data\n")
    repo.write({".env": "HUSH\n"})
    line = f"cat ../data.txt .env; ls -A ../store; echo more >> {tmp_path}/data.txt"
    assert repo.workspace.run(line, allow=str(tmp_path)).stdout == "data\n"
    assert (tmp_path / "data.txt").read_text() == "data\n"


def test_nothing_is_written_outside_and_the_environment_is_clean(repo, sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("API_TOKEN", "HUSH")
    (tmp_path / "diary").write_text("HUSH")
    assert "HUSH" not in repo.workspace.run("env; cat /proc/1/environ ~/diary; touch ~/made").stdout
    assert not (tmp_path / "made").exists()
    assert repo.workspace.run("echo $API_TOKEN $B", env=["API_TOKEN", "B=2"]).stdout == "HUSH 2\n"


def test_there_is_no_network(repo, sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = python(f"import socket; socket.create_connection({server.getsockname()}, 5)")
        assert "ConnectionRefusedError" in repo.workspace.run(connect).stderr
        assert repo.workspace.run(connect, unconfined=True).ok


@pytest.mark.parametrize(
    ("limit", "options", "command"),
    [
        ("timeout", {"timeout": 0.3}, "sleep 20"),
        ("memory", {"memory": 30}, python("import time; held = b'x' * 60_000_000; time.sleep(20)")),
        ("memory", {"memory": 15}, "head -c 20000000 /dev/zero > /tmp/file; sleep 20"),
        ("processes", {"processes": 4}, "for n in 1 2 3 4 5 6; do sleep 20 & done; wait"),
        ("output", {"output": 1000}, "head -c 100000 /dev/zero; sleep 20"),
        ("output", {"output": 1000}, "head -c 1001 /dev/zero"),
    ],
)
def test_a_limit_stops_the_run_and_is_named(repo, sandbox, limit, options, command):
    ran = repo.workspace.run(command, **options)
    assert (ran.ok, ran.limit, ran.exit_code) == (False, limit, None)
    assert len(ran.stdout) <= 1000


def test_a_run_within_its_limits_is_left_alone(repo, isolation):
    assert repo.workspace.run("sleep 0.2 & sleep 0.2; printf 12345", processes=3, memory=15, output=5).ok


@pytest.mark.parametrize("ending", ["true", "sleep 20"])
def test_no_child_outlives_a_run(repo, sandbox, ending):
    seconds = f"20.{os.getpid()}"
    repo.workspace.run(f"(setsid sleep {seconds} &); sleep 0.1; {ending}", timeout=0.5)
    assert not sleepers(seconds)


def test_no_child_outlives_kenning_itself(repo, sandbox, tmp_path, monkeypatch):
    seconds = f"30.{os.getpid()}"
    monkeypatch.setenv("TMPDIR", str(tmp_path))

    def comes_to(wanted):
        return any(bool(sleepers(seconds)) == wanted or time.sleep(0.1) for _ in range(200))

    with subprocess.Popen([KENNING, "run", "--", "sleep", seconds], cwd=repo.root) as process:
        assert comes_to(True)
        process.send_signal(signal.SIGKILL)
    assert comes_to(False)


def test_without_a_sandbox_only_the_flag_runs_anything(repo, programs, tmp_path):
    programs("bwrap", "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n")
    drafted = kenning.Workspace(repo.write({"a.py": "x = 1\n"}).root, writer="w")
    drafted.draft.write("x", "x = 2")
    with pytest.raises(kenning.NoSandbox, match=r"No permissions.*apt install bubblewrap.*--unconfined"):
        drafted.run(["touch", str(tmp_path / "ran")])
    assert not (tmp_path / "ran").exists()
    ran = drafted.run("cat a.py; rm a.py", unconfined=True)
    assert (ran.stdout, ran.isolation, repo.text("a.py")) == ("x = 2\n", "none", "x = 1\n")


def test_the_repository_cannot_supply_bubblewrap_and_no_variable_reaches_it(repo, sandbox, programs, monkeypatch):
    seen = repo.root.parent / "seen"
    programs("bwrap", f'#!/bin/sh\n(set; echo "$@") > {seen}\nexec {shutil.which("bwrap")} "$@"\n')
    (repo.write({"bin/bwrap": "#!/bin/sh\nexit 9\n"}).root / "bin/bwrap").chmod(0o755)
    monkeypatch.chdir(repo.root)
    monkeypatch.setenv("PATH", f"bin:{repo.root}/bin", prepend=os.pathsep)
    assert repo.workspace.run("echo $TOKEN", env="TOKEN=HUSH").stdout == "HUSH\n"
    assert "HUSH" not in seen.read_text()


def test_a_run_has_no_terminal_and_works_with_temporary_files_in_the_workspace(repo, isolation, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(repo.write({"tmp/a.txt": "a"}).root / "tmp"))
    ran = repo.workspace.run("ls tmp; cut -d' ' -f6,7 /proc/self/stat")  # Its session's leader, and its terminal.
    assert (ran.stdout, ran.isolation) == ("a.txt\n1 0\n", isolation)


@pytest.mark.parametrize("command", [["echo", "x" * 3_000_000], ["echo"] * 9000, ["echo", "\ud800"]], ids=len)
def test_a_command_that_cannot_be_passed_on_is_refused(repo, sandbox, command):
    with pytest.raises(kenning.BadRequest, match="the command"):
        repo.workspace.run(command)


@pytest.mark.parametrize("place", ["repo/.venv", "elsewhere"])
def test_the_projects_environment_works_and_an_editable_install_sees_the_draft(
    repo, isolation, tmp_path, monkeypatch, place
):
    repo.write({".gitignore": ".venv\n__pycache__\n", "src/shop.py": "import helper\nx = 1\n"})
    venv.create(tmp_path / place, symlinks=True)
    packages = next((tmp_path / place).glob("lib/*/site-packages"))
    (packages / "shop.pth").write_text(f"{repo.root}/src\n")
    (packages / "helper.py").write_text("open(__file__[:-2] + 'pem')\n")
    (packages / "helper.pem").write_text("A certificate that a dependency needs.\n")
    if place == "elsewhere":
        monkeypatch.setenv("PATH", str(tmp_path / place / "bin"), prepend=os.pathsep)
    py_compile.compile(repo.root / "src/shop.py")  # The draft has the same size, and perhaps the same second.
    drafted = kenning.Workspace(repo.root, writer="w")
    drafted.draft.write("x", "x = 2")
    command = ["python", "-c", "import shop, sys; print(shop.x, sys.prefix)"]
    assert drafted.run(command).stdout == f"2 {tmp_path / place}\n"
    assert drafted.run(command, unconfined=True).stdout.startswith("2 ")


def test_a_program_is_found_through_a_link_that_goes_up_a_folder(repo, sandbox, tmp_path, monkeypatch):
    for folder in ("env/bin", "passed", "real/bin"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "env/pyvenv.cfg").write_text(f"home = {tmp_path}/passed/../real/bin\n")
    (tmp_path / "real/bin/python3").write_text("#!/bin/sh\necho found\n")
    (tmp_path / "real/bin/python3").chmod(0o755)
    (tmp_path / "env/bin/python3").symlink_to(tmp_path / "passed/../real/bin/python3")
    monkeypatch.setenv("PATH", str(tmp_path / "env/bin"), prepend=os.pathsep)
    assert repo.workspace.run(["python3"]).stdout == "found\n"


def test_ten_writers_run_at_once_and_each_sees_only_its_own_version(repo, sandbox):
    repo.write({"a.py": "x = -1\n"})

    def attempt(number):
        drafted = kenning.Workspace(repo.root, writer=f"w{number}")
        drafted.draft.write("x", f"x = {number}")
        return drafted.run("cp a.py /tmp/seen; sleep 0.1; cat /tmp/seen").stdout

    with ThreadPoolExecutor(10) as pool:
        assert list(pool.map(attempt, range(10))) == [f"x = {number}\n" for number in range(10)]


@pytest.mark.parametrize(
    "options", [{"timeout": 0}, {"env": "UNSET_NAME"}, {"allow": "/no/such/path"}, {"allow": "/dev/shm"}]
)
def test_a_bad_option_is_named(repo, options):
    with pytest.raises(kenning.BadRequest, match=f"--{next(iter(options))}"):
        repo.workspace.run([sys.executable], **options)
