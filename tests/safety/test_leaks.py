"""No copy of a text is open to more people, or shown more freely, than its source."""

import json
import shlex
import stat
from pathlib import Path

import pytest
from repository import ids

import kenning
from kenning.model.offers import command_line
from kenning.text.secrets import masked, without_tokens

TOKEN, BODY = "ghp_" + "a1B2" * 9, "MIIB" + "x9Yz" * 15


def mode(path):
    return stat.S_IMODE(Path(path).stat().st_mode)


def test_a_store_is_its_owners_alone_even_if_it_was_open(tax):
    store = Path(tax.workspace.status().store)
    assert mode(store) == 0o700
    store.chmod(0o755)
    tax.workspace.index()
    assert mode(store) == 0o700


def test_a_folder_that_the_user_names_keeps_its_mode_and_what_is_put_there_is_private(tax, tmp_path, monkeypatch):
    (store := tmp_path / "shared").mkdir(0o755)
    monkeypatch.setenv("KENNING_DIR", str(store))
    tax.workspace.index()
    assert [mode(store / name) for name in (".", "index", "journal.db")] == [0o755, 0o700, 0o600]


def test_a_group_can_write_a_shared_store_which_holds_nothing_that_it_cannot_read(tax):
    tax.git("config", "core.sharedRepository", "group")
    (tax.write({"mine.py": "PELICAN = 1\n"}).root / "mine.py").chmod(0o600)
    status = tax.workspace.status()
    assert [(gap.path, gap.reason) for gap in status.items] == [("mine.py", "private to its owner")]
    assert [mode(status.store) & 0o777, mode(status.store + "/journal.db")] == [0o770, 0o660]
    assert b"PELICAN" not in tax.store_bytes()


@pytest.mark.parametrize("permissions", [0o600, 0o750, 0o755])
def test_a_deleted_file_comes_back_with_its_last_mode_even_from_a_dump(repo, tmp_path, monkeypatch, permissions):
    repo.write({"a.py": "A = 1\n"}).workspace.index()
    (repo.root / "a.py").chmod(permissions)
    repo.workspace.index()
    (repo.root / "a.py").unlink()
    dump = list(repo.workspace.journal.dump())
    monkeypatch.setenv("KENNING_DIR", str(tmp_path / "other"))
    repo.workspace.journal.load(dump)
    repo.workspace.restore("a.py")
    assert mode(repo.root / "a.py") == permissions


@pytest.mark.parametrize(
    "attributes",
    [
        {".gitattributes": "vault/** filter=git-crypt diff=git-crypt\n*.txt !filter\n"},
        {"vault/.gitattributes": "[attr]locked filter=git-crypt-team\n*.yaml locked\n"},
        {".git/info/attributes": "*.yaml filter=crypt\n"},
    ],
)
def test_an_encrypted_file_is_out_of_scope_until_the_config_asks_for_it(repo, attributes):
    repo.write({"vault/a.yaml": "phrase: pelican\n", "vault/b.txt": "a pelican\n", **attributes})
    assert {hit.path for hit in repo.workspace.search("pelican").items} == {"vault/b.txt"}
    assert b"phrase" not in repo.store_bytes()
    with pytest.raises(kenning.OutOfScope):
        repo.write({".knowledge/config.toml": "deny = ['*', '!vault/']"}).workspace.read("vault/a.yaml")
    assert repo.write({".knowledge/config.toml": "deny = '!vault/'"}).workspace.read("vault/a.yaml").items


def test_copies_of_secret_files_are_secret_and_no_config_takes_them_back(repo):
    secret = [".env~", ".env-local", "..env.swp", "#.env#", ".dev.vars", "a.tfstate.backup", "a.key.bak", "id_rsa.old"]
    repo.write(dict.fromkeys([*secret, "prod.tfvars", ".env-example", "a.txt~"], "pelican\n"))
    assert {hit.path for hit in repo.workspace.search("pelican").items} == {".env-example", "a.txt~"}
    repo.write({".knowledge/config.toml": "deny = '!*'"})
    assert {hit.path for hit in repo.workspace.search("pelican").items} == {".env-example", "a.txt~", "prod.tfvars"}


