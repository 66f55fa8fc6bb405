"""Submodules, nested repositories and folders of repositories are one graph, each with its own rules and history."""

import pytest
from repository import Repository, ids

import kenning
from kenning.model.ids import short_revision
from kenning.worktree.location import locate
from kenning.worktree.monitor import monitor_of, monitored
from kenning.worktree.scan import scan

LEDGER = """
    def post(cents):
        return cents


    def undo(cents):
        return -cents
"""
DESK = "from libs.ledger.ledger import post\n\n\ndef settle():\n    return post(1)\n"
POST, FILE = "libs/ledger/ledger.py::post", "libs/ledger/ledger.py"


def add_submodule(outer, source, folder):
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(source.root), folder)
    outer.git("-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init", "--recursive")
    outer.commit(f"Add {folder}")
    return Repository(outer.root / folder, git=False)


def gaps(repo):
    return {item.path: item.reason for item in repo.workspace.status().items}


def changed(repo, revision=None, **options):
    return repo.workspace.review(revision, **options).files


@pytest.fixture
def outer(tmp_path):
    return Repository(tmp_path / "outer").write({"desk.py": DESK, ".gitignore": "*.sql\n"}).commit()


@pytest.fixture
def ledger(outer, tmp_path):
    source = Repository(tmp_path / "ledger").write({"ledger.py": LEDGER, ".gitignore": "*.tmp\n"})
    return add_submodule(outer, source.commit("Start the ledger"), "libs/ledger")


@pytest.fixture
def folder(tmp_path):
    plain = Repository(tmp_path / "all", git=False).write({"README.md": "# All\n"})
    money = {"package.json": '{"name": "@lib/money"}', "index.js": "export function euros() { return 1 }\n"}
    page = {"package.json": "{}", "page.js": "import { euros } from '@lib/money'\nexport const shown = () => euros()\n"}
    Repository(plain.root / "money").write(money).commit("Count in euros")
    Repository(plain.root / "web").write(page).commit()
    return plain


def test_a_submodule_has_edges_from_outside_and_its_own_ignore_rules(outer, ledger):
    ledger.write({"tables.sql": "select 1;\n", "scratch.tmp": "x\n"})
    assert "desk.py::settle" in ids(outer.workspace.refs(POST))
    assert ids(outer.workspace.outline("libs/ledger")) == ["libs/ledger/.gitignore", FILE, "libs/ledger/tables.sql"]
    assert kenning.Workspace(ledger.root).read("post").items[0].id == "ledger.py::post"


def test_an_edit_in_a_submodule_is_a_change_until_its_commit_is_recorded(outer, ledger):
    assert (changed(outer), changed(outer, staged=True)) == (0, 0)
    ledger.replace("ledger.py", "return cents", "return cents + 1")
    assert "desk.py::settle" in ids(outer.workspace.impact(diff="HEAD"))
    assert (changed(outer), changed(outer, staged=True)) == (1, 0)
    ledger.commit("Add a fee")
    assert (changed(outer), changed(outer, staged=True)) == (1, 0)
    assert "+ 1" not in kenning.Workspace(outer.root, at="HEAD").read(POST).items[0].text
    outer.git("add", "libs/ledger")
    assert changed(outer, staged=True) == 1
    outer.commit()
    assert (changed(outer), changed(outer, "HEAD~1")) == (0, 1)
    with pytest.raises(kenning.UnknownId):
        kenning.Workspace(outer.root, at="HEAD~2").read(POST)


@pytest.mark.parametrize("is_indexed_early", [False, True])
def test_a_block_in_a_submodule_has_that_repositorys_history(outer, tmp_path, is_indexed_early):
    source = Repository(tmp_path / "ledger").write({"ledger.py": LEDGER}).commit("Start the ledger")
    source.replace("ledger.py", "return cents", "return cents + 1")
    if is_indexed_early:
        outer.workspace.index()
    ledger = add_submodule(outer, source.commit("Add a fee\n\nThe bank charges one."), "libs/ledger")
    fee, start = outer.workspace.log(POST).items
    assert (fee.reason, start.reason, start.commit) == (
        "Add a fee",
        "Start the ledger",
        source.git("rev-parse", "HEAD~").strip(),
    )
    assert "The bank charges one." in outer.run("why", POST).stdout
    outer.workspace.restore(POST, state=start.commit)
    assert "+ 1" not in ledger.text("ledger.py")


