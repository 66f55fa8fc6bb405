import pytest
from repository import Repository

import kenning

FILES = {
    "fare.py": "def fare(miles):\n    return miles * 3\n\n\ndef tip():\n    return 1\n",
    "till.py": "from fare import fare\n\n\ndef charge():\n    return fare(2)\n",
    "test_fare.py": "from fare import fare\n\n\ndef test_fare():\n    assert fare(1) == 3\n",
    "guide.md": "# Prices\n\n`fare` is linear.\n",
}


@pytest.fixture
def taxi(repo):
    return repo.write(FILES).commit()


@pytest.fixture
def ruled(taxi):
    taxi.workspace.note.new("decision", "rate", anchor="fare.py::fare", text="A mile costs 3, by law: `miles * 3`.")
    return taxi.commit()


def users(repo, **options):
    return [each.id for each in repo.workspace.review(**options).users]


def test_one_answer_has_the_error_the_page_and_the_test(ruled):
    ruled.replace("fare.py", "* 3", "* 4")
    review = ruled.workspace.review()
    assert not review.ok and [(each.id, each.problem) for each in review.problems] == [("decision-rate", "stale")]
    assert "+    return miles * 4" in review.notes[0].diff
    assert [each.id for each in (*review.docs, *review.tests)] == ["guide.md#prices", "test_fare.py::test_fare"]
    done = ruled.run("review")
    assert done.returncode == 1 and done.stdout.startswith("error stale decision-rate")
    assert done.stdout.count("miles * 4") == 1


def test_an_error_from_before_the_change_does_not_fail_it(ruled):
    ruled.replace("fare.py", "* 3", "* 4")
    ruled.commit().replace("fare.py", "return 1", "return 2")
    assert ruled.workspace.review().ok and not ruled.workspace.review("HEAD~").ok


@pytest.mark.parametrize("new", ["miles * 3  # in euros", "(\n        miles * 3\n    )"])
def test_a_harmless_change_gets_one_line(ruled, new):
    ruled.replace("fare.py", "miles * 3", new)
    (line,) = ruled.run("review").stdout.splitlines()
    assert line.endswith("only in comments and layout; no errors")


def test_a_change_of_indentation_can_be_more_than_layout(taxi):
    taxi.write({"loop.py": "for x in y:\n    a()\n    b()\n"}).commit().replace("loop.py", "    b()", "b()")
    assert not taxi.workspace.review().harmless


def test_a_page_that_the_change_has_edited_is_not_listed(taxi):
    taxi.replace("fare.py", "* 3", "** 2")
    taxi.replace("guide.md", "linear", "square")
    assert not taxi.workspace.review().docs


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [("miles, zone", ["till.py::charge"]), ("miles, zone=max(1, 2)", []), ("miles, *rest", []), ("\n    miles,\n", [])],
)
def test_a_caller_is_left_behind_by_a_parameter_that_it_must_give(taxi, parameters, expected):
    taxi.replace("fare.py", "fare(miles)", f"fare({parameters})")
    taxi.replace("test_fare.py", "fare(1)", "fare(1, 1)")
    assert users(taxi) == expected


def test_the_users_of_a_renamed_function_are_left_behind(taxi):
    taxi.write(
        {"notes.py": "# fare is cheap\nx = 'fare'\n", "van.py": "class V:\n    def go(self):\n        self.fare\n"}
    )
    taxi.write({"bus.py": "def fare():\n    return fare\n"}).commit()
    taxi.replace("fare.py", "def fare", "def price")
    taxi.write({"test_fare.py": "from fare import price\n\n\ndef test_fare():\n    assert price(1) == 3\n"})
    assert users(taxi) == ["till.py::charge"]


@pytest.mark.parametrize(
    ("path", "gone", "rest"),
    [
        (
            "a.py",
            "def tip():\n    pass\n",
            "def loop(xs):\n    return [tip for tip in xs]\ndef given(tip):\n    return tip()\n"
            "def keyword():\n    return dict(tip=1)\ndef user():\n    return dict(tip=tip)\n",
        ),
        (
            "a.ts",
            "function tip() {}\n",
            "function loop(xs) { for (const [tip, n] of xs) f(tip) }\nfunction given(tip) { return tip() }\n"
            "function key() { return { tip: 1 } }\nfunction user() { return f(tip) }\n",
        ),
        (
            "a.go",
            "func tip() {}\n",
            "package a\nfunc local() { tip := 1; f(tip) }\nfunc given(tip int) { f(tip) }\nfunc user() { f(tip) }\n",
        ),
    ],
)
def test_a_local_name_is_no_user_of_a_removed_function(repo, path, gone, rest):
    repo.write({path: rest + gone}).commit().write({path: rest})
    assert users(repo) == [f"{path}::user"]


