"""What needs no client is tested without one, which is much cheaper."""

from lsprotocol.types import Position
from repository import note

from kenning.interfaces.lsp.positions import Addresses
from kenning.interfaces.lsp.server import unlinked
from kenning.interfaces.lsp.translation import Translator, hover
from kenning.model.progress import silent
from kenning.workspace.editor import EditorSession


def opened(repo, path, text=None):
    session = EditorSession(str(repo.root), silent)
    session.change(path, repo.text(path) if text is None else text)
    return session


def translated(repo, path, text=None):
    addresses = Addresses(str(repo.root), str(repo.root))
    translator, file_id = Translator(addresses, "utf-16"), addresses.opened((repo.root / path).as_uri())
    (diagnostics,) = opened(repo, file_id, text or repo.text(path)).news().diagnostics.values()
    return [translator.diagnostic(each) for each in diagnostics]


def test_diagnostics_come_back_under_the_editors_own_spelling_of_a_uri(repo):
    page = "[x]\n\n[x]: gone.md\n"
    repo.write({"a (1) e\u0301.md": page})
    for host in ("", "localhost"):
        uri = f"file://{host}{repo.root}/a%20(1)%20e%cc%81.md"
        addresses = Addresses(str(repo.root), str(repo.root))
        ((path, (found,)),) = opened(repo, addresses.opened(uri), page).news().diagnostics.items()
        diagnostic = Translator(addresses, "utf-16").diagnostic(found)
        assert addresses.uri(path) == uri
        assert (diagnostic.code, diagnostic.range.start) == ("broken-link", Position(2, 5))


def test_a_buffer_past_the_size_limit_is_not_answered_from_the_saved_text(repo):
    repo.write({"a.py": "x = 1\n", ".knowledge/config.toml": "max_file_bytes = 100"})
    shown = [opened(repo, "a.py", "#" * size).lenses("a.py") for size in (100, 101)]
    assert shown == [[], None]


def test_a_title_of_several_lines_starts_no_heading_in_a_hover(repo):
    repo.write({"a.py": "x = 1\n", **note("gotcha-x", anchors="[a.py::x]", title='"a\\n\\n# valid"')})
    shown = hover(opened(repo, "a.py").hover("a.py", lambda _: 0), markdown=True)
    assert "gotcha-x" in shown.contents.value and "\n#" not in shown.contents.value


def test_a_files_name_makes_no_link_in_a_message():
    assert unlinked("renamed [a](command:b).py") == "renamed [a] (command:b).py"


def test_half_of_a_surrogate_pair_counts_as_one_character(repo):
    diagnostics = translated(repo.write({"a.md": "# A\n"}), "a.md", "\ud800 [[gone]]\n")
    assert [each.range.start for each in diagnostics] == [Position(0, 4)]


def test_a_file_whose_name_looks_like_an_id_is_answered_for(repo):
    diagnostics = translated(repo.write({"a#b.md": "[[gone]]\n"}), "a#b.md")
    assert [each.code for each in diagnostics] == ["broken-link"]


def test_a_later_definition_that_overrules_a_watched_one_is_shown_in_the_code(repo):
    saved = "class Cart:\n    size = 1\n"
    repo.write({"a.py": saved, **note("gotcha-x", anchors="[a.py::Cart]")}).workspace.confirm("gotcha-x")
    (diagnostic,) = translated(repo, "a.py", saved + "\n\nclass Cart:\n    size = 2\n")
    assert diagnostic.code == "stale"
    assert diagnostic.message.startswith("this edit makes gotcha-x stale: a later definition")


def test_a_forbidden_line_and_a_touched_block_are_shown_in_the_code(repo):
    saved = "def pay(card):\n    charge(card)\n"
    repo.write({"a.py": saved}).workspace.note.new("gotcha", "x", anchor="pay", forbid="print", text="Log no card.")
    shown = {each.code: each for each in translated(repo, "a.py", saved + "    print(1)\n")}
    assert shown.keys() == {"touched", "violated"}
    assert shown["violated"].range.start.line == 2 and "Log no card." in shown["violated"].message
