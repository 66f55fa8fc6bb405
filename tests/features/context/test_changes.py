import pytest
from repository import note

import kenning
from kenning.store.journal.journal import Journal


def diff(repo, **options):
    packet = repo.workspace.context(diff="HEAD", **options)
    assert repo.workspace.packet.show(packet.digest) == packet and repo.workspace.packet.verify(packet.digest).ok
    return packet


def texts(packet):
    return {item.id: item.text for item in packet.items}


def test_added_and_deleted_lines_are_signed_and_in_place(repo):
    repo.write({"a.py": "def f():\n    one()\n    two()\n    three()\n"}).commit()
    repo.write({"a.py": "def f():\n    first()\n    two()\n"})
    assert texts(diff(repo)) == {"a.py::f": " def f():\n-    one()\n+    first()\n     two()\n-    three()\n"}


def test_a_long_block_is_folded_away_from_its_changes(repo):
    repo.write({"a.py": "def f():\n" + "".join(f"    step({n}, 'of many')\n" for n in range(100))}).commit()
    repo.replace("a.py", "step(50,", "leap(50,")
    lines = texts(diff(repo))["a.py::f"].splitlines()
    assert (lines[1], lines[-1]) == ("... 2-49", "... 55-101")
    assert lines[4:6] == ["-    step(50, 'of many')", "+    leap(50, 'of many')"]


def test_a_change_comes_before_its_stale_notes_and_those_before_its_tests(tax):
    tax.workspace.note.new("decision", "slices", anchor="income_tax", text="The `tax` starts at `Decimal(0)`.")
    tax.commit().replace("src/tax.py", "Decimal(0)", "Decimal(1)")
    first, second, third, *_ = diff(tax).items
    assert (first.id, second.role, third.why) == ("src/tax.py::income_tax", "to-verify", "tests income_tax")


def test_what_is_most_used_comes_first_and_prose_last(repo):
    files = {"a.md": "# A\n\nIs 1.\n", "b.py": "def lone():\n    return 1\n", "z.py": "def core():\n    return 1\n"}
    repo.write(files | {"use.py": "from z import core\n\n\ndef go():\n    core()\n"}).commit()
    repo.write({path: text.replace("1", "2") for path, text in files.items()})
    assert list(texts(diff(repo))) == ["z.py::core", "b.py::lone", "a.md#a"]


def test_a_removed_function_is_shown_with_its_note_and_what_still_names_it(repo):
    repo.write({"a.py": "def gone():\n    return 77\n", "b.py": "import a\n\n\ndef go():\n    a.gone()\n"})
    repo.write(note("gotcha-odd", "It must stay odd.", anchors="[a.py::gone]")).commit().write({"a.py": "\n"})
    found = texts(diff(repo))
    assert found["a.py::gone"] == "| def gone():\n|     return 77\n"
    assert found["b.py::go"] == "a.gone()\n" and "gotcha-odd" in found


def test_a_renamed_function_shows_only_what_differs(tax):
    tax.replace("src/tax.py", "def take_home", "def net")
    item = diff(tax).items[0]
    assert item.why == "changed, was take_home" and item.text.startswith(
        "-def take_home(income):\n+def net(income):\n "
    )


def test_each_deletion_from_a_plain_text_is_shown_though_its_chunks_shift(repo):
    lines = [f"line {n} of a text that has no structure at all\n" for n in range(400)]
    repo.write({"a.log.in": "".join(lines)}).commit()
    repo.write({"a.log.in": "".join(["new\n", *lines[:200], *lines[201:399]])})
    signed = [line + "\n" for line in diff(repo).text.splitlines() if line.startswith(("+", "-"))]
    assert sorted(signed) == ["+new\n", "-" + lines[200], "-" + lines[399]]


def test_a_named_target_shows_its_change_too(tax):
    tax.replace("src/tax.py", '"0.01"', '"0.1"')
    assert "\n-    return amount" in texts(diff(tax, for_="round_cents"))["src/tax.py::round_cents"]


def test_a_deleted_secret_is_masked(repo):
    token = "ghp_" + "a1B2c3D4e5" * 4
    repo.write({"a.py": f"def f():\n    log_in('{token}')\n\n\ndef g():\n    return '{token}'\n"}).commit()
    packet = diff(repo.write({"a.py": "def f():\n    log_in(None)\n"}))
    assert "-    log_in(" in packet.text and "def g" in packet.text and token[:20] not in packet.text


def test_the_record_has_no_copy_of_a_deleted_line_and_goes_when_that_is_forgotten(tax):
    tax.replace("src/tax.py", "ROUND_HALF_EVEN)", "None)")
    packet = diff(tax)
    (details,) = Journal(tax.workspace.status().store + "/journal.db").packets(packet.digest)
    assert "ROUND_HALF_EVEN)" in packet.text and "ROUND_HALF_EVEN)" not in details
    tax.workspace.journal.forget(text='"0.01"), ROUND_HALF_EVEN)')
    with pytest.raises(kenning.Erased):
        tax.workspace.packet.show(packet.digest)


def test_a_change_too_large_for_the_budget_names_what_it_leaves_out(repo):
    repo.write({"a.py": "".join(f"def f{n}():\n    return 'old'\n" for n in range(60))}).commit()
    packet = diff(repo.write({"a.py": repo.text("a.py").replace("old", "new")}), budget=400)
    assert packet.tokens <= 400 and len(packet.items) + len(packet.excluded) == 60


def test_a_change_that_was_seen_is_a_reference_until_it_grows(tax):
    tax.replace("src/tax.py", '"0.01"', '"0.1"')
    first = diff(tax).digest
    assert texts(diff(tax, seen=first))["src/tax.py::round_cents"] == ""
    tax.replace("src/tax.py", '"0.1"', '"1"')
    assert '"0.01"' in texts(diff(tax, seen=first))["src/tax.py::round_cents"]


def test_a_change_to_a_file_that_is_not_read_is_counted(repo):
    repo.write({"package-lock.json": '{"a": 1}\n'}).commit().write({"package-lock.json": '{"a": 2}\n'})
    assert diff(repo).notice.endswith("such as lock files: 1.")