@pytest.mark.parametrize(
    ("gone", "rest"),
    [
        ("class Tip {}\n", "function user(given: Tip) {}\n"),
        ("type Tip = number\n", "function user() { const all: Array<Tip> = []; let one: Tip = 1 }\n"),
        ("function tip() {}\n", "function user(given = tip) {}\n"),
        ("function tip() {}\n", "function user(some) { return some ? tip : null }\n"),
    ],
)
def test_a_type_or_a_value_that_is_only_named_binds_nothing(repo, gone, rest):
    repo.write({"a.ts": rest + gone}).commit().write({"a.ts": rest})
    assert users(repo) == ["a.ts::user"]


def test_a_signature_that_follows_a_renamed_class_leaves_nobody_behind(taxi):
    ride = "class Ride:\n    miles = 2\n    stops = []\n\n\ndef plan() -> Ride:\n    return Ride()\n"
    taxi.write({"ride.py": ride, "go.py": "from ride import plan\n\n\ndef go():\n    return plan()\n"}).commit()
    assert users(taxi.write({"ride.py": ride.replace("Ride", "Trip")})) == []
    assert users(taxi.write({"ride.py": ride.replace("-> Ride", "-> list[Ride]")})) == ["go.py::go"]


def test_a_definition_that_is_no_longer_exported_leaves_its_importers_behind(repo):
    prices = "export function price(a) { return a }\nexport const rate = 3\n"
    till = 'import { price, rate } from "./prices"\nexport function f() { return price(rate) }\n'
    repo.write({"prices.ts": prices, "till.ts": till}).commit()
    hidden = prices.replace("export ", "")
    left = repo.write({"prices.ts": hidden}).workspace.review().users
    assert [(each.id, each.signature_now) for each in left] == [
        ("till.ts::f", "function price(a)"),
        ("till.ts::f", "const rate = 3"),
    ]
    assert users(repo.write({"prices.ts": hidden + "export { price, rate }\n"})) == []


def test_only_a_narrower_visibility_leaves_callers_behind(repo):
    scale, shop = (
        "class Scale { int weigh() { return 1; } }\n",
        "class Shop { int sell(Scale s) { return s.weigh(); } }\n",
    )
    repo.write({"Scale.java": scale, "Shop.java": shop}).commit()
    assert users(repo.write({"Scale.java": scale.replace("int", "public int")})) == []
    assert users(repo.write({"Scale.java": scale.replace("int", "private int")})) == ["Shop.java::Shop.sell"]


def test_only_a_decorator_that_changes_the_call_leaves_callers_behind(repo):
    box = "class Box:\n    def size(self):\n        return 1\n"
    repo.write({"box.py": box, "use.py": "from box import Box\ndef weigh():\n    return Box().size()\n"}).commit()
    assert users(repo.write({"box.py": box.replace("    def", "    @logged\n    def")})) == []
    (left,) = repo.write({"box.py": box.replace("    def", "    @property\n    def")}).workspace.review().users
    assert (left.id, left.signature_now) == ("use.py::weigh", "@property def size(self)")
    repo.commit().replace("box.py", "@property", "@functools.cached_property")
    assert users(repo) == []


def test_a_function_that_moved_with_its_imports_leaves_nobody_behind(taxi):
    taxi.git("mv", "fare.py", "prices.py")
    for path in ("till.py", "test_fare.py"):
        taxi.replace(path, "from fare", "from prices")
    assert users(taxi) == []


def test_a_declared_companion_is_likely_and_an_error(taxi):
    taxi.workspace.link("fare.py::tip", "changes_with", "guide.md#prices")
    taxi.commit().replace("fare.py", "return 1", "return 2")
    review = taxi.workspace.review()
    assert not review.ok and (review.companions[0].path, review.companions[0].likely) == ("guide.md", True)


@pytest.mark.parametrize("revision", ["main", "main...", "main...HEAD"])
def test_a_branch_is_not_blamed_for_what_main_gained(taxi, revision):
    taxi.git("branch", "topic")
    taxi.replace("fare.py", "fare(miles)", "fare(miles, zone)")
    taxi.commit().git("checkout", "-q", "topic")
    taxi.write({"new.py": "x = 1\n"}).commit()
    review = taxi.workspace.review(revision)
    assert (review.files, review.users) == (1, ())


def test_staged_judges_what_git_would_commit(taxi):
    taxi.replace("fare.py", "fare(miles)", "fare(miles, zone)")
    taxi.git("add", "fare.py")
    taxi.replace("till.py", "fare(2)", "fare(2, 1)")
    assert "till.py::charge" in users(taxi, staged=True) and "till.py::charge" not in users(taxi)


def test_a_draft_is_reviewed_as_if_it_were_committed(taxi):
    drafting = kenning.Workspace(taxi.root, writer="w")
    drafting.draft.write("fare.py::fare", "def fare(miles, zone):\n    return miles * zone\n")
    assert len(drafting.review().users) == 2 and taxi.workspace.review().files == 0


def test_an_earlier_commit_is_reviewed_at_its_own_state(taxi):
    taxi.replace("fare.py", "fare(miles)", "fare(miles, zone)")
    taxi.commit().replace("till.py", "fare(2)", "fare(2, 1)")
    taxi.write({"logo.png": b"\x89PNG\0"}).commit()
    review = kenning.Workspace(taxi.root, at="HEAD~").review("HEAD~2")
    assert (review.files, len(review.users)) == (1, 2)


