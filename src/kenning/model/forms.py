"""Whether a value that was read from JSON has the form that its reader expects.

The journal can be loaded from a dump that was edited by hand, so a checksum does not vouch for a record's details.
"""

import re
from enum import EnumType
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

fields_of = cache(get_type_hints)
"""The form of each field of a dataclass or a named tuple."""


def fits(value: object, form: Any) -> bool:
    """A form is a type, a list of the form of each item, or a dict of fields. A class is spelt as a list."""
    if form is str:  # JSON can spell half a character, which nothing can store or print.
        return isinstance(value, str) and (value.isascii() or not re.search(r"[\ud800-\udfff]", value))
    if form in (int, bool, type(None)):
        return type(value) is form and not (isinstance(value, int) and value.bit_length() > 63)
    if isinstance(form, EnumType):
        return value in list[object](form)
    if isinstance(form, list):
        return isinstance(value, list) and all(fits(item, form[0]) for item in value)
    if isinstance(form, dict):
        return isinstance(value, dict) and value.keys() == form.keys() and all(fits(value[k], form[k]) for k in form)
    if origin := get_origin(form):
        return _fits_generic(value, origin, get_args(form))
    return _fits_in_order(value, tuple(fields_of(form).values()))


def _fits_generic(value: object, origin: object, forms: tuple[Any, ...]) -> bool:
    if origin is dict:
        return isinstance(value, dict) and all(_fits_in_order(list(pair), forms) for pair in value.items())
    if origin is UnionType:
        return any(fits(value, form) for form in forms)
    return fits(value, [forms[0]]) if origin is list or forms[-1] is ... else _fits_in_order(value, forms)


def _fits_in_order(value: object, forms: tuple[Any, ...]) -> bool:
    return isinstance(value, list) and len(value) == len(forms) and all(map(fits, value, forms))
