def late_fee(days):
    return days


def waive():
    pass
