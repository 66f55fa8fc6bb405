"""What a spec says. Its patterns are regular expressions, and an empty one means that there is no such thing."""

from typing import NamedTuple

from kenning.parse.specs.rules import Rules

SLASHES = ("//", "/*")


class Grammar(NamedTuple):
    """A tree-sitter grammar: its wheel's import name, and the function there that gives it."""

    package: str
    function: str = "language"


class Spec(NamedTuple):
    """One language."""

    name: str
    suffixes: tuple[str, ...] = ()
    family: str = ""
    """Languages of one family can call each other. Empty for prose and data."""
    guest: str = ""
    """For a template, which has no family, that of the code inside it."""
    given_by: str = ""
    """For a template with a language of its own, the family of the code that gives it its values."""
    is_prose: bool = False
    file_names: tuple[str, ...] = ()
    """Those of its files that have no such suffix. `Name.*` stands for any suffix that is no language's."""
    kin: tuple[str, ...] = ()
    """The suffixes of files that can call it, and that no parser reads."""

    # What else than a suffix says that a file is in it
    aliases: tuple[str, ...] = ()
    """Its other names in `linguist-language`, in lower case."""
    interpreters: tuple[str, ...] = ()
    """The programs that a shebang may name, less their versions."""
    opening: str = ""
    """What only its files start with."""
    rivals: tuple[tuple[str, str], ...] = ()
    """Each is a pattern that shows a file with its suffix to be in another language, and that one's name, or `text`."""

    # Parsing
    parser: str = ""
    """Its module in `parse.languages`, if that does not have its name."""
    grammars: tuple[Grammar, ...] = ()
    """The first that reads a file without an error is taken."""
    rules: Rules | None = None
    """How its names work, if a query describes it and no walker."""
    scheme: str = "text1"
    """Names the way that its fingerprints are made. Confirmations are committed, so a new way needs a new name."""
    comments: tuple[str, ...] = ()
    """What starts a comment."""
    has_outputs: bool = False
    """Whether its files also hold what their code has printed, which is not searched."""
    macro: str = ""
    """Matches a name that a preprocessor may replace, next to which no syntax is surely wrong."""
    closes_blocks: bool = True
    """Whether a bracket or a word ends a body, and not the indentation alone."""
    top_level_gap: int = 1
    """The blank lines that are usual between the definitions of a file."""

    # What changes a definition from outside
    directives: tuple[str, ...] = ()
    """Each matches a comment that is code, for the definition below or around it. With a group, only that counts."""
    file_directives: tuple[str, ...] = ()
    """The same, for a comment's whole file."""
    rebinds: bool = False
    """Whether a second class or key of one name replaces the first, and a later import a definition."""
    rebindings: str = ""
    """A tree-sitter query for each `@statement` that changes a name, whose parts are `@target`. None means any."""
    prototype: str = ""
    """The member through which a class's methods are assigned."""
    accessor: str = ""
    """Matches the head of a property's accessor, and captures which it is. It does not replace the others."""
    call_marks: str = ""
    """Matches a decorator that changes how its function is called, and captures the word that says how."""
    document_separator: str = ""
    """Matches what starts another document in one file."""

    # Imports
    package_stem: str = ""
    """The name, less its suffix, of the file that stands for its folder."""
    has_dotted_modules: bool = False
    """Whether a name such as `shop.cart` may mean the file `shop/cart`."""
    root_word: str = ""
    """What starts a name that is spelt from the root of its package."""
    root_stems: tuple[str, ...] = ()
    """The names, less their suffix, of the files that can be that root."""

    # Tests
    test_path: str = ""
    """Finds tests and their helpers in a path that starts with `/`, beyond the conventions that languages share."""
    shipped_test_path: str = ""
    """Matches the whole path of what a package ships for its users' tests, which is source like the rest of it."""
    inline_tests: str = ""
    """Matches the tests that a source file holds, with what surrounds them."""
    implicit_methods: str = ""
    """Matches the whole name of a method that the language calls by itself."""
    plain_decorators: str = ""
    """Matches a decorator that registers nothing."""

    # The ends of the names of files that tools write
    lock_files: tuple[str, ...] = ()
    generated: tuple[str, ...] = ()

    @property
    def has_dialects(self) -> bool:
        """Whether much valid code is beyond its grammar."""
        return bool(self.rules and self.rules.has_dialects)
