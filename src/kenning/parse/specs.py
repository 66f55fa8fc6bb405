"""The spec of each language: all that is known of it outside its parser. No other module names a language.

Every command imports this, so it holds plain data and compiles no pattern. Patterns are regular expressions, and an
empty one means that the language has no such thing.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from kenning.model.stored import is_stored
from kenning.parse.knowledge import NOTES, RECORDS, place_of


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
    is_prose: bool = False
    kin: tuple[str, ...] = ()
    """The suffixes of files that can call it, and that no parser reads."""

    # Parsing
    parser: str = ""
    """Its module in `parse.languages`, if that does not have its name."""
    grammars: tuple[Grammar, ...] = ()
    """The first that reads a file without an error is taken."""
    scheme: str = "text1"
    """Names the way that its fingerprints are made. Confirmations are committed, so a new way needs a new name."""
    comments: tuple[str, ...] = ()
    """What starts a comment."""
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
    """Matches the paths of tests and their helpers, beyond the conventions that many languages share."""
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


_SLASHES = ("//", "/*")
_CODING = r"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*(?!(?i:utf-?8)\b)([-\w.]+)"
"""UTF-8 is the default, and tools drop a line that names it."""
_GO_COMMENT = r"(?:^[ \t]*//.*\n)++|(?>/\*(?s:.*?)(?:\*/|\Z))"
_TSX = Grammar("tree_sitter_typescript", "language_tsx")

TEXT = Spec("text")
MARKDOWN = Spec("markdown", (".md", ".markdown"), is_prose=True, scheme="md1", comments=("<!--",))
NOTE = MARKDOWN._replace(name="note", suffixes=())
RECORD = Spec("record")
TOML = Spec("toml", (".toml",), grammars=(Grammar("tree_sitter_toml"),), scheme="toml1", comments=("#",))
PYTHON = Spec(
    "python",
    (".py", ".pyi", ".pyw"),
    family="python",
    kin=(".pyx", ".ipynb"),
    grammars=(Grammar("tree_sitter_python"),),
    scheme="py1",
    comments=("#",),
    closes_blocks=False,
    top_level_gap=2,
    file_directives=(r"^#[ \t]*(?:cython|distutils):.*", _CODING, r"^# /// script\n(?:#(?! ///).*\n)*+# ///$"),
    rebinds=True,
    rebindings="""
        (assignment left: [(identifier) (attribute) (subscript)] @target) @statement
        (assignment left: [(pattern_list (_) @target) (tuple_pattern (_) @target)]) @statement
        (augmented_assignment left: (_) @target) @statement
        (named_expression name: (_) @target) @statement
        (for_statement left: (identifier) @target @statement)
        (as_pattern alias: (_) @target) @statement
        (delete_statement [(identifier) (attribute) (subscript)] @target) @statement
        (delete_statement (expression_list (_) @target)) @statement
        (call function: (identifier) @called arguments: (_ . (_) @target . (string) @target)
            (#any-of? @called "setattr" "delattr")) @statement
        (call function: (attribute object: [(identifier) (attribute) (subscript)] @target attribute: (_) @called)
            (#any-of? @called "add" "append" "clear" "extend" "insert" "pop" "remove" "setdefault" "update"))
            @statement
        (import_from_statement (wildcard_import)) @statement
    """,
    accessor=r"^\s*@[\w.]+\.(setter|deleter)\b",
    package_stem="__init__",
    has_dotted_modules=True,
    test_path=r"(^|/)conftest\.\w+$",
    shipped_test_path=r"(src/)?(?!src/|tests?/)\w+/test(ing)?/(?!test_|conftest)\w+(?<!_test)\.py",
    implicit_methods=r"__\w+__",
    plain_decorators=r"@[\w.]*(property|method|setter|deleter|cache|contextmanager|override|overload)\b",
    generated=("_pb2.py",),
)
JAVASCRIPT = Spec(
    "javascript",
    (".js", ".jsx", ".mjs", ".cjs"),
    family="javascript",
    kin=(".vue", ".svelte", ".astro"),
    grammars=(Grammar("tree_sitter_javascript"), _TSX),  # Most of Flow's annotations are also TypeScript's.
    scheme="js1",
    comments=_SLASHES,
    directives=(r"/\* *(?:webpack[A-Z]\w+:|@vite-ignore|[#@]__(?:PURE|NO_SIDE_EFFECTS)__).*?\*/",),
    file_directives=(
        r"^/// *<reference .*|@(?:jsx(?:Frag|ImportSource|Runtime)?|(?:jest|vitest)-environment) [^\s*]+",
    ),
    rebinds=True,
    rebindings="""
        (assignment_expression left: [(identifier) (member_expression) (subscript_expression)] @target) @statement
        (assignment_expression left: [(array_pattern (_) @target) (object_pattern (_) @target)]) @statement
        (augmented_assignment_expression left: (_) @target) @statement
        (update_expression argument: (_) @target) @statement
        (unary_expression operator: "delete" argument: (_) @target) @statement
        (call_expression function: (_) @called arguments: (_ . (_) @target . (string) @target)
            (#eq? @called "Object.defineProperty")) @statement
        (call_expression function: (_) @called arguments: (_ . [(identifier) (member_expression)] @target)
            (#eq? @called "Object.assign")) @statement
        (call_expression function: (member_expression object: (identifier) @target property: (_) @called)
            (#any-of? @called "add" "clear" "pop" "push" "shift" "splice" "unshift")) @statement
    """,
    prototype="prototype",
    accessor=r"^\s*(?:\w+ +)*(get|set) +[\w$#]+ *\(",
    package_stem="index",
    test_path=r"(^|/)(__tests__|__mocks__)/|\.cy\.\w+$",
    implicit_methods="toString|equals|hashCode",
    plain_decorators=r"@override\b",
    lock_files=("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml"),
)
TYPESCRIPT = JAVASCRIPT._replace(
    name="typescript",
    suffixes=(".ts", ".tsx", ".mts", ".cts"),
    grammars=(Grammar("tree_sitter_typescript", "language_typescript"), _TSX),
)
GO = Spec(
    "go",
    (".go",),
    family="go",
    grammars=(Grammar("tree_sitter_go"),),
    scheme="go1",
    comments=_SLASHES,
    directives=(
        r"^[ \t]*//(?:go:(?!build|debug)\w|export | \+(?!build)\w).*",
        r"//[ \t]*(?:Unordered o|O)utput:.*(?:\n[ \t]*//.*)*",
    ),
    file_directives=(
        r"^//(?:go:build|go:debug| \+build) .*|^(?://)?[ \t]*#cgo .*",
        rf'({_GO_COMMENT})\s*(?:import )?"C"|{_GO_COMMENT}',  # The second branch steps over any other comment.
    ),
    implicit_methods="String|Error",
    lock_files=("go.sum", "go.work.sum"),
    generated=(".pb.go",),
)
JAVA = Spec(
    "java",
    (".java",),
    family="java",
    kin=(".kt", ".scala", ".groovy"),
    grammars=(Grammar("tree_sitter_java"),),
    scheme="java1",
    comments=_SLASHES,
    has_dotted_modules=True,
    implicit_methods="toString|equals|hashCode",
    plain_decorators=r"@[\w.]*(Override|Deprecated)\b",
)
RUST = Spec(
    "rust",
    (".rs",),
    family="rust",
    grammars=(Grammar("tree_sitter_rust"),),
    scheme="rs1",
    comments=_SLASHES,
    package_stem="mod",
    root_word="crate",
    root_stems=("lib", "main"),
    has_dotted_modules=True,
    inline_tests=r"(?ms)^#\[cfg\(test\)\]\s*(?:pub(?:\([^)\n]*\))? )?mod \w+ \{$.*?^\}",
    implicit_methods="to_string",
)
CPP = Spec(
    "cpp",
    (".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".ipp", ".inl"),
    family="c",
    kin=(".m", ".mm", ".cu"),
    grammars=(Grammar("tree_sitter_cpp"), Grammar("tree_sitter_c")),
    scheme="c1",
    comments=_SLASHES,
    implicit_methods=r"operator\W.*|~\w+",
    generated=(".pb.h", ".pb.cc"),
)
C = CPP._replace(name="c", suffixes=(".c",), parser="cpp", grammars=CPP.grammars[::-1])
CSHARP = Spec(
    "csharp",
    (".cs",),
    family="csharp",
    kin=(".fs", ".vb", ".razor", ".cshtml"),
    grammars=(Grammar("tree_sitter_c_sharp"),),
    scheme="cs1",
    comments=_SLASHES,
    has_dotted_modules=True,
    test_path=r"\.Tests?/",
    implicit_methods=r"operator\W.*|~\w+|ToString|Equals|GetHashCode",
)
PHP = Spec(
    "php",
    (".php",),
    family="php",
    kin=(".phpt", ".phtml"),
    grammars=(Grammar("tree_sitter_php", "language_php"),),
    scheme="php1",
    comments=(*_SLASHES, "#"),
    directives=(r"(?<=\* )@(?:[A-Z][\w\\]*|dataProvider|depends|test\b).*?(?=\*/|$)",),
    has_dotted_modules=True,
    implicit_methods=r"__[a-z]+[A-Z]\w+",
)
RUBY = Spec(
    "ruby",
    (".rb", ".rake", ".gemspec"),
    family="ruby",
    kin=(".erb", ".haml", ".slim", ".feature"),
    grammars=(Grammar("tree_sitter_ruby"),),
    scheme="rb1",
    comments=("#",),
    file_directives=(r"^#[-* \t]*(?:frozen_string_literal|shareable_constant_value):.*", _CODING),
    rebindings="""
        (alias name: (_) @target) @statement
        (undef (_) @target) @statement
        (assignment left: [(scope_resolution) (element_reference)] @target) @statement
        (operator_assignment left: [(constant) (scope_resolution) (element_reference)] @target) @statement
        (binary left: (constant) @target operator: "<<") @statement
        (call receiver: (_)? @target method: (_) @called arguments: (_ . [(simple_symbol) (string)] @target)
            (#any-of? @called "alias_method" "define_method" "remove_method" "undef_method" "const_set")) @statement
        (call !receiver method: (_) @called (#eq? @called "prepend")) @statement
    """,
    implicit_methods="to_s",
)
SCHEME = Spec("scheme", (".scm", ".ss", ".sls", ".sld", ".sps"), family="scheme", scheme="scm1", comments=(";", "#|"))
SPECS = (
    MARKDOWN,
    MARKDOWN._replace(name="mdx", suffixes=(".mdx",), scheme="mdx1"),
    Spec("restructured", (".rst", ".rest"), is_prose=True, scheme="rst1"),
    Spec("json", (".json", ".jsonc"), scheme="json1", comments=_SLASHES, rebinds=True),
    Spec("yaml", (".yaml", ".yml"), scheme="yaml1", comments=("#",), rebinds=True, document_separator=r"(?m)^---"),
    *(TOML, PYTHON, JAVASCRIPT, TYPESCRIPT, GO, JAVA, RUST, C, CPP, CSHARP, PHP, RUBY, SCHEME),
)

# The languages that have no parser, and so no spec.
_OTHER_CODE = (
    *(".pyx", ".vue", ".svelte", ".kt", ".kts", ".scala", ".fs", ".m", ".mm", ".swift", ".lua", ".pl", ".ex", ".exs"),
    *(".erl", ".hs", ".ml", ".clj", ".dart", ".zig", ".jl", ".r", ".sh", ".bash", ".sql"),
)
_OTHER_PROSE = (".txt", ".adoc", ".org")
SCHEMA_SUFFIXES = (".proto", ".graphql", ".graphqls", ".gql", ".sql", ".prisma", ".xsd", ".avsc", ".thrift")
"""Of the languages in which all of a file describes data."""
MINIFIABLE_SUFFIXES = (".js", ".mjs", ".cjs", ".css", ".svg", ".html")
MINIFIED_NAMES = (".min.js", ".min.mjs", ".min.css", ".js.map", ".css.map")

LOCK_FILES = (".lock", *(name for spec in SPECS for name in spec.lock_files))
GENERATED_NAMES = (".po", ".pot", *(name for spec in SPECS for name in spec.generated))
CODE_SUFFIXES = (*_OTHER_CODE, *(suffix for spec in SPECS if spec.family for suffix in spec.suffixes))
PROSE_SUFFIXES = (*_OTHER_PROSE, *(suffix for spec in SPECS if spec.is_prose for suffix in spec.suffixes))
MODULE_SUFFIXES = tuple(spec.suffixes[0] for spec in SPECS if spec.has_dotted_modules)
"""What to add to the path that a dotted name spells, to get a file."""
PACKAGE_STEMS = frozenset(spec.package_stem for spec in SPECS if spec.package_stem)


def _either(patterns: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(filter(None, patterns)))


_BY_SUFFIX = {suffix: spec for spec in SPECS for suffix in spec.suffixes}
# A test's data and helpers may be in any language, so every convention holds for every file.
_TEST_PATH = _either(
    (
        r"(^|/)(tests?|testing|spec)/",
        r"(^|/)(test_[^/]*|tests)\.\w+$",
        r"([_.](test|spec)|[a-z0-9]Tests?)\.\w+$",
        *(spec.test_path for spec in SPECS),
    )
)


@lru_cache(maxsize=100_000)
def spec_of(path: str) -> Spec:
    """The language of a file, going by its path."""
    if place := place_of(path):
        return RECORD if place in RECORDS else NOTE if place in NOTES else TEXT
    return _BY_SUFFIX.get(path[path.rfind(".") :].lower(), TEXT)


def is_prose(path: str) -> bool:
    """Whether a file is written for people, so that the names in it are mentions."""
    spec, base = spec_of(path), path.rpartition("/")[2]
    if spec is TEXT:
        return is_stored(path) or base.lower().endswith(_OTHER_PROSE) or (base.isalpha() and base.isupper())
    return spec.is_prose


@lru_cache(maxsize=100_000)
def is_test_path(path: str) -> bool:
    """Whether a file is named or placed as tests and their helpers are."""
    return bool(re.search(_TEST_PATH, path))
