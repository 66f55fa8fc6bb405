"""No copy of a text is open to more people, or shown more freely, than its source."""

import json
import shlex
import shutil
import stat
from pathlib import Path

import pytest
from repository import ids

import kenning
from kenning.model.offers import command_line
from kenning.model.scope import Omission, Scope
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


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        ("DB_PASSWORD={}", "Password123!"),
        ("JWT_SECRET={}", "mysecret123"),
        ("JWT_SECRET={}", "mysecretphrase"),
        ("API_TOKEN={}", "abc123token456"),
        ("password={}", "$ecr3tPass!"),
        ("password={}", "%Hunter2x9"),
        ('password="{}', "hunter2x9"),
        ("PASSWORD={}", "abc.defghi"),
        ("Server=x;Pwd={};Database=d", "hunter"),
        ("Pwd={};", "hunter"),
        ("PASSWORD_ADMIN={}", "hunter2x9"),
        ("SECRET_FOR_BILLING='{}'", "hunter"),
        ("DB_PW={}", "hunter2x9"),
        (r"{{\"password\": \"{}\"}}", "hunter"),
        ('password = """{}"""', "hunter"),
        ("password = '''{}'''", "hun\nter"),
        ("CREATE USER a WITH PASSWORD '{}';", "hunter"),
        ("create user a identified by '{}';", "hunter"),
        ("ENV DB_PASSWORD {}", "hunter"),
        ('define("DB_PASSWORD", "{}");', "hunter"),
        ('user.setPassword("{}")', "hunter"),
        ("- name: DB_PASSWORD\n  value: {}", "hunter"),
        ("mysql -u root -p{} shop", "hunter"),
        ("sshpass -p {} ssh host", "hunter"),
        ("use {}", "sk-" + "abcDEF" * 5),
    ],
)
def test_only_the_secret_of_a_line_is_masked(line, secret):
    assert masked(line.format(secret)) == line.format("[masked]")


@pytest.mark.parametrize(
    "line",
    [
        *("password=$DB_PASS_2", 'password="${DB_PASS_2}"', "password=%DB_PASS_2%", "password = $password;"),
        *("PASSWORD=$(cat file)", "PASSWORD=${PASS:-}", "password = sha256crypt(x)", "password = new_password"),
        *("PASSWORD_FILE=/run/pass", "PASSWORD_RESET_TIMEOUT = 259200", "PWD=/home/shop", "pwd = os.getcwd()"),
        *("mysql -u root -p shop", "mysql --port=3306", "ENV DB_PASSWORD $FROM_BUILD", "pw = getpwuid(uid)"),
        *("def read(name, pwd=None):", "self.passwd = password_store", "user_pass = '%s:%s' % pair"),
    ],
)
def test_calls_variables_and_settings_about_a_secret_are_left_alone(line):
    assert masked(line) == line


@pytest.mark.parametrize(
    "start",
    [
        *("xox" + "c-1234-", "123456789:A" + "A", "https://discord.com/api/" + "webhooks/1234/", "dap" + "i"),
        *("ATA" + "TT3", "Account" + "Key=", "aws_secret_" + "access_key = '", "gls" + "a_"),
    ],
)
def test_a_services_token_in_source_is_masked(start):
    assert "a1b2" not in without_tokens(f"login({start}{'a1b2' * 10})")


@pytest.mark.parametrize(
    "name",
    ["prod.env.local", ".env2", ".env - Copy", "Copy of .env", ".netrc.bkp", ".npmrc.backup-2024", "a.p12.old (2)"],
)
def test_a_variant_of_a_secret_file_is_secret(name):
    assert Scope().omits(f"app/{name}") is Omission.SECRET


@pytest.mark.parametrize("name", ["vite.env.ts", ".envoy.yaml", "env.local", "key.test", "a.key.py", "2024"])
def test_a_name_that_only_resembles_a_secret_files_is_read(name):
    assert Scope().omits(name) is None


def test_what_was_read_before_it_was_known_to_be_encrypted_is_hidden_and_kept_until_it_is_forgotten(repo):
    repo.write({"vault/a.yaml": "phrase: pelican\n", "b.py": "B = 1\n"}).workspace.index()
    repo.write({"vault/a.yaml": "phrase: pelicans\n"}).workspace.index()
    with pytest.warns(kenning.KenningWarning, match="plain text of vault/a.yaml"):
        repo.write({".gitattributes": "vault/** filter=git-crypt\n"}).workspace.index()
    assert not kenning.Workspace(repo.root, at="@1").search("pelican").items
    repo.write({".knowledge/config.toml": "deny = '!vault/'"})
    assert kenning.Workspace(repo.root, at="@1").read("vault/a.yaml").items[0].text == "phrase: pelican\n"
    with pytest.warns(kenning.KenningWarning, match="journal forget"):
        repo.write({".knowledge/config.toml": ""}).workspace.index()
    repo.workspace.journal.forget("vault/a.yaml")
    assert b"pelican" not in repo.store_bytes() and repo.workspace.status(verify=True).ok


def test_a_closed_folder_comes_back_closed_even_from_a_dump(repo, tmp_path, monkeypatch):
    (repo.write({"mine/a.py": "A = 1\n"}).root / "mine").chmod(0o700)
    repo.workspace.index()
    shutil.rmtree(repo.root / "mine")
    dump = list(repo.workspace.journal.dump())
    monkeypatch.setenv("KENNING_DIR", str(tmp_path / "other"))
    repo.workspace.journal.load(dump)
    repo.workspace.restore("mine/a.py")
    assert mode(repo.root / "mine") == 0o700


@pytest.mark.parametrize("pattern", ["/workspace/proj/private", "/srv/app/private/**", "private secrets", "a,b"])
def test_a_deny_that_would_miss_what_it_means_is_refused(repo, pattern):
    with pytest.raises(kenning.BadRequest, match="in deny"):
        repo.write({"private/a.py": "A = 1\n", ".knowledge/config.toml": f"deny = '{pattern}'"}).workspace.index()


@pytest.mark.parametrize("setting", ["exclude = '*.py,cover'", "deny = ['/app/build/', 'Old Papers/', 'src[ ]2/']"])
def test_an_odd_pattern_that_can_match_is_taken(repo, setting):
    assert repo.write({"src/a.py": "A = 1\n", ".knowledge/config.toml": setting}).workspace.read("A").items


def test_an_inner_project_with_a_broken_config_is_denied_and_stops_nothing(repo):
    repo.write({"a.txt": "pelican\n", "sample/b.txt": "pelican\n", "sample/.knowledge/config.toml": "denny = 'b.txt'"})
    with pytest.warns(kenning.KenningWarning, match="sample/ is denied"):
        assert {hit.path for hit in repo.workspace.search("pelican").items} == {"a.txt"}
