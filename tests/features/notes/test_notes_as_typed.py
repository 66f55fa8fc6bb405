import codecs

import pytest
from repository import Repository, freshness, ids, note, problems

import kenning
from kenning.text.decoding import decode

PATH = ".knowledge/entities/gotcha-cents.md"
CLEAN = """---
id: gotcha-cents
type: gotcha
anchors: [src/tax.py, docs/]
---
# Cents round to even
It surprised us.
- Note: this is prose
- rejected: rounding up, as it is biased
- owner: payments

## Relations
- depends_on: service-tax
"""
FORMS = {
    "clean": CLEAN.encode(),
    "bom": codecs.BOM_UTF8 + CLEAN.encode(),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 with no mark": CLEAN.replace("\n", "\r\n").encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "no last newline": CLEAN.rstrip().encode(),
    "blank lines on top": ("\n\n" + CLEAN).encode(),
    "trailing spaces": CLEAN.replace("\n", "  \n").encode(),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode(),
    "capitals": CLEAN.replace("type: gotcha", "Type: Gotcha").replace("depends_on", "Depends-On").encode(),
    "one string": CLEAN.replace("[src/tax.py, docs/]", "src/tax.py, docs").encode(),
    "block list": CLEAN.replace(" [src/tax.py, docs/]", '\n\t- ".\\src\\tax.py"\n\t- ./docs/').encode(),
    "no heading": CLEAN.replace("## Relations\n", "").encode(),
    "wikilink": CLEAN.replace("- depends_on: service-tax", "* **depends_on**: [[service-tax]] (for rates)").encode(),
    "no id or type": CLEAN.replace("id: gotcha-cents\ntype: gotcha\n", "").encode(),
}


@pytest.fixture
def served(tax):
    return tax.write(note("service-tax") | note("service-pay"))


def declared(repo, name):
    return sorted((ref.rel, ref.id) for ref in repo.workspace.refs(name, out=True).items if ref.via == "declared")


def renamed(content, name):
    decoded = decode(content)
    return decoded.encode(decoded.text.replace("gotcha-cents", name))


def test_every_form_means_the_same_and_survives_an_edit_and_its_undoing(served):
    names = {form: f"gotcha-form{number:02}" for number, form in enumerate(FORMS)}
    files = {form: (f".knowledge/entities/{name}.md", renamed(FORMS[form], name)) for form, name in names.items()}
    workspace = served.write(dict(files.values())).workspace
    assert workspace.check().ok
    for form, name in names.items():
        assert declared(served, name) == [("depends_on", "service-tax"), ("depends_on_code_state", "src/tax.py")], form
        workspace.note.edit(name, status="proposed")
    assert [(each.id, each.title, each.anchors, each.status) for each in workspace.note.list(type="gotcha").items] == [
        (name, "Cents round to even", ("src/tax.py", "docs/"), "proposed") for name in names.values()
    ]
    for form, (path, content) in files.items():
        workspace.note.edit(names[form], status="")
        assert (served.root / path).read_bytes() == content, form


def test_a_note_needs_no_front_matter(served):
    served.write({PATH: "Cents round to even.\n\n- depends_on: service-tax, service-pay\n"})
    served.workspace.unlink("gotcha-cents", "depends_on", "service-tax")
    served.workspace.note.edit("gotcha-cents", anchor="round_cents")
    assert (
        served.text(PATH)
        == "---\nanchors: [src/tax.py::round_cents]\n---\nCents round to even.\n\n- depends_on: service-pay\n"
    )


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("---\nid: x\nanchors: [a\n---\n", 3, "YAML"),
        ("\n---\nid: x\n", 2, "closes"),
        ("# A\0", 1, "NUL"),
        ("---\nid: [a, b]\n---\n", 2, "one value"),
        ("# A\n<<<<<<< ours\nb\n=======\nc\n>>>>>>> theirs\n", 2, "merge conflict"),
    ],
)
def test_a_broken_note_is_reported_with_its_line_and_the_others_work(served, text, line, cause):
    served.write({PATH: text.encode()})
    first = served.workspace.check().items[0]
    assert (first.path, first.start, first.problem) == (PATH, line, "broken")
    assert cause in first.why
    assert set(freshness(served)) == {"service-tax", "service-pay"}


def test_edit_changes_only_what_it_is_asked_to(served):
    served.write({PATH: FORMS["crlf"]})
    served.workspace.note.edit("gotcha-cents", title="Half: to even", text="New.", unanchor="docs", keyword="banker's")
    expected = """---\nid: gotcha-cents\ntype: gotcha\nanchors: [src/tax.py]\nkeywords: ["banker's"]\n---\n# Half: to even\nNew.\n"""
    assert served.text(PATH).startswith(expected.replace("\n", "\r\n"))
    assert served.text(PATH).endswith("## Relations\r\n- depends_on: service-tax\r\n")


def test_any_title_and_keyword_stay_text(tax):
    titles = ["a: b", "# [x] 'y' \"z\"", "---", "naïve ☕", "back\\slash", "last\\"]
    for number, title in enumerate(titles):
        tax.workspace.note.new("Gotcha", f"odd{number}", title=f"x {title} y", keyword=title)
    assert problems(tax) == [(f"gotcha-odd{number}", "unverified") for number in range(len(titles))]


def test_a_bad_or_taken_name_is_refused(served):
    for kind, name in (("../x", "a"), ("gotcha", "../.."), ("gotcha", "x" * 300), ("service", "tax")):
        with pytest.raises(kenning.BadRequest):
            served.workspace.note.new(kind, name)


