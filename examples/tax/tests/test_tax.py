from tax import income_tax


def test_low_earner():
    assert income_tax(10_000) == 1_000


def test_high_earner():
    assert income_tax(150_000) == 42_950
