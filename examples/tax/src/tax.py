"""Income tax."""

from decimal import ROUND_HALF_EVEN, Decimal

BRACKETS = [(0, "0.10"), (20_000, "0.25"), (85_000, "0.38")]


def income_tax(income):
    """The tax on one year's income."""
    tax = Decimal(0)
    for floor, rate in reversed(BRACKETS):
        if income > floor:
            tax += (income - floor) * Decimal(rate)
            income = floor
    return round_cents(tax)


def round_cents(amount):
    return amount.quantize(Decimal("0.01"), ROUND_HALF_EVEN)


def take_home(income):
    return income - income_tax(income)
