import os
import re

import pytest
from repository import ids

import kenning

KEY = "AKIA" + "Q7" * 8


def lines(found):
    return [(item.id, each.line) for item in found.items for each in item.matches]


@pytest.fixture
def depot(repo):
    return repo.write(
        {
            "depot/crates.py": """
                import weights

                class Crate:
                    weight = 0

                    def load(self, weight):
                        self.weight += weight
                        return self

                print(weights)
                """,
            "a_guide.md": "# Guide\n\n## Limits\n\nWeight matters.\n",
            "checks/test_crates.py": "def test_weight():\n    pass\n",
            "sizes.json": '{\n"weight": 2,\n"box": {"height": 1, "width": 3}\n}\n',
        }
    )


def test_a_line_is_under_its_innermost_block_and_source_comes_first(depot):
    assert lines(depot.workspace.grep("weight", ignore_case=True)) == [
        ("depot/crates.py", 1),
        ("depot/crates.py", 10),
        ("depot/crates.py::Crate.weight", 4),
        ("depot/crates.py::Crate.load", 6),
        ("depot/crates.py::Crate.load", 7),
        ("sizes.json::weight", 2),
        ("checks/test_crates.py::test_weight", 1),
        ("a_guide.md#limits", 5),
    ]


def test_the_text_says_a_path_once_and_takes_ripgreps_flags(depot):
    assert depot.run("grep", "-nw", "weight", "depot", "--limit", "2").stdout.splitlines()[::2] == [
        "depot/crates.py::Crate.weight",
        " ::Crate.load",
        "1 more line in 1 file; give a folder, use -l, or raise --limit",
    ]
    around = depot.run("grep", "-F", "+=", "-A1", "-B", "1").stdout.splitlines()[1:]
    assert around == ["6-    def load(self, weight):", "7:        self.weight += weight", "8-        return self"]
    assert depot.run("grep", "-il", "weight", "-g", "!*.py").stdout == "sizes.json\na_guide.md\n"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"within": "Crate.load"}, ["depot/crates.py::Crate.load"]),
        ({"within": ["checks/", "sizes.json"]}, ["sizes.json::weight", "checks/test_crates.py::test_weight"]),
        ({"path": "*.json"}, ["sizes.json::weight"]),
        ({"path": ["*.py", "!depot"]}, ["checks/test_crates.py::test_weight"]),
        ({"kind": "method"}, ["depot/crates.py::Crate.load"]),
        ({"kind": "function", "files_with_matches": True}, ["checks/test_crates.py"]),
    ],
)
def test_places_globs_and_kinds_narrow_it(depot, options, expected):
    assert ids(depot.workspace.grep("weight", **options)) == expected


def test_a_line_that_two_blocks_share_is_under_the_one_that_holds_both(depot):
    assert lines(depot.workspace.grep("height")) == [("sizes.json::box", 3)]


def test_no_line_around_the_matches_is_given_twice(depot):
    found = depot.workspace.grep("weight", "depot", before_context=2, after_context=2)
    numbers = [each.line for item in found.items for each in (*item.matches, *item.context)]
    assert sorted(numbers) == list(range(1, 11))


def test_what_a_limit_cuts_is_counted(depot):
    found = depot.workspace.grep("weight", limit=3)
    assert (len(lines(found)), found.more, found.more_files, found.counted) == (3, 4, 3, True)
    assert depot.workspace.grep("weight", files_with_matches=True, limit=1).more == 2
    endless = depot.write({"log.csv": "weight\n" * 10_100}).workspace.grep("weight")
    assert (endless.more, endless.counted) == (10_000, False)


def test_a_long_line_is_cut_around_its_match(repo):
    repo.write({"a.txt": "needles " + "wordy " * 100 + "needle " + "wordy " * 100 + "\nshort\n" * 20})
    ((match,),) = (item.matches for item in repo.workspace.grep("needle", word_regexp=True).items)
    assert match.text.startswith("...") and match.text.endswith("...") and "needle" in match.text
    assert len(match.text) < 170


def test_files_as_people_save_them_are_searched(repo):
    text = "première ligne\nété à Noël\n"
    saved = {"crlf": text.replace("\n", "\r\n").encode(), "cr": text.replace("\n", "\r").encode()}
    saved |= {encoding: text.encode(encoding) for encoding in ("utf-16", "utf-8-sig")}
    repo.write({f"{name}.txt": content for name, content in saved.items()})
    for pattern, line in (("^premi.re ligne$", 1), ("^été à Noël$", 2)):
        found = repo.workspace.grep(pattern).items
        assert [(each.line, each.text) for item in found for each in item.matches] == [
            (line, text.split("\n")[line - 1])
        ] * len(saved)


