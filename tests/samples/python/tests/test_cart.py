import shop
import shop.fees
from shop import Basket


def test_total():
    Basket().total()  # @edge calls src/shop/cart.py::Cart @edge calls src/shop/cart.py::Cart.total
    shop.fees.cap(1)  # @edge calls src/shop/fees.py::cap
    shop.charge()  # @edge calls src/shop/pay/card.py::charge


def test_names_that_were_never_imported():
    cap(1)  # @never src/shop/fees.py::cap
