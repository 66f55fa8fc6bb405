import json
import os
import subprocess
from contextlib import closing

import anyio
import pytest
import toktok
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from repository import KENNING, Repository

from kenning.interfaces.commands import COMMANDS
from kenning.interfaces.mcp.calls import MAX_ANSWER_CHARACTERS, MAX_REQUEST_CHARACTERS, answer
from kenning.interfaces.mcp.delivery import Delivery, capacity_of
from kenning.interfaces.mcp.gate import Gate
from kenning.model.progress import silent
from kenning.store.database import Database
from kenning.workspace.serving import is_project
from kenning.worktree.location import locate


def drive(repo, session, *flags, **options):
    """Run `session` with the official client, connected to the installed server."""

    async def main():
        server = StdioServerParameters(command=KENNING, args=["mcp", *flags], cwd=repo.root, env=dict(os.environ))
        with anyio.fail_after(120):
            async with Client(stdio_client(server), **options) as client:
                await session(client)

    anyio.run(main)


async def said(client, tool, **parameters):
    result = await client.call_tool(tool, parameters)
    assert not result.is_error, result.content
    return result.content[0].text


@pytest.fixture
def call(tax, monkeypatch):
    """Calls a tool as the server does, without the protocol."""
    monkeypatch.chdir(tax.root)
    gate = Gate(str(tax.root), COMMANDS, allow_run=False)
    return lambda tool, **parameters: answer(gate, tool, parameters, silent)


def test_every_tool_an_error_and_an_edit_between_two_calls(tax):
    async def session(client):
        assert [tool.name for tool in (await client.list_tools()).tools] == [
            "context",
            "grep",
            "search",
            "read",
            "refs",
            "overview",
            "why",
            "review",
            "ask",
            "add",
            "change",
        ]
        packet = await said(client, "context", text="rounding", budget=2000, **{"for": ["income_tax"]})
        assert packet + "\n" == tax.run("context", "rounding", "--for", "income_tax", "--budget", "2000").stdout
        assert (await said(client, "search", text="round cents", limit=1)).startswith("src/tax.py::round_cents")
        assert "src/tax.py::income_tax 8-15 67t calls at 15" in await said(client, "refs", id="round_cents")
        assert "::income_tax" in await said(client, "ask", command="outline src/tax.py")

        await said(
            client, "add", command="note new gotcha cents --anchor round_cents --text -", input='It\'s "half" up.'
        )
        (reading,) = tax.workspace.read("gotcha-cents").items
        assert (reading.origin, reading.why) == ("llm", "confirmed by a model") and 'It\'s "half" up.' in reading.text

        assert "def round_cents(" in await said(client, "read", ids=["round_cents"])
        tax.replace("src/tax.py", "def round_cents(", "def round_cents(places, ")
        assert "def round_cents(places, " in await said(client, "read", ids=["round_cents"])
        assert "warning touched gotcha-cents" in await said(client, "ask", command="check")

        await said(client, "change", command="note remove gotcha-cents")
        assert tax.workspace.note.list().items == ()

        failed = await client.call_tool("read", {"ids": ["round_cent"]})
        assert failed.is_error and "the nearest are src/tax.py::round_cents" in failed.content[0].text
        with pytest.raises(MCPError, match="there is no tool 'run'; use context"):
            await client.call_tool("run", {"command": "status"})

    drive(tax, session)


def test_grep_takes_its_short_flags_and_a_read_gives_what_it_found(call):
    found = call("grep", pattern="DEF ROUND_", path="src", **{"-i": True, "-A": 1})
    assert found.text.startswith("src/tax.py::round_cents\n18:def round_cents(amount):\n19-    return")
    assert call("grep", pattern="-v").text == "no match"
    partial = call("read", ids=["round_cents", "nothing_here"], **{"-n": True})
    assert not partial.is_error and "18:def round_cents" in partial.text
    assert "unknown-id: no block is named 'nothing_here'" in partial.text
    assert call("ask", command="overview").text.startswith("./ ")


