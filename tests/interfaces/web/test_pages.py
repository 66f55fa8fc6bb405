import pytest
from repository import note

import kenning
from kenning.interfaces.web.addresses import address, address_of
from kenning.interfaces.web.highlighting import highlighted
from kenning.interfaces.web.neighbourhood import MAX_NODES

TAG = "<img src=x onerror=alert(1)>"


def test_an_empty_workspace_says_what_to_do_on_every_page(site):
    advice = {
        "/": "kenning note new",
        "/review": "Nothing has changed",
        "/grep": "Type a pattern",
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
    assert any(link.startswith("/read?id=tests/test_tax.py::test_high_earner#L") for link in page.links)
    [change] = [link for link in site.get("/log?id=income_tax").links if link.startswith("/diff")]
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


def test_a_refused_packet_offers_a_budget_that_works(tax, site):
    [retry] = site.get("/context?for=income_tax&budget=5").having("data-item")
    assert site.get(f"/context?for=income_tax&budget={retry['value']}").having("aria-valuenow")


def test_each_draft_is_a_diff(tax, site):
    for writer in ("ann", "bo b"):
        kenning.Workspace(tax.root, writer=writer).draft.write(
            "take_home", f"def take_home(income):\n    return {writer!r}\n"
        )
    first = site.get("/draft/diff")
    assert "+    return 'ann'" in first.text and "/draft/diff?writer=bo+b" in first.links
    tax.replace("src/tax.py", "income - income_tax(income)", "0")
    second = site.get("/draft/diff?writer=bo+b").text
    assert "+    return 'bo b'" in second and "kenning draft rebase --keep mine --writer 'bo b'" in second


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
    assert "Show 3 more lines" in page.text and "/read?id=long.py&all=1#L1001" in page.links
    assert len(site.get("/read?id=long.py&all=1").having("data-number")) == 1003


def test_repository_text_stays_text(repo, site):
    repo.commit()
    path = f'{TAG}/"q" & #1.py'
    repo.write({path: f'def f(a="{TAG}"):\n    """</pre>{TAG}"""\n', "a.md": f"# {TAG}\n[x](javascript:f)\n"})
    repo.write(note("gotcha-x", f"`{TAG}` {TAG}", title=TAG, anchors="[a.md]")).commit(TAG)
    kenning.Workspace(repo.root, writer=TAG).draft.write("a.md", f"# {TAG}{TAG}\n")
    pages = [
        "/",
        "/note/list",
        "/check",
        "/draft/diff",
        "/review?rev=HEAD~1",
        "/diff?old=HEAD~1",
        address("/grep", pattern="onerror"),
        *map(address_of, [path, f"{TAG}/", "a.md", "gotcha-x", TAG + "?"]),
    ]
    pages += [
        *(address(page, id=path) for page in ("/refs", "/why", "/log")),
        address("/search", text=TAG),
        address("/context", text=TAG, **{"for": path}),
    ]
    for page in map(site.get, pages):
        assert TAG in page.text and not page.having("onerror")
        assert all(link.startswith(("/", "#")) for link in page.links)


@pytest.mark.slow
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
    for page in (
        "/review",
        "/grep?pattern=return",
        "/read?id=private/a.py",
        "/search?text=hidden",
        "/outline?id=private/",
        "/context?text=hidden",
    ):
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
        "/grep?pattern=(": 400,
        "/review?rev=--output=x": 400,
        "/read?id=income_tax&at=nowhere": 400,
        "/outline?id=nowhere/": 404,
        "/refs?id=income_tax&in_skip=-1": 400,
        "/draft/diff?writer=%00": 400,
    }
    assert {page: site.get(page).status for page in expected} == expected


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_highlighting_keeps_each_line_whatever_its_end(end):
    lines = highlighted(end.join(["", 'x = """a', "b\f", '"""', "", "y"]), "a.py")
    assert [line.striptags() for line in lines] == ["", 'x = """a', "b\\x0c", '"""', "", "y"]


def test_grep_leads_to_each_line_and_keeps_its_form_after_a_bad_pattern(tax, site):
    assert (
        "/read?id=src/tax.py::round_cents#L19"
        in site.get("/grep?pattern=QUANTIZE(&fixed-strings=1&ignore-case=1").links
    )
    assert "quantize(</textarea>" in site.get("/grep?pattern=quantize(").body


def test_a_block_says_why_it_is_as_it_is(tax, site):
    tax.replace("src/tax.py", "    tax = Decimal(0)", "    # No float, because it loses cents.\n    tax = Decimal('0')")
    tax.commit("Start from a string\n\nAuditors asked for it.")
    text = site.get("/why?id=income_tax").text
    assert "Auditors asked for it." in text and "No float, because it loses cents." in text


def test_the_map_shows_valid_and_stale_notes_and_busy_code_without_one(repo, site):
    repo.write({f"app/{name}.py": f"def {name}():\n    return 1\n" for name in ("hub", "kept", "moved", "quiet")})
    repo.write({f"use/m{n}.py": "from app.hub import hub\nhub()\n" for n in range(3)})
    for name in ("kept", "moved"):
        repo.workspace.note.new("gotcha", name, anchor=f"app/{name}.py::{name}", text="Gives 1.")
    repo.replace("app/moved.py", "1", "2")
    for page in map(site.get, ("/", "/overview?folder=app/")):
        cells = {each["title"]: each["class"] for each in page.having("title") if each["title"].startswith("app/")}
        assert [(title, kind) for title, kind in cells.items() if kind.startswith("cell")] == [
            ("app/moved.py: has a stale note", "cell stale"),
            ("app/hub.py: busy, with no note", "cell bare"),
            ("app/kept.py: has valid notes", "cell valid"),
            ("app/quiet.py: no note of its own", "cell none"),
        ]
        assert "3 files use hub" in page.text
