"""C. It shares its walker and its names with C++, since a header may be either."""

from kenning.parse.languages.cpp import Cpp


class C(Cpp):
    """C, whose own grammar is tried first."""

    name = "c"
    grammars = Cpp.grammars[::-1]


LANGUAGE = C()
