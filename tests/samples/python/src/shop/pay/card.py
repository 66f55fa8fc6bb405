from ..cart import Line
from . import *


class Line(Line):  # @edge inherits src/shop/cart.py::Line
    pass


def charge():
    Line().price()  # @edge calls src/shop/cart.py::Line.price
