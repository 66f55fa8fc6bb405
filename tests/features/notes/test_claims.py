"""Which changes touch a note's claim, and which only lie beside it."""

import pytest
from repository import freshness, problems

NOTE = "decision-lockout"
LOGIN = """
def sign_in(user, password):
    attempts = recent_attempts(user)
    if attempts >= 5 and user.lockable:
        raise Locked("Try again in a while")
    digest = bcrypt(password)
    record(user)
    return digest == user.digest
"""
TEXT = "A lockable user is locked out after five attempts. Passwords go through bcrypt. There is no captcha."


@pytest.fixture
def noted(repo):
    repo.write({"login.py": LOGIN}).workspace.note.new("decision", "lockout", anchor="sign_in", text=TEXT)
    return repo.commit()


@pytest.mark.parametrize(
    ("old", "new", "signal"),
    [
        (">= 5", ">= 8", "it no longer has `five`"),
        (">= 5", "> 5", "a value or operator differs"),
        ("bcrypt(", "md5(", "it no longer has `bcrypt`"),
        ("user.lockable", "user.lockable and not local", "the condition on"),
        ("    record(user)\n", "    record(user)\n    captcha(user)\n", "it now has `captcha`, which the note denies"),
    ],
)
def test_a_change_to_the_claim_is_an_error_that_names_its_signal(noted, old, new, signal):
    noted.replace("login.py", old, new)
    (problem,) = noted.workspace.check().items
    assert (problem.problem, problem.severity, problem.claim) == ("stale", "error", TEXT)
    assert any(each.startswith(signal) for each in problem.signals), problem.signals


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    record(user)\n", "    record(user)\n    log.info('done')\n"),
        ("record(user)", "record(user, now())"),
        ("Try again in a while", "Too many attempts, and no captcha can help"),
        ("digest", "hashed"),
    ],
)
def test_a_change_beside_the_claim_only_warns_and_is_never_valid(noted, old, new):
    noted.replace("login.py", old, new)
    assert (problems(noted), freshness(noted)) == ([(NOTE, "touched")], {NOTE: "unverified"})
    assert noted.workspace.check().ok and not noted.workspace.check(strict=True).ok


def test_logic_that_moves_into_a_helper_or_a_constant_does_not_touch_the_claim(noted):
    noted.write(
        {"hashing.py": "LIMIT = 5\n\n\ndef hashed(password):\n    digest = bcrypt(password)\n    return digest\n"}
    )
    noted.write({"login.py": "from hashing import LIMIT, hashed\n" + LOGIN.replace("bcrypt", "hashed")})
    noted.replace("login.py", ">= 5", ">= LIMIT")
    assert problems(noted) == [(NOTE, "touched")]
    noted.replace("hashing.py", "5", "50")
    assert problems(noted) == [(NOTE, "stale")]


@pytest.mark.parametrize(("word", "expected"), [("always", "stale"), ("duly", "touched")])
def test_a_new_guard_touches_a_claim_that_allows_no_exception(repo, word, expected):
    repo.write({"a.py": "def close(order):\n    audit(order)\n"})
    repo.workspace.note.new("gotcha", "trail", anchor="close", text=f"The audit is {word} written.")
    repo.replace("a.py", "    audit", "    if DEBUG:\n        return\n    audit")
    assert problems(repo) == [("gotcha-trail", expected)]


def test_any_change_is_an_error_where_the_note_shares_nothing_but_the_name(repo):
    repo.write({"login.py": LOGIN}).workspace.note.new(
        "gotcha", "legal", anchor="sign_in", text="Lawyers read sign_in."
    )
    repo.replace("login.py", "record(user)", "record(user, now())")
    assert problems(repo) == [("gotcha-legal", "stale")]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.go", "package a\n\nfunc send() {\n\tretries := 4\n\tpost(retries)\n\tflush()\n}\n"),
        ("a.rb", "def send\n  retries = 4\n  post(retries)\n  flush()\nend\n"),
        ("a.ts", "function send() {\n  const retries = 4;\n  post(retries);\n  flush();\n}\n"),
        ("a.rs", "fn send() {\n    let retries = 4;\n    post(retries);\n    flush();\n}\n"),
        ("A.java", "class A {\n  void send() {\n    int retries = 4;\n    post(retries);\n    flush();\n  }\n}\n"),
        ("a.yaml", "send:\n  retries: 4\n  then: flush\n"),
    ],
)
def test_the_two_levels_hold_in_other_languages(repo, path, code):
    repo.write({path: code}).workspace.note.new("gotcha", "patience", anchor="send", text="It gets 4 retries.")
    repo.replace(path, "flush", "drain")
    assert problems(repo) == [("gotcha-patience", "touched")]
    repo.replace(path, "4", "6")
    assert problems(repo) == [("gotcha-patience", "stale")]


