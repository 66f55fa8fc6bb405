"""What a path says by the conventions that many languages share."""

import re

_TEST = re.compile(
    r"""(^|/)(tests?|testing|__tests__|__mocks__|spec|[^/]*\.Tests?)/
      | (^|/)(test_[^/]*|tests|conftest|[^/]*(_test|_spec|\.test|\.spec|\.cy|[a-z0-9]Tests?))\.\w+$""",
    re.VERBOSE,
)


def is_test_path(path: str) -> bool:
    """Whether a file is named or placed as tests and their helpers are."""
    return bool(_TEST.search(path))


def unsettled(name: str) -> str:
    """The far end of an edge to whatever method has this name, or starts so if it ends in `*`.

    No block has this id, so no answer shows the edge. `impact` asks for it by name.
    """
    return "?::" + name
