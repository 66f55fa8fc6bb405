"""Keys and sections of the data and prose formats. The annotated samples cover their ids and links."""

import json

import pytest

from kenning.model.blocks import Kind
from kenning.parse.fingerprints import fingerprints
from kenning.parse.keys import MAX_DEPTH, MAX_KEYS, MAX_NESTING
from kenning.parse.languages import parse


def prints(path, text):
    parsed = parse(path, text)
    assert parsed.problem is None
    assert parsed.blocks[-1].kind in (Kind.KEY, Kind.SECTION)
    names = (block.id.removeprefix(path) for block in parsed.blocks)
    return dict(zip(names, fingerprints(text, parsed.blocks), strict=True))


def kinds(path, text):
    return {block.kind for block in parse(path, text).blocks[1:]}


@pytest.mark.parametrize(
    ("path", "written", "formatted"),
    [
        ("a.json", '{"a":{"b":[1,2.0]},"c":"\\u00e9"}', '// Why.\r\n{"a": {\r\n"b": [1, 2.00,],\r\n},\r\n"c": "é"}'),
        (
            "a.yaml",
            "a: {b: [x, 1], c: ~}\nd: 'one two'",
            '# Why.\n"a":\n  b:\n  - "x" # So.\n  - 1\n  c:\nd: one\n  two\n',
        ),
        ("a.toml", "a = {b = 1_000, c = 'x'}", '# Why.\n[a]\nb = 1000 # So.\n"c" = "x"\n'),
        ("a.rst", "Fees\n====\n\n* one two\n", "####\nFees\n####\n\n.. Why,\n   at length.\n\n- one\n  two\n"),
        ("a.txt", "Fees\n====\n\nSo::\n\n  a\n   b\n", "Fees\n~~~~~~\n\nSo::\n\n    a\n     b\n"),
        (
            "a.md",
            "Fees\n====\n* *one* two [a][b] 1*2\n\n> so\n> it is\n\na|b\n-|-\n1|2\n\n~~~\nx\n~~~\n\n[b]: c.md\n",
            "# Fees\n\n<!-- Why. -->\n\n- _one_\n  two [a](c.md) 1\\*2\n\n> so it is\n\n"
            "| a | b |\n| --- | --- |\n| 1 | 2 |\n\n```\nx\n```\n",
        ),
        (
            "a.mdx",
            "import A from './a'\n\n# Fees\n\none two\n",
            'import A from "./a";\n\n# Fees\n\n{/* Why. */}\none\ntwo\n',
        ),
    ],
)
def test_formatting_and_comments_change_no_fingerprint(path, written, formatted):
    assert prints(path, written) == prints(path, formatted)


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "changed"),
    [
        ("a.json", '{"a": {"b": 1, "c": 2}, "d": 3}', "1", '"1"', {"::a", "::a.b"}),
        ("a.yaml", "a: 1\nb: 2", "1", "'1'", {"::a"}),
        ("a.yaml", "a: &x [1]\nb: *x\nc: 2", "1", "3", {"::a", "::b"}),
        ("a.yaml", "a: !Ref x\nb: 2", "Ref", "Sub", {"::a"}),
        ("a.toml", "[a]\nb = 1\n[c]\n[a.d]\ne = 2", "2", "3", {"::a", "::a.d", "::a.d.e"}),
        ("a.toml", "[[a]]\nb = 1\n[[a]]\nb = 2", "2", "3", {"::a~2", "::a.b~2"}),
        ("a.rst", "One\n===\n\nSo::\n\n  if a:\n    b\n\nTwo\n===\n", "    b", "  b", {"#one"}),
        ("a.md", "# One\n\n```\nif a:\n  b\n```\n\n# Two\n", "  b", "b", {"#one"}),
        ("a.md", "# One\n\n[a][b]\n\n# Two\n\n[b]: c.md\n", "c.md", "d.md", {"#one"}),
        ("a.md", "# One\n\n`<!--` is a.\n\n# Two\n", "is a", "is b", {"#one"}),
        ("a.md", "# One\n\n- a\n- b\n\n# Two\n", "- b", "  - b", {"#one"}),
        ("a.mdx", "# One\n\n<Chart size={1} />\n\n# Two\n", "1", "2", {"#one"}),
    ],
)
def test_a_change_reaches_just_the_blocks_that_hold_it(path, text, old, new, changed):
    before, after = prints(path, text), prints(path, text.replace(old, new))
    assert {name for name in before if before[name] != after[name]} == {"", *changed}


