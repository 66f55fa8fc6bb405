import pytest

NOISE = "".join(f"    order.check({n}, order.lines, order.customer)\n" for n in range(30))
SHOP = {
    "z.py": "from m import place\n\n\ndef submit(form):\n    return place(form)\n",
    "m.py": f"from a import Store\n\n\ndef place(order):\n{NOISE}    keep(Store(), order)\n{NOISE}\n\n"
    "def keep(store: Store, order):\n    store.save(order)\n",
    "a.py": "class Store:\n    def save(self, order): ...\n\n\n"
    "class Disk(Store):\n    def save(self, order):\n        write_row(order)\n\n\n"
    "def write_row(row):\n    print(row)\n\n\ndef unused(): ...\n",
}
WAY = ["z.py::submit", "m.py::place", "m.py::keep", "a.py::Store.save", "a.py::Disk.save", "a.py::write_row"]


@pytest.fixture
def shop(repo):
    return repo.write(SHOP).workspace


@pytest.mark.parametrize(
    "text",
    [
        "How does submit get to write_row?",
        "how does `submit()` end up calling `write_row`",
        "trace the calls from submit to write_row",
        "how is write_row reached from submit",
        "submit -> write_row",
    ],
)
def test_the_steps_between_two_names_are_the_whole_packet_in_order(shop, text):
    assert [item.id for item in shop.context(text).items] == WAY


def test_a_long_step_is_shown_around_the_call_that_leads_on(shop):
    step = shop.context("how does submit get to write_row").items[1]
    assert step.why == "step 2, called by submit"
    assert "keep(Store(), order)" in step.text and step.text.count("\n") < 10


def test_ends_may_be_described(shop):
    found = [item.id for item in shop.context("how does a submitted form get to the printed row").items]
    assert found[: len(WAY)] == WAY


def test_a_small_budget_still_names_every_step(shop):
    assert [item.id for item in shop.context("how does submit get to write_row", budget=260).items] == WAY


def test_two_names_with_no_way_between_them_are_said_to_have_none(shop):
    packet = shop.context("how does submit get to unused")
    assert packet.notice == "No known chain of calls leads from submit to unused."
    assert {"z.py::submit", "a.py::unused"} <= {item.id for item in packet.items if item.text}
