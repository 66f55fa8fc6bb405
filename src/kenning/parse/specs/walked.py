"""The languages of code that have a walker of their own."""

from kenning.parse.specs.spec import SLASHES, Grammar, Spec

_CODING = r"\A(?:.*\n)?[ \t]*#.*?coding[:=][ \t]*(?!(?i:utf-?8)\b)([-\w.]+)"
"""UTF-8 is the default, and tools drop a line that names it."""
_GO_COMMENT = r"(?:^[ \t]*//.*\n)++|(?>/\*(?s:.*?)(?:\*/|\Z))"
_TSX = Grammar("tree_sitter_typescript", "language_tsx")

PYTHON = Spec(
    "python",
    (".py", ".pyi", ".pyw"),
    family="python",
    interpreters=("python", "pythonw", "pypy", "uv", "pipx"),
    kin=(".pyx",),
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
    call_marks=r"(?m)^\s*@[\w.]*(property|contextmanager)\b",
    package_stem="__init__",
    has_dotted_modules=True,
    test_path=r"/conftest\.\w+$",
    shipped_test_path=r"(src/)?(?!src/|tests?/)\w+/test(ing)?/(?!test_|conftest)\w+(?<!_test)\.py",
    implicit_methods=r"__\w+__",
    plain_decorators=r"@[\w.]*(property|method|setter|deleter|cache|contextmanager|override|overload)\b",
    generated=("_pb2.py",),
)
JAVASCRIPT = Spec(
    "javascript",
    (".js", ".jsx", ".mjs", ".cjs"),
    family="javascript",
    aliases=("js", "jsx"),
    interpreters=("node", "nodejs", "zx", "qjs"),
    kin=(".astro",),
    grammars=(Grammar("tree_sitter_javascript"), _TSX),  # Most of Flow's annotations are also TypeScript's.
    scheme="js1",
    comments=SLASHES,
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
    test_path=r"/(__tests__|__mocks__)/|\.cy\.\w+$",
    implicit_methods="toString|equals|hashCode",
    plain_decorators=r"@override\b",
    lock_files=("package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml"),
)
TYPESCRIPT = JAVASCRIPT._replace(
    name="typescript",
    aliases=("ts", "tsx"),
    interpreters=("deno", "bun", "tsx", "ts-node"),
    suffixes=(".ts", ".tsx", ".mts", ".cts"),
    grammars=(Grammar("tree_sitter_typescript", "language_typescript"), _TSX),
)
GO = Spec(
    "go",
    (".go",),
    family="go",
    grammars=(Grammar("tree_sitter_go"),),
    scheme="go1",
    comments=SLASHES,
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
    interpreters=("java", "jbang"),
    kin=(".kt", ".scala", ".groovy"),
    grammars=(Grammar("tree_sitter_java"),),
    scheme="java1",
    comments=SLASHES,
    has_dotted_modules=True,
    implicit_methods="toString|equals|hashCode",
    plain_decorators=r"@[\w.]*(Override|Deprecated)\b",
)
RUST = Spec(
    "rust",
    (".rs",),
    family="rust",
    interpreters=("cargo", "rust-script"),
    grammars=(Grammar("tree_sitter_rust"),),
    scheme="rs1",
    comments=SLASHES,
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
    aliases=("c++",),
    kin=(".m", ".mm", ".cu", ".swift", ".zig"),
    rivals=((r"(?m)^@(interface|protocol)\b", "objc"),),
    grammars=(Grammar("tree_sitter_cpp"), Grammar("tree_sitter_c")),
    scheme="c1",
    macro=r"\b(?!NULL\b)(?:[A-Z][A-Z\d_]+|[A-Z]\w*_[A-Z\d_]{2,}|__\w+)\b",
    comments=SLASHES,
    implicit_methods=r"operator\W.*|~\w+",
    generated=(".pb.h", ".pb.cc"),
)
C = CPP._replace(name="c", aliases=(), suffixes=(".c",), parser="cpp", grammars=CPP.grammars[::-1])
CSHARP = Spec(
    "csharp",
    (".cs",),
    family="csharp",
    aliases=("c#",),
    interpreters=("dotnet",),
    kin=(".fs", ".vb", ".razor", ".cshtml"),
    grammars=(Grammar("tree_sitter_c_sharp"),),
    scheme="cs1",
    comments=SLASHES,
    has_dotted_modules=True,
    test_path=r"\.Tests?/",
    implicit_methods=r"operator\W.*|~\w+|ToString|Equals|GetHashCode",
)
PHP = Spec(
    "php",
    (".php",),
    family="php",
    aliases=("html+php",),
    interpreters=("php",),
    opening="<?php",
    kin=(".phpt", ".phtml"),
    grammars=(Grammar("tree_sitter_php", "language_php"),),
    scheme="php1",
    comments=(*SLASHES, "#"),
    directives=(r"(?<=\* )@(?:[A-Z][\w\\]*|dataProvider|depends|test\b).*?(?=\*/|$)",),
    has_dotted_modules=True,
    implicit_methods=r"__[a-z]+[A-Z]\w+",
)
RUBY = Spec(
    "ruby",
    (".rb", ".rake", ".gemspec"),
    family="ruby",
    interpreters=("ruby", "jruby", "truffleruby", "rake"),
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
SCHEME = Spec(
    "scheme",
    (".scm", ".ss", ".sls", ".sld", ".sps"),
    family="scheme",
    interpreters=("guile", "scheme", "gosh"),
    scheme="scm1",
    comments=(";", "#|"),
)
WALKED = (PYTHON, JAVASCRIPT, TYPESCRIPT, GO, JAVA, RUST, C, CPP, CSHARP, PHP, RUBY, SCHEME)
