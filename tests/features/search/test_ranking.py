import os
import subprocess
import sys

import pytest
from repository import Repository, ids

from kenning import BadRequest

SHOP = {
    "shop/cart.py": '''
        from decimal import Decimal

        from shop.fees import shipping_fee


        class Cart:
            def add_item(self, item, quantity):
                if quantity < 1:
                    raise ValueError("the quantity of an item must be positive")
                self.items.append((item, quantity))

            def total(self):
                """The sum of the prices, with shipping."""
                return Decimal(sum(item.price * quantity for item, quantity in self.items)) + shipping_fee(self)


        class GiftCart(Cart):
            def total(self):
                return 0
        ''',
    "shop/fees.py": """
        def shipping_fee(cart):
            return weight_of(cart) * 2


        def shipping_fee_table(shipping_fee, shipping_fees):
            return [shipping_fee, shipping_fees, shipping_fee, "shipping fee"]


        def weight_of(cart):
            return len(cart.items)
        """,
    "tests/test_fees.py": """
        from shop.fees import shipping_fee


        def test_empty_is_free(cart):
            assert shipping_fee(cart) == 0


        def test_quantity_must_be_positive(cart):
            cart.add_item("item", quantity=-1)
        """,
    "docs/guide.md": """
        # Guide
        ## Shipping
        The shipping fee depends on the weight of the cart.
        ## Refunds
        A refund reaches the customer's card in five days.
        """,
}
FEE, TOTAL, ADD = "shop/fees.py::shipping_fee", "shop/cart.py::Cart.total", "shop/cart.py::Cart.add_item"
FILLER = (
    "\nIt went badly yesterday evening for several people from our office, on more than one machine, so please help."
)


@pytest.fixture
def shop(repo):
    return repo.write(SHOP)


def first(repo, text):
    return repo.workspace.search(text).items[0]


@pytest.mark.parametrize(
    ("text", "block"),
    [
        ("shipping_fee", FEE),
        ("`shipping_fee()`", FEE),
        ("SHIPPING_FEE", FEE),
        ("Cart.total", TOTAL),
        ("Cart::total", TOTAL),
        (TOTAL, TOTAL),
        ("fees.py", "shop/fees.py"),
        ("Refunds", "docs/guide.md#refunds"),
    ],
)
def test_an_exact_name_comes_first(shop, text, block):
    hit = first(shop, text)
    assert (hit.id, hit.why.split(", ")[0]) == (block, "exact name")


def test_a_name_that_is_a_common_word_is_found(repo):
    repo.write({"a.py": "def where():\n    pass\n"})
    assert first(repo, "where").id == "a.py::where"


@pytest.mark.parametrize(
    ("question", "answers", "why"),
    [
        ("what calls shipping_fee?", [TOTAL, "tests/test_fees.py::test_empty_is_free"], "calls shipping_fee"),
        ("Find all callers of `weight_of`", [FEE], "calls weight_of"),
        ("where is weight_of used", [FEE], "uses weight_of"),
        ("what does shipping_fee call", ["shop/fees.py::weight_of"], "called by shipping_fee"),
        ("subclasses of Cart", ["shop/cart.py::GiftCart"], "extends Cart"),
        ("tests for shipping_fee", ["tests/test_fees.py::test_empty_is_free"], "tests shipping_fee"),
    ],
)
def test_a_question_about_edges_is_answered_from_the_graph(shop, question, answers, why):
    hits = shop.workspace.search(question).items
    assert [hit.id for hit in hits if hit.why.startswith(why)] == answers == [hit.id for hit in hits[: len(answers)]]


def test_an_uncertain_caller_follows_the_certain_and_says_so(shop):
    shop.write({"shop/quick.py": "from shop.cart import Cart\ndef fill():\n    Cart().add_item(1, 1)\n"})
    whys = [hit.why.split(", ")[0] for hit in shop.workspace.search("who calls add_item").items[:2]]
    assert whys == ["calls add_item", "perhaps calls add_item"]


@pytest.mark.parametrize(
    ("question", "block"),
    [
        ("documentation of the shipping fee", "docs/guide.md#shipping"),
        ("update the docs on the shipping fee", "docs/guide.md#shipping"),
        ("how long does a refund take", "docs/guide.md#refunds"),
        ("which tests check a positive quantity", "tests/test_fees.py::test_quantity_must_be_positive"),
        ("quantity must be positive", ADD),
    ],
)
def test_a_question_finds_the_area_that_it_is_about(shop, question, block):
    assert first(shop, question).id == block


@pytest.mark.parametrize(
    "frame",
    [
        '  File "/home/someone/env/site-packages/shop/fees.py", line 2, in weight_of',
        '  File "C:\\work\\shop\\fees.py", line 900, in weight_of',
        "    at Object.weight_of (/srv/app/shop/fees.py:2:17)",
        "shop/fees.py:10: TypeError",
    ],
)
def test_a_frame_from_another_machine_or_version_names_its_function(shop, frame):
    hits = shop.workspace.search(f"Crash at start\n{frame}{FILLER}").items
    assert [hit.id for hit in hits if hit.why.startswith("traceback")] == ["shop/fees.py::weight_of"]