def test_a_note_on_a_submodule_turns_stale_with_it_and_is_no_error_where_that_is_not_checked_out(outer, ledger):
    outer.run("note", "new", "constraint", "cents", "--anchor", POST, "--quote", "return cents")
    assert outer.commit().clone(outer.root.parent / "clone").workspace.check().errors == 0
    ledger.replace("ledger.py", "return cents", "return 0")
    assert (outer.workspace.check().errors, outer.workspace.check(since="HEAD").errors) == (1, 1)


@pytest.mark.slow
def test_a_mission_holds_a_submodules_commits_to_its_scope(outer, ledger):
    mission = f'goal = "Add a fee."\nanchor = ["{POST}"]\nscope.read = ["*"]\nscope.write = ["{POST}"]\n'
    rest = 'authority = ["desk.py"]\nchecks = ["true"]\nbudget = { tokens = 4000, files = 2, lines = 9 }\n'
    outer.write({".knowledge/missions/fee.toml": mission + rest}).commit()
    assert outer.run("mission", "activate", "fee").returncode == 0
    outer.commit()
    ledger.replace("ledger.py", "return cents", "return cents + 1")
    ledger.commit()
    assert outer.json("mission", "verify", "fee", "--unconfined")["ok"]
    ledger.replace("ledger.py", "-cents", "0")
    ledger.commit()
    assert [item["id"] for item in outer.json("mission", "verify", "fee")["items"]] == [f"{FILE}::undo"]


def test_a_project_in_a_subfolder_has_the_history_of_its_submodule(outer, ledger):
    outer.write({"libs/.knowledge/config.toml": ""}).commit()
    ledger.replace("ledger.py", "return cents", "return 0")
    libs = Repository(outer.root / "libs", git=False)
    assert (changed(libs), libs.workspace.log("post").items[-1].reason) == (1, "Start the ledger")


def test_a_monitor_sees_what_a_scan_does(outer, ledger):
    location = locate(str(outer.root))
    with monitored(location):
        for files in ({}, {"new.py": ""}, {".gitignore": "new.py\n"}, {"deep/er.py": ""}):
            ledger.write(files)
            assert monitor_of(location).scan(location, dict) == scan(location, ())


def test_a_draft_is_committed_into_a_submodule(outer, ledger):
    workspace = kenning.Workspace(outer.root, writer="w")
    workspace.draft.write("libs/ledger/rates.py", "RATE = 1\n")
    workspace.draft.commit()
    assert ledger.git("status", "--short") == "?? rates.py\n"


@pytest.mark.slow
def test_a_submodule_of_a_submodule_follows_both_pins(outer, tmp_path):
    deep = Repository(tmp_path / "deep").write({"tax.py": "def rate():\n    return 1\n"}).commit()
    middle = Repository(tmp_path / "middle").write({"a.py": "A = 1\n"}).commit()
    add_submodule(middle, deep, "the tax")
    middle = add_submodule(outer, middle, "middle")
    Repository(middle.root / "the tax", git=False).write({"tax.py": "def rate():\n    return 2\n"}).commit("Raise it")
    assert (changed(outer), outer.workspace.log("rate").items[0].reason) == (1, "Raise it")
    middle.commit()
    outer.commit()
    assert changed(outer) == 0
    assert "return 1" in kenning.Workspace(outer.root, at="HEAD~").read("rate").items[0].text


def test_an_inner_deny_holds_even_where_that_repository_ignores_its_config(outer, ledger):
    ledger.write({".knowledge/config.toml": 'deny = ["/ledger.py"]', ".gitignore": ".knowledge/\n"})
    assert gaps(outer) == {FILE: "denied"}
    assert b"return -cents" not in outer.store_bytes()


def test_an_inner_include_and_exclude_hold_in_that_repository_alone(outer, ledger):
    config = 'include = ["*", "made/"]\nexclude = ["desk.py"]'
    ledger.write({".knowledge/config.toml": config, ".gitignore": "made/\n", "made/a.py": "A = 1\n", "desk.py": ""})
    assert gaps(outer) == {"libs/ledger/desk.py": "excluded"}
    assert ids(outer.workspace.read("A")) == ["libs/ledger/made/a.py::A"]


