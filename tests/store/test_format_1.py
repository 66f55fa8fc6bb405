"""The first release wrote tests/fixtures/journal-1. Those files never change, and every version must open them whole."""

import json
import shutil

import pytest
from repository import PROJECT, Repository, ids

import kenning

FIXTURE = PROJECT / "tests/fixtures/journal-1"
WORK_TREE = {
    "shop.py": "def price():\n    return 3\n",
    "test_shop.py": "from shop import price\n\n\ndef test_price():\n    assert price() == 3\n",
    "logo.png": b"\x89PNG\0",
}
DOCUMENT, CAPTURE, FORGOTTEN = "doc:8980d83d7036feea", "capture:6d0b4bb67fd216c8", "capture:4ea3eadc407d1af6"


@pytest.mark.parametrize("file", ["journal.db", "dump.jsonl"])
def test_a_journal_of_the_first_release_opens_whole(tmp_path, file):
    workspace = Repository(tmp_path, git=False).write(WORK_TREE).workspace
    if file == "journal.db":
        (tmp_path / ".kenning").mkdir()
        shutil.copyfile(FIXTURE / file, tmp_path / ".kenning" / file)
    else:
        workspace.journal.load(FIXTURE / file)
    lines = [json.loads(line) for line in (FIXTURE / "dump.jsonl").read_text().splitlines()]
    audit = workspace.status(verify=True).journal
    assert (audit.cuts, audit.records, audit.texts, audit.erased, audit.faults) == (15, 20, 12, 2, ())

    assert [(item.cut, item.erased) for item in workspace.log("shop.py").items] == [
        ("@4", None),
        ("@3", "collected"),
        ("@2", None),
        ("@1", None),
    ]
    assert kenning.Workspace(tmp_path, at="@1").read("old.txt").items[0].text == "Soon gone.\n"
    assert [item.text for item in workspace.read(DOCUMENT, CAPTURE).items] == [
        "Prices are whole numbers.\n",
        "The price was wrong on Monday.",
    ]
    with pytest.raises(kenning.Erased, match="forgotten"):
        workspace.read(FORGOTTEN)
    assert {item.key for item in workspace.memory.list(task="t").items if item.pinned} == {"plan", "shop.py::price"}
    assert workspace.memory.get("plan", task="t").text == "Raise the price."
    assert "return 5" in kenning.Workspace(tmp_path, writer="bo").read("price").items[0].text
    (digest,) = (line["digest"] for line in lines if line["type"] == "packet")
    assert "| The price was wrong on Monday." in workspace.packet.show(digest).text
    assert CAPTURE in ids(workspace.context(for_="price"))
    assert "assert 3 == 4" in workspace.context(failures=True).text
