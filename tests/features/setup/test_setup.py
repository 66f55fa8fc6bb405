import json
import random
import subprocess
import tomllib

import pytest

import kenning
from kenning.features.setup import json_edits
from kenning.parse.languages.json import read_json

ALL = ["claude", "codex", "copilot", "cursor", "vscode", "gemini", "opencode"]
OTHER = '"other": {"command": "x", "args": ["http://a//b", "}"]}'
JSON_AS_SAVED = {
    "spaces": '{\n    "servers": {\n        OTHER\n    },\n    "inputs": []\n}\n',
    "tabs and no last newline": '{\n\t"servers": {\n\t\tOTHER\n\t}\n}',
    "one line": '{"servers": {OTHER}}',
    "no servers": '{\n  "inputs": []\n}\n',
    "comments": '// top\n{\n  /* "servers": {} */\n  "servers": { // ours\n    OTHER // note\n    // "kenning": {}\n  }\n}\n',
    "only a comment": '{\n  "servers": {\n    // none yet\n  }\n}\n',
    "trailing commas": '{\n  "servers": {\n    OTHER,\n  },\n}\n',
    "crlf": '{\r\n  "servers": {\r\n    OTHER\r\n  }\r\n}\r\n',
}


def files(repo):
    found = (path for path in repo.root.rglob("*") if ".git" not in path.parts)
    return {path.relative_to(repo.root).as_posix(): path.is_file() and path.read_bytes() for path in found}


def test_init_alone_makes_only_the_readme(repo):
    assert [(edit.path, edit.action) for edit in repo.workspace.init().items] == [(".knowledge/README.md", "created")]
    assert all(word in repo.text(".knowledge/README.md") for word in ("before the code", "same commit", "gotcha"))


def test_each_client_gets_its_own_format(repo):
    repo.workspace.init(agent=ALL, hook=True)
    plain = {"command": "kenning", "args": ["mcp"]}
    told = {"type": "stdio", "command": "kenning", "args": ["mcp", "-C", "${workspaceFolder}"]}
    assert json.loads(repo.text(".mcp.json")) == {
        "mcpServers": {"kenning": {"type": "stdio", **plain, "alwaysLoad": True}}
    }
    assert tomllib.loads(repo.text(".codex/config.toml")) == {
        "mcp_servers": {"kenning": {**plain, "omit_tools_from": ["deferred"], "startup_timeout_sec": 120}}
    }
    assert json.loads(repo.text(".cursor/mcp.json")) == {"mcpServers": {"kenning": told}}
    assert json.loads(repo.text(".vscode/mcp.json")) == {"servers": {"kenning": told}}
    assert json.loads(repo.text(".gemini/settings.json"))["mcpServers"] == {"kenning": plain}
    for path in ("CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"):
        assert repo.text(path).count("## Kenning") == 1
    hooks = {
        ".claude/settings.json": "PreToolUse",
        ".codex/hooks.json": "PreToolUse",
        ".gemini/settings.json": "AfterTool",
    }
    for path, event in hooks.items():
        (group,) = json.loads(repo.text(path))["hooks"][event]
        assert [(each["type"], each["command"]) for each in group["hooks"]] == [("command", "kenning hook; exit 0")]


def test_init_is_idempotent_passes_check_and_can_be_taken_back(tax):
    before = files(tax)
    tax.workspace.init(agent=ALL, hook=True)
    assert tax.workspace.init(agent=ALL, hook=True).items == ()
    assert tax.workspace.check().ok
    tax.workspace.init(remove=True)
    assert files(tax) == before


def test_the_hook_is_opt_in_and_can_go_alone(repo):
    repo.workspace.init(agent="gemini")
    without_hook = files(repo)
    assert "hook" not in repo.text(".gemini/settings.json")
    repo.workspace.init(agent="gemini", hook=True)
    repo.workspace.init(agent="gemini", hook=True, remove=True)
    assert files(repo) == without_hook


