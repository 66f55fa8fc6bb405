import os
import pty
import subprocess

from repository import KENNING

ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def test_the_locale_changes_no_id_and_no_answer(repo):
    assert repo.write({"é.py": "def café(): ...\n"}).workspace.index().files == 1
    ran = subprocess.run([KENNING, "read", "café"], cwd=repo.root, env=os.environ | ASCII_LOCALE, capture_output=True)
    assert ran.stdout.decode().startswith("é.py::café 1-1")


def test_a_terminal_gets_only_what_its_locale_can_show(repo):
    repo.write({"a.txt": "Û\u202e\x1b[2J\r\n"})
    ours, theirs = pty.openpty()
    subprocess.run([KENNING, "read", "a.txt"], cwd=repo.root, env=os.environ | ASCII_LOCALE, stdout=theirs, check=True)
    assert os.read(ours, 1000).splitlines()[1] == rb"\xdb\u202e\x1b[2J"
    os.close(ours)
    os.close(theirs)


def test_endless_input_is_refused(repo):
    with open("/dev/zero") as endless:
        ran = subprocess.run([KENNING, "context", "-"], cwd=repo.root, stdin=endless, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (
        2,
        "kenning: standard input has more than 128 MiB; give only the part that matters\n",
    )
