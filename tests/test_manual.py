import doctest
import os
import re
import shutil
import subprocess

import pytest
import reference
from repository import KENNING, PROJECT

from kenning.model.ids import slug

PAGES = sorted([PROJECT / "README.md", *(PROJECT / "docs").rglob("*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def steps(page):
    """Each command of a page's transcripts, with its output. `> ` continues a command."""
    for transcript in blocks(page, "console"):
        for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
            command, output = re.fullmatch(r"(.*\n(?:>(?: .*)?\n)*)((?s:.*))", step).groups()
            yield re.sub(r"\n> ?", "\n", command), output


def leads_somewhere(page, path, heading):
    target = page.parent / path if path else page
    return heading in map(slug, re.findall(r"(?m)^#+ (.*)", target.read_text())) if heading else target.exists()


def with_examples(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pytest.mark.slow
@with_examples("console")
def test_a_pages_transcripts_are_real(page, tax, monkeypatch):
    """They run in order, in one clone of the example. In their output, `...` stands for any text."""
    sandboxed = any(re.search(r"kenning (run|eval|mission verify) ", command) for command, _ in steps(page))
    if sandboxed and not shutil.which("bwrap"):
        pytest.skip("this page's examples need bubblewrap")
    monkeypatch.setenv("PATH", os.path.dirname(KENNING), prepend=os.pathsep)
    tax.git("config", "user.name", "Test")
    tax.git("config", "user.email", "test@example.com")
    for command, expected in steps(page):
        done = subprocess.run(
            command, shell=True, cwd=tax.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert doctest.OutputChecker().check_output(expected, done.stdout, doctest.ELLIPSIS), (
            f"$ {command}{done.stdout}"
        )


@with_examples("pycon")
def test_a_pages_python_sessions_are_real(page, tax, monkeypatch):
    monkeypatch.chdir(tax.root)
    session = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session).failed == 0


@pytest.mark.parametrize("name", reference.PAGES)
def test_the_reference_is_up_to_date(name):
    assert (PROJECT / "docs" / name).read_text() == reference.page(name), "run scripts/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose)
    assert [link for link in links if not leads_somewhere(page, *link)] == []


def test_the_index_lists_every_page():
    index = PROJECT / "docs" / "README.md"
    listed = {index.parent / name for name in re.findall(r"\]\(([^)#]+)", index.read_text())}
    assert listed == set(index.parent.rglob("*.md")) - {index}
