import json
from collections.abc import Sequence

from . import fees as f
from .fees import cap as limited


def traced(function):
    return function


class Line:
    def price(self):
        return 1

    def dumps(self):
        return json.dumps(1)  # @never ::Line.dumps @never tools/json.py::dumps


class Base:
    def __init__(self):
        self.first = Line()

    def total(self):
        return 0

    @property
    def size(self):
        return 0

    @size.setter
    def size(self, value):  # @block method ::Base.size~2
        pass


class Cart(Base):  # @edge inherits ::Base
    limited = 3

    @traced  # @edge uses ::traced
    def total(self):  # @block method ::Cart.total @edge overrides ::Base.total
        super().total()  # @edge calls ::Base.total
        limited(self.size)  # @edge calls src/shop/fees.py::cap @edge calls ::Base.size @never ::Cart.limited
        return f.LIMIT  # @edge uses src/shop/fees.py::LIMIT

    def by_field(self):
        return self.first.price()  # @edge calls ::Line.price

    @classmethod
    def empty(cls) -> "Cart":
        return cls()  # @edge calls ::Cart @edge calls ::Base.__init__

    @staticmethod
    def loose(self):
        return self.by_field()  # @maybe calls ::Cart.by_field


def by_annotation(cart: "Cart | None", lines: Sequence[Line]):
    cart.total()  # @edge calls ::Cart.total @never ::Base.total
    for line in lines:
        line.price()  # @edge calls ::Line.price


def by_result():
    return Cart.empty().total()  # @edge calls ::Cart.empty @edge calls ::Cart.total


def by_branch(flag):
    thing = Base()
    if flag:
        thing = Cart()
    thing.total()  # @maybe calls ::Base.total @maybe calls ::Cart.total


def by_latest():
    thing = Base()
    thing = Cart()
    thing.total()  # @edge calls ::Cart.total @never ::Base.total


def by_name(thing):
    thing.price()  # @maybe calls ::Line.price
