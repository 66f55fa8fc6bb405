"""Orders the tests that a change reaches, so that those likeliest to fail come first."""

from collections.abc import Mapping

from kenning.features.impact.reach import Reach
from kenning.features.impact.walk import Route
from kenning.model.blocks import Block


def ranked(reach: Reach, routes: Mapping[Block, Route | None]) -> list[Block]:
    """The tests, best first."""

    def rank(test: Block) -> tuple[int, bool, str]:
        route = routes[test]
        return (route.length, not route.certain, test.id) if route else (0, False, test.id)

    return sorted(routes, key=rank)
