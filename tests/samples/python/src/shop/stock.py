from shop.cart import Base, Cart, Line

HANDLER = "shop.fees.cap"  # @maybe uses src/shop/fees.py::cap


class Shelf:
    def weigh(self):
        pass

    def append(self, item):
        pass


class Crate(Shelf):
    def weigh(self):
        pass


class Box(Shelf):
    def weigh(self):
        pass


class Bag(Box):
    def weigh(self):
        pass


def checked(thing):
    if isinstance(thing, Cart) and thing.total():  # @edge calls src/shop/cart.py::Cart.total
        thing.by_field()  # @edge calls src/shop/cart.py::Cart.by_field
    thing.price()  # @maybe calls src/shop/cart.py::Line.price


def guarded(thing: Base):
    if not isinstance(thing, Cart):
        return
    thing.total()  # @edge calls src/shop/cart.py::Cart.total @never src/shop/cart.py::Base.total


def asserted(thing, other):
    assert isinstance(thing, Line)
    thing.price()  # @edge calls src/shop/cart.py::Line.price
    thing = other
    thing.dumps()  # @maybe calls src/shop/cart.py::Line.dumps


def either_or(thing, flag):
    if isinstance(thing, Line) or flag:
        thing.price()  # @maybe calls src/shop/cart.py::Line.price


def by_family(thing):
    thing.weigh()  # @maybe calls ::Shelf.weigh @never ::Bag.weigh
    thing.pretend()  # @never tests/conftest.py::Stub.pretend


def by_string(line: Line):
    return getattr(line, "price")()  # @maybe calls src/shop/cart.py::Line.price


def local_class():
    class Special(Cart):
        pass

    Special().total()  # @maybe calls src/shop/cart.py::Cart.total