def test_it_sees_the_past_a_draft_and_an_edit_of_the_same_size(depot):
    depot.commit().workspace.index()
    kenning.Workspace(depot.root, writer="w").draft.write("sizes.json", '{"drafted": 1}\n')
    before = (depot.root / "a_guide.md").stat()
    depot.replace("a_guide.md", "matters", "MATTERS")
    os.utime(depot.root / "a_guide.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ids(depot.workspace.grep("matters|drafted")) == []
    assert ids(kenning.Workspace(depot.root, at="HEAD").grep("matters")) == ["a_guide.md#limits"]
    assert ids(kenning.Workspace(depot.root, writer="w").grep("drafted|height")) == ["sizes.json::drafted"]


def test_a_batch_keeps_its_snapshot_when_a_file_changes_under_it(depot):
    depot.commit()

    def edit(_):
        depot.write({"a_guide.md": "other\n"})

    answers = depot.workspace.batch([edit, lambda held: held.grep("matters|other")])
    assert ids(answers.items[1].result) == ["a_guide.md#limits"]


def test_what_is_out_of_scope_is_not_searched_even_in_the_past(repo):
    repo.write({"vault/a.txt": "needle\n", ".env": "needle\n", "b.txt": "needle\n"}).commit().workspace.index()
    repo.write({".knowledge/config.toml": 'deny = ["vault/"]\n'})
    for at in (None, "HEAD", "@1"):
        assert [item.path for item in kenning.Workspace(repo.root, at=at).grep("needle").items] == ["b.txt"]
    for place in ("vault/a.txt", "vault"):
        with pytest.raises(kenning.OutOfScope):
            repo.workspace.grep("needle", place)


def test_ripgreps_flag_for_lines_on_both_sides_is_explained(depot):
    assert "write -A 2 -B 2" in depot.run("grep", "-C", "2", "weight").stderr


def test_a_glob_that_fits_no_file_is_not_taken_for_no_match(depot):
    with pytest.warns(kenning.KenningWarning, match="none was searched"):
        depot.workspace.grep("weight", path="nowhere/*")


def test_a_path_that_is_both_here_and_at_the_root_gets_a_warning(depot):
    done = depot.write({"depot/sizes.json": "{}"}).run("grep", "weight", "sizes.json", "-C", "depot")
    assert done.stdout.startswith("sizes.json::weight") and "write ./sizes.json" in done.stderr


def test_secrets_are_found_and_shown_masked(repo):
    body = "MIIEvQ" * 10
    repo.write({"a.py": f'ID = "{KEY}"\nPEM = """-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----"""\n'})
    shown = repo.run("grep", "AKIA|MIIE", "--json").stdout + repo.run("search", f"{KEY} {body}").stdout
    assert KEY not in shown and body not in shown
    assert "[masked AWS key]" in shown and "[masked private key]" in shown


def test_generated_files_are_counted_and_stored_text_is_fenced(repo):
    repo.write({"a.py": "needle = 1\n", "lib.min.js": "needle();" * 900})
    stored = repo.workspace.capture("a needle\x1b[2J")
    assert repo.run("grep", "needle").stdout.splitlines()[2:] == [
        stored.id,
        "1:| a needle\\x1b[2J",
        "generated or large, so try rg on: lib.min.js",
    ]
    assert repo.commit().workspace.grep("thread").unsearched == 0
    assert kenning.Workspace(repo.root, at="HEAD").grep("thread").unsearched == 1


def test_only_a_costly_block_has_its_cost_in_the_text(repo):
    repo.write({"a.py": "def long():\n" + "    step(1, 2)\n" * 200 + "    needle()\n"})
    assert re.fullmatch(r"a\.py::long \d{4}t\n202:needle\(\)\n", repo.run("grep", "needle").stdout)


@pytest.mark.parametrize("options", [{"after_context": -1}, {"limit": 0}, {"kind": "nothing"}, {"within": "nowhere/"}])
def test_a_bad_request_is_refused(depot, options):
    with pytest.raises(kenning.BadRequest):
        depot.workspace.grep("weight", **options)


def test_a_search_hit_has_its_best_line(depot):
    depot.write({"depot/doors.py": 'def shut(door):\n    door.lock()\n    raise Jammed("the door hinge is rusty")\n'})
    (match,) = depot.workspace.search("rusty door").items[0].matches
    assert (match.line, match.text) == (3, '    raise Jammed("the door hinge is rusty")')
    assert depot.run("search", "rusty door").stdout.splitlines()[0].endswith(f"t 3:{match.text.strip()}")
    assert depot.run("search", "shut").stdout.splitlines()[0].endswith("t def shut(door)")


def test_confirmations_are_searched_only_where_they_are_asked_for(depot):
    depot.workspace.note.new("gotcha", "heavy", anchor="Crate.load", text="It never refuses.")
    assert ids(depot.workspace.grep(r"Crate\.load")) == ["gotcha-heavy"]
    folders = {each.path.split("/")[1] for each in depot.workspace.grep(r"Crate\.load", ".knowledge").items}
    assert folders == {"confirmations", "entities"}
