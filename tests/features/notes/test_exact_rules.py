"""Quotes, and the patterns that a note forbids or expects."""

import pytest
from repository import freshness, note, problems

import kenning
from kenning.interfaces import cli

PRICE = "def price(net):\n    rate = 19\n    gross = (net + fee()) * rate\n    return show(gross, 'in euros')\n"


@pytest.fixture
def quoted(repo):
    repo.write({"a.py": PRICE}).workspace.note.new("gotcha", "q", anchor="price", quote="(net + fee()) * rate  # VAT")
    return repo


@pytest.fixture
def ruled(repo):
    repo.write({"app/db.py": "connect(1)\n", "app/web.py": "def page():\n    pass\n\n\ndef boot():\n    connect(2)\n"})
    spared = ["app/db.py", "boot"]
    repo.workspace.note.new(
        "constraint", "pool", anchor=".", forbid=r"connect\(\d{1,2}", except_=spared, text="Pool it."
    )
    return repo.commit()


def test_a_quoted_note_stays_valid_while_its_statement_does(quoted):
    quoted.replace("a.py", "rate = 19", "rate = 7")
    quoted.replace("a.py", "(net + fee()) * rate", "(\n        (net+fee())  # All of it.\n        * rate\n    )")
    assert freshness(quoted) == {"gotcha-q": "valid"}


@pytest.mark.parametrize("new", ["net + fee() * rate", "(net + fee()) * rate * 2", "(net + fee) * rate", "net"])
def test_any_change_to_a_quoted_statement_is_an_error(quoted, new):
    quoted.replace("a.py", "(net + fee()) * rate", new)
    assert problems(quoted) == [("gotcha-q", "stale")]


def test_a_quote_that_is_gone_must_be_replaced_before_the_note_is_confirmed(quoted):
    quoted.replace("a.py", "(net + fee()) * rate", "net * rate")
    with pytest.raises(kenning.BadRequest, match="note edit --quote"):
        quoted.workspace.confirm("gotcha-q")
    quoted.workspace.note.edit("gotcha-q", quote="gross = net * rate")
    assert freshness(quoted) == {"gotcha-q": "stale"}
    quoted.workspace.confirm("gotcha-q")
    assert problems(quoted) == []


@pytest.mark.parametrize(
    "options", [{"anchor": "price", "quote": "rate = 20"}, {"anchor": "price", "forbid": "(?=x)"}, {"expect": "x"}]
)
def test_a_rule_that_cannot_work_is_refused_and_nothing_is_written(repo, options):
    with pytest.raises(kenning.BadRequest):
        repo.write({"a.py": PRICE}).workspace.note.new("gotcha", "q", **options)
    assert not (repo.root / ".knowledge").exists()


def test_a_violation_is_at_its_line_with_the_reason_and_confirming_does_not_silence_it(ruled, capsys):
    assert problems(ruled) == []
    ruled.replace("app/web.py", "pass", "connect(3)")
    ruled.workspace.confirm("constraint-pool")
    (found,) = ruled.workspace.check().items
    assert (found.problem, found.path, found.start, found.claim) == ("violated", "app/web.py", 2, "Pool it.")
    assert cli.run(["check", "--format", "github", "-C", str(ruled.root)]) == 1
    assert capsys.readouterr().out.startswith("::error file=app/web.py,line=2,endLine=2,title=violated constraint-pool")


def test_an_exception_follows_its_block(ruled):
    ruled.replace("app/web.py", "boot", "start")
    assert problems(ruled) == [("constraint-pool", "violated")]
    assert problems(ruled, fix=True) == []


def test_an_empty_value_drops_a_notes_patterns(ruled):
    ruled.workspace.note.edit("constraint-pool", except_="")
    assert len(problems(ruled)) == 2
    ruled.workspace.note.edit("constraint-pool", forbid=["", "never"])
    assert problems(ruled) == []


def test_front_matter_keeps_a_patterns_backslashes_and_commas_and_each_file_must_have_what_is_expected(repo):
    repo.write({"api/a.py": "@auth(1, 2)\n", "api/b.py": "x = 1\n", "api/__init__.py": ""})
    repo.write(note("constraint-auth", anchors="api/", expect="\n  - ^@auth\\(\\d, \\d\\)"))
    assert [each.path for each in repo.workspace.check().items if each.problem == "violated"] == ["api/b.py"]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [({"forbid": "'('"}, ["broken"]), ({"forbid": "x", "status": "proposed"}, []), ({"forbid": "(x+x+)+y"}, [])],
)
def test_a_bad_pattern_is_reported_a_proposed_one_does_not_bind_and_none_backtracks(repo, fields, expected):
    repo.write({"a.txt": "x" * 500} | note("constraint-a", anchors="a.txt", **fields))
    assert [each.problem for each in repo.workspace.check().items if each.severity == "error"] == expected


def test_a_quote_sees_what_a_note_on_the_whole_file_ignores(repo):
    repo.write({"a.toml": 'version = "1.0"\n'}).workspace.note.new(
        "gotcha", "v", anchor="a.toml", quote='version = "1.0"'
    )
    repo.replace("a.toml", "1.0", "2.0")
    assert problems(repo) == [("gotcha-v", "stale")]


def test_a_new_quote_vouches_for_no_code_that_was_not_confirmed(quoted):
    quoted.replace("a.py", "rate = 19", "rate = 7")
    quoted.workspace.note.edit("gotcha-q", quote="rate = 7")
    assert freshness(quoted) == {"gotcha-q": "stale"}


@pytest.mark.parametrize(
    "body", ["    if ok:\n        log()\n    drop()\n", "    if ok:\n        drop()\n        log()\n"]
)
def test_the_order_and_nesting_of_quoted_statements_count(repo, body):
    repo.write({"a.py": "def f():\n    if ok:\n        log()\n        drop()\n"})
    repo.workspace.note.new("gotcha", "q", anchor="f", quote=["if ok:", "log()", "drop()"])
    assert problems(repo.write({"a.py": "def f():\n" + body})) == [("gotcha-q", "stale")]


def test_a_quote_leaves_what_the_note_names_in_a_folder_watched(repo):
    repo.write({"a.py": PRICE, "src/b.py": "LIMIT = 5\n"})
    repo.workspace.note.new("gotcha", "q", anchor=["price", "src/"], quote="rate = 19", text="`LIMIT` is 5.")
    assert problems(repo.write({"src/b.py": "LIMIT = 9\n"})) == [("gotcha-q", "stale")]


def test_an_exception_is_not_handed_to_a_block_that_is_only_like_it(repo):
    repo.write({"a.py": PRICE}).workspace.note.new("constraint", "r", anchor=".", forbid="rate =", except_="price")
    repo.commit().write({"a.py": PRICE.replace("price", "cost").replace("19", "7")})
    assert problems(repo, fix=True) == [("constraint-r", "violated")]


def test_a_pattern_that_yaml_garbled_and_a_file_too_large_to_check_are_reported(repo):
    repo.write({"src/big.txt": "x " * 600, ".knowledge/config.toml": "max_file_bytes = 1000"})
    repo.write(note("constraint-a", anchors="src/", forbid='"\\bx"'))
    assert {problem for _, problem in problems(repo)} == {"broken", "unchecked", "unverified"}
