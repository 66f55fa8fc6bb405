import os
import random
import shutil
import signal
import subprocess
import sys

import pytest
from repository import PROJECT, Repository, ids, note

import kenning
from kenning.parse.specs.queried import QUERIED

SAMPLES = sorted((PROJECT / "tests/samples").iterdir())
SLOW = {spec.name for spec in QUERIED} - {"kotlin"}  # One walker reads them all.


def answers(repo):
    workspace = repo.workspace
    status = workspace.status(limit=None)
    return {
        "export": list(workspace.export()),
        "search": workspace.search("cart total price line shop test", limit=40),
        "context": workspace.context("the total of a cart is wrong", budget=1500),
        "notes": workspace.note.list(),
        "status": (status.edges, status.items),
    }


def change_something(repo, rng):
    files = sorted(path for path in repo.root.rglob("*") if path.is_file() and ".git" not in path.parts)
    file, other = rng.choice(files), rng.choice(files)
    lines = file.read_text().splitlines(keepends=True) or [""]
    at = rng.randrange(len(lines))
    match rng.choice(["drop line", "drop line", "rename", "rename", "copy", "move", "delete", "branch", "note"]):
        case "drop line":
            file.write_text("".join(lines[:at] + lines[at + 1 :]))
        case "rename":
            word = rng.choice(
                [word for word in file.read_text().replace("(", " ").split() if word.isidentifier()] or ["x"]
            )
            file.write_text(file.read_text().replace(word, rng.choice([word + "2", "total"])))
        case "copy":
            other.with_name("extra" + file.suffix).write_text(file.read_text())
        case "move":
            file.rename(other.with_name(file.name))
        case "delete":
            file.unlink()
        case "branch":
            name = repo.commit().git("rev-parse", rng.choice(["main", "HEAD~1"])).strip()
            repo.git("checkout", "-q", "--detach", name)
        case "note":
            title = rng.choice(["total", "usage", "shop-guide"])
            repo.write(note(f"concept-{title}", "On `total`, [[Usage]].", anchors=file.relative_to(repo.root)))


@pytest.mark.parametrize(
    "folder",
    [pytest.param(each, id=each.name, marks=[pytest.mark.slow] if each.name in SLOW else []) for each in SAMPLES],
)
def test_after_any_changes_every_answer_equals_that_of_a_new_index(repo, tmp_path, folder):
    rng = random.Random(folder.name)
    repo.copy_from(folder).write({"NOTES.md": "The `total` in a cart's usage.\n", "a.txt": "a", "b.txt": "b"}).commit()
    for round_ in range(2):
        for _ in range(7):
            repo.workspace.index()
            change_something(repo, rng)
        shutil.copytree(repo.root, tmp_path / str(round_), ignore=shutil.ignore_patterns("kenning"))
        assert answers(repo) == answers(Repository(tmp_path / str(round_), git=False))


