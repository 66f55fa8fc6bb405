import pytest  # @edge uses ::clean

from shop.cart import Base, Cart

pytest_plugins = ["lines"]


class Stub:
    def pretend(self):
        pass


@pytest.fixture
def cart():
    yield Cart()


@pytest.fixture(name="base")
def make_base():
    return Base()


@pytest.fixture(autouse=True)
def clean():
    pass
