"""What each signal adds to a score. A score is a log of odds: one more makes a block e times as likely to be meant."""

from kenning.features.search.areas import Area
from kenning.features.search.fitted import FITTED
from kenning.features.search.query import Query

# Bug reports cannot teach these, since none is a bare name or a question and every fix is in the source.
_RULES = {"answer": 200.0, "exact name": 100.0, "note": 16.0, "area": 1.0}
WEIGHTS = FITTED | _RULES

_IN_REPORT = {Area.TEST: -6.0, Area.DOCS: -4.0, Area.DATA: -5.0, Area.ASIDE: -6.0}
_IN_QUESTION = {Area.TEST: -3.5, Area.DOCS: -1.0, Area.DATA: -2.0, Area.ASIDE: -3.5}
_ASKED_FOR = 6.0


def area_prior(query: Query, area: Area) -> float:
    """What being in an area adds to a score."""
    if area is query.intent.area:
        return _ASKED_FOR
    return (_IN_REPORT if query.is_report else _IN_QUESTION).get(area, 0.0)
