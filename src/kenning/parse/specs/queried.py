"""The languages that a query describes. Each has one of its name in `parse/languages/queried/queries/`."""

from kenning.parse.specs.rules import Rules
from kenning.parse.specs.spec import SLASHES, Grammar, Spec

_QUERIED = Spec("", parser="queried", comments=SLASHES)
_ELEMENTS = ("first", "last", "get", "single", "find", "firstOrNull", "lastOrNull", "singleOrNull", "getOrNull")
_JVM = Rules("java:", has_packages=True, tags_methods=True, has_overloads=True, constructor="<init>")

KOTLIN = _QUERIED._replace(
    name="kotlin",
    suffixes=(".kt", ".kts"),
    family="java",
    grammars=(Grammar("tree_sitter_kotlin"),),
    scheme="kt1",
    has_dotted_modules=True,
    test_path=r"(^|/)src/[a-z]\w*Test/",
    implicit_methods=r"toString|equals|hashCode|invoke|get|set|plus|minus|times|div|compareTo|contains|iterator",
    rules=_JVM._replace(
        has_extensions=True,
        lambda_parameter="it",
        facade="Kt",
        element_methods=_ELEMENTS,
        collection_methods=("filter", "filterNot", "sortedBy", "distinct", "reversed", "take", "drop", "toList"),
    ),
)
SWIFT = _QUERIED._replace(
    name="swift",
    suffixes=(".swift",),
    family="swift",
    grammars=(Grammar("tree_sitter_swift"),),
    scheme="swift1",
    test_path=r"(^|/)\w*Tests/",
    implicit_methods=r"\W+|deinit|subscript|hash|encode",
    rules=_JVM._replace(
        space="swift:",
        constructor="init",
        has_labels=True,
        has_extensions=True,
        lambda_parameter="$0",
        element_methods=("removeFirst", "removeLast", "popLast", "randomElement"),
        collection_methods=("filter", "sorted", "reversed"),
    ),
)
SQL = _QUERIED._replace(
    name="sql",
    suffixes=(".sql",),
    grammars=(Grammar("tree_sitter_sql"),),
    scheme="sql1",
    comments=("--", "/*"),
    rules=Rules(
        "sql:",
        has_packages=True,
        package_is_folder=True,
        guesses=True,
        quotes='`"[]',
        folds_case=True,
        sees_members=False,
        hoists=True,
    ),
)
QUERIED = (KOTLIN, SWIFT, SQL)
