"""The languages that a query describes. Each has one of its name in `parse/languages/queried/queries/`."""

from kenning.parse.specs.rules import Rules
from kenning.parse.specs.spec import SLASHES, Grammar, Spec

_QUERIED = Spec("", parser="queried", comments=SLASHES)
_HASHED = _QUERIED._replace(comments=("#",))
_ELEMENTS = ("first", "last", "get", "single", "find", "firstOrNull", "lastOrNull", "singleOrNull", "getOrNull")
_JVM = Rules("java:", has_packages=True, sees_inherited=True, has_overloads=True, constructor="<init>")

KOTLIN = _QUERIED._replace(
    name="kotlin",
    suffixes=(".kt", ".kts"),
    family="java",
    interpreters=("kotlin",),
    grammars=(Grammar("tree_sitter_kotlin"),),
    scheme="kt1",
    has_dotted_modules=True,
    test_path=r"/src/[a-z]\w*Test/",
    implicit_methods=r"toString|equals|hashCode|invoke|get|set|plus|minus|times|div|compareTo|contains|iterator",
    rules=_JVM._replace(
        scripts=(".kts",),
        tags_methods=True,
        has_extensions=True,
        lambda_parameter="it",
        facade="Kt",
        element_methods=_ELEMENTS,
        collection_methods=("filter", "filterNot", "sortedBy", "distinct", "reversed", "take", "drop", "toList"),
    ),
)
SCALA = _QUERIED._replace(
    name="scala",
    suffixes=(".scala", ".sbt"),
    family="java",
    interpreters=("scala", "scala-cli"),
    grammars=(Grammar("tree_sitter_scala"),),
    scheme="scala1",
    implicit_methods=r"\W+|toString|equals|hashCode|apply|unapply|update|map|flatMap|foreach|withFilter",
    rules=_JVM._replace(
        scripts=(".sbt",),
        element_methods=("head", "last"),
        collection_methods=("filter", "filterNot", "tail", "reverse", "toList"),
    ),
)
SWIFT = _QUERIED._replace(
    name="swift",
    suffixes=(".swift",),
    family="swift",
    interpreters=("swift",),
    grammars=(Grammar("tree_sitter_swift"),),
    scheme="swift1",
    test_path=r"/\w*Tests/",
    implicit_methods=r"\W+|deinit|subscript|hash|encode",
    rules=_JVM._replace(
        space="swift:",
        constructor="init",
        tags_methods=True,
        has_labels=True,
        has_extensions=True,
        lambda_parameter="$0",
        element_methods=("removeFirst", "removeLast", "popLast", "randomElement"),
        collection_methods=("filter", "sorted", "reversed"),
    ),
)
OBJECTIVE_C = _QUERIED._replace(
    name="objc",
    suffixes=(".m", ".mm"),
    family="objc",
    aliases=("objective-c", "objective-c++"),
    rivals=((r"(?m)\A(?![\s\S]*^[ \t]*(#\s*(import|include)|@(interface|implementation|import))\b)", "text"),),
    grammars=(Grammar("tree_sitter_objc"),),
    scheme="objc1",
    implicit_methods="dealloc|description|hash|isEqual:|load|initialize",
    rules=Rules("objc:", has_packages=True, searches=True, sees_members=False, has_extensions=True, has_dialects=True),
)
ELIXIR = _HASHED._replace(
    name="elixir",
    suffixes=(".ex", ".exs"),
    family="elixir",
    interpreters=("elixir",),
    grammars=(Grammar("tree_sitter_elixir"),),
    scheme="ex1",
    rules=Rules("elixir:", has_modules=True, has_clauses=True),
)
LUA = _QUERIED._replace(
    name="lua",
    suffixes=(".lua",),
    family="lua",
    interpreters=("lua", "luajit"),
    grammars=(Grammar("tree_sitter_lua"),),
    scheme="lua1",
    comments=("--",),
    implicit_methods=r"__\w+",
    rules=Rules(
        "lua:",
        guesses=True,
        paths=("{}.lua", "{}/init.lua", "lua/{}.lua", "lua/{}/init.lua"),
        searches=True,
        file_is_self=True,
        module_value="<module>",
        sees_members=False,
    ),
)
ZIG = _QUERIED._replace(
    name="zig",
    suffixes=(".zig",),
    family="zig",
    grammars=(Grammar("tree_sitter_zig"),),
    scheme="zig1",
    comments=("//",),
    rules=Rules(file_is_self=True),
)
HASKELL = _QUERIED._replace(
    name="haskell",
    suffixes=(".hs",),
    family="haskell",
    interpreters=("runghc", "runhaskell"),
    grammars=(Grammar("tree_sitter_haskell"),),
    scheme="hs1",
    comments=("--", "{-"),
    closes_blocks=False,
    has_dotted_modules=True,
    rules=Rules(
        "haskell:",
        has_modules=True,
        quotes='`"()',
        sees_members=False,
        hoists=True,
        has_clauses=True,
        has_dialects=True,
    ),
)
OCAML = _QUERIED._replace(
    name="ocaml",
    suffixes=(".ml", ".mli"),
    family="ocaml",
    interpreters=("ocaml",),
    grammars=(Grammar("tree_sitter_ocaml", "language_ocaml"),),
    scheme="ml1",
    comments=("(*",),
    rules=Rules(paths=("{}.ml",), searches=True, files_are_modules=True, quotes='"() '),
)
JULIA = _HASHED._replace(
    name="julia",
    suffixes=(".jl",),
    family="julia",
    interpreters=("julia",),
    grammars=(Grammar("tree_sitter_julia"),),
    scheme="jl1",
    rules=Rules("julia:", has_modules=True, guesses=True, hoists=True, has_clauses=True),
)
PERL = _HASHED._replace(
    name="perl",
    suffixes=(".pl", ".pm", ".t"),
    family="perl",
    interpreters=("perl",),
    rivals=((r"(?m)\A(?![\s\S]*^[ \t]*(#!.*perl|(use|package|sub|my|our|require) ))", "text"),),
    grammars=(Grammar("tree_sitter_perl"),),
    scheme="pl1",
    test_path=r"/x?t/.*\.[tT]$",
    implicit_methods="DESTROY|AUTOLOAD|BUILD|import",
    rules=Rules(
        "perl:",
        has_modules=True,
        guesses=True,
        searches=True,
        separator="::",
        quotes="\"'&",
        has_dialects=True,
        tests_programs=True,
    ),
)
POWERSHELL = _HASHED._replace(
    name="powershell",
    suffixes=(".ps1", ".psm1"),
    family="powershell",
    interpreters=("pwsh",),
    grammars=(Grammar("tree_sitter_powershell"),),
    scheme="ps1",
    comments=("#", "<#"),
    test_path=r"\.(?i:Tests\.ps1)$",
    rules=Rules(
        "powershell:",
        guesses=True,
        quotes="\"'",
        folds_case=True,
        sees_members=False,
        has_dialects=True,
        tests_programs=True,
    ),
)
SHELL = _HASHED._replace(
    name="shell",
    suffixes=(".sh", ".bash", ".bats"),
    family="shell",
    aliases=("sh", "bash"),
    interpreters=("sh", "bash", "dash", "ash", "bats"),
    grammars=(Grammar("tree_sitter_bash"),),
    scheme="sh1",
    test_path=r"\.(?i:bats)$",
    rules=Rules(
        "shell:",
        guesses=True,
        paths=("{}", "{}.bash", "{}.sh"),
        searches=True,
        separator="",
        has_dialects=True,
        tests_programs=True,
    ),
)
SOLIDITY = _QUERIED._replace(
    name="solidity",
    suffixes=(".sol",),
    family="solidity",
    grammars=(Grammar("tree_sitter_solidity"),),
    scheme="sol1",
    test_path=r"\.(?i:t\.sol)$",
    implicit_methods="fallback|receive",
    rules=Rules(searches=True, sees_inherited=True, has_overloads=True, constructor="constructor"),
)