def test_a_dry_run_prints_the_changes_and_writes_nothing(repo):
    before = files(repo.write({".mcp.json": '{\n  "key": "hunter2",\n  "mcpServers": {}\n}\n'}))
    printed = repo.run("init", "--agent", "claude", "--dry-run").stdout
    assert "would have updated .mcp.json" in printed and '"command": "kenning"' in printed and "hunter2" not in printed
    assert files(repo) == before


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", JSON_AS_SAVED)
def test_json_keeps_its_settings_and_comments(repo, layout, codec):
    text, file = JSON_AS_SAVED[layout].replace("OTHER", OTHER), repo.root / ".vscode/mcp.json"
    repo.write({".vscode/mcp.json": text.encode(codec)}).workspace.init(agent="vscode")
    edited = file.read_bytes().decode(codec)
    settings, old = read_json(edited), read_json(text)
    assert settings["servers"].pop("kenning")["command"] == "kenning"
    assert settings == {"servers": {}} | old
    assert ("\r" not in text) == ("\n" in edited.replace("\r\n", "")) or layout == "one line"
    repo.workspace.init(agent="vscode", remove=True)
    assert file.read_bytes() == text.encode(codec)


def test_json_edits_agree_with_edits_to_the_value_whatever_the_layout():
    rng = random.Random(4)

    def spelt(value):
        def gap():
            return rng.choice(["", " ", "\n  ", " // c, }\n", "/* ] */", "\r\n"])

        if not isinstance(value, dict):
            return json.dumps(value)
        members = [f'{gap()}"{key}"{gap()}:{gap()}{spelt(each)}{gap()}' for key, each in value.items()]
        return "{" + ",".join(members) + (rng.choice(["", ","]) if members else "") + gap() + "}"

    for _ in range(400):
        servers = {key: rng.choice([1, "//", [], {"x": [2]}]) for key in rng.sample("abc", rng.randint(0, 3))}
        text = spelt({"z": 0, "s": servers})
        added = json_edits.with_member(text, ("s", "k"), {"v": [1]})
        assert read_json(added) == {"z": 0, "s": {**servers, "k": {"v": [1]}}}, text
        gone = rng.choice([*servers, "k"])
        left = {key: each for key, each in read_json(added)["s"].items() if key != gone}
        assert {"s": {}} | read_json(json_edits.without(added, ("s", gone))) == {"z": 0, "s": left}, text


@pytest.mark.parametrize(
    "text",
    [
        '# mine\nmodel = "x"\n\n[mcp_servers.other]\ncommand = "y"  # why\n',
        "a = 1\r\nb = 2",
        "mcp_servers.other.command = 'y'\nz = nan\n",
        "[mcp_servers]\n# none\n",
        "[mcp_servers.a]\nx = 1\n\n# about b\n[b]\n",
    ],
)
def test_toml_keeps_its_settings_and_comments(repo, text):
    repo.write({".codex/config.toml": text.encode()}).workspace.init(agent="codex")
    assert repo.text(".codex/config.toml").startswith(text)
    assert tomllib.loads(repo.text(".codex/config.toml"))["mcp_servers"]["kenning"]["args"] == ["mcp"]
    repo.workspace.init(agent="codex", remove=True)
    assert repo.text(".codex/config.toml") == text


def test_a_toml_table_in_two_parts_is_removed_and_a_string_that_looks_like_it_stays(repo):
    theirs = "# about b\n[b]\ntext = '''\n[mcp_servers.kenning]\n'''\n"
    text = f'[mcp_servers."kenning"]\ncommand = "kenning"\n{theirs}[mcp_servers.kenning.env]\nA = "1"\n'
    repo.write({".codex/config.toml": text.encode()}).workspace.init(agent="codex", remove=True)
    assert repo.text(".codex/config.toml") == theirs


def test_removing_a_toml_table_spares_what_follows_it(repo):
    ours = '[mcp_servers.kenning]\ncommand = "kenning"\nargs = [\n  "mcp",\n]\n[mcp_servers.kenning.env]\nA = "1"\n'
    theirs = '\n# about other\n[mcp_servers.other]\ncommand = "y"\n'
    repo.write({".codex/config.toml": (ours + theirs).encode()}).workspace.init(agent="codex", remove=True)
    assert repo.text(".codex/config.toml") == theirs