def test_the_whole_tool_list_is_small_its_hints_are_true_and_the_users_flag_lets_code_run(tax):
    async def session(client):
        tools = (await client.list_tools()).tools
        listed = json.dumps(
            [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools], separators=(",", ":")
        )
        assert len(tools) == 12 and toktok.batch_count([listed + client.instructions], "o200k_base")[0] <= 1500
        reads = ["context", "grep", "search", "read", "refs", "overview", "why", "review", "ask"]
        hints = {tool.name: (tool.annotations.read_only_hint, tool.annotations.destructive_hint) for tool in tools}
        assert hints == dict.fromkeys(reads, (True, None)) | {
            "add": (False, False),
            "change": (False, True),
            "run": (False, True),
        }
        assert [tool.name for tool in tools if tool.meta] == ["context", "grep", "read"]
        results.append(await client.call_tool("run", {"command": "eval income_tax(10000) --in src/tax.py"}))

    results = []
    drive(tax, session, "--allow-run", mode="legacy")
    if results[0].is_error and "bubblewrap" in results[0].content[0].text:
        pytest.skip("needs bubblewrap, on a system that allows user namespaces")
    assert "value: Decimal('1000.00')" in results[0].content[0].text


def test_the_handshake_does_not_wait_and_a_waiting_call_reports_progress_and_can_be_cancelled(tax):
    location = locate(str(tax.root))
    tax.workspace.index()
    tax.write({"new.py": "def arrived(): pass\n"})

    async def session(client):
        reports = []
        with anyio.CancelScope() as waiting:

            async def on_progress(progress, total, message):
                reports.append(progress)
                if len(reports) == 2:
                    waiting.cancel()

            await client.call_tool("add", {"command": "note new decision never"}, progress_callback=on_progress)
        assert waiting.cancelled_caught and reports[0] < reports[1]
        await said(client, "ask", command="--help")
        indexer.close()
        assert "def arrived" in await said(client, "read", ids=["arrived"])
        assert await said(client, "ask", command="note list") == "no notes"

    with closing(Database(location.index)) as indexer:
        indexer.run("BEGIN IMMEDIATE")
        drive(tax, session)
    assert not (tax.root / ".knowledge").exists()