def test_a_repository_that_is_excluded_or_unusable_is_left_out(outer, ledger):
    outer.write({".knowledge/config.toml": 'exclude = ["libs/"]'})
    assert gaps(outer) == {"libs/ledger/": "excluded"}
    outer.write({".knowledge/config.toml": "", ".git/modules/libs/ledger/index": "broken"})
    with pytest.warns(kenning.KenningWarning, match="libs/ledger/ is left out"):
        assert gaps(outer) == {"libs/ledger/": "nested repository"}
    clone = outer.clone(outer.root.parent / "clone")
    assert (gaps(clone), changed(clone)) == ({"libs/ledger/": "nested repository"}, 0)


def test_another_work_tree_of_the_same_repository_is_left_out(outer):
    outer.git("worktree", "add", "-q", "trees/topic")
    assert gaps(outer) == {"trees/topic/": "nested repository"}


def test_each_repository_of_a_folder_reads_a_revision_for_itself(folder):
    money = Repository(folder.root / "money", git=False)
    assert changed(folder) == 0
    money.git("switch", "-qc", "topic")
    money.replace("index.js", "return 1", "return 2")
    money.commit("Double it")
    assert (changed(folder), changed(folder, "main"), changed(folder, staged=True)) == (0, 1, 0)
    base = short_revision(folder.workspace.review("main").base)
    assert "web/page.js::shown" in ids(folder.workspace.impact(diff=base))
    assert [item.reason for item in folder.workspace.log("euros").items] == ["Double it", "Count in euros"]
    assert "return 1" in kenning.Workspace(folder.root, at="main").read("euros").items[0].text
    assert kenning.Workspace(folder.root, at="main").read("README.md").items
    assert ids(folder.workspace.diff("main")) == ["money/index.js::euros"]
    with pytest.raises(kenning.BadRequest, match="not a commit of any repository"):
        changed(folder, "trunk")


def test_files_that_change_together_in_an_inner_repository_are_companions(folder):
    money = Repository(folder.root / "money", git=False)
    for number in range(4):
        money.write({"rates.txt": f"{number}\n", "notice.txt": f"rate {number}\n"}).commit()
    assert "money/notice.txt" in folder.run("why", "money/rates.txt").stdout


@pytest.mark.parametrize("rule", ["/customer/", "customer/*"])
def test_include_takes_back_an_ignored_folder_less_what_other_rules_withhold(repo, rule):
    files = {
        "customer/rules.py": "RATE = 1\n",
        "customer/run.log": "x\n",
        "customer/.env": "KEY=1\n",
        "src/a.log": "x\n",
    }
    config = {".gitignore": f"{rule}\n*.log\n", ".knowledge/config.toml": 'include = ["src/", "customer/**/*"]'}
    repo.write({**files, **config, "src/a.py": "A = 1\n"}).commit()
    assert (ids(repo.workspace.outline("customer")), ids(repo.workspace.outline("src"))) == (
        ["customer/rules.py"],
        ["src/a.py"],
    )
    assert (gaps(repo)["customer/.env"], changed(repo)) == ("secret", 0)


def test_include_takes_back_an_ignored_repository_with_its_history(outer):
    outer.write({".gitignore": "/libs/\n", ".knowledge/config.toml": 'include = ["*", "libs/"]'}).commit()
    ledger = Repository(outer.root / "libs/ledger").write({"ledger.py": LEDGER}).commit()
    assert changed(outer) == 0
    ledger.replace("ledger.py", "return cents", "return 0")
    assert "desk.py::settle" in ids(outer.workspace.impact(diff="HEAD"))


def test_a_link_from_the_root_starts_at_that_of_its_repository(folder):
    folder.write({"money/README.md": "# Money\n", "money/docs/use.md": "# Use\n\nSee [this](/README.md).\n"})
    assert [item.dst for item in folder.workspace.refs("money/docs/use.md#use", out=True).items] == ["money/README.md"]


def test_a_change_is_never_known_whole_while_some_code_is_in_no_repository(folder):
    assert folder.workspace.impact(diff="HEAD").complete
    (doubt,) = folder.write({"deploy.py": "A = 1\n"}).workspace.impact(diff="HEAD").doubts
    assert doubt == "deploy.py is in no repository, so a change to it is not seen"
    assert doubt in folder.run("review").stdout


def test_owners_come_from_the_nearest_repository_that_names_any(folder):
    folder.write({"CODEOWNERS": "* @all\n", "money/.github/CODEOWNERS": "/index.js @mint\n"})
    assert [item.owners for item in folder.workspace.read("euros", "shown").items] == [("@mint",), ("@all",)]
