"""One real turn of each agent client, against a scripted model.

`AGENT_CLIENTS` names a folder in which npm has installed clients. Claude Code is always tried, and each other one if it
is there. A client gets a new home, no variables but these, a dummy key, and no network but its own loopback.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from repository import KENNING, PROJECT, Repository

pytestmark = pytest.mark.slow

INSTALLED = Path(os.environ.get("AGENT_CLIENTS", "not-installed")).resolve()
PROGRAMS = INSTALLED / "node_modules/.bin"
MODEL = "http://127.0.0.1:8642"
OLD, NEW = "ROUND_HALF_EVEN)", '"ROUND_DOWN")'
LINE = '    return amount.quantize(Decimal("0.01"), '
PATCH = f"*** Begin Patch\n*** Update File: src/tax.py\n@@\n-{LINE}{OLD}\n+{LINE}{NEW}\n*** End Patch\n"
FILE = "/turn/tax/src/tax.py"


def call(name, arguments):
    return {"name": name, "arguments": arguments}


class Client(NamedTuple):
    command: str
    prefix: str
    """Of the names of Kenning's tools. It ends in a dot if it is a namespace."""
    edit: list
    variables: dict
    home: dict
    waiting: dict | None = None
    """What the model does until the server has started, if the client does not wait for that, or not for long."""

    def tool(self, name):
        is_apart = self.prefix.endswith(".")
        return {"namespace": self.prefix[:-1], "name": name} if is_apart else {"name": self.prefix + name}


