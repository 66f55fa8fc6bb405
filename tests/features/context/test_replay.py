import pytest
from repository import note

import kenning
from kenning.features.context.quotes import as_shown, quote, unquote
from kenning.store.journal.journal import Journal

TEST = "tests/test_tax.py::test_high_earner"


def drifts(repo, packet):
    return [(each.id, each.drift) for each in repo.workspace.packet.verify(packet.digest).items]


def test_a_packet_is_shown_again_whatever_has_changed(tax):
    tax.write({"src/tax.py": tax.text("src/tax.py").replace("\n", "\r\n").encode("utf-16")})
    tax.workspace.capture("rounding went wrong\n\n# constraint", anchor=TEST)
    tax.workspace.memory.set("plan", "look at the top rate", task="t")
    packet = tax.workspace.context("rounding", for_=TEST, task="t")
    assert "| # constraint" in packet.text
    (tax.root / "src/tax.py").unlink()
    tax.write({"tests/test_tax.py": "x = 1\n"})
    assert tax.workspace.packet.show(packet.digest[:12]) == packet


def test_a_packet_of_a_revision_that_the_journal_never_saw_is_shown_again(tax):
    tax.replace("src/tax.py", "0.38", "0.40")
    packet = kenning.Workspace(tax.root, at="HEAD").context(for_=TEST)
    assert "0.38" in packet.text
    assert tax.workspace.packet.show(packet.digest) == packet


def test_the_record_holds_no_copy_of_the_text(tax):
    packet = tax.workspace.context(for_=TEST)
    (details,) = Journal(tax.workspace.status().store + "/journal.db").packets(packet.digest)
    assert "reversed(BRACKETS)" in packet.text
    assert "reversed(BRACKETS)" not in details


@pytest.mark.parametrize("excerpt", ["", "b\n", "a\n... 2-2\nlong line\n", "| ng li\n", "a\n\nnowhere\n"])
@pytest.mark.parametrize("is_fenced", [False, True])
def test_any_excerpt_is_quoted_exactly(excerpt, is_fenced):
    source = as_shown("a\r\nb\r\nlong line", is_fenced)
    assert unquote(quote(excerpt, source), source) == excerpt


def test_denied_text_is_not_shown(tax):
    packet = tax.workspace.context(for_=TEST)
    tax.write({".knowledge/config.toml": 'deny = ["src/"]'})
    with pytest.raises(kenning.OutOfScope, match="since been denied"):
        tax.workspace.packet.show(packet.digest)
    assert drifts(tax, packet) == [("src/tax.py", "gone")]


def test_forgotten_and_collected_packets_say_so(tax):
    first = tax.workspace.context(for_=TEST)
    tax.workspace.journal.gc(days=0)
    with pytest.raises(kenning.Erased, match="collected"):
        tax.workspace.packet.show(first.digest)
    assert tax.workspace.context(for_=TEST) == first == tax.workspace.packet.show(first.digest)
    (tax.root / "src/tax.py").unlink()
    tax.workspace.journal.forget("src/tax.py")
    with pytest.raises(kenning.Erased, match="forgotten"):
        tax.workspace.packet.show(first.digest)


def test_verify_names_the_sources_that_changed_and_no_others(tax):
    packet = tax.workspace.context(for_=TEST)
    tax.replace("tests/test_tax.py", "1_000", "1000")
    tax.write({"src/tax.py": ("# Moved down.\n" + tax.text("src/tax.py")).replace("\n", "\r\n").encode()})
    assert tax.workspace.packet.verify(packet.digest).ok
    tax.replace("src/tax.py", "income > floor", "income >= floor")
    tax.replace("src/tax.py", "def round_cents", "def rounded")
    tax.replace("tests/test_tax.py", "from tax import income_tax", "from tax import take_home as income_tax")
    assert drifts(tax, packet) == [
        ("src/tax.py::income_tax", "changed"),
        ("src/tax.py::round_cents", "gone"),
        ("tests/test_tax.py", "changed"),
    ]


def test_a_packet_that_was_just_compiled_holds_even_if_an_earlier_one_read_the_same(tax):
    first = tax.workspace.context(for_="round_cents")
    tax.replace("src/tax.py", "income > floor", "income < floor")
    second = tax.workspace.context(for_="round_cents")
    assert [tax.workspace.packet.verify(each.digest).ok for each in (first, second)] == [False, True]


def test_verify_notices_a_new_note_and_a_withdrawn_one(tax):
    tax.write(note("decision-old", anchors=f"[{TEST}]"))
    packet = tax.workspace.context(for_=TEST)
    tax.write(note("decision-dropped", anchors="[src/]", status="rejected"))
    assert drifts(tax, packet) == []
    tax.write(note("decision-new", "## Relations\n- supersedes: decision-old", anchors="[src/tax.py::round_cents]"))
    assert drifts(tax, packet) == [("decision-old", "freshness"), ("src/tax.py::round_cents", "governed")]


def test_a_failure_that_quotes_a_file_since_denied_is_not_shown(tax, tmp_path):
    said = '  File "private/rates.py", line 99, in load\n    key = "hunter2"\nValueError'
    case = f'<testcase classname="tests.test_tax" name="test_high_earner"><failure>{said}</failure></testcase>'
    (tmp_path / "report.xml").write_text(f"<testsuite>{case}</testsuite>")
    tax.workspace.observe(tmp_path / "report.xml")
    packet = tax.workspace.context(failures=True)
    assert "hunter2" in tax.workspace.packet.show(packet.digest).text
    tax.write({".knowledge/config.toml": 'deny = ["private/"]'})
    with pytest.raises(kenning.OutOfScope, match="since been denied"):
        tax.workspace.packet.show(packet.digest)