def test_each_list_says_what_the_limit_cut(taxi):
    taxi.replace("fare.py", "fare(miles)", "fare(miles, zone)")
    review = taxi.workspace.review(limit=1)
    assert (len(review.users), review.more["users"]) == (1, 1)


def test_annotations_are_the_only_lines_that_github_takes_for_commands(ruled):
    ruled.write({"test_fare.py": FILES["test_fare.py"] + "\n\ndef test_more():\n    fare(2)\n"}).commit()
    ruled.replace("fare.py", "fare(miles):\n    return miles * 3", "fare(miles, zone):\n    return zone")
    lines = ruled.run("review", "--format", "github").stdout.splitlines()
    commands = [line.split()[0] for line in lines if line.lstrip().startswith("::")]
    assert commands[0] == "::error" and set(commands) <= {"::error", "::warning", "::notice"}
    assert any(line.startswith("::warning file=till.py,line=5,") for line in lines)


def test_before_the_first_commit_all_is_new(repo):
    review = repo.write(FILES).workspace.review()
    assert (review.ok, review.base, review.files) == (True, None, len(FILES))


def test_an_unknown_revision_and_a_folder_without_git_are_refused(taxi, tmp_path):
    with pytest.raises(kenning.BadRequest, match="not a commit"):
        taxi.workspace.review("nowhere")
    with pytest.raises(kenning.BadRequest, match="git"):
        Repository(tmp_path / "plain", git=False).write(FILES).workspace.review()


def test_both_commands_work_in_a_batch(taxi):
    taxi.replace("fare.py", "* 3", "* 4")
    reviewed, explained = taxi.json("batch", "-", stdin="review\nwhy fare.py::fare\n")["items"]
    assert reviewed["result"]["files"] == 1 and explained["result"]["block"]["id"] == "fare.py::fare"


def test_a_deleted_file_whose_content_the_clone_lacks_does_not_stop_it(taxi):
    blob = taxi.write({"film.bin": b"\0\1"}).commit().git("rev-parse", "HEAD:film.bin").strip()
    (taxi.root / ".git" / "objects" / blob[:2] / blob[2:]).unlink()
    (taxi.root / "film.bin").unlink()
    taxi.replace("fare.py", "fare(miles)", "fare(miles, zone)")
    assert "till.py::charge" in users(taxi)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("Makefile", b"all:\n\techo a\n", b"all:\n    echo a\n"),
        ("run.py", b"#!/usr/bin/python\nx = 1\n", b"#!/usr/bin/python\r\nx = 1\r\n"),
        (
            "one.py",
            b'def f():\n    """\n    >>> f()\n    1\n    """\n',
            b'def f():\n    """\n    >>> f()\n    2\n    """\n',
        ),
        ("tool.py", b"# /// script\n# a = [1]\n# ///\n", b"# /// script\n# a = [2]\n# ///\n"),
    ],
)
def test_layout_and_comments_that_can_break_something_are_not_harmless(repo, path, old, new):
    assert not repo.write({path: old}).commit().write({path: new}).workspace.review().harmless


def test_a_change_of_mode_is_a_change(taxi):
    (taxi.root / "till.py").chmod(0o755)
    assert taxi.workspace.review().files == 1


@pytest.mark.parametrize(
    ("edit", "expected"),
    [(("x = 1", "x = 2"), ["till.py::charge"]), (("        x,\n", "        x,\n        1,\n"), [])],
)
def test_only_an_edit_to_the_call_itself_mends_a_caller(taxi, edit, expected):
    taxi.write({"till.py": "from fare import fare\ndef charge():\n    x = 1\n    return fare(\n        x,\n    )\n"})
    taxi.commit().replace("fare.py", "fare(miles)", "fare(miles, zone)")
    taxi.replace("test_fare.py", "fare(1)", "fare(1, 1)")
    taxi.replace("till.py", *edit)
    assert users(taxi) == expected


def test_a_comment_mark_in_a_string_hides_no_user(taxi):
    taxi.write({"sign.py": "import fare\ndef show():\n    print('#', fare.tip())\n"}).commit()
    taxi.replace("fare.py", "def tip", "def extra")
    assert users(taxi) == ["sign.py::show"]


def test_a_file_that_no_longer_parses_is_a_warning(taxi):
    review = taxi.write({"till.py": FILES["till.py"] + "def broken(:\n"}).workspace.review()
    assert review.ok and [(each.path, each.problem) for each in review.problems] == [("till.py", "broken")]


def test_annotations_of_a_project_in_a_subfolder_have_paths_from_the_top(repo):
    repo.write({f"app/{path}": text for path, text in {**FILES, ".knowledge/config.toml": ""}.items()}).commit()
    repo.replace("app/fare.py", "fare(miles)", "fare(miles, zone)")
    assert "::warning file=app/till.py," in repo.run("-C", "app", "review", "--format", "github").stdout
