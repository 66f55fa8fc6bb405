import pytest
from repository import note

import kenning
from kenning.interfaces.web.addresses import address, address_of
from kenning.interfaces.web.markup import diff_lines, highlighted
from kenning.interfaces.web.neighbourhood import MAX_NODES

TAG = "<img src=x onerror=alert(1)>"


def test_an_empty_workspace_says_what_to_do_on_every_page(site):
    advice = {
        "/": "kenning note new",
        "/outline": "kenning status",
        "/search": "Type in the box",
        "/search?text=tax": "Nothing matches",
        "/note/list": "kenning note new",
        "/check": "kenning note new",
        "/context": "Describe a task",
        "/draft/diff": "kenning draft write",
    }
    assert {page: text for page, text in advice.items() if text not in site.get(page).text} == {}


def test_search_leads_to_blocks_and_filters_them(tax, site):
    assert "/read?id=src/tax.py::round_cents" in site.get("/search?text=round+cents").links
    found = site.get("/search?text=rounding&kind=section").having("data-item")
    assert [each["href"] for each in found] == ["/read?id=docs/tax.md%23rounding"]


def test_a_block_shows_its_source_notes_backlinks_and_history(tax, site):
    tax.workspace.note.new("decision", "marginal", anchor="income_tax", text="Each rate has its own slice.")
    tax.replace("src/tax.py", "Decimal(0)", "Decimal('0')")
    tax.commit("Start from a string")
    page = site.get("/read?id=income_tax")
    assert '<span class="k">def</span>' in page.body
    assert [each["data-number"] for each in page.having("data-number")] == list(map(str, range(8, 16)))
    assert "Each rate has its own slice." in page.text and "anchors:" not in page.text
    assert "/read?id=tests/test_tax.py::test_high_earner" in page.links
    [change] = [link for link in page.links if link.startswith("/diff")]
    assert "-    tax = Decimal(0)\n+    tax = Decimal('0')" in site.get(change).text


def test_the_board_shows_what_changed_under_a_note(tax, site):
    tax.workspace.note.new("gotcha", "rounding", anchor="round_cents", text="Ties go to the even cent.")
    assert "Nothing is stale" in site.get("/check").text
    tax.replace("src/tax.py", '"0.01"', '"0.05"')
    page = site.get("/check")
    assert '+    return amount.quantize(Decimal("0.05")' in page.text
    assert "Ties go to the even cent." in page.text and "kenning confirm gotcha-rounding" in page.text
    assert "/read?id=gotcha-rounding" in site.get("/note/list?freshness=stale").links
    assert "/read?id=gotcha-rounding" not in site.get("/note/list?freshness=valid").links


def test_a_packet_shows_its_budget_reasons_and_exclusions(tax, site):
    packet = tax.workspace.context(for_="income_tax", budget=170)
    page = site.get("/context?for=income_tax&budget=170")
    [bar] = page.having("aria-valuenow")
    assert (bar["aria-valuenow"], bar["aria-valuemax"]) == (str(packet.tokens), "170")
    assert sum(int(each["width"]) for each in page.having("width")) == pytest.approx(packet.tokens, abs=6)
    assert packet.excluded
    for each in (*packet.items, *packet.excluded):
        assert address_of(each.id) in page.links and each.why in page.text


def test_a_refused_packet_links_to_a_budget_that_works(tax, site):
    [retry] = site.get("/context?for=income_tax&budget=5").having("data-item")
    assert site.get(retry["href"]).having("aria-valuenow")


def test_each_draft_is_a_diff(tax, site):
    for writer in ("ann", "bo b"):
        kenning.Workspace(tax.root, writer=writer).draft.write(
            "take_home", f"def take_home(income):\n    return {writer!r}\n"
        )
    first = site.get("/draft/diff")
    assert "+    return 'ann'" in first.text and "/draft/diff?writer=bo+b" in first.links
    tax.replace("src/tax.py", "income - income_tax(income)", "0")
    second = site.get("/draft/diff?writer=bo+b").text
    assert "+    return 'bo b'" in second and "kenning draft rebase --writer 'bo b'" in second


def test_a_crowd_of_callers_is_grouped_and_each_can_be_reached(repo, site):
    def callers(count):
        return "from core import hub\n" + "".join(f"def f{n}(): hub()\n" for n in range(count))

    repo.write({"core.py": "def hub(): pass\n", "big/one.py": callers(30)})
    repo.write({f"wide/m{n}.py": callers(1) for n in range(15)})
    pages, reached = ["/refs?id=core.py::hub&rel=calls"], []
    while pages:
        nodes = site.get(pages.pop()).having("data-way")
        assert 0 < len(nodes) <= MAX_NODES
        pages += [node["href"] for node in nodes if node["data-kind"] == "group"]
        reached += [node["href"] for node in nodes if node["data-kind"] != "group"]
    assert len(reached) == len(set(reached)) == 45