@pytest.mark.parametrize("padding", range(0, 240, 20))
def test_a_token_in_source_is_shown_only_by_read(repo, padding):
    workspace = repo.write({"a.py": f'LOGIN = ["{"x" * padding}", "{TOKEN}"]\n'}).workspace
    packet = workspace.context("login")
    assert "[masked GitHub token]" in packet.text and workspace.packet.show(packet.digest) == packet
    assert TOKEN[:8] not in repr((packet, workspace.search("login"), workspace.outline("a.py")))
    assert TOKEN in workspace.read("LOGIN").items[0].text


def test_a_private_key_inside_a_source_is_masked_line_for_line(repo):
    key = f"-----BEGIN RSA PRIVATE KEY-----\n{BODY}\n{BODY}\n-----END RSA PRIVATE KEY-----"
    repo.write({"a.py": f'def signer():\n    return """{key}"""\n\n\ndef after():\n    return 1\n'})
    packet = repo.workspace.context(for_=["signer", "after"])
    assert BODY[4:20] not in packet.text and "def after():\n    return 1" in packet.text


@pytest.mark.parametrize(
    "line",
    [
        'password   = "hun ter.2"',
        'password: str = "hunter"',
        "DB_PASSWORD=hunterhunter",
        "X-Api-Key: hunter0123456789",
        '{"client_secret": "hunter"}',
        "'secret_key_base' => 'hunter'",
        'token := "hunter"',
        "mysql --password hunter22",
        "<password>hunter</password>",
        "curl -u me:hunter https://example.test",
    ],
)
def test_an_assigned_secret_is_masked(line):
    assert "hun" not in masked(line) and "[masked]" in masked(line)


@pytest.mark.parametrize(
    "line",
    [
        "token = base64encode(x)",
        "password=password,",
        "password = self.value",
        "token: unexpected",
        "if token == 'lparen'",
    ],
)
def test_code_that_only_names_a_secret_is_left_alone(line):
    assert masked(line) == line


def test_source_that_only_resembles_a_token_is_left_alone():
    text = 'a = "task-0123456789abcdefghijkl sk-fading-circle-container-wide http://me:{pw1234567}@h"\n'
    text += 'if b.startswith("-----BEGIN PRIVATE KEY-----"):\n    a_rather_long_name_of_a_function()\n'
    assert without_tokens(text) == text


def test_a_reason_is_masked_before_it_is_kept(tax):
    draft = kenning.Workspace(tax.root, writer="w").draft
    draft.remove("take_home")
    draft.commit(reason="PASSWORD=hunter2hunter2")
    tax.workspace.restore("src/tax.py", reason=f"with {TOKEN}")
    assert b"hunter2" not in tax.store_bytes() and TOKEN.encode() not in tax.store_bytes()


def test_an_offered_command_survives_a_shell(repo):
    repo.write({"app/(shop)/$id.ts": "export const a = 1\n"})
    with pytest.raises(kenning.UnknownId, match=r"`kenning outline 'app/\(shop\)'`"):
        repo.workspace.read("app/(shop)")
    repo.write({".knowledge/entities/x.md": "---\nid: gotcha-$(run)\nanchors: [app/]\n---\n# Long\n" + "word " * 3000})
    reply = repo.run("hook", stdin=json.dumps({"tool_input": {"file_path": "app/a.ts"}})).stdout
    assert "`kenning read 'gotcha-$(run)'`" in reply
    repo.write({"-a.py": ""})
    assert (
        ids(repo.workspace.read("-a.py")) and not repo.run(*shlex.split(command_line("read", "-a.py"))[1:]).returncode
    )


def test_a_drafts_folder_drops_a_file_that_is_denied_later(tax):
    draft = kenning.Workspace(tax.root, writer="w").draft
    folder = Path(draft.path().path)
    tax.write({".knowledge/config.toml": "deny = 'docs/'"})
    assert not draft.list().items and not (folder / "docs/tax.md").exists()