def test_only_the_protocol_reaches_standard_output_and_warnings_reach_the_model(tax, monkeypatch):
    monkeypatch.setenv("KENNING_DIR", str(tax.root / "src/tax.py/store"))
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen([KENNING, "mcp", "--json"], cwd=tax.root / "src", text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            return "id" in message and json.loads(server.stdout.readline())["result"]

        assert send(id=1, method="initialize", params=hello)["serverInfo"]["name"] == "kenning"
        send(method="notifications/initialized")
        result = send(id=2, method="tools/call", params={"name": "refs", "arguments": {"id": "round_cents"}})
        assert "\nwarning: cannot write to" in result["content"][0]["text"]
        assert server.communicate()[0] == "" and server.returncode == 0


@pytest.mark.parametrize(
    ("tool", "command", "complaint"),
    [
        ("ask", "note new decision x", "send it to the `add` tool"),
        ("ask", "check --fix", "send it to the `change` tool"),
        ("add", "note remove x", "send it to the `change` tool"),
        ("add", "note new decision x --by person", "cannot claim --by person"),
        ("add", "confirm x --by=PERSON", "cannot claim --by PERSON"),
        ("add", "note new decision x --text -", "`input` parameter"),
        ("change", "init", "not offered"),
        ("change", "mcp --allow-run", "not offered"),
        ("ask", "index --watch", "never ends"),
        ("ask", "status -C ..", "another workspace"),
        ("ask", "-C nested status", "another workspace"),
        ("add", "observe ../junit.xml", "not a file of the workspace"),
        ("add", "observe link.xml", "not a file of the workspace"),
        ("add", "observe .git/config", "not a file of the workspace"),
        ("add", "ingest README.md ..", "not a file of the workspace"),
        ("add", "capture --file link.xml", "not a file of the workspace"),
        ("add", "capture said --origin user", "cannot claim --origin user"),
        ("add", "ingest docs --trust tool", "cannot claim --trust tool"),
        ("add", "ingest docs --id x", "send it to the `change` tool"),
        ("change", "journal gc", "not offered"),
        ("ask", "run -- true", "kenning mcp --allow-run"),
        ("change", "eval 1 --in src/tax.py", "kenning mcp --allow-run"),
        ("ask", "draft diff --check --writer w", "kenning mcp --allow-run"),
        ("ask", "serach x", "did you mean 'search'"),
        ("ask", "", "give a command"),
        ("run", "status", "there is no tool 'run'"),
    ],
)
def test_what_a_model_may_not_do_is_an_error_that_names_the_next_step(tax, call, tool, command, complaint):
    Repository(tax.root / "nested")
    (tax.root.parent / "junit.xml").write_text("<testsuite/>")
    (tax.root / "link.xml").symlink_to("../junit.xml")
    outcome = call(tool, command=command)
    assert outcome.is_error and complaint in outcome.text and not (tax.root / ".knowledge").exists()


@pytest.mark.parametrize("flag", ["--unconfined", "--allow=docs", "--env=A=1", "--memory=9999"])
def test_a_model_that_may_run_code_cannot_loosen_the_sandbox(tax, flag):
    outcome = answer(
        Gate(str(tax.root), COMMANDS, allow_run=True), "run", {"command": f"-C {tax.root} run {flag} -- true"}, silent
    )
    assert outcome.is_error and f"cannot give {flag.partition('=')[0]} to a run" in outcome.text


def test_a_draft_is_written_read_and_committed(tax, call):
    call("add", command="draft write round_cents - --writer w", input="def round_cents(amount):\n    return 42\n")
    assert "return 42" in call("ask", command="batch 'read round_cents' --writer w").text
    assert "return 42" not in call("read", ids=["round_cents"]).text
    assert not call("change", command="draft commit --writer w").is_error and "return 42" in tax.text("src/tax.py")


def test_what_a_model_stores_is_trusted_no_more_than_a_model(tax, call):
    remark = tax.workspace.capture("Round half up.", origin="user")
    call("add", command=f"promote {remark.id} half-up --type decision")
    assert tax.workspace.read("decision-half-up").items[0].origin == "llm"
    assert " model" in call("add", command="capture -", input="The rates changed in May.").text
    assert " local-untrusted" in call("add", command="ingest docs/tax.md -", input="A paper.").text


def test_shared_flags_batches_and_help_work_through_ask(tax, call):
    tax.replace("src/tax.py", "round_cents", "to_cents")
    assert "def round_cents" in call("ask", command="kenning -C src read round_cents --at HEAD").text
    assert json.loads(call("ask", command="status --json").text)["files"] == 4
    assert call("ask", command="batch", input="refs to_cents\nread to_cents").text.count("$ re") == 2
    assert call("add", command="note new --help").text.startswith("usage: kenning note new")


@pytest.mark.parametrize("text", ["-", "--at=HEAD", "-C ..", "--", 'it\'s "quoted"\n'])
def test_a_typed_tools_text_stays_text(call, text):
    assert not call("search", text=text).is_error and not call("context", text=text).is_error


def test_parameters_are_taken_as_models_send_them(call):
    assert call("read", ids="round_cents", limit="1") == call("read", ids=["round_cents"], limit=1)
    assert (
        call("refs", id="income_tax", out=False, depth=None)
        == call("refs", id="income_tax")
        != call("refs", id="income_tax", out=True)
    )
    assert "only text, path, kind, limit" in call("search", query="x").text
    assert "needs the parameter 'id'" in call("refs").text
    assert "invalid int value" in call("context", text="x", budget="lots").text
    assert call("refs", id="income_tax", depth=2.0) == call("refs", id="income_tax", depth=2)
    assert "true or false" in call("refs", id="income_tax", out="yes").text
    assert "plain values" in call("search", text={"a": 1}).text
    assert "NUL" in call("read", ids="a\0").text
    assert "are strings" in call("ask", command=3).text
    assert call("read", ids='["round_cents"]', wait_for_previous=True) == call("read", ids=["round_cents"])
    assert "'[2024]'" in call("read", ids="[2024]").text


def test_an_endless_answer_is_cut(tax, call):
    tax.write({"big.py": "".join(f"name_{number} = 1\n" for number in range(1500))})
    assert call("ask", command="export").text.endswith("ask for less, or run this at the command line")


def test_one_long_line_is_cut_too_and_a_huge_request_is_refused(tax, call):
    tax.write({"long.txt": "word " * 50_000})
    for outcome in (call("read", ids="long.txt"), call("ask", command="read long.txt --json")):
        assert len(outcome.text) < MAX_ANSWER_CHARACTERS + 100 and "cut after" in outcome.text
    assert "split it" in call("add", command="capture -", input="x" * MAX_REQUEST_CHARACTERS).text


def test_a_model_may_filter_a_read_by_any_trust(call):
    assert call("ask", command="search round_cents --trust workspace").text.startswith("src/tax.py::round_cents")


def test_no_file_argument_reaches_denied_text(tax, call):
    tax.write({".knowledge/config.toml": 'deny = ["private/"]', "private/a.md": "swordfish", ".env": "A=swordfish"})
    (tax.root / "link.md").symlink_to("private/a.md")
    for command in ("ingest", "capture --file", "observe", "read"):
        for file in ("private/a.md", ".env", "link.md"):
            outcome = call("add", command=f"{command} {file}")
            assert outcome.is_error and "swordfish" not in outcome.text


@pytest.mark.parametrize(
    ("client", "longest_part", "longest_answer"),
    [("Visual Studio Code", 8192, 40_000), ("codex-mcp-client", 10_000, 10_000), ("unknown", 40_000, 40_000)],
)
@pytest.mark.parametrize("line", ["zone pays 37 cents\n", "x\n", "\u20ac\U0001f4b6"])
def test_a_long_answer_arrives_whole_in_pieces_that_its_client_passes_on(client, longest_part, longest_answer, line):
    delivery, text, heard = Delivery(), line * 9000, ""
    rest = text
    while rest:
        parts = delivery.parts(rest, capacity_of(client))
        page = "".join(parts)
        assert max(len(part.encode()) for part in parts) <= longest_part
        assert len(page.encode()) <= longest_answer and page.count("\n") < 2000
        page, _, advice = page.partition("cut here; ")
        heard += page if line.endswith("\n") else page.removesuffix("\n")
        rest = advice and delivery.rest({"command": advice.split("`")[-2]})
    assert heard == text


def test_codex_is_sent_more_for_a_model_that_takes_more():
    def capacity(model):
        return capacity_of("codex-mcp-client", {"x-codex-turn-metadata": {"model": model}}).answer

    assert capacity("gpt-oss-20b") == capacity(None) < 10_000 < capacity("gpt-5.5") == capacity("gpt-6-sol")


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["legacy", "auto"])
@pytest.mark.parametrize("git", [False, True])
def test_a_server_that_is_started_elsewhere_follows_the_clients_roots(tax, tmp_path, mode, git):
    other = Repository(tmp_path / "an other").write({"a.py": "def second(): pass\n"})

    async def roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=each.root.as_uri()) for each in (tax, other)])

    async def session(client):
        assert "def round_cents" in await said(client, "read", ids=["round_cents"])
        assert "def second" in await said(client, "read", ids=[str(other.root / "a.py")])

    elsewhere = Repository(tmp_path / "elsewhere", git=git)
    drive(elsewhere, session, mode=mode, list_roots_callback=roots)
    assert not (elsewhere.root / ".kenning").exists()


