import pytest

from kenning import BadRequest
from kenning.interfaces.batch import MAX_LINE, MAX_REQUESTS, MAX_WORDS, batch
from kenning.interfaces.commands import COMMANDS


def test_each_answer_is_what_its_command_prints_and_a_bad_one_fails_alone(tax):
    done = tax.run(
        "batch", stdin="# a comment\r\nrefs round_cents\r\n\r\nread nothing_at_all\r\nkenning search 'income tax'"
    )
    refs, bad, search = done.stdout.split("\n$ ")
    assert refs == "$ refs round_cents\n" + tax.run("refs", "round_cents").stdout
    assert bad.startswith("read nothing_at_all\nerror: no block is named")
    assert search.startswith("kenning search 'income tax'\nsrc/tax.py::income_tax") and done.returncode == 1


def test_json_has_one_item_for_each_request(tax):
    good, bad = tax.json("batch", '["read", "round_cents"]', "read nothing_at_all")["items"]
    assert good["ok"] and good["result"]["items"][0]["id"] == "src/tax.py::round_cents"
    assert not bad["ok"] and bad["error"]["error"] == "unknown-id"


def test_all_requests_see_one_snapshot(repo):
    repo.write({"a.py": "x = 1\n"})

    def edit_before_refs(request):
        if request.command.name == "refs":
            repo.write({"a.py": "x = 2\n"}).workspace.index()

    first, _, last = batch(repo.workspace, COMMANDS, ["read x", "refs x", "read x"], admit=edit_before_refs).items
    assert first.result.items[0].text == last.result.items[0].text == "x = 1\n"


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("note new decision x", "only reads"),
        ("check --fix", "only reads"),
        ("batch status", "only reads"),
        ("init", "not offered"),
        ("mcp", "not offered"),
        ("index --watch", "never ends"),
        ("status --at HEAD", "one snapshot"),
        ("search -", "no standard input"),
        ("search 'open", "quote it"),
        ("[1]", "must be a string"),
        ('["read", "\\ud800"]', "lone surrogate"),
        pytest.param("read " + "x" * MAX_LINE, "characters; give a long text", id="a long line"),
        pytest.param("read" + " x" * MAX_WORDS, "words; split it", id="many words"),
        ("refs", "required"),
        ("refs --help", "usage"),
    ],
)
def test_what_cannot_be_in_a_batch_says_why(repo, line, complaint):
    refused, fine = batch(repo.workspace, COMMANDS, [line, "status"]).items
    assert complaint in str(refused.error) and fine.ok and not (repo.root / ".knowledge").exists()


def test_too_many_requests_are_refused_before_any_is_answered(repo):
    with pytest.raises(BadRequest, match="split it"):
        batch(repo.workspace, COMMANDS, ["status"] * (MAX_REQUESTS + 1))