@pytest.mark.parametrize("text", ["# Rules\n", "# Rules", "# Rules\r\n\r\nBe kind.\r\n", "# Rules\n\n\n"])
def test_instructions_get_a_passage_and_come_back_as_they_were(repo, text):
    repo.write({"CLAUDE.md": text.encode()}).workspace.init(agent="claude")
    assert repo.text("CLAUDE.md").startswith(text) and repo.workspace.init(agent="claude").items == ()
    repo.workspace.init(agent="claude", remove=True)
    assert repo.text("CLAUDE.md") == text


def test_an_old_passage_is_replaced_where_it_stands(repo):
    repo.write({"CLAUDE.md": "a\n<!-- kenning:begin -->\nOLD\n<!-- kenning:end -->\nb\n"}).workspace.init(
        agent="claude"
    )
    assert "OLD" not in repo.text("CLAUDE.md") and repo.text("CLAUDE.md").endswith("<!-- kenning:end -->\nb\n")


def test_a_users_own_entry_hooks_readme_and_notes_are_kept(tax):
    entry = '{"mcpServers": {"kenning": {"command": "/opt/kenning", "args": ["mcp", "--allow-run"]}}}'
    hooks = '{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}]}}'
    tax.write({".mcp.json": entry, ".claude/settings.json": hooks, ".knowledge/README.md": "Ours.\n"})
    tax.workspace.note.new("decision", "keep")
    tax.workspace.init(agent="claude", hook=True)
    assert (
        tax.text(".mcp.json") == entry
        and len(json.loads(tax.text(".claude/settings.json"))["hooks"]["PreToolUse"]) == 2
    )
    tax.workspace.init(remove=True)
    assert (tax.text(".claude/settings.json"), tax.text(".knowledge/README.md")) == (hooks, "Ours.\n")
    assert tax.workspace.read("decision-keep").items


def test_shared_instructions_stay_until_their_last_reader_goes(repo):
    repo.write({"AGENTS.md": "# Rules\n"})
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.workspace.init(agent=["claude", "codex"])
    assert (repo.root / "CLAUDE.md").is_symlink() and repo.text("AGENTS.md").count("## Kenning") == 1
    repo.workspace.init(agent="codex", remove=True)
    assert "## Kenning" in repo.text("AGENTS.md")
    repo.workspace.init(agent="claude", remove=True)
    assert repo.text("AGENTS.md") == "# Rules\n"


