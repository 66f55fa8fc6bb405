"""The spec of each language: all that is known of it outside its parser, which is the module that the spec names."""

from functools import lru_cache
from typing import NamedTuple

from kenning.model.stored import is_stored
from kenning.parse.knowledge import NOTES, RECORDS, place_of


class Unseen(NamedTuple):
    """A way in which tests run code, or come to exist, that leaves no edge."""

    word: str
    """A file that does it has this word, which the search index can find."""
    pattern: str
    doubt: str
    only_in_tests: bool = False


class Spec(NamedTuple):
    """One language."""

    name: str
    """Its parser's module in `parse.languages`."""
    suffixes: tuple[str, ...] = ()
    family: str = ""
    """Languages of one family can call each other. Empty for prose and data."""
    is_prose: bool = False
    kin: tuple[str, ...] = ()
    """The suffixes of files that can call it, and that no parser reads."""
    directive: str = ""
    """Matches a comment that is code, for the definition below or around it."""
    file_directive: str = ""
    """Matches a comment that is code for its whole file."""
    rebinds: bool = False
    """Whether a second class of one name replaces the first, and a later import a definition."""
    unseen: tuple[Unseen, ...] = ()


def _starts_programs(*words: str) -> tuple[Unseen, ...]:
    doubt = "may run it in another process, or load it by name"
    return tuple(Unseen(word, rf"\b{word}\b", doubt, only_in_tests=True) for word in words)


_COLLECTS = "tells the runner to collect tests by rules of its own"
_DOCTESTS = "has examples in its docs run as tests"

TEXT = Spec("text")
NOTE = Spec("note", is_prose=True)
RECORD = Spec("record")
PYTHON = Spec(
    "python",
    (".py", ".pyi", ".pyw"),
    family="python",
    kin=(".pyx", ".ipynb"),
    file_directive=r"^#[ \t]*(?:cython|distutils):.*",
    rebinds=True,
    unseen=(
        Unseen("test", r"\b__test__\b", _COLLECTS),
        Unseen("load_tests", r"\bdef load_tests\b", _COLLECTS),
        Unseen("pytest", r"\bdef pytest_(collect_file|pycollect_make\w+)\b", _COLLECTS),
        Unseen("sybil", r"\b(from|import) sybil\b", _DOCTESTS),
        Unseen("doctest", r"\b(from|import) doctest\b", _DOCTESTS),
        Unseen("system", r"\bos\.system\(", "may run it in another process", only_in_tests=True),
        *_starts_programs("subprocess", "pexpect", "runpy", "import_module", "spec_from_file_location"),
    ),
)
JAVASCRIPT = Spec(
    "javascript",
    (".js", ".jsx", ".mjs", ".cjs"),
    family="javascript",
    kin=(".vue", ".svelte", ".astro"),
    directive=r"/\* *(?:webpack[A-Z]\w+:|@vite-ignore|[#@]__(?:PURE|NO_SIDE_EFFECTS)__).*?\*/",
    file_directive=r"^/// *<reference .*|@(?:jsx(?:Frag|ImportSource|Runtime)?|(?:jest|vitest)-environment) [^\s*]+",
    rebinds=True,
    unseen=_starts_programs("child_process", "execa", "worker_threads"),
)
_SPECS = (
    Spec("markdown", (".md", ".markdown"), is_prose=True),
    Spec("mdx", (".mdx",), is_prose=True),
    Spec("restructured", (".rst", ".rest"), is_prose=True),
    Spec("json", (".json", ".jsonc")),
    Spec("toml", (".toml",)),
    Spec("yaml", (".yaml", ".yml")),
    PYTHON,
    JAVASCRIPT,
    JAVASCRIPT._replace(name="typescript", suffixes=(".ts", ".tsx", ".mts", ".cts")),
    Spec(
        "go",
        (".go",),
        family="go",
        directive=r"^[ \t]*//(?:go:(?!build|debug)\w|export | \+(?!build)\w).*"
        r"|//[ \t]*(?:Unordered o|O)utput:.*(?:\n[ \t]*//.*)*",
        file_directive=r"^//(?:go:build|go:debug| \+build) .*|^(?://)?[ \t]*#cgo .*",
        unseen=(
            Unseen("build", r"(?m)^//(go:build| \+build) ", "runs only under a build tag", only_in_tests=True),
            Unseen("exec", r"\bexec\.Command", "may run it in another process", only_in_tests=True),
            *_starts_programs("testscript"),
        ),
    ),
    Spec("java", (".java",), "java", kin=(".kt", ".scala", ".groovy"), unseen=_starts_programs("ProcessBuilder")),
    Spec(
        "rust",
        (".rs",),
        family="rust",
        unseen=(
            Unseen("", r"(?m)^[ \t]*(//[/!]|\*)[ \t]*(```|~~~)|doc *= *include_str!", _DOCTESTS),
            *_starts_programs("Command", "trybuild", "trycmd"),
        ),
    ),
    Spec("c", (".c",), family="c", kin=(".m", ".mm", ".cu")),
    Spec(
        "cpp",
        (".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".ipp", ".inl"),
        "c",
        kin=(".m", ".mm", ".cu"),
    ),
    Spec("csharp", (".cs",), "csharp", kin=(".fs", ".vb", ".razor", ".cshtml"), unseen=_starts_programs("Process")),
    Spec(
        "php",
        (".php",),
        family="php",
        kin=(".phpt", ".phtml"),
        directive=r"(?<=\* )@(?:[A-Z][\w\\]*|dataProvider|depends|test\b).*?(?=\*/|$)",
        unseen=_starts_programs("shell_exec", "proc_open", "Process"),
    ),
    Spec(
        "ruby",
        (".rb", ".rake", ".gemspec"),
        family="ruby",
        kin=(".erb", ".haml", ".slim", ".feature"),
        file_directive=r"^#[-* \t]*(?:frozen_string_literal|shareable_constant_value):.*",
        unseen=_starts_programs("Open3"),
    ),
    Spec("scheme", (".scm", ".ss", ".sls", ".sld", ".sps"), family="scheme"),
)
_BY_SUFFIX = {suffix: spec for spec in _SPECS for suffix in spec.suffixes}
_PROSE_SUFFIXES = (".txt", ".adoc", ".org")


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
        return is_stored(path) or base.lower().endswith(_PROSE_SUFFIXES) or (base.isalpha() and base.isupper())
    return spec.is_prose
