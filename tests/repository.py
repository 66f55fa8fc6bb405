"""A real git repository in a temporary folder, with the installed command to run on it."""

import json
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import kenning

PROJECT = Path(__file__).parent.parent
KENNING = str(Path(sys.executable).with_name("kenning"))
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "maintenance.auto=false"]


class Repository:
    EXAMPLE = PROJECT / "examples" / "tax"

    def __init__(self, root, git=True):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)
        if git:
            self.git("init", "-q", "-b", "main")

    @property
    def workspace(self):
        return kenning.Workspace(self.root)

    def write(self, files):
        """Write `{path: content}`. Text is dedented, and bytes are written as they are."""
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode()
            (self.root / path).write_bytes(data)
        return self

    def text(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        assert old in self.text(path)
        (self.root / path).write_bytes(self.text(path).replace(old, new).encode())

    def copy_from(self, folder):
        ignored = shutil.ignore_patterns(".git", ".kenning", "__pycache__")
        shutil.copytree(folder, self.root, dirs_exist_ok=True, ignore=ignored, symlinks=True)
        return self

    def copy_to(self, root):
        """The same repository in another folder, with its history and its store."""
        return Repository(shutil.copytree(self.root, root, dirs_exist_ok=True, symlinks=True), git=False)

    def git(self, *words):
        return subprocess.run([*GIT, *words], cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self, message="change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def clone(self, root):
        self.git("clone", "-q", ".", str(root))
        return Repository(root, git=False)

    def run(self, *words, stdin=""):
        return subprocess.run([KENNING, *words], cwd=self.root, input=stdin, capture_output=True, encoding="utf-8")

    def json(self, *words, stdin=""):
        return json.loads(self.run("--json", *words, stdin=stdin).stdout)

    def graph(self):
        """Every block by id, and every edge by `(src, rel, dst)`."""
        rows = [json.loads(line) for line in self.workspace.export()]
        blocks = {row["id"]: row for row in rows if "id" in row}
        return blocks, {(row["src"], row["rel"], row["dst"]): row for row in rows if "rel" in row}

    def store_bytes(self):
        return b"".join(path.read_bytes() for path in Path(self.workspace.status().store).rglob("*") if path.is_file())


def ids(answer):
    return [item.id for item in answer.items]


def note(name, body="", **fields):
    """`{path: text}` of a note as a person would write it."""
    front = "".join(f"{key}: {value}\n" for key, value in {"id": name, "type": name.split("-")[0], **fields}.items())
    return {f".knowledge/entities/{name}.md": f"---\n{front}---\n# {name.partition('-')[2]}\n{textwrap.dedent(body)}\n"}


def freshness(repo):
    return {item.id: item.freshness for item in repo.workspace.note.list(limit=None).items}


def problems(repo, **options):
    return [(item.id, item.problem) for item in repo.workspace.check(**options).items]