def test_the_graph_tells_guesses_from_certain_edges(repo, site):
    repo.write({"a.py": "class A:\n    def settle(self): pass\ndef sure(): A().settle()\ndef maybe(x): x.settle()\n"})

    def callers(page):
        nodes = site.get(page).having("data-way")
        return {node["href"].split("::")[1][:4]: (node["data-certain"], node["data-guess"]) for node in nodes}

    assert callers("/refs?id=A.settle&rel=calls") == {"sure": ("1", "0"), "mayb": ("0", "1")}
    assert callers("/refs?id=A.settle&rel=calls&certain=1") == {"sure": ("1", "0")}


def test_a_cut_list_links_to_all_of_it(repo, site):
    repo.write({"long.py": "".join(f"# {n}\n" for n in range(1003))})
    page = site.get("/read?id=long.py")
    assert "Show 3 more lines" in page.text and "/read?id=long.py&all=1#main" in page.links
    assert len(site.get("/read?id=long.py&all=1").having("data-number")) == 1003


def test_repository_text_stays_text(repo, site):
    path = f'{TAG}/"q" & #1.py'
    repo.write({path: f'def f(a="{TAG}"):\n    """</pre>{TAG}"""\n', "a.md": f"# {TAG}\n[x](javascript:f)\n"})
    repo.write(note("gotcha-x", f"`{TAG}` {TAG}", title=TAG, anchors="[a.md]")).commit(TAG)
    kenning.Workspace(repo.root, writer=TAG).draft.write("a.md", f"# {TAG}{TAG}\n")
    pages = [
        "/",
        "/note/list",
        "/check",
        "/draft/diff",
        *map(address_of, [path, f"{TAG}/", "a.md", "gotcha-x", TAG + "?"]),
    ]
    pages += [address("/refs", id=path), address("/search", text=TAG), address("/context", text=TAG, **{"for": path})]
    for page in map(site.get, pages):
        assert TAG in page.text and not page.having("onerror")
        assert all(link.startswith(("/", "#")) for link in page.links)


def test_every_link_leads_to_a_page_whatever_the_workspace_holds(repo, site):
    repo.write({"a.py": "def old():\n    return 1 + 2 + 3\n", "empty.py": "", "end ": "x", "logo.png": b"\x89PNG\0"})
    repo.write({"d/é.txt": "née\r\n".encode("utf-16"), ".knowledge/entities/broken.md": "---\nid: [\n"}).commit()
    repo.workspace.note.new("decision", "x", anchor=["old", "d/"], text="Why.")
    repo.replace("a.py", "old", "new")
    stored = [repo.workspace.capture("It failed.", anchor="new"), *repo.workspace.ingest(b"# Paper\nText.\n").items]
    waiting = ["/", *(address_of(each.id) for each in stored)]
    seen = set(waiting)
    while waiting:
        page = site.get(where := waiting.pop())
        assert page.status == 200, where
        found = {link.partition("#")[0] for link in page.links if "rel=" not in link and "certain=" not in link}
        waiting += found - seen - {""}
        seen |= found
    assert {"/read?id=logo.png", "/refs?id=d/%C3%A9.txt", "/context?for=empty.py"} < seen


def test_denied_text_is_on_no_page(repo, site):
    repo.write(
        {".knowledge/config.toml": 'exclude = ["private/"]\n', "private/a.py": "def hidden(): return 'swordfish'\n"}
    )
    for page in ("/read?id=private/a.py", "/search?text=hidden", "/outline?id=private/", "/context?text=hidden"):
        assert "swordfish" not in site.get(page).body


def test_a_bad_address_gets_its_cause_and_a_way_on(tax, site):
    tax.write({"other.py": "def take_home(): pass\n"})
    assert "/refs?id=other.py::take_home" in site.get("/refs?id=take_home").links
    assert "/read?id=src/tax.py::income_tax" in site.get("/read?id=income_taxx").links
    expected = {
        "/read": 400,
        "/read?id=%00%ff": 404,
        "/context?text=x&budget=lots": 400,
        "/context?diff=--output=x": 400,
        "/search?text=x&kind=nope": 400,
        "/search?text=x&limit=0": 400,
        "/refs?id=income_tax&in_skip=-1": 400,
        "/draft/diff?writer=%00": 400,
    }
    assert {page: site.get(page).status for page in expected} == expected


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_highlighting_keeps_each_line_whatever_its_end(end):
    lines = highlighted(end.join(["", 'x = """a', "b\f", '"""', "", "y"]), "a.py")
    assert [line.striptags() for line in lines] == ["", 'x = """a', "b", '"""', "", "y"]


def test_a_removed_sql_comment_is_not_taken_for_a_file():
    patch = "--- a/q.sql\n+++ b/q.sql\n@@ -1 +1 @@\n--- old\n+++ new\n--- a/gone\n+++ /dev/null\n"
    assert list(diff_lines(patch)) == [
        ("file", "q.sql"),
        ("hunk", "@@ -1 +1 @@"),
        ("removed", "--- old"),
        ("added", "+++ new"),
        ("file", "gone"),
    ]
