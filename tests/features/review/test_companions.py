import pytest


def companions(repo):
    return {each.path: each for each in repo.workspace.review().companions}


def likely(repo):
    return [path for path, each in companions(repo).items() if each.likely]


def in_step(repo, times, *paths):
    for number in range(times):
        repo.write({path: f"{path.partition('.')[0]} = {number}\n" for path in paths}).commit()


@pytest.fixture
def site(repo):
    return repo.write({"alpha.py": "alpha = 'a'\n", "omega.js": "omega = 'o'\n", "other.py": "z = 0\n"}).commit()


def test_a_file_that_always_changed_too_is_likely_until_the_change_has_it(site):
    in_step(site, 8, "alpha.py", "omega.js")
    site.write({"alpha.py": "alpha = 99\n"})
    assert likely(site) == ["omega.js"]
    assert companions(site)["omega.js"].why.startswith("in 8 of the last 8 commits to alpha.py")
    site.write({"omega.js": "omega = 99\n"})
    assert not companions(site)


def test_one_commit_together_is_not_enough_to_interrupt(site):
    in_step(site, 1, "alpha.py", "omega.js")
    site.write({"alpha.py": "alpha = 99\n"})
    assert not likely(site)


def test_sweeps_tie_no_files_together(site):
    in_step(site, 4, "alpha.py", "omega.js", *(f"n{number}.txt" for number in range(45)))
    site.write({"alpha.py": "alpha = 99\n"})
    assert "omega.js" not in companions(site)


def test_history_is_followed_across_a_rename_that_is_part_of_the_change(site):
    site.write({"alpha.py": "".join(f"line{number} = 0\n" for number in range(9))}).commit()
    for number in range(8):
        site.replace("alpha.py", f"line{number} = 0", f"line{number} = 1")
        site.write({"omega.js": f"omega = {number}\n"}).commit()
    site.git("mv", "alpha.py", "first.py")
    site.replace("first.py", "line8 = 0", "line8 = 1")
    assert "8 of the last 9 commits" in companions(site)["omega.js"].why


def test_a_denied_file_is_never_named(site):
    in_step(site, 4, "alpha.py", "omega.js")
    site.write({".knowledge/config.toml": 'deny = ["omega.js"]\n'}).commit()
    site.write({"alpha.py": "alpha = 99\n"})
    assert "omega" not in site.run("review", "--json").stdout


def test_a_new_file_needs_what_its_neighbours_needed(site):
    for number in range(5):
        site.write({f"plugins/p{number}.py": f"n = {number}\n", "omega.js": f"omega = {number}\n"}).commit()
    site.write({"plugins/fresh.py": "n = 9\n"})
    assert "5 of the last 5 commits that added a file to plugins/" in companions(site)["omega.js"].why


STRUCTURES = {
    "a type's twin": (
        {
            "server/ship.py": "class ShipRow:\n    hull_number: str\n    home_port: str\n    gross_tons: int\n",
            "app/api.ts": "export interface Vessel {\n  hullNumber: string;\n  homePort: string;\n  grossTons: number;\n}\n",
        },
        ("server/ship.py", "    gross_tons", "    call_sign: str\n    gross_tons"),
        ("app/api.ts", "not `call_sign`"),
    ),
    "another list of an enum's members": (
        {
            "core/state.py": "class State:\n    IN_PORT = 1\n    AT_SEA = 2\n    LAID_UP = 3\n",
            "ui/labels.vue": "<i>{{ { inPort: 'a', atSea: 'b', laidUp: 'c' }[x] }}</i>\n",
        },
        ("core/state.py", "    LAID_UP = 3\n", "    LAID_UP = 3\n    IN_DOCK = 4\n"),
        ("ui/labels.vue", "not `IN_DOCK`"),
    ),
    "another implementation": (
        {
            "base/store.py": "class Store:\n    def put(self, row): ...\n",
            "one/disk.py": "from base.store import Store\nclass Disk(Store):\n    def put(self, row):\n        return 1\n",
            "two/cloud.py": "from base.store import Store\nclass Cloud(Store):\n    def put(self, row):\n        return 2\n",
        },
        ("one/disk.py", "return 1", "return 3"),
        ("two/cloud.py", "overrides base/store.py::Store.put"),
    ),
    "a function's test": (
        {"lib/tide.py": "def height():\n    return 1\n", "tests/test_tide.py": "def test_it():\n    assert True\n"},
        ("lib/tide.py", "return 1", "return 2"),
        ("tests/test_tide.py", "the test of lib/tide.py"),
    ),
    "a function's template": (
        {"app/views.py": "def crew_list():\n    return 1\n", "templates/crew_list.html": "<p></p>\n"},
        ("app/views.py", "return 1", "return 2"),
        ("templates/crew_list.html", "app/views.py::crew_list"),
    ),
    "a name that is used and not defined": (
        {
            "conf/limits.py": "MAX_CREW = 9\n",
            "app/hire.py": "from conf import limits\ndef hire():\n    return limits.MAX_CREW\n",
        },
        ("app/hire.py", "limits.MAX_CREW", "limits.MAX_CREW - limits.SPARE_BUNKS"),
        ("conf/limits.py", "SPARE_BUNKS"),
    ),
    "a copy of a mended line": (
        {"a/one.sh": "rsync --archive source/ target/\n", "b/two.sh": "echo\nrsync --archive source/ target/\n"},
        ("a/one.sh", "--archive", "--archive --delete"),
        ("b/two.sh", "line 2"),
    ),
}


@pytest.mark.parametrize(("files", "edit", "expected"), STRUCTURES.values(), ids=STRUCTURES)
def test_structure_needs_no_history(site, files, edit, expected):
    site.write(files).git("add", "-A")
    site.git("commit", "-q", "--amend", "--no-edit")
    site.replace(*edit)
    path, evidence = expected
    assert evidence in companions(site)[path].why


def test_keywords_are_no_evidence_in_a_small_repository(site):
    site.write({"a/one.py": "def f():\n    return 1\n", "b/two.js": "function g() {\n  return 1;\n}\n"})
    site.git("add", "-A")
    site.git("commit", "-q", "--amend", "--no-edit")
    site.replace("a/one.py", "return 1", "return 2")
    assert not companions(site)