def test_nothing_is_written_through_a_link(tax, tmp_path):
    (tmp_path / "outside").mkdir()
    (tax.root / ".knowledge").symlink_to(tmp_path / "outside")
    with pytest.raises(kenning.BadRequest, match="symbolic link"):
        tax.workspace.note.new("gotcha", "x")
    assert not list((tmp_path / "outside").iterdir())


def test_names_that_differ_only_in_case_clash(tax):
    tax.write({".knowledge/entities/Gotcha-A.MD": "# A", ".knowledge/entities/Gotcha-B.md": "---\nid: other\n---\n"})
    for name in "ab":
        with pytest.raises(kenning.BadRequest, match="exists already"):
            tax.workspace.note.new("gotcha", name)
    tax.write(note("gotcha-c", id="gotcha-a"))
    assert problems(tax)[0] == ("gotcha-a", "duplicate-id")


def test_a_name_keeps_its_accents_and_vowel_signs(tax):
    assert tax.workspace.note.new("gotcha", "Cafe\u0301 हिन्दी").id == "gotcha-café-हिन्दी"


def test_check_reports_knowledge_that_is_left_out_and_reads_none_of_it(tax, tmp_path):
    outside = Repository(tmp_path / "outside", git=False).write({"a.md": "quokka", "a.toml": "quokka"})
    tax.write({".knowledge/config.toml": "max_file_bytes = 1000", PATH: "x" * 1001})
    (tax.root / ".knowledge/entities/gotcha-a.md").symlink_to(outside.root / "a.md")
    (tax.root / ".knowledge/links").symlink_to(outside.root)
    assert problems(tax) == [(path, "broken") for path in (".knowledge/entities/gotcha-a.md", PATH, ".knowledge/links")]
    with pytest.raises(kenning.BadRequest, match="symbolic link"):
        tax.workspace.link("income_tax", "refines", "take_home")
    with pytest.raises(kenning.BadRequest, match="more than 1000 bytes"):
        tax.workspace.note.new("gotcha", "long", text="x" * 1000)
    assert len(list(outside.root.iterdir())) == 2 and b"quokka" not in tax.store_bytes()


def test_an_anchor_outside_the_workspace_is_only_lost(tax, tmp_path):
    (tmp_path / "outside.py").write_text("def f(): 'quokka'\n")
    tax.write(
        note("gotcha-a", anchors=f"[../outside.py::f, {tmp_path}/outside.py, /, ../, '::f', .git/config]")
    ).commit()
    assert problems(tax, fix=True) == [("gotcha-a", "lost-anchor")]
    with pytest.raises(kenning.UnknownId, match="outside"):
        tax.workspace.link("gotcha-a", "documents", "../outside.py")


def test_a_write_that_git_would_ignore_says_so(tax):
    (warning,) = tax.write({".gitignore": ".*"}).workspace.note.new("gotcha", "cents").warnings
    assert f"git ignores {PATH}" in warning


def test_unanchor_takes_away_an_anchor_that_is_a_link(served):
    served.workspace.link("service-tax", "depends_on_code_state", "round_cents")
    assert freshness(served)["service-tax"] == "valid"
    served.workspace.note.edit("service-tax", unanchor="round_cents")
    assert [item.anchors for item in served.workspace.note.list().items] == [(), ()]


def test_removing_a_copy_leaves_the_original_its_links_and_confirmations(served):
    served.workspace.link("service-tax", "documents", "round_cents")
    served.commit().write(note("service-zzz", id="service-tax"))
    served.workspace.note.remove(".knowledge/entities/service-zzz.md")
    assert served.git("status", "--porcelain") == ""


def test_remove_takes_the_links_and_confirmations_along(served):
    served.commit().workspace.note.new("gotcha", "cents", anchor="round_cents")
    served.workspace.link("service-tax", "gotcha", "gotcha-cents")
    served.workspace.link("take_home", "gotcha", "gotcha-cents")
    served.workspace.note.remove("gotcha-cents")
    assert served.workspace.check().ok
    assert "??" not in served.git("status", "--porcelain")


def test_notes_are_listed_for_a_block_as_orphans_or_by_type_and_freshness(served):
    served.write({PATH: CLEAN} | note("flow-all", anchors=".") | note("concept-tests", anchors="tests/"))
    listed = served.workspace.note.list
    assert ids(listed(for_="round_cents")) == ["gotcha-cents", "flow-all", "service-tax"]
    assert ids(listed(for_="tests/test_new.py")) == ["concept-tests", "flow-all"]
    assert ids(listed(orphans=True)) == ["service-pay"]
    assert ids(listed(type="Service", freshness="unverified")) == ["service-pay", "service-tax"]


def test_search_ranks_keywords_like_a_title(tax):
    tax.write(note("gotcha-a", "The quokka case.") | note("gotcha-b", "The other case.", keywords="[quokka]"))
    assert ids(tax.workspace.search("quokka")) == ["gotcha-b", "gotcha-a"]


def test_the_command_confirms_as_a_model_without_a_terminal(tax):
    assert (
        tax.run("note", "new", "gotcha", "cents", "--anchor", "round_cents", "--text", "-", stdin="Even.").returncode
        == 0
    )
    assert tax.json("note", "list")["items"][0]["why"] == "confirmed by a model"
    assert tax.json("read", "gotcha-cents")["items"][0]["text"].endswith("Even.\n")
