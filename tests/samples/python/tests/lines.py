import pytest

from shop.cart import Line


@pytest.fixture
def line():
    return Line()
