import pytest
from repository import ids

import kenning

CART = "src/shop/cart.py::Cart.total"
TEST = "tests/test_cart.py::CartTests.test_total"


@pytest.fixture
def shop(repo):
    files = {
        "src/shop/__init__.py": "",
        "src/shop/cart.py": "class Cart:\n    def total(self):\n        return fee()\n\n\ndef fee():\n    return 1\n",
        "src/shop/order.py": "from shop.cart import Cart\n\n\ndef total():\n    return Cart().total()\n",
        "tests/test_cart.py": "from shop.order import total\nclass CartTests:\n    def test_total(self):\n        total()\n",
        "README.md": "# Shop\n## Getting started\n",
    }
    return repo.write(files).workspace


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        *((name, CART) for name in (CART, "Cart.total", "shop.cart.Cart.total", "shop.Cart.total", "Cart.total()")),
        *(
            (name, CART)
            for name in ("src/shop/cart.py:3", "cart.py:3:9", ".\\src\\shop\\cart.py::total", " cart.py::Cart::total")
        ),
        *((name, TEST) for name in ("tests/test_cart.py::CartTests::test_total[a::b]", "test_total")),
        *(
            (name, TEST)
            for name in ("test_total (tests.test_cart.CartTests)", "test_total (test_cart.CartTests.test_total)")
        ),
        ("shop.cart", "src/shop/cart.py"),
        ("shop", "src/shop/__init__.py"),
        ("order.py", "src/shop/order.py"),
        ("README.md#Getting started", "README.md#getting-started"),
    ],
)
def test_any_name_that_a_person_would_use_is_taken(shop, name, meant):
    assert ids(shop.read(name)) == [meant]


def test_an_absolute_path_inside_the_workspace_is_taken(shop):
    assert ids(shop.read(f"{shop.root}/src/shop/cart.py:2")) == [CART]


def test_an_ambiguous_name_lists_its_candidates_and_an_unknown_one_the_nearest(shop):
    with pytest.raises(kenning.AmbiguousId) as ambiguous:
        shop.read("total")
    assert ambiguous.value.candidates == (CART, "src/shop/order.py::total")
    with pytest.raises(kenning.UnknownId) as unknown:
        shop.read("Cart.totl")
    assert unknown.value.nearest[0] == CART


@pytest.mark.parametrize(
    "name",
    [
        "",
        "../../etc/passwd",
        "/etc/passwd",
        "src/shop/cart.py:99",
        "src",
        "\0",
        "\udcff",
        "\ud800",
        "::",
        "#",
        "x" * 9000,
    ],
)
def test_a_name_that_means_nothing_is_a_bad_request(shop, name):
    with pytest.raises(kenning.BadRequest):
        shop.read(name)


def test_read_is_bounded_and_says_what_it_cut(shop):
    (item,) = shop.read("cart.py", limit=2).items
    assert (item.text, item.more) == ("class Cart:\n    def total(self):\n", 5)


def test_outline_goes_as_deep_as_asked(shop):
    assert ids(shop.outline("src/shop/cart.py", depth=1)) == [
        "src/shop/cart.py",
        "src/shop/cart.py::Cart",
        "src/shop/cart.py::fee",
    ]
    assert CART in ids(shop.outline("src/shop/cart.py"))


def test_refs_follows_edges_in_either_direction_to_a_depth(shop):
    found = shop.refs("fee", depth=3, rel="calls")
    assert [(each.id, each.depth) for each in found.items] == [(CART, 1), ("src/shop/order.py::total", 2), (TEST, 3)]
    assert shop.refs("fee", depth=3, rel="calls", limit=1).more == 2
    (edge,) = shop.refs(CART, out=True).items
    assert (edge.src, edge.rel, edge.dst, edge.via, edge.certain, edge.line) == (
        CART,
        "calls",
        "src/shop/cart.py::fee",
        "scope",
        True,
        3,
    )
    assert ids(shop.refs("Cart", out=True, rel="contains")) == [CART]


def test_outline_takes_a_folder_by_its_absolute_path(shop):
    assert ids(shop.outline(f"{shop.root}/tests")) == ["tests/test_cart.py"]
    assert shop.outline(shop.root) == shop.outline()


def test_refs_takes_a_relation_in_any_case_and_warns_of_a_misspelt_one(shop):
    assert ids(shop.refs("fee", rel="Calls")) == [CART]
    with pytest.warns(kenning.KenningWarning, match="did you mean 'calls'"):
        assert not shop.refs("fee", rel="call").items
