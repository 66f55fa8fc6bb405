"""Decision records and files of rules, as repositories already have them."""

import pytest
from repository import freshness, problems

from kenning.features import notes

CODE = {"web/a.ts": "export const a = 1;\n", "api/b.py": "def b():\n    return 1\n"}


def governing(repo, target):
    return [each.id for each in repo.workspace.note.list(for_=target).items if each.via.startswith("governs")]


@pytest.mark.parametrize(
    ("path", "front", "governed"),
    [
        (".cursor/rules/r.mdc", "description: Use: always\nglobs: *.ts,*.css\nalwaysApply: false", ["web/a.ts"]),
        (".cursor/rules/r.mdc", "globs:\nalwaysApply: true", ["web/a.ts", "api/b.py"]),
        (".cursor/rules/r.mdc", "description: On request", []),
        ("web/.cursor/rules/r.mdc", "globs: [**/*.ts, **/*.py]", ["web/a.ts"]),
        (".github/instructions/r.instructions.md", 'applyTo: "**/*.{py,go}, docs/**"', ["api/b.py"]),
        (".claude/rules/r.md", "paths:\n  - **/*.py", ["api/b.py"]),
        (".claude/rules/r.md", "owner: us", ["web/a.ts", "api/b.py"]),
    ],
)
def test_a_file_of_rules_governs_what_its_tool_applies_it_to(repo, path, front, governed):
    repo.write(CODE | {path: f"---\n{front}\n---\nBe brief.\n"})
    assert [each for each in CODE if governing(repo, each)] == governed
    assert [problem for _, problem in problems(repo)] == ["unverified"]


def test_imports_are_followed_through_a_circle_and_not_from_code_or_out_of_the_workspace(repo):
    rules = "See @../notes/one.md, not `@../notes/code.md` or @../../outside.md.\n"
    repo.write(CODE | {"api/CLAUDE.md": rules, "../outside.md": "No.\n", "notes/code.md": "No.\n"})
    repo.write({"notes/one.md": "One. @two.md\n", "notes/two.md": "Two. @one.md\n"})
    assert (governing(repo, "b"), governing(repo, "a")) == (["api/CLAUDE", "notes/one.md", "notes/two.md"], [])
    repo.workspace.confirm("notes/one.md")
    assert freshness(repo)["notes/one.md"] == "valid"


@pytest.mark.parametrize(("page", "expected"), [("rules.md", ["rules.md"]), ("../out.md", []), ("hidden/r.md", [])])
def test_a_link_is_followed_only_to_a_page_in_scope(repo, page, expected):
    repo.write(CODE | {page: "Be brief.\n", ".knowledge/config.toml": 'deny = ["hidden/"]'})
    (repo.root / "CLAUDE.md").symlink_to(page)
    assert governing(repo, "b") == expected


def test_a_path_that_has_gone_is_reported_until_that_is_confirmed(repo):
    rules = "# Rules\n\nEdit `api/b.py`, and/or `web/dist/x.js`.\nSee https://example.com/a/b.md and `my/own.py`.\n"
    repo.write(CODE | {"AGENTS.md": rules, ".gitignore": "dist/\n"}).workspace.confirm("AGENTS")
    assert problems(repo) == []
    (repo.root / "api/b.py").unlink()
    (problem,) = repo.workspace.check().items
    assert (problem.problem, problem.start, problem.why) == ("missing-path", 3, "names api/b.py, which does not exist")
    repo.workspace.confirm("AGENTS")
    assert problems(repo) == []


def test_a_status_that_is_not_understood_is_reported_and_withdraws_nothing(repo):
    repo.write({"adr/1-a.md": "# A\n", "adr/2-b.md": "# B\n\nStatus: on ice\n\nSupersedes: 1\n"})
    assert ("adr/2-b", "unknown-status") in problems(repo) and freshness(repo)["adr/1-a"] == "unverified"


def test_adopted_records_supersede_each_other_and_the_older_ones_word_for_a_part_wins(repo):
    repo.write({".adr-dir": "log\n", "log/1-a.rst": "A\n=\n", "log/2-b.md": "# B\n\nStatus: partly superseded by 3\n"})
    repo.write({"log/3-c.md": "# C\n\nStatus: accepted\n\nSupersedes: ADR-1, ADR-2\n"})
    assert freshness(repo) == {"log/1-a.rst": "invalid", "log/2-b.md": "unverified", "log/3-c.md": "unverified"}


def test_a_citation_means_the_nearest_record_of_that_number(repo):
    repo.write({"docs/adr/7-a.md": "# A\n", "api/docs/adr/7-b.md": "# B\n"})
    repo.write({"api/b.py": "def b():\n    pass  # ADR 7\n\n\ndef c():\n    pass\n", "a.py": "# ADR-0007\n\nA = 1\n"})
    assert [governing(repo, each) for each in ("b", "c", "a.py::A")] == [["api/docs/adr/7-b"], [], ["docs/adr/7-a"]]


@pytest.mark.parametrize(("task", "expected"), [("", {"Paths"}), ("add a migration", {"Paths", "Migrations"})])
def test_of_long_rules_only_the_opening_and_the_sections_that_bear_are_chosen(repo, task, expected):
    bodies = {"Releases": "Tag it. " * 400, "Paths": "Keep `api/` thin.", "Migrations": "Never edit an old one."}
    text = "# Rules\nBe brief.\n" + "".join(f"## {title}\n{body}\n" for title, body in bodies.items())

    def chosen(snapshot):
        return notes.bearing_sections(
            snapshot, notes.Library(snapshot).note("AGENTS"), [snapshot.known("api/b.py")], task
        )

    lines, left_out = repo.write(CODE | {"AGENTS.md": text}).workspace._source.read(chosen)
    shown = {text.split("\n")[at - 1] for at in lines}
    assert {line[3:] for line in shown if line.startswith("## ")} == expected and "Be brief." in shown
    assert left_out == len(bodies) - len(expected)
