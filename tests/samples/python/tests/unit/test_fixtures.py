import pytest  # @edge imports tests/conftest.py

from exports import send  # @edge imports tools/elsewhere/__init__.py::send
from reports import render  # @edge imports tools/code/reports/__init__.py::render


@pytest.fixture
def cart(cart):  # @edge calls tests/conftest.py::cart @never ::cart
    return cart


def test_nearest(cart, line):  # @edge calls ::cart @never tests/conftest.py::cart @edge calls tests/lines.py::line
    cart.total()  # @edge calls src/shop/cart.py::Cart.total @edge tests src/shop/cart.py::Cart.total
    line.price()  # @edge calls src/shop/cart.py::Line.price


def test_renamed(base):  # @edge calls tests/conftest.py::make_base
    base.total()  # @edge calls src/shop/cart.py::Base.total


@pytest.mark.parametrize("cart, n", [(1, 2)])
def test_parametrized(cart, n, line=None):  # @never ::cart @never tests/lines.py::line
    pass


@pytest.mark.usefixtures("base")
class TestMarked:  # @edge calls tests/conftest.py::make_base @edge uses ::TestMarked.setup_method
    def setup_method(self):
        pass

    @pytest.fixture
    def line(self):
        return None

    def test_own(self, line):  # @edge calls ::TestMarked.line @never tests/lines.py::line
        pass


def helper(cart):  # @never ::cart
    pass