def test_a_shallow_clone_reaches_the_same_verdicts(noted, tmp_path):
    noted.replace("login.py", "record(user)", "record(user, now())")
    noted.commit().git("clone", "-q", "--depth=1", noted.root.as_uri(), str(tmp_path / "clone"))
    clone = type(noted)(tmp_path / "clone", git=False)
    assert problems(clone) == [(NOTE, "touched")]
    clone.replace("login.py", ">= 5", ">= 8")
    assert problems(clone) == [(NOTE, "stale")]


def test_a_problem_names_the_commits_that_changed_the_block_since_it_was_confirmed(noted):
    noted.replace("login.py", ">= 5", ">= 8")
    noted.commit("Be more patient").write({"login.py": noted.text("login.py") + "\n\nOTHER = 1\n"}).commit("Elsewhere")
    (problem,) = noted.workspace.check().items
    assert [each.partition(" ")[2] for each in problem.commits] == ["Be more patient"]


def test_a_note_that_is_reworded_by_hand_fails_on_any_change_and_one_that_is_edited_does_not(noted):
    noted.workspace.note.edit(NOTE, text="A user has 5 attempts.")
    noted.replace("login.py", "record(user)", "record(user, now())")
    assert problems(noted) == [(NOTE, "touched")]
    noted.replace(f".knowledge/entities/{NOTE}.md", "attempts.", "attempts, and they are recorded.")
    assert problems(noted) == [(NOTE, "stale")]


def test_rewording_a_touched_note_vouches_for_nothing(noted):
    noted.replace("login.py", "record(user)", "record(user, now())")
    noted.workspace.note.edit(NOTE, text="A user has 5 attempts.")
    assert freshness(noted) == {NOTE: "stale"}


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("package.json", '{\n"version": "1.2.0",\n"dependencies": {"pad": "2.0"}\n}\n', "1.2.0", "1.3.0-rc.1"),
        ("pyproject.toml", '[project]\nversion = "1.2"\n\n[tool.pad]\nversion = "2.0"\n', "1.2", "1.3"),
        ("about.py", '__version__ = "1.2"\npad = "2.0"\n', "1.2", "1.3"),
        ("lib.rs", "const PAD: f32 = 2.0;\n", ";\n", ";\n#[cfg(test)]\nmod tests {\n    use super::*;\n}\n"),
    ],
)
def test_a_note_on_a_file_ignores_its_own_version_and_inline_tests(repo, path, text, old, new):
    repo.write({path: text}).workspace.note.new("gotcha", "pad", anchor=path, text="Stay on pad 2.")
    repo.replace(path, old, new)
    assert problems(repo) == []
    repo.replace(path, "2.0", "3.0")
    assert problems(repo) == [("gotcha-pad", "stale")]


@pytest.mark.parametrize(
    ("path", "text"),
    [("Dockerfile", "ARG VERSION=3.11\n"), ("a.py", "f(\n    version=3.11,\n)\n"), ("b.py", "VERSION = 3.11\n")],
)
def test_a_version_that_is_anothers_or_that_the_note_gives_is_watched(repo, path, text):
    repo.write({path: text}).workspace.note.new("gotcha", "pin", anchor=path, text="Stay on version 3.11.")
    repo.replace(path, "3.11", "2.7")
    assert problems(repo) == [("gotcha-pin", "stale")]


def test_a_confirmation_of_a_notes_old_words_does_not_vouch_for_its_new_ones(noted):
    noted.workspace.confirm(NOTE, by="person")
    noted.replace("login.py", ">= 5", ">= 3")
    noted.workspace.note.edit(NOTE, text="A user has 3 attempts.")
    noted.workspace.confirm(NOTE)
    noted.replace("login.py", ">= 3", ">= 5")
    assert problems(noted) == [(NOTE, "stale")]
