"""A language that a shebang or `.gitattributes` gives."""

import pytest

from kenning import DoesNotParse, Workspace
from kenning.parse.specs.choosing import chosen

FEES = "def late_fee(days):\n    return days * 50\n"
SCRIPT = "#!/usr/bin/env python3\nfrom fees import late_fee\n\n\ndef main():\n    print(late_fee(4))\n"
INCLUDED = "<p>\n<?php\nfunction fine($days) {\n    return $days * 50;\n}\n\nfunction waive() {\n    return 0;\n}\n"
STATED = {
    ".gitattributes": "*.inc linguist-language=PHP\n",
    "fines.inc": INCLUDED,
    "desk.php": "<?php\nrequire_once 'fines.inc';\nfunction settle() { return fine(4); }\n",
}


@pytest.mark.parametrize(
    ("start", "language"),
    [
        (b"#!/usr/bin/python3.12 -u\n", "python"),
        (b"\xef\xbb\xbf#! /usr/bin/env python\r\n", "python"),
        ("#!/usr/bin/env ruby\n".encode("utf-16"), "ruby"),
        (b"#!/usr/bin/env -S uv run --script\n", "python"),
        (b"#!/usr/bin/env -S NODE_ENV=test node --inspect\n", "javascript"),
        (b"#!/usr/bin/env npx tsx\n", "typescript"),
        (b"#!/usr/bin/env bundle exec ruby\n", "ruby"),
        (b"<?php\n", "php"),
        (b"#!/usr/bin/awk -f python\n", ""),
        (b"#!\n", ""),
        (b"\n#!/usr/bin/python\n", ""),
    ],
)
def test_the_start_of_a_file_gives_its_language(start, language):
    assert chosen("bin/run", start) == language


@pytest.mark.parametrize(
    ("path", "stated", "language"),
    [
        ("a.inc", "PHP", "php"),
        ("a.tpp", "C++", "cpp"),
        ("a.js", "TypeScript", "typescript"),
        ("a.html", "Twig", "twig"),
        ("a.md", "Python", ""),
        ("a.go", "Python", ""),
        ("a.inc", "Unheard", ""),
    ],
)
def test_an_attribute_gives_a_language_but_never_a_foreign_one_to_a_known_suffix(path, stated, language):
    assert chosen(path, b"", stated) == language


def test_a_suffix_outweighs_a_shebang():
    assert [chosen(path, b"#!/usr/bin/env python\n") for path in ("a.rb", "a.txt", "a.cgi")] == ["", "", "python"]


def test_an_index_follows_shebangs_and_attributes_as_they_come_and_go(repo):
    repo.write({**STATED, "fees.py": FEES, "settle": SCRIPT})
    calls = {("settle::main", "calls", "fees.py::late_fee"), ("desk.php::settle", "calls", "fines.inc::fine")}
    first = repo.graph()
    assert calls <= first[1].keys()

    repo.write({".gitattributes": "* linguist-language=PHP\n", "settle": SCRIPT.partition("\n")[2]})
    assert not calls & repo.graph()[1].keys()
    assert "fines.inc::fine" not in repo.graph()[0]

    repo.write({**STATED, "settle": SCRIPT})
    assert repo.graph() == first


def test_a_draft_and_the_history_know_the_blocks_of_a_stated_language(repo):
    draft = Workspace(repo.write(STATED).commit().root, writer="me").draft
    with pytest.raises(DoesNotParse):
        draft.write("fines.inc::fine", "function fine($days {\n}\n")
    draft.write("fines.inc::fine", "function fine($days) {\n    return $days * 60;\n}\n")
    repo.replace("fines.inc", "return 0", "return 1")
    draft.commit()
    assert repo.text("fines.inc") == INCLUDED.replace("50", "60").replace("return 0", "return 1")
    assert "desk.php::settle" in repo.run("impact", "--diff", "HEAD").stdout
    assert "::waive 7-9" in repo.run("diff", "HEAD").stdout