@pytest.mark.parametrize(
    ("path", "text"), [("a.json", '{\n"a": }'), ("a.yaml", "a: 1\nb: c: d"), ("a.toml", "a = 1\na = 2\n")]
)
def test_malformed_data_is_reported_and_kept_as_text(path, text):
    assert parse(path, text).problem == "syntax error at line 2"
    assert kinds(path, text) == {Kind.CHUNK}


@pytest.mark.parametrize("path", ["a.json", "a.yaml"])
@pytest.mark.parametrize(
    "data",
    [[{"a": 1}], {f"k{n}": n for n in range(MAX_KEYS + 1)}, {"rows": ["row"] * 4000}],
    ids=["a list", "many keys", "one large value"],
)
def test_bulk_data_is_cut_into_chunks(path, data):
    assert kinds(path, json.dumps(data, indent=1)) == {Kind.CHUNK}


def test_a_level_that_does_not_fit_is_left_out_whole():
    wide = {"a": {f"k{n}": n for n in range(MAX_KEYS)}, "b": {"c": 1}}
    assert set(prints("a.json", json.dumps(wide, indent=1))) == {"", "::a", "::b"}
    assert len(prints("a.yaml", "{a: " * 20 + "1" + "}" * 20)) == 1 + MAX_DEPTH


@pytest.mark.parametrize("path", ["a.json", "a.yaml", "a.toml"])
@pytest.mark.parametrize("depth", [MAX_NESTING + 2, 20_000])
def test_deep_nesting_is_reported(path, depth):
    text = "a = " * path.endswith("toml") + "[\n" * depth + "]\n" * depth
    assert parse(path, text).problem == "nested too deeply"


def test_aliases_are_not_expanded():
    text = "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(200))
    assert len(set(prints("a.yaml", text).values())) == 202


def test_any_key_gives_an_id_of_one_line():
    assert set(prints("a.json", '{"": 1, "a\\nb": 2, "\\ud800": 3}')) == {"", '::""', '::"a\\nb"', '::"\\ud800"'}


def test_sections_nest_in_the_order_in_which_their_rules_first_appear():
    blocks = parse("a.rst", "A\n-\nB\n=\n\nC\n-\n\ntext\nnot a title\n===\n").blocks[1:]
    assert [(block.name, block.parent, block.end) for block in blocks] == [
        ("A", "a.rst", 5),
        ("B", "a.rst#a", 5),
        ("C", "a.rst", 11),
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", "So::\n\n    :doc:`one`\n\n.. :doc:`two`\n\n.. code-block:: rst\n\n   .. include:: three\n"),
        ("a.mdx", "{/* [a](one.md) */}\n\n```js\n\nimport two from './two'\n```\n"),
    ],
)
def test_code_and_comments_link_nothing(path, text):
    assert not [each for each in parse(path, text).references if each.rel != "mentions"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rst", "Fees\n====\n\n.. `old_fee`\n   and `older_fee`\n\n..\n\n   `new_fee`\n"),
        ("a.txt", "Fees\n====\n\n.. _fees:\n\n.. `old_fee`\n\n.. note:: `new_fee`\n"),
        ("a.mdx", "# Fees\n\n{/* `old_fee`\n[[older-fee]] */} `new_fee`\n"),
    ],
)
def test_comments_mention_nothing(path, text):
    assert {each.chain for each in parse(path, text).references if each.chain.endswith("fee")} == {"%new_fee"}


def test_a_section_keeps_its_fingerprint_under_another_title():
    assert prints("a.md", "# One\n\nText.\n")["#one"] == prints("a.md", "# Two\n\nText.\n")["#two"]


@pytest.mark.parametrize(("path", "text"), [("a.json", '{\n"%s": 1\n}\n'), ("a.md", "# Use %s\n")])
def test_a_token_in_a_key_or_a_heading_reaches_no_id_or_name(path, text):
    _, block = parse(path, text % ("ghp_" + "a1B2" * 9)).blocks
    assert "a1b2" not in f"{block.id} {block.name}".lower()