@pytest.mark.parametrize("link", [".cursor", "AGENTS.md", ".knowledge"])
def test_nothing_is_written_through_a_link_out_of_the_workspace(repo, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (repo.root / link).symlink_to(outside / link if link.endswith(".md") else outside)
    before = files(repo)
    with pytest.raises(kenning.Refused, match="is a link"):
        repo.workspace.init(agent="cursor")
    assert files(repo) == before and not list(outside.iterdir())


@pytest.mark.parametrize(
    ("path", "content"),
    [
        (".mcp.json", '{"mcpServers": '),
        (".mcp.json", "[]"),
        (".mcp.json", "null"),
        (".mcp.json", '{"mcpServers": null}'),
        (".mcp.json", '{"mcpServers": {"kenning": null}}'),
        (".mcp.json", b"\0\1\2\3\4\5"),
        (".claude/settings.json", '{"hooks": {"PreToolUse": 3}}'),
        (".codex/config.toml", "mcp_servers = {other = {}}"),
        (".codex/config.toml", "mcp_servers ="),
        ("CLAUDE.md", "<!-- kenning:begin -->\nMy own words.\n"),
    ],
)
def test_a_file_that_cannot_be_edited_is_named_and_nothing_changes(repo, path, content):
    before = files(repo.write({path: content}))
    with pytest.raises(kenning.BadWorkspace, match=f"cannot edit {path}, so nothing was changed"):
        repo.workspace.init(agent=ALL, hook=True)
    assert files(repo) == before


def test_an_unknown_agent_is_told_the_known_ones(repo):
    with pytest.raises(kenning.BadRequest, match="use claude, codex"):
        repo.workspace.init(agent="clod")


def test_the_passage_costs_a_packet_nothing_and_makes_no_note_stale(tax):
    tax.write({"AGENTS.md": "# Rules\nBe brief.\n"}).workspace.confirm("AGENTS")
    tax.workspace.init(agent=["claude", "codex"])
    packet = tax.workspace.context(for_="income_tax").text
    assert "Be brief." in packet and "Kenning" not in packet and tax.workspace.check(strict=True).ok


@pytest.mark.parametrize("path", [".mcp.json", ".codex/config.toml", "AGENTS.md"])
def test_a_merge_conflict_is_called_one(repo, path):
    before = files(repo.write({path: b"\r\n<<<<<<< HEAD\r\n=======\r\n>>>>>>> topic\r\n"}))
    with pytest.raises(kenning.BadWorkspace, match="merge conflict at line 2"):
        repo.workspace.init(agent=ALL)
    assert files(repo) == before


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\r\n", b"// none yet"])
def test_a_settings_file_with_no_value_gets_one(repo, content):
    repo.write({".mcp.json": content}).workspace.init(agent="claude")
    written = (repo.root / ".mcp.json").read_bytes()
    assert written.startswith(content) and "kenning" in read_json(written.decode("utf-8-sig"))["mcpServers"]


def test_a_key_that_is_given_twice_is_not_lost(repo):
    repo.write({".mcp.json": '{"mcpServers": {"mine": 1}, "mcpServers": {}}'}).workspace.init(agent="claude")
    repo.workspace.init(remove=True)
    assert repo.text(".mcp.json") == '{"mcpServers": {"mine": 1}}'


def test_removing_passes_over_what_is_not_kennings(repo, tmp_path):
    hooks = '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "lint && kenning hook"}]}]}}'
    repo.write({".cursor/mcp.json": "{", ".claude/settings.json": hooks})
    (repo.root / "GEMINI.md").symlink_to(tmp_path / "outside.md")
    before = files(repo)
    repo.workspace.init(agent="claude", hook=True)
    repo.write({"CLAUDE.md": repo.text("CLAUDE.md") * 2}).workspace.init(remove=True)
    assert files(repo) == before


@pytest.mark.parametrize("agents", [["claude"], ["codex", "claude"]])
def test_no_new_file_switches_the_projects_instructions_off(repo, agents):
    repo.write({"AGENTS.md": "Count in cents.\n"}).workspace.init(agent=agents)
    assert repo.text("AGENTS.md").count("## Kenning") == 1 and not (repo.root / "CLAUDE.md").exists()


def test_the_clients_that_a_project_shows_signs_of_are_offered_until_they_are_connected(repo):
    repo.write({".cursor/rules/a.mdc": "", "GEMINI.md": "Be brief.\n"})
    assert repo.workspace.init().offered == ("cursor", "gemini")
    assert repo.workspace.init(agent="gemini").approvals == ("in gemini, trust the folder",)
    assert repo.workspace.init().offered == ("cursor",)
    assert "/hooks" in repo.workspace.init(agent="codex", hook=True).approvals[0]


@pytest.mark.parametrize("servers", [{}, {"servers": {}}])
def test_opencode_gets_its_entry_at_the_depth_that_its_file_uses(repo, servers):
    repo.write({"opencode.jsonc": json.dumps({"mcp": servers})}).workspace.init(agent="opencode")
    found = read_json(repo.text("opencode.jsonc"))["mcp"]
    assert (found["servers"] if servers else found) == {"kenning": {"type": "local", "command": ["kenning", "mcp"]}}


def test_the_first_releases_hook_is_brought_up_to_date_and_passes_without_kenning(repo):
    earlier = {"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "kenning hook"}]}]}}
    repo.write({".claude/settings.json": json.dumps(earlier)}).workspace.init(agent="claude", hook=True)
    hooks = json.loads(repo.text(".claude/settings.json"))["hooks"]
    (command,) = {each["command"] for (group,) in hooks.values() for each in group["hooks"]}
    assert set(hooks) == {"UserPromptSubmit", "PreToolUse", "Stop"}
    assert subprocess.run(command, shell=True, env={"PATH": str(repo.root)}, capture_output=True).returncode == 0


def test_an_agents_personal_files_are_not_read(repo):
    personal = (".claude/settings.local.json", "web/CLAUDE.local.md", ".github/copilot/settings.local.json")
    repo.write(dict.fromkeys((*personal, ".claude/settings.json"), '{"host": "zebraquartz"}'))
    assert {item.path for item in repo.workspace.grep("zebraquartz").items} == {".claude/settings.json"}