# Code in any language may read these, so they have no family.
SQL = _QUERIED._replace(
    name="sql",
    suffixes=(".sql",),
    aliases=("plpgsql", "plsql", "tsql"),
    grammars=(Grammar("tree_sitter_sql"),),
    scheme="sql1",
    comments=("--", "/*"),
    rules=Rules(
        "sql:",
        has_packages=True,
        package_is_folder=True,
        guesses=True,
        quotes='`"',
        bracketed=r"(?<![\w\])\"])(?<!(?i:array) )\[([^\W\d][\w ]*)\]",
        folds_case=True,
        sees_members=False,
        hoists=True,
        has_dialects=True,
    ),
)
HCL = _QUERIED._replace(
    name="hcl",
    suffixes=(".tf", ".tofu", ".hcl"),
    aliases=("terraform",),
    grammars=(Grammar("tree_sitter_hcl"),),
    scheme="hcl1",
    comments=("#", *SLASHES),
    test_path=r"\.(?i:tftest\.hcl)$",
    lock_files=(".terraform.lock.hcl",),
    rules=Rules("hcl:", has_packages=True, package_is_folder=True, has_addresses=True),
)
CSS = _QUERIED._replace(
    name="css",
    suffixes=(".css",),
    grammars=(Grammar("tree_sitter_css"),),
    scheme="css1",
    comments=("/*",),
    rules=Rules("css:", guesses=True, separator="", has_dialects=True),
)
DOCKERFILE = _HASHED._replace(
    name="dockerfile",
    suffixes=(".dockerfile", ".containerfile"),
    file_names=("Dockerfile", "Dockerfile.*", "Containerfile", "Containerfile.*"),
    grammars=(Grammar("tree_sitter_containerfile"),),
    scheme="docker1",
    closes_blocks=False,
    rules=Rules(separator="", has_dialects=True),
)
MAKE = _HASHED._replace(
    name="make",
    suffixes=(".mk",),
    file_names=("Makefile", "makefile", "GNUmakefile"),
    aliases=("makefile",),
    grammars=(Grammar("tree_sitter_make"),),
    scheme="make1",
    closes_blocks=False,
    rules=Rules("make:", searches=True, separator="", has_dialects=True),
)
QUERIED = (
    *(KOTLIN, SCALA, SWIFT, OBJECTIVE_C, ELIXIR, LUA, ZIG, HASKELL, OCAML, JULIA, PERL, POWERSHELL, SHELL, SOLIDITY),
    *(SQL, HCL, CSS, DOCKERFILE, MAKE),
)
