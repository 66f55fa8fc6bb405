"""What each signal adds to a score. A score is a log of odds: one more makes a block e times as likely to be meant."""

from collections.abc import Mapping
from functools import cache

from kenning.features.search.areas import Area
from kenning.features.search.fitted import FITTED
from kenning.features.search.query import Query
from kenning.features.search.request import Request

RULES = {"answer": 200.0, "exact name": 100.0, "near name": 15.0, "exact text": 12.0, "note": 20.0, "asked for": 8.0}
"""No case can teach these, since each outweighs the rest or concerns what the cases lack."""
WORDS_WORTH = 4.0
"""About what the signals of a block's own words add at most, for the passes that have read no block yet."""

_NOT_CODE = {"docs": (-1.0, -4.0, -3.0), "data": (-1.5, -4.0, -2.0)}
"""For a question, a report and a change. Every case's answer is code, so a fit would bury all else."""
_PRIORS = {Area.TEST: "test", Area.DOCS: "docs", Area.DATA: "data", Area.ASIDE: "aside"}


@cache
def weights_for(request: Request) -> Mapping[str, float]:
    """The weight of each signal."""
    column = list(Request).index(request)
    return {name: row[column] for name, row in (FITTED | _NOT_CODE).items()} | RULES


def area_signal(query: Query, area: Area) -> str:
    """The signal that being in an area gives, if any."""
    return "asked for" if area is query.intent.area else _PRIORS.get(area, "")
