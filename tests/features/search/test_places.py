"""What puts a block first besides its own words: history, bridges, and the sort of file that it is in."""

import json

import pytest
from repository import ids

from kenning.features.search import Area, area_of

LAYERS = ("server/registry.py", "web/form.js", "web/panel.html")


@pytest.fixture
def alerts(repo):
    """Each channel was added in three layers, of which none says "channel"."""
    others = {f"server/part{n}.py": f"def step{n}():\n    return {n}\n" for n in range(12)}
    repo.write(others | dict.fromkeys(LAYERS, "")).commit("Start")
    for name in ("pager", "fax"):
        repo.write({path: f"{repo.text(path)}{name}_option = 1\n" for path in LAYERS}).commit(f"Add the {name} channel")
    repo.write({"server/part0.py": "def step0():\n    return -1\n"}).commit("Count down")
    return repo


def test_a_feature_gets_the_files_of_like_commits_and_the_last_such_commit(alerts):
    hits = alerts.workspace.search("Add a telegram channel").items
    assert {hit.path for hit in hits[:3]} == set(LAYERS) and all("precedent" in hit.why for hit in hits[:3])
    packet = alerts.workspace.context("Add a telegram channel", budget=600)
    assert set(LAYERS) <= {item.path for item in packet.items}
    assert [item.text.strip("|\n ") for item in packet.items if item.id.startswith("commit:")] == [
        "Add the fax channel"
    ]
    assert alerts.workspace.packet.show(packet.digest) == packet


def test_a_match_brings_what_changes_with_it_within_the_filter(alerts):
    alerts.write({"server/registry.py": "def enrol(quota):\n    return quota\n"})
    assert ids(alerts.workspace.search("quota")) == ["server/registry.py::enrol"]
    hits = alerts.workspace.search("increase the quota").items
    assert {hit.path for hit in hits if hit.why.startswith("companion")} == set(LAYERS[1:])
    assert {hit.path for hit in alerts.workspace.search("increase the quota", path="server/").items} == {LAYERS[0]}


def test_a_change_reaches_across_a_seam(repo):
    api = "from flask import Flask\napp = Flask(__name__)\n@app.get('/api/sums')\ndef sums():\n    return overdraft\n"
    repo.write({"api.py": api, "page.js": "export function load() {\n  return fetch('/api/sums')\n}\n"})
    hits = repo.workspace.search("remove the overdraft").items
    assert [(hit.path, "seam" in hit.why) for hit in hits] == [("api.py", False), ("page.js", True)]


def test_a_label_leads_through_its_key_to_the_component_and_translations_do_not_fill_the_list(repo):
    labels = json.dumps({"trash": {"purgeAll": "Empty the wastebasket", "hint": "Your wastebasket"}}, indent=1)
    languages = ("en", "de", "fr", "es", "it", "nl", "pl", "pt", "sv", "da", "fi")
    repo.write({f"web/locales/{language}.json": labels for language in languages})
    repo.write({"web/Bin.js": "export function Bin() {\n  return t('trash.purgeAll')\n}\n", "web/b.js": "purgeAll()"})
    hits = repo.workspace.search("wastebasket won't empty").items
    assert [hit.path for hit in hits[:2] if "bridge" in hit.why] == ["web/Bin.js"]
    assert "web/b.js" not in {hit.path for hit in hits}


def test_a_test_in_the_words_of_users_leads_to_what_it_calls(repo):
    test = "from calc import rnd\n\ndef test_pennies_never_vanish():\n    rnd(1)\n"
    repo.write({"calc.py": "def rnd(x):\n    return x\n", "other.py": "x = 1\n", "tests/test_calc.py": test})
    assert {hit.path for hit in repo.workspace.search("vanishing pennies").items} == {"calc.py", "tests/test_calc.py"}


def test_one_file_does_not_fill_the_list(repo):
    many = "".join(f"def retry_upload_{n}():\n    retry(upload)\n" for n in range(12))
    repo.write({"a.py": many, "b.py": "def send():\n    retry(upload)\n"})
    assert "b.py::send" in ids(repo.workspace.search("retry an upload", limit=4))


@pytest.mark.parametrize(
    ("files", "first"),
    [
        ({"a.h": "int settle(int x);\n", "z.c": "int settle(int x) {\n  return x;\n}\n"}, "z.c"),
        ({"a.d.ts": "export function settle(): void\n", "z.js": "export function settle() {}\n"}, "z.js"),
        ({"settle.py": "import z\nsettle = z.settle\n", "z.py": "def settle(): ...\n", "a.md": "# settle\n"}, "z.py"),
    ],
)
def test_a_definition_comes_before_what_only_stands_for_it(repo, files, first):
    assert repo.write(files).workspace.search("settle").items[0].path == first


@pytest.mark.parametrize(
    ("path", "area"),
    [
        ("web/src/locales/pt-BR.json", Area.ASIDE),
        ("web/src/locales/index.ts", Area.SOURCE),
        ("app/migrations/0012_tags.py", Area.ASIDE),
        ("db/migrations/executor.py", Area.SOURCE),
        ("src/__snapshots__/list.snap", Area.ASIDE),
        ("app/fixtures/users.json", Area.ASIDE),
        ("src/main/java/org/lang/Text.java", Area.SOURCE),
    ],
)
def test_a_sideline_is_told_from_the_code_that_handles_it(path, area):
    assert area_of(path) is area


def test_a_sideline_starts_low_unless_it_is_asked_for(repo):
    code = "def forwards():\n    archive(invoice)\n"
    repo.write({"app/migrations/0002_invoice.py": code, "app/jobs.py": code})
    assert repo.workspace.search("archive an invoice").items[0].path == "app/jobs.py"
    assert repo.workspace.search("migration that archives an invoice").items[0].path.endswith("0002_invoice.py")


def test_a_report_brings_the_file_that_its_best_match_imports(repo):
    repo.write({"marks.py": "SIGNS = ',;'\n", "other.py": "SIZE = 1\n"})
    repo.write({"split.py": "from marks import SIGNS\n\ndef split_invoice(line):\n    return line.split(SIGNS)\n"})
    report = "An invoice is not split\n" + "When I send it an invoice, it does not split that as it should. " * 3
    hits = repo.workspace.search(report).items
    assert {(hit.path, hit.why) for hit in hits if hit.path != "split.py"} == {("marks.py", "used by a match")}


def test_each_dotted_part_of_a_files_name_counts(repo):
    repo.write({f"user.{part}.ts": "export function load() {}\n" for part in ("guard", "pipe", "service")})
    assert repo.workspace.search("where the user service loads").items[0].path == "user.service.ts"


def test_a_question_shows_every_function_that_it_names(repo):
    repo.write({"checks.py": "def check_sums(a):\n    return a\n\n\ndef probe_all(b):\n    return b + 1\n"})
    packet = repo.workspace.context("check_sums is never run\nchecks.py:def check_sums(a):\nSame for `probe_all`")
    assert "return a" in packet.text and "return b + 1" in packet.text


def test_pages_that_match_well_do_not_push_the_code_out_of_a_packet(repo):
    page = "# Socket adapter for live feeds\n\nThe socket adapter serves live feeds.\n"
    repo.write({"docs/socket-adapter-for-live-feeds.md": page, "ws.py": "def serve(feeds):\n    return feeds\n"})
    assert "return feeds" in repo.workspace.context("socket adapter that has live feeds").text
