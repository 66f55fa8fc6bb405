from shop import fees  # @edge imports src/shop/fees.py

from .cart import Cart as Basket  # @edge imports src/shop/cart.py::Cart
from .pay import *