def test_an_edit_that_keeps_size_and_modification_time_is_seen(tax):
    file = tax.root / "src/tax.py"
    for digit in "123456789":
        before = file.stat()
        file.write_text(file.read_text().replace(f"Decimal({int(digit) - 1})", f"Decimal({digit})"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert f"Decimal({digit})" in tax.workspace.read("income_tax").items[0].text


@pytest.mark.slow
@pytest.mark.parametrize("folder", SAMPLES, ids=lambda folder: folder.name)
def test_after_any_switches_among_earlier_states_the_graph_equals_that_of_a_new_index(repo, tmp_path, folder):
    rng, states = random.Random(folder.name), []
    repo.copy_from(folder).write({"NOTES.md": "The `total` in a cart's usage.\n", "a.txt": "a", "b.txt": "b"}).commit()
    for _ in range(3):
        states.append(repo.commit().git("rev-parse", "HEAD").strip())
        repo.workspace.index()
        for _ in range(3):
            change_something(repo, rng)
    for _ in range(3):
        repo.workspace.index()
        files = repo.git("ls-tree", "-rz", "--name-only", state := rng.choice(states)).split("\0")[:-1]
        repo.git("checkout", state, "--", *rng.sample(files, len(files) * 2 // 3))
    shutil.copytree(repo.root, tmp_path / "new", ignore=shutil.ignore_patterns("kenning"))
    assert answers(repo) == answers(Repository(tmp_path / "new", git=False))


def test_a_catch_up_parses_what_changed_and_relinks_what_that_affects(repo):
    repo.write({"base.py": "def a(): pass\n", "one.py": "from base import a\n", "two.py": "from base import b\n"})
    repo.workspace.index()

    def work(text):
        done = repo.write({"base.py": text}).workspace.index()
        return done.parsed, done.linked

    assert work("def a(): pass\n") == (0, 0)
    assert work("# moved down\ndef a(): print()\n") == (1, 1)
    assert work("def a(): pass\ndef b(): pass\n") == (1, 2)
    assert ids(repo.workspace.refs("b")) == ["two.py"]


def test_answers_do_not_depend_on_the_hash_seed_or_on_git_settings(tax, tmp_path, monkeypatch):
    (tmp_path / "ignore").write_text("*.py\n")
    (tmp_path / "config").write_text(f"[core]\nexcludesFile = {tmp_path}/ignore\n")
    tax.write({"src/new.py": "def rounded_tax(): pass"})
    outputs = set()
    for seed in ("1", "2"):
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        monkeypatch.setenv("KENNING_DIR", str(tmp_path / seed))
        outputs.add(tax.run("context", "tax is rounded", "--json").stdout)
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert len(outputs) == 1 and "rounded_tax" in outputs.pop()


@pytest.fixture
def large(repo):
    return repo.write({f"m{n}.py": f"from m{(n + 1) % 300} import f as g\ndef f(): g()\n" for n in range(300)})


@pytest.mark.parametrize("stage", ["parsing", "linking"])
def test_a_killed_catch_up_leaves_a_store_that_the_next_command_goes_on_with(large, stage):
    script = f"import kenning, os; kenning.Workspace(progress=lambda stage, *_: stage == {stage!r} and os.kill(os.getpid(), 9)).index()"
    assert subprocess.run([sys.executable, "-c", script], cwd=large.root).returncode == -signal.SIGKILL
    assert ids(large.workspace.refs("m7.py::f", rel="calls")) == ["m6.py::f"]


def test_workers_link_as_one_process_does(large, tmp_path, monkeypatch):
    alone = large.graph()
    monkeypatch.setenv("KENNING_DIR", str(tmp_path / "again"))
    monkeypatch.setattr("kenning.link._WORTH_WORKERS", 0)
    assert large.graph() == alone


def test_workers_import_nothing_from_the_repository(large):
    large.write({"pickle.py": "open('ran', 'w')", "kenning/__init__.py": "open('ran', 'w')"})
    assert large.run("index").returncode == 0
    assert not (large.root / "ran").exists()


def test_reading_runs_none_of_gits_configured_commands(tax):
    for setting in ("core.fsmonitor", "filter.x.clean", "diff.external"):
        tax.git("config", setting, f"touch {tax.root}/ran; cat")
    tax.write({".gitattributes": "* filter=x"}).replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    assert tax.workspace.context(diff="HEAD").items
    assert not (tax.root / "ran").exists()


@pytest.mark.parametrize("damage", [b"not a database" * 400, b""])
def test_a_damaged_index_rebuilds_itself(tax, damage):
    before = answers(tax)
    (tax.root / ".git/kenning/index/main.db").write_bytes(damage)
    assert answers(tax) == before


def test_a_damaged_journal_is_kept_and_reads_go_on(tax):
    tax.workspace.index()
    journal = tax.root / ".git/kenning/journal.db"
    journal.write_bytes(b"junk" * 2000)
    with pytest.warns(kenning.KenningWarning, match="damaged"):
        assert tax.workspace.read("income_tax").items
    assert journal.read_bytes() == b"junk" * 2000


def test_where_the_store_cannot_be_written_reads_use_a_private_cache_and_say_so(tax):
    (tax.root / ".git/kenning").write_text("in the way")
    done = tax.run("search", "income_tax")
    assert done.returncode == 0 and "income_tax" in done.stdout and "private cache" in done.stderr


def test_a_guess_follows_a_method_that_becomes_a_property(repo):
    repo.write({"cart.py": "class Cart:\n    def weight(self): pass\n", "use.py": "def use(x):\n    return x.weight\n"})
    guess = ("use.py::use", "calls", "cart.py::Cart.weight")
    assert guess not in repo.graph()[1]
    repo.replace("cart.py", "    def", "    @property\n    def")
    assert guess in repo.graph()[1]
