"""The walk-through of docs/missions.md, run as it is written. It is here since it needs the sandbox."""

import re
import subprocess

from repository import PROJECT


def test_the_walk_through_prints_what_the_manual_says(tax, sandbox):
    tax.git("config", "user.name", "Test")
    tax.git("config", "user.email", "test@example.com")
    manual = (PROJECT / "docs/missions.md").read_text(encoding="utf-8").partition("\n## The file")[0]
    blocks = re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL)
    assert len(blocks) == 5
    for language, text in blocks:
        if language == "toml":
            tax.write({".knowledge/missions/top-rate.toml": text})
            continue
        for command, *expected in map(str.splitlines, re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]):
            done = subprocess.run(command, shell=True, cwd=tax.root, capture_output=True, encoding="utf-8")
            assert re.search(".*".join(map(re.escape, expected)), done.stdout, re.DOTALL), done
            assert done.returncode == bool(re.search("failed|refused", "".join(expected))), done
