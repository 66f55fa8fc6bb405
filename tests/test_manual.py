import re
import shlex
import subprocess
import sys

import pytest
from repository import PROJECT, Repository

PAGES = sorted([PROJECT / "README.md", *(PROJECT / "docs").rglob("*.md")])


def test_the_readmes_example_is_real(tmp_path):
    example = Repository(tmp_path / "tax", git=False).copy_from(Repository.EXAMPLE)
    (transcript,) = re.findall(r"```console\n(.*?)```", (PROJECT / "README.md").read_text(), re.DOTALL)
    for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
        command, _, expected = step.partition("\n")
        program, *words = shlex.split(command)
        if program == "kenning":
            assert example.run(*words).stdout == expected
        else:
            subprocess.run([program, *words], cwd=example.root, check=True)


def test_the_command_reference_is_up_to_date():
    written = subprocess.run([sys.executable, PROJECT / "scripts/reference.py"], capture_output=True, text=True).stdout
    assert (PROJECT / "docs/commands.md").read_text() == written


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
