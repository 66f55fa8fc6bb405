import re

import pytest
from repository import PROJECT, note

from kenning.interfaces.web import remedies
from kenning.interfaces.web.markdown import rendered


def test_a_note_is_a_document_whose_links_work(tax, site):
    body = """
        **Always** `round_cents`, as [the manual](../../docs/tax.md#rounding) and [[decision-other|this]] say.
        See [[Flat rates]], [[tax#Marginal rates]], [the tests](/tests), [a line](/src/tax.py#L3) and [a lost page](lost.md).
        """
    tax.write(note("gotcha-x", body) | note("decision-other") | note("decision-flat", title="Flat rates"))
    page = site.get("/read?id=gotcha-x")
    document = page.body.partition('<div class="prose">')[2].partition("</article>")[0]
    links = re.findall('href="([^"]+)"', document)
    assert "<strong>Always</strong>" in document and [link.partition("=")[2] for link in links] == [
        *("src/tax.py::round_cents", "docs/tax.md%23rounding", "decision-other", "decision-flat"),
        *("docs/tax.md%23marginal-rates", "tests/", "src/tax.py#L3"),
    ]
    assert {site.get(link).status for link in links} == {200}


@pytest.mark.parametrize(
    "text",
    [
        "<script>x</script>\n\n<img src=x onerror=y> <!-- c -->",
        "[a](javascript:x) [b]( JaVaScRiPt:x) [c](java&#9;script:x) [d](data:text/html,x) <javascript:x> [[javascript:x]]",
        '![a](https://example.test/a.png) ![b][r] [c](https://example.test/"onclick="x)\n\n[r]: //example.test/b.png',
        '```"><img src=x>\n<b>\n```\n\n[^<i>]\n\n[^<i>]: x\n\n# <i>',
    ],
)
def test_markdown_runs_and_fetches_nothing(text):
    html = str(rendered(text, lambda _: None))
    assert set(re.findall(r"</?(\w+)", html)) <= {"p", "pre", "a", "span", "sup", "div", "h2"}
    assert all(each.startswith("https://") for each in re.findall('href="([^"]*)"', html)) and '"onclick' not in html


def test_a_note_shows_every_kind_of_anchor_and_its_confirmations_with_their_reasons(tax, site):
    anchors = ["src/tax.py::round_cents", "pytest.ini", "tests/", "docs/tax.md#rounding", "./"]
    tax.workspace.note.new("gotcha", "x", anchor=anchors, text="Cents.", forbid="FIXME")
    tax.workspace.confirm("gotcha-x", by="person", why="Asked the tax office.")
    tax.replace("src/tax.py", '"0.01"', '"0.05"')
    tax.workspace.confirm("gotcha-x", why="Only the step changed.")
    page = site.get("/read?id=gotcha-x")
    links = re.findall('href="([^"]+)"', page.body.partition('id="anchors"')[2].partition("</section>")[0])
    assert len(links) == len(anchors) and {site.get(link).status for link in links} == {200}
    said = " ".join(page.text.split())
    assert "By a personof older code “Asked the tax office.”" in said and "Forbids FIXME" in said
    assert "By a modelof the code as it is “Only the step changed.”" in said
    tax.write({".cursor/rules/py.mdc": "---\nglobs: src/*.py\n---\nNo floats.\n"})
    assert "src/*.py pattern" in " ".join(site.get("/read?id=.cursor/rules/py.mdc").text.split())


def test_a_confirmation_of_an_earlier_anchor_is_not_called_current(tax, site):
    tax.workspace.note.new("gotcha", "x", anchor="round_cents", text="Cents.", by="person")
    tax.workspace.note.edit("gotcha-x", anchor="take_home", unanchor="src/tax.py::round_cents")
    assert "By a person, with no reasonof older code" in " ".join(site.get("/read?id=gotcha-x").text.split())


def test_check_says_so_if_the_confirmed_text_is_not_to_be_had(repo, site, tmp_path_factory):
    other = repo.copy_to(tmp_path_factory.mktemp("other")).write({"a.py": "def f():\n    return 1\n"})
    other.workspace.note.new("gotcha", "f", anchor="f", text="Gives 1.")
    repo.copy_from(other.root).replace("a.py", "1", "2")
    assert "as it was confirmed, so its change cannot be shown" in site.get("/check").text


def test_a_decision_record_is_shown_by_its_decision_and_no_command_would_replace_its_text(tax, site):
    record = "# 1. Cents\n\n## Status\nAccepted\n\n## Decision\n`round_cents` gives 0.01.\n\n## Consequences\nFew.\n"
    tax.write({"docs/adr/0001-cents.md": record}).workspace.link(
        "docs/adr/0001-cents", "depends_on_code_state", "round_cents"
    )
    tax.workspace.confirm("docs/adr/0001-cents")
    tax.commit().replace("src/tax.py", '"0.01"', '"0.05"')
    page = site.get("/review")
    assert "round_cents gives 0.01." in page.text and "Accepted" not in page.text
    assert [words[1] for words in page.commands] == ["confirm", "impact"]


def test_a_stale_link_is_called_a_link_and_its_command_confirms_it(tax, site):
    tax.workspace.link("docs/tax.md#rounding", "documents", "round_cents")
    tax.replace("src/tax.py", '"0.01"', '"0.05"')
    page = site.get("/check")
    assert "One end of a link has changed" in page.text and "docs/tax.md#rounding documents" in page.text
    assert tax.run(*page.commands[0][1:]).returncode == 0 and tax.workspace.check().ok


def test_every_problem_in_the_manual_has_a_remedy():
    tables = (PROJECT / "docs" / "notes.md").read_text().partition("| Error | Cause |")[2].partition("`--fix`")[0]
    named = {name for cell in re.findall(r"(?m)^\| (`.*?) \|", tables) for name in re.findall("`(.*?)`", cell)}
    assert named == remedies._KINDS.keys()


def test_an_offered_command_takes_each_id_as_it_is(repo, site):
    path = "-$(touch x) 'q'.py"
    repo.write({path: "x = 1\n"})
    [words] = site.get("/read?id=-%24(touch+x)+'q'.py").commands
    assert repo.run(*words[1:]).returncode == 0 and repo.workspace.note.list().items[0].anchors == (path,)