def test_a_quoted_message_finds_the_code_that_raises_it(shop):
    hit = first(shop, f"Checkout breaks\nValueError: the quantity of an item must be positive{FILLER}")
    assert hit.id == ADD
    assert "quoted" in hit.why


@pytest.mark.parametrize(
    "text", ["shipping fee", "add postage to the cart total", f"Cart.total forgets the postage of an item{FILLER}"]
)
def test_a_note_whose_title_or_keyword_matches_is_above_the_code(shop, text):
    note = (
        "---\ntype: decision\nkeywords: [postage, freight]\n---\n# Shipping fees are never waived\nFinance insists.\n"
    )
    other = "---\ntype: decision\n---\n# Passwords are hashed\nWith a salt.\n"
    shop.write({".knowledge/entities/decision-fees.md": note, ".knowledge/entities/decision-hash.md": other})
    found = ids(shop.workspace.search(text))
    assert found[0] == "decision-fees"
    assert "decision-hash" not in found


def test_filters_and_the_count_of_more_hold_beyond_the_pool(repo):
    repo.write({f"{folder}/m.py": "".join(f"def f{n}():\n    widget\n" for n in range(90)) for folder in "ab"})
    search = repo.workspace.search
    everything = search("widget", limit=None)
    assert len(set(ids(everything))) == 180
    assert [hit.score for hit in everything.items] == sorted((hit.score for hit in everything.items), reverse=True)
    assert (ids(search("widget", limit=7)), search("widget", limit=7).more) == (ids(everything)[:7], 173)
    narrowed = search("widget", path="b/", kind="function", limit=80)
    assert ({hit.path for hit in narrowed.items}, narrowed.more) == ({"b/m.py"}, 10)
    assert not search("widget", kind="class").items


def test_any_text_is_a_query(shop):
    odd = ['"', "???", "NOT a OR b*", "'; DROP TABLE blocks; --", "\0", "\ud800", "a." * 30_000, "<!--" * 20_000]
    odd += [
        "cart " * 200_000,
        "what calls ?",
        "tests for",
        "<!-- x -->\n<!-- y -->",
        "../../x.py:99999999999",
        "日本語",
    ]
    for text in odd:
        assert len(shop.workspace.search(text).items) <= 10
        assert shop.workspace.context(text, budget=300).tokens <= 300
    with pytest.raises(BadRequest):
        shop.workspace.search(" \n")


def test_a_packet_says_when_nothing_matches_well(shop):
    context = shop.workspace.context
    for text in ("kubernetes ingress certificate for a cart", f"Volcano simulation diverges{FILLER}", "..."):
        assert "Nothing matches" in context(text).text
    for text in ("shipping fee is wrong", "what calls weight_of", f"The total of a cart is too high{FILLER}"):
        assert context(text).notice is None


def test_retrieved_code_brings_its_imports_and_a_reason(shop):
    packet = shop.workspace.context("the sum of prices in a total", budget=250)
    assert TOTAL in ids(packet)
    assert "from decimal import Decimal" in packet.text
    assert all(item.why for item in packet.items)


def test_a_large_match_does_not_crowd_out_many_small_ones_that_are_as_good(repo):
    large = "".join(f"def parse_{n}(widget):\n" + "    widget = widget + 1\n" * 70 for n in range(3))
    repo.write({"a.py": large + "".join(f"def widget_{n}(widget):\n    return widget\n" for n in range(10))})
    items = repo.workspace.context(f"A widget is wrong{FILLER}", budget=1000).items
    assert sum("::widget_" in item.id and item.level == "full" for item in items) == 10


def test_the_order_of_edits_and_the_hash_seed_change_nothing(tmp_path):
    files = {f"p{n}/m.py": "def run():\n    widget()\n" for n in range(90)} | SHOP
    at_once, in_turns = Repository(tmp_path / "one").write(files), Repository(tmp_path / "other")
    for part in (2, 0, 1):
        in_turns.write(dict(list(files.items())[part::3])).workspace.index()
    code = "import kenning, sys\nfor text in sys.argv[1:]: print(kenning.Workspace().search(text, limit=None))"
    command = [sys.executable, "-c", code, "widget", f"Cart.total and shipping_fee run a widget{FILLER}"]
    one, other = (
        subprocess.check_output(command, cwd=repo.root, env=os.environ | {"PYTHONHASHSEED": seed})
        for repo, seed in ((at_once, "1"), (in_turns, "2"))
    )
    assert one == other


def test_a_name_brings_its_doc_comment_or_its_outline(repo):
    methods = "".join(f"    def step_{n}(self):\n        return {'1 + ' * 40}1\n" for n in range(9))
    repo.write({"a.py": f'def pay():\n    """Takes money.\n\n    Never twice.\n    """\nclass Engine:\n{methods}'})
    assert "Never twice." in repo.workspace.context("pay").text
    assert "def step_8(self):" in repo.workspace.context("Engine", budget=250).text