def test_a_path_in_a_linked_work_tree_is_answered_from_there_unless_that_denies_less(tax, call):
    tax.git("worktree", "add", "-q", ".claude/worktrees/one")
    tax.replace(".claude/worktrees/one/src/tax.py", "def round_cents(", "def round_cents(places, ")
    there = f"{tax.root}/.claude/worktrees/one/src/tax.py::round_cents"
    assert "places" in call("read", ids=there).text and "places" not in call("read", ids="round_cents").text
    assert "make a call for each" in call("read", ids=[there, "docs/tax.md"]).text
    tax.write({".knowledge/config.toml": 'deny = ["src/"]'})
    assert "lacks this one's `deny`" in call("read", ids=there).text


def test_a_folder_of_repositories_is_a_project_but_a_home_is_not(tax, monkeypatch):
    folder = Repository(tax.root.parent, git=False).write({"plans/a.md": ""})
    assert is_project(str(folder.root))
    with monkeypatch.context() as patch:
        patch.setenv("HOME", str(folder.root))
        assert not is_project(str(folder.root))
    assert not is_project(str(folder.write({"photos/a.png": ""}).root))


@pytest.mark.slow
def test_a_models_run_has_the_kept_grants(tax, monkeypatch):
    monkeypatch.chdir(tax.root)
    gate = Gate(str(tax.write({".env": "MODE=hush"}).root), COMMANDS, allow_run=True)
    command = {"command": "run -- grep -c hush .env"}
    before = answer(gate, "run", command, silent)
    if "bubblewrap" in before.text:
        pytest.skip("needs bubblewrap, on a system that allows user namespaces")
    tax.workspace.grant(allow=".env")
    assert "withheld: the file .env" in before.text and "1" in answer(gate, "run", command, silent).text.splitlines()
