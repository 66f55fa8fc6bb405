from typing import overload

LIMIT = 500  # @block variable ::LIMIT


def cap(amount):  # @block function ::cap
    return min(amount, LIMIT)  # @edge uses ::LIMIT


def shadowed(cap):
    return cap(1)  # @never ::cap


def rebound():
    cap = len
    return [cap(LIMIT) for LIMIT in ()]  # @never ::cap @never ::LIMIT


def in_lambda():
    return lambda cap: cap()  # @never ::cap


def nested():
    def cap():
        pass

    cap()  # @never ::cap @block function ::nested


def keyword():
    return dict(cap=1), "cap", f"{LIMIT}"  # @never ::cap @edge uses ::LIMIT


def matched(value):
    match value:
        case [cap, *_]:
            return cap  # @never ::cap


def passed():
    return map(cap, ())  # @edge uses ::cap


def countdown(n):
    return countdown(n - 1)  # @edge calls ::countdown


@overload
def parse(text: str) -> int: ...  # @block function ::parse(str)
@overload
def parse(text: bytes) -> int: ...  # @block function ::parse(bytes)
def parse(text):  # @block function ::parse
    return int(text)


if LIMIT:

    def pick():  # @block function ::pick
        pass
else:

    def pick():  # @block function ::pick~2
        pass


def either():
    parse("1")  # @edge calls ::parse @never ::parse(str)
    pick()  # @maybe calls ::pick @maybe calls ::pick~2


def everyday(things):
    things.append(1)  # @never src/shop/stock.py::Shelf.append
