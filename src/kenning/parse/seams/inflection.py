"""The forms of a word by which conventions derive one name from another."""

import re


def snake_case(name: str) -> str:
    """`LoanItem` as `loan_item`."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


def plural(word: str) -> str:
    """By the regular rules of English."""
    if word.endswith("person"):
        return word.removesuffix("person") + "people"
    if re.search(r"[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + "es" if re.search(r"(?:ss|us|x|ch|sh)$", word) else word.removesuffix("s") + "s"


def singular(word: str) -> str:
    """The reverse of `plural`."""
    word = re.sub(r"people$", "person", re.sub(r"(?<=[^aeiou])ies$", "y", word))
    return re.sub(r"(?:(?<=ss)|(?<=tus)|(?<=x)|(?<=[cs]h))es$|(?<!s)s$", "", word)


def camel_case(path: str) -> str:
    """`admin/loan_item` as `Admin.LoanItem`."""
    return ".".join("".join(word[:1].upper() + word[1:] for word in part.split("_")) for part in path.split("/"))
