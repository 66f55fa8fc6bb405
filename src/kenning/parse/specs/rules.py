"""How names work in a language that a query describes. The query says which nodes are what, and these say the rest."""

from typing import NamedTuple


class Rules(NamedTuple):
    """The defaults are those of a language whose files share nothing but what they import."""

    # What other files see
    space: str = ""
    """The key under which top-level names are exported. A package or module adds its name to it."""
    has_packages: bool = False
    """Whether a file sees all that its package holds. With no packages declared, that is the whole repository."""
    scripts: tuple[str, ...] = ()
    """The suffixes of the files that add nothing to a package."""
    package_is_folder: bool = False
    has_modules: bool = False
    """Whether a dotted name such as `Shop.Cart` is one global name, and no member of `Shop`."""
    guesses: bool = False
    """Whether a name that nothing explains may be any file's, as when it matters in which order they are loaded."""
    paths: tuple[str, ...] = ("{}",)
    """The files that a loaded name may be."""
    searches: bool = False
    """Whether those are sought in each folder above, and then anywhere. Otherwise they lie beside the loader."""
    files_are_modules: bool = False
    """Whether a name in capitals that nothing explains is that of a file, which need not be loaded."""
    file_is_self: bool = False
    """Whether, outside a class, `@self` is the file."""
    module_value: str = ""
    """The symbol that loading a file gives, if it does not give the file's names."""

    # Names
    separator: str = "."
    """What stands between the parts of a qualified name, if there are such names."""
    has_addresses: bool = False
    """Whether a definition's name has several parts, such as its type and its label."""
    quotes: str = "`\"'"
    """What may stand around a name, and is no part of it."""
    bracketed: str = ""
    """Matches a name in brackets that the grammar reads only in double quotes."""
    folds_case: bool = False
    sees_members: bool = True
    """Whether the code in a class names its members with no receiver."""
    sees_inherited: bool = False
    """Whether it also names so those that it inherits."""
    hoists: bool = False
    """Whether a local name holds for all of its scope, and not only after its declaration."""
    lambda_parameter: str = ""
    """The name of the parameter of a lambda that declares none."""

    # Functions
    has_clauses: bool = False
    """Whether definitions of one name that follow each other are one function."""
    tags_methods: bool = False
    """Whether a function and a variable can have one name."""
    has_overloads: bool = False
    has_labels: bool = False
    """Whether overloads are told apart by the labels of their arguments."""
    has_extensions: bool = False
    """Whether any file can add methods to a type."""
    constructor: str = ""
    """The symbol of the method that calling a class runs."""
    facade: str = ""
    """What the JVM adds to a file's stem, to name the class that has its functions. Properties then have getters."""
    element_methods: tuple[str, ...] = ()
    collection_methods: tuple[str, ...] = ()
    """These two are as in `Language`."""

    # The rest
    has_dialects: bool = False
    """Whether dialects or macros put so much valid code beyond its grammar that only what is left open is wrong."""
    tests_programs: bool = False
    """Whether its tests often run programs, which may be in any language."""