CLIENTS = {
    "claude": Client(
        "claude -p Go. --permission-mode acceptEdits --allowedTools mcp__kenning",
        "mcp__kenning__",
        [call("Read", {"file_path": FILE}), call("Edit", {"file_path": FILE, "old_string": OLD, "new_string": NEW})],
        {
            "ANTHROPIC_BASE_URL": MODEL,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "ENABLE_TOOL_SEARCH": "true",
            "MCP_CONNECT_TIMEOUT_MS": "60000",  # The usual 5 s can be too few on a busy machine.
        },
        {".claude/settings.json": '{"enabledMcpjsonServers": ["kenning"]}'},
    ),
    "codex": Client(
        "codex exec --sandbox workspace-write --dangerously-bypass-hook-trust Go.",
        "mcp__kenning.",
        [call("apply_patch", PATCH)],
        {"DUMMY_KEY": "dummy"},
        {
            ".codex/config.toml": f"""
                model = "gpt-5.5"
                model_provider = "stand-in"
                check_for_update_on_startup = false
                analytics.enabled = false
                model_providers.stand-in = {{name = "stand-in", base_url = "{MODEL}/v1", env_key = "DUMMY_KEY"}}
                projects."/turn/tax".trust_level = "trusted"
            """
        },
        waiting=call("exec_command", {"cmd": "sleep 1"}),
    ),
    "copilot": Client(
        "copilot -p Go.",
        "kenning-",
        [call("edit", {"path": FILE, "old_str": OLD, "new_str": NEW})],
        {
            "COPILOT_PROVIDER_BASE_URL": MODEL,
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "true",
        },
        {},
        waiting=call("bash", {"command": "sleep 1", "description": "Wait."}),
    ),
    "gemini": Client(
        "gemini --model gemini-2.5-pro --approval-mode yolo -p Go.",
        "mcp_kenning_",
        [call("replace", {"file_path": FILE, "instruction": "Round down.", "old_string": OLD, "new_string": NEW})],
        {"GOOGLE_GEMINI_BASE_URL": MODEL, "GEMINI_API_KEY": "dummy"},
        {
            ".gemini/trustedFolders.json": '{"/turn/tax": "TRUST_FOLDER"}',
            ".gemini/settings.json": json.dumps(
                {
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "privacy": {"usageStatisticsEnabled": False},
                    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
                }
            ),
        },
    ),
    "opencode": Client(
        # By itself, `run` leaves as soon as the agent is idle. A server stays, as the one behind its terminal does.
        """
            opencode serve --port 4096 >../served &
            until grep -q listening ../served; do sleep 1; done
            opencode run --attach http://127.0.0.1:4096 --model anthropic/claude-sonnet-4-5 --title turn Go.
            while command -v kenning && [ "$(grep -c done ../said)" -lt 2 ]; do sleep 1; done
            sleep 5
        """,
        "kenning_",
        [call("read", {"filePath": FILE}), call("edit", {"filePath": FILE, "oldString": OLD, "newString": NEW})],
        {
            **{f"OPENCODE_DISABLE_{what}": "1" for what in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD")},
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "npm_config_offline": "true",
        },
        {
            ".config/opencode/opencode.json": json.dumps(
                {
                    "share": "disabled",
                    "provider": {"anthropic": {"options": {"baseURL": f"{MODEL}/v1", "apiKey": "dummy"}}},
                }
            )
        },
    ),
}
TRIED = [name for name in CLIENTS if name == "claude" or (PROGRAMS / name).exists()]


def turn(repo, name, script, has_kenning=True):
    """The requests that the model gets. The client sees only programs, its home and the project."""
    if not (shutil.which("bwrap") and (PROGRAMS / name).exists()):
        pytest.skip(f"needs bubblewrap, and {name} installed by npm in the folder that AGENT_CLIENTS names")
    client, scratch = CLIENTS[name], repo.root.parent
    Repository(scratch / "home", git=False).write(client.home)
    node = Path(shutil.which("node")).resolve().parent
    programs = [PROGRAMS, node, *([Path(KENNING).parent] if has_kenning else []), "/usr/bin", "/bin"]
    variables = {"HOME": "/turn/home", "PATH": ":".join(map(str, programs)), "LANG": "C.UTF-8", **client.variables}
    system = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/passwd", "/etc/hosts", "/etc/ssl/certs"]
    walls = ["--unshare-all", "--die-with-parent", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp"]
    walls += ["--bind", scratch / "home", "/turn/home", "--bind", repo.root, "/turn/tax", "--chdir", "/turn/tax"]
    for folder in (*system, node.parent, INSTALLED, sys.base_prefix, sys.prefix, PROJECT):
        walls += ["--ro-bind-try", folder, folder]
    given = {"command": client.command, "script": script, "ask": client.tool("ask")}
    done = subprocess.run(
        [shutil.which("bwrap"), *walls, sys.executable, Path(__file__).with_name("stand_in.py")],
        input=json.dumps(given | {"waiting": has_kenning and client.waiting}),
        env=variables,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    heard = json.loads(done.stdout)
    assert heard["requests"], heard["printed"]
    return heard["requests"]


def text_of(value):
    """All the strings in a request."""
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return str(value) if inner is None else "\n".join(map(text_of, inner))


@pytest.fixture
def project(tax):
    tax.write({"AGENTS.md": "Amounts are in guilders.\n"})
    tax.write({"rates.txt": "".join(f"zone {n} of the northern district pays {n * 37} cents\n" for n in range(1000))})
    tax.workspace.note.new("gotcha", "cents", anchor="round_cents", text="The auditor wants ROUND_HALF_EVEN.")
    tax.workspace.note.new("decision", "brackets", anchor="income_tax", text="Brackets are marginal.")
    return tax


@pytest.mark.parametrize("name", TRIED)
def test_a_turn_gets_a_whole_answer_the_notes_on_its_edit_and_one_review(project, name):
    project.workspace.init(agent=name, hook=True)
    project.commit().replace("src/tax.py", "tax = Decimal(0)", "tax = Decimal(1)")  # The user's own work.
    read = CLIENTS[name].tool("read") | {"arguments": {"ids": ["rates.txt"]}}
    first, *_, finishing, last = turn(project, name, [read, *CLIENTS[name].edit])

    assert "Use Kenning's tools" in text_of(first)
    tools = text_of((finishing if CLIENTS[name].waiting else first)["tools"])
    assert all(words in tools for words in ("Start here for a bug", "Use before you finish"))
    assert name == "gemini" or "guilders" in text_of(first)
    heard = text_of(finishing)
    assert [line for line in project.text("rates.txt").splitlines() if line not in heard] == []
    assert NEW in project.text("src/tax.py")
    assert heard.count("The auditor wants") == 1 and "Kenning has reviewed" not in heard
    assert "error stale gotcha-cents" in text_of(last) and "Brackets are marginal" not in text_of(last)


@pytest.mark.parametrize("name", TRIED)
def test_a_teammate_without_kenning_can_edit_and_finish(project, name):
    project.workspace.init(agent=["claude", name], hook=True)
    requests = turn(project.commit(), name, CLIENTS[name].edit, has_kenning=False)
    assert NEW in project.text("src/tax.py") and len(requests) == len(CLIENTS[name].edit) + 1


if "codex" in TRIED:

    def test_reads_notes_and_check_work_in_codexs_own_sandbox(project):
        project.workspace.init(agent="codex")
        project.commit().workspace.index()
        line = "touch .git/x; kenning index --json && kenning note new gotcha net --anchor take_home && kenning check"
        shell = call("exec_command", {"cmd": line, "login": False, "yield_time_ms": 30_000})
        heard = text_of([each.get("output") for each in turn(project, "codex", [shell])[-1]["input"]])
        assert "Read-only file system" in heard and "using a private cache in /tmp/" in heard
        assert '"parsed": 0' in heard and "notes: 3 valid, 1 unverified; errors: 0" in heard
