from repository import freshness, ids, note


def prose_edges(repo, src):
    return {(ref.rel, ref.id, ref.via, ref.certain) for ref in repo.workspace.refs(src, out=True).items}


def test_prose_mentions_symbols_and_paths_but_not_common_words(tax):
    tax.write({"src/cart.py": "def total(): pass\ndef size(): pass\nclass Cart:\n    def add(self): pass\n"})
    tax.write({"guide.md": "The total of income_tax, in src/tax.py; `size` and Cart.add.\n```\ntake_home()\n```\n"})
    assert prose_edges(tax, "guide.md") == {
        ("mentions", "src/tax.py::income_tax", "name", False),
        ("mentions", "src/tax.py", "path", True),
        ("mentions", "src/cart.py::size", "name", False),
        ("mentions", "src/cart.py::Cart.add", "name", False),
    }


def test_a_new_note_is_linked_to_old_prose_by_word_stems(tax):
    tax.write({"guide.txt": "We use a marginal\nrate here.\n"}).workspace.index()
    name = tax.workspace.note.new("concept", "Marginal rates").id
    assert {(ref.id, ref.via) for ref in tax.workspace.refs(name).items} == {
        ("guide.txt#1", "title"),
        ("docs/tax.md#marginal-rates", "title"),
    }
    tax.workspace.note.edit(name, title="Slices")
    assert ids(tax.workspace.refs(name)) == []


def test_a_wikilink_is_a_ref_and_not_a_mention(tax):
    tax.workspace.note.new("concept", "Tax slices")
    tax.write({"guide.md": "[[Tax slices]], [[tax#Rounding|this]], [[round_cents]] and `[[take_home]]x`.\n"})
    assert {edge[:2] for edge in prose_edges(tax, "guide.md") if edge[1] != "src/tax.py::take_home"} == {
        ("ref", "concept-tax-slices"),
        ("ref", "docs/tax.md#rounding"),
        ("ref", "src/tax.py::round_cents"),
    }


def test_topics_come_from_mentioned_notes_unless_stated_and_search_gives_neighbours(tax):
    tax.workspace.note.new("concept", "Tax slices")
    tax.write({"a.md": "# Quokka\nOn tax slices.\n", "b.md": "---\ntopics: [pay]\n---\nOn tax slices.\n"})
    assert [item.topics for item in tax.workspace.read("a.md", "b.md").items] == [("Tax slices",), ("pay",)]
    assert tax.workspace.search("quokka").items[0].mentions == ("concept-tax-slices",)


def test_decision_records_take_part_with_their_status_and_supersession(tax):
    tax.write(
        {
            "docs/adr/0001-flat.md": "# 1. Flat rates\n\n## Status\n\nAccepted\n\n## Decision\n\n`income_tax` is flat.\n",
            "docs/adr/0002-slices.md": "# 2. Slices\n\n## Status\n\nAccepted\n\nSupersedes [1. Flat](0001-flat.md)\n\n## Decision\n\nIn `income_tax`.\n",
            "docs/adr/0003-up.md": "---\nstatus: superseded by ADR-0004\n---\n# Round up\n",
            "docs/adr/0004-even.md": "# Round to even\n\n* Status: proposed\n* Date: 2024-01-01\n\nSee [it](../../src/tax.py).\n",
        }
    )
    assert list(freshness(tax).values()) == ["invalid", "unverified", "invalid", "unverified"]
    assert ("supersedes", "docs/adr/0003-up", "declared", True) in prose_edges(tax, "0004-even")
    roles = {item.id: item.role for item in tax.workspace.context(for_="income_tax").items}
    assert [roles[f"docs/adr/{name}"] for name in ("0001-flat", "0002-slices", "0004-even")] == [
        "counterexample",
        "constraint",
        "to-verify",
    ]
    assert tax.workspace.check().ok


def test_agents_rules_govern_their_folder(tax):
    tax.write({"AGENTS.md": "Run the tests.\n", "tests/CLAUDE.md": "# Rules\nNo mocks.\n"}).commit()

    def constraints(target):
        return [item.text for item in tax.workspace.context(for_=target).items if item.role == "constraint"]

    assert constraints("test_low_earner") == ["# Rules\nNo mocks.\n", "Run the tests.\n"]
    assert constraints("docs/tax.md#rounding") == ["Run the tests.\n"]


def test_suggest_proposes_anchors_and_busy_code_and_writes_nothing(tax):
    tax.write(note("gotcha-cents", "Mind `round_cents`.")).commit()
    found = [(each.id, each.note) for each in tax.workspace.note.suggest().items]
    assert found == [("src/tax.py::round_cents", "gotcha-cents"), ("src/tax.py::income_tax", None)]
    assert tax.git("status", "--porcelain") == ""
