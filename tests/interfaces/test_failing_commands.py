"""Where a command's output goes when it fails."""

import io
import sys

import kenning
from kenning.interfaces.cli import run


def test_the_lines_of_a_stream_that_fails_are_not_left_in_a_buffer(repo, monkeypatch):
    def export(*ids, **options):
        yield "first"
        raise kenning.Refused("no more")

    written = io.BytesIO()
    monkeypatch.setattr(kenning.Workspace, "export", export)
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(written))
    assert run(["-C", str(repo.root), "export"]) == 3
    assert written.getvalue().split() == [b"first"]


def test_a_json_flag_of_the_program_to_run_is_not_taken_for_kennings(tmp_path, capsys):
    assert run(["-C", str(tmp_path / "absent"), "run", "--", "program", "--json"]) == 2
    out, err = capsys.readouterr()
    assert not out and err.startswith("kenning: ")
