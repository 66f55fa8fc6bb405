import pytest
from repository import Repository

import kenning
from kenning.model.scope import Omission
from kenning.worktree.config import scope_from
from kenning.worktree.location import locate
from kenning.worktree.walk import walk

CONFIG = 'deny = ["caf\xe9/"]\nmax_file_bytes = 9\n[roles]\ntest = ["it/"]\n'
FORMS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "cp1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "decomposed": lambda text: text.replace("\xe9", "e\u0301").encode(),
    "blank lines": lambda text: f"\n\n{text}".rstrip().encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_config_means_the_same_however_it_is_saved(form):
    retyped = CONFIG.replace(" = ", "\t=\t").replace("deny", "Deny").replace("roles", "ROLES").replace("test", "Test")
    assert scope_from(FORMS[form](retyped), "/project") == scope_from(CONFIG.encode(), "/project")


@pytest.mark.parametrize("form", FORMS)
def test_outside_git_so_does_a_gitignore(tmp_path, form):
    files = {".gitignore": FORMS[form]("caf\xe9/\nbad\\/\\\n!\n*.log\n"), "caf\xe9/a": "", "b.log": "", "c": ""}
    Repository(tmp_path, git=False).write(files)
    assert sorted(walk(locate(str(tmp_path)))) == [".gitignore", "c"]


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("./a", "a/b"),
        (".", "a/b"),
        ("a//b", "a/b"),
        ("a/./b/", "a/b/c"),
        (r".\a\b", "a/b"),
        (" a ", "a"),
        ("#a", r"\x23a"),
        (r"app\\[id\]", "app/[id]/page.tsx"),
        (r"caf\xe9", r"caf\xe9/a"),
    ],
)
def test_a_pattern_can_be_typed_as_a_path_is(pattern, path):
    assert scope_from(f"deny = ['{pattern}']".encode(), "/project").omits(path) is Omission.DENIED


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("deny = [", "not valid TOML"),
        ("deny = [\u201ca\u201d]", "curly quote"),
        (r'deny = ["a\private"]', "write / between folders"),
        (r'deny = ["a\tokens"]', "control character"),
        ("deny = ['*.{pem,crt}']", "braces"),
        ("deny = ['../a']", "leads out"),
        (r"deny = ['C:\a']", "leads out"),
        ("deny = ['!']", "git would not take"),
        ("deny = [1]", "list of patterns"),
        ("deny = ['a']\nDENY = ['b']", "deny twice"),
        ("exlude = []", "did you mean 'exclude'"),
        ("max-file-bytes = 1", "did you mean 'max_file_bytes'"),
        ("[role]", "did you mean 'roles'"),
        ("[roles]\ntests = []", "no role 'tests'; did you mean 'test'"),
        ("[tests]\ndeny = ['a']", r"deny is under \[tests\]"),
        ("max_file_bytes = true", "whole number"),
        ("version = 2\nlater = 1", "upgrade"),
        ("\n<<<<<<< ours\n", "merge conflict at line 2"),
        pytest.param("max_file_bytes = " + "9" * 5000, "not valid TOML", id="long number"),
        pytest.param("a." * 100_000 + "a = 1", "nested too deeply", id="deep key"),
        pytest.param("deny = " + "[" * 5000, "nested too deeply", id="deep list"),
        pytest.param(f"deny = '{'a' * 5000}'", "at most 4096", id="long pattern"),
    ],
)
def test_a_broken_config_names_the_cause(config, cause):
    with pytest.raises(kenning.BadConfig, match=cause):
        scope_from(config.encode(), "/project")


def test_a_config_with_capitals_in_its_name_is_not_passed_over(repo):
    with pytest.raises(kenning.BadWorkspace, match="rename it"):
        repo.write({".knowledge/Config.toml": "deny = ['a']"}).workspace.index()
