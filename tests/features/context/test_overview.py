import json

import pytest
import toktok
from repository import note

import kenning

KEY = "AKIA" + "Q7" * 8
README = """\
> Sponsored by someone, with thanks to all of them.

<table><tr><td>

Our sponsors make fine things.

</td></tr></table>

<h1 align="center">The ferry project page</h1>

[![build](https://example.org/b.svg)](https://example.org) [Docs and more docs](docs) | [Chat](chat)

Ferry
=====
Ferry **books** [crossings](docs/crossings.md)
for cars &amp; people.

A second paragraph of prose.

```python
run test
```

```sh
$ npm run build
scripts/test   # all of them
```
"""


def functions(count):
    return "".join(f"def step_{n}():\n    return {n}\n" for n in range(count))


@pytest.fixture
def ferry(repo):
    user = "from ferry.fares.table import fare\n\nfare()\n"
    return repo.write(
        {
            "README.md": README,
            "docs/agents.md": "On travel agents.\n",
            "AGENTS.md": "Be brief.\n",
            "pyproject.toml": '[project]\nname = "ferry"\nscripts = {book = "ferry.desk:book"}\n[tool.pytest]\na = 1\n',
            "Makefile": ".PHONY: test\nX := 1\nclean:\n\trm -r out\ntest: clean\n\t@pytest -q\n",
            ".github/workflows/ci.yml": "jobs:\n  a:\n    steps:\n      - name: Run the test\n        run: uv run pytest -x\n",
            "ferry/desk.py": "def book():\n    pass\n",
            "ferry/fares/__init__.py": '"""What a crossing costs. More of it."""\n',
            "ferry/fares/table.py": "def fare():\n    pass\n" + functions(40),
            **{f"ferry/decks/deck{n}.py": user + functions(5) for n in range(3)},
            "tests/test_desk.py": "def test_book():\n    pass\n" + functions(60),
            "web/package.json": json.dumps({"bin": {"kiosk": "./kiosk.js"}, "scripts": {"x": "y", "dev": "vite"}}),
            "web/yarn.lock": "",
            "_examples/a/trip.py": "def main():\n    pass\n",
            "scripts/release.py": "def main():\n    pass\n",
            "docs/Makefile": "html:\n\tsphinx-build\n",
            "web/kiosk.js": "run();\n",
        }
    )


def test_it_says_what_the_project_is_and_lists_its_parts_by_weight(ferry):
    overview = ferry.workspace.overview()
    assert overview.about == "Ferry books crossings for cars & people."
    whole, fares, decks, tests, *_ = overview.parts
    assert (whole.path, whole.files, whole.holds) == (
        "ferry/",
        6,
        ("desk.py",),
    ) and "\n fares/ 2 files" in overview.text
    assert (fares.path, fares.about, fares.holds[0]) == ("ferry/fares/", "What a crossing costs.", "table.py")
    assert (decks.path, decks.files, decks.lines, tests.path) == ("ferry/decks/", 3, 39, "tests/")
    assert not overview.cut and {"README.md", "Makefile"} <= set(overview.paths)


def test_it_names_entry_points_guides_and_the_most_used(ferry):
    assert [(item.id, item.role, item.why) for item in ferry.workspace.overview().items] == [
        ("ferry/desk.py::book", "entry point", "command book"),
        ("web/kiosk.js", "entry point", "command kiosk"),
        ("AGENTS.md", "read first", ""),
        ("ferry/fares/table.py::fare", "most used", "in 3 files"),
    ]


def test_it_says_how_to_build_and_test_and_what_is_only_usual(ferry):
    overview = ferry.workspace.overview()
    assert [(each.path, each.commands, each.declared) for each in overview.routines] == [
        ("README.md", ("scripts/test", "npm run build"), True),
        ("Makefile", ("make test", "make clean"), True),
        ("pyproject.toml", ("pytest",), False),
        ("web/package.json", ("yarn run dev", "yarn run x"), True),
        (".github/workflows/ci.yml", ("uv run pytest -x",), True),
    ]
    assert (
        "1 file of tests, in tests/\n" in overview.text and "Makefile: make test (pytest -q), clean\n" in overview.text
    )


def test_a_folder_gets_its_own_parts_and_notes_and_the_commands_above_it(ferry):
    ferry.write(note("decision-fares", anchors="[ferry/fares/]") | note("gotcha-decks", anchors="[ferry/decks/]"))
    ferry.write(
        note("constraint-all", anchors="[ferry/]") | note("decision-old", anchors="[ferry/]", status="rejected")
    )
    overview = ferry.workspace.overview("./ferry/fares")
    assert overview.about == "What a crossing costs. More of it."
    assert [(item.id, item.why) for item in overview.items if item.role == "read first"] == [
        ("AGENTS.md", ""),
        ("constraint-all", "unverified, uncommitted: all"),
        ("decision-fares", "unverified, uncommitted: fares"),
    ]
    assert overview.routines[0].path == "Makefile"


def test_a_library_without_a_readme_is_described_by_its_heaviest_part(repo):
    manifest = '[package]\nname = "hull"\ndescription = "Keeps the water out."\n'
    repo.write({"hull/Cargo.toml": manifest, "hull/src/lib.rs": "pub fn a() {}\n" * 9, "oar/a.rs": "fn b() {}\n"})
    overview = repo.workspace.overview()
    assert "hull/Cargo.toml: Keeps the water out." in overview.text
    assert [(item.id, item.why) for item in overview.items] == [("hull/src/lib.rs", "package root")]


def test_a_small_budget_is_kept_and_what_it_cuts_is_marked(ferry):
    overview = ferry.workspace.overview(budget=200)
    assert toktok.batch_count([overview.text], "o200k_base")[0] <= overview.tokens <= 200
    assert overview.cut and "\n...\n" in overview.text and overview.text.endswith("raise --budget or give a folder\n")
    with pytest.raises(kenning.InsufficientBudget) as raised:
        ferry.workspace.overview(budget=10)
    assert ferry.workspace.overview(budget=raised.value.needed).about


def test_only_the_heaviest_folders_are_parts_and_the_others_are_named_or_counted(repo):
    overview = repo.write(
        {f"src/lib/p{n}/a.py": functions(n + 1) for n in range(30)} | {"src/b.py": "b = 1\n"}
    ).workspace.overview()
    assert [part.path for part in overview.parts] == ["src/lib/", *(f"src/lib/p{n}/" for n in range(29, 20, -1))]
    assert overview.parts[0].holds[0] == "p20/" and " p9/ +9\n p29/ " in overview.text
    assert "\nalso: src/b.py\n" in overview.text


def test_it_keeps_to_the_scope_masks_secrets_and_survives_broken_manifests(ferry):
    ferry.commit().write({".knowledge/config.toml": 'deny = ["ferry/fares/", "web/kiosk.js"]\n'})
    ferry.write({"README.md": f"Use the key {KEY} here\x1b[2J.\n", "pyproject.toml": "[", "Cargo.toml": "bin = 1"})
    now, then = ferry.workspace.overview(), kenning.Workspace(ferry.root, at="HEAD").overview()
    assert "[masked AWS key]" in now.about and KEY not in repr(now) and "\x1b" not in now.text
    assert then.about.startswith("Ferry books") and "fares" not in repr(now) + repr(then)


def test_an_empty_workspace_has_one_and_a_file_is_sent_to_outline(repo):
    assert repo.workspace.overview().text == "./ 0 files, 0 lines\n"
    with pytest.raises(kenning.BadRequest, match=r"kenning outline a\.py"):
        repo.write({"a.py": ""}).workspace.overview("a.py")
