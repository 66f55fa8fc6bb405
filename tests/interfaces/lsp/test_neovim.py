import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from repository import KENNING


@pytest.mark.skipif(not shutil.which("nvim"), reason="it needs Neovim")
@pytest.mark.slow
def test_a_note_is_confirmed_and_follows_a_rename_in_neovim(tax, tmp_path):
    tax.write({"docs/why.md": "# Why\r\n\r\n😀 é `round_cents`\r\n".encode()})
    tax.workspace.note.new("gotcha", "rounding", anchor="round_cents", text="Half goes to even.")
    script = Path(__file__).with_name("neovim.lua")
    command = ["nvim", "--headless", "--clean", "-n", "-i", "NONE", "--cmd", "set hidden", "-S", str(script)]
    environment = {**os.environ, "KENNING": KENNING, "XDG_STATE_HOME": str(tmp_path)}
    done = subprocess.run(
        command, cwd=tax.root, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=300
    )

    seen = {"lens": "2 tests", "typed": ["stale", "round_cents"], "left": ["leftover", "round_cents"]}
    assert json.loads(done.stdout) == seen
    (gotcha,) = tax.workspace.note.list().items
    assert (gotcha.anchors, gotcha.why) == (("src/tax.py::to_cents",), "confirmed by a person")
    assert tax.workspace.log().items[0].writer == "editor"
