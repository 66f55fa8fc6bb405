"""What needs no protocol is tested without one, which is much cheaper."""

from lsprotocol.types import Position
from repository import note

from kenning.interfaces.lsp.hover import hover
from kenning.interfaces.lsp.server import unlinked
from kenning.interfaces.lsp.session import Session
from kenning.model.progress import silent


def opened(repo, path, text=None, uri=None):
    session = Session(str(repo.root), "utf-16", silent)
    session.change(uri or (repo.root / path).as_uri(), repo.text(path) if text is None else text)
    return session


def test_diagnostics_come_back_under_the_editors_own_spelling_of_a_uri(repo):
    repo.write({"a (1) e\u0301.md": "[x]\n\n[x]: gone.md\n"})
    for host in ("", "localhost"):
        uri = f"file://{host}{repo.root}/a%20(1)%20e%cc%81.md"
        (diagnostic,) = opened(repo, "a (1) e\u0301.md", uri=uri).news().diagnostics[uri]
        assert (diagnostic.code, diagnostic.range.start) == ("broken-link", Position(2, 5))


def test_a_buffer_past_the_size_limit_is_not_answered_from_the_saved_text(repo):
    repo.write({"a.py": "x = 1\n", ".knowledge/config.toml": "max_file_bytes = 100"})
    shown = [opened(repo, "a.py", "#" * size).read(lambda scene: scene.shows("a.py")) for size in (100, 101)]
    assert shown == [True, False]


def test_a_title_of_several_lines_starts_no_heading_in_a_hover(repo):
    repo.write({"a.py": "x = 1\n", **note("gotcha-x", anchors="[a.py::x]", title='"a\\n\\n# valid"')})
    shown = opened(repo, "a.py").read(lambda scene: hover(scene, "a.py", Position(0, 0), markdown=True))
    assert "gotcha-x" in shown.contents.value and "\n#" not in shown.contents.value


def test_a_files_name_makes_no_link_in_a_message():
    assert unlinked("renamed [a](command:b).py") == "renamed [a] (command:b).py"


def test_half_of_a_surrogate_pair_counts_as_one_character(repo):
    (diagnostics,) = opened(repo.write({"a.md": "# A\n"}), "a.md", "\ud800 [[gone]]\n").news().diagnostics.values()
    assert [each.range.start for each in diagnostics] == [Position(0, 4)]


def test_a_file_whose_name_looks_like_an_id_is_answered_for(repo):
    (diagnostics,) = opened(repo.write({"a#b.md": "[[gone]]\n"}), "a#b.md").news().diagnostics.values()
    assert [each.code for each in diagnostics] == ["broken-link"]
