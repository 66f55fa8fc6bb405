import pytest
from repository import ids

import kenning
from kenning.features.memory.working import CAPACITY, MAX_PINS

THIRD = "word " * (CAPACITY // 3 - 10)


def keys(repo, task="t"):
    return [entry.key for entry in repo.workspace.memory.list(task=task).items]


def test_another_process_resumes_a_task_and_no_other_task_sees_it(tax):
    tax.workspace.memory.set("plan", "Count the quokkas.", task="t")
    tax.workspace.memory.set("plan", "Count the quokkas twice.", task="t")
    assert "| Count the quokkas twice.\n" in tax.run("context", "--task", "t").stdout
    assert [entry.key for entry in tax.workspace.memory.search("quokka", task="t").items] == ["plan"]
    assert keys(tax, "t2") == ids(tax.workspace.search("quokkas")) == ids(tax.workspace.context(task="t2")) == []


def test_eviction_takes_the_oldest_spares_pins_and_is_reported(tax):
    memory = tax.workspace.memory
    for key in "abc":
        memory.set(key, THIRD, task="t")
    memory.pin("a", task="t")
    memory.set("b", THIRD, task="t")
    assert memory.set("d", THIRD, task="t").evicted == ("c",)
    with pytest.raises(kenning.Refused, match="shorten"):
        memory.set("e", THIRD * 3, task="t")
    assert keys(tax) == ["d", "b", "a"]


def test_pins_are_capped_and_cost_a_short_reference(tax):
    memory = tax.workspace.memory
    memory.set("log", THIRD, task="t")
    for name in ("log", "income_tax"):
        memory.pin(name, task="t")
    packet = tax.workspace.context(task="t", budget=120)
    assert {(item.id, item.level) for item in packet.items} == {
        ("memory:log", "reference"),
        ("src/tax.py::income_tax", "reference"),
    }
    with pytest.raises(kenning.Refused, match="at most"):
        for number in range(MAX_PINS - 1):
            memory.set(str(number), "x", task="t")
            memory.pin(str(number), task="t")
    assert memory.pin("income_tax", task="t", remove=True).pins == MAX_PINS - 1


def test_end_drops_everything_and_the_past_keeps_it(tax):
    tax.workspace.memory.set("plan", "x", task="t")
    assert tax.workspace.memory.end(task="t").evicted == ("plan",)
    with pytest.raises(kenning.UnknownId, match="remembers nothing"):
        tax.workspace.memory.get("plan", task="t")
    assert kenning.Workspace(tax.root, at="@2").memory.get("plan", task="t").text == "x"
