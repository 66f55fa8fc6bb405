"""Words that say how a text asks, and not what it is about. Many are rare in code, so they would count for a lot."""

from kenning.features.search.spelling import WORD

_GRAMMAR = """
a about above after again also am an and another any anything are aren as at be because been before being below both
but by can cannot could couldn d did didn do does doesn doing don done e each either else etc even ever every for from
g had has hasn have haven having he her here him his how however i ie eg if in instead into is isn it its itself just ll
m may maybe me might more most much must my neither no nor not now of on once one only or other our over own per
quite rather re really s same shall she should shouldn since so some something still such t than that the their them
then there therefore these they this those though through thus to too until upon us ve very via was wasn we well were
what when where whether which while who whom whose why will with within without won would wouldn yet you your
"""
_REPORTING = """
actual actually already although always anyone apparently appears behavior behaviour believe better bug correct
correctly currently describe description encountered example expect expected fine fix fixed folks following
getting give gives good got guess happen happens happy hello hi idea incorrect incorrectly issue know last like
looks make makes minimal modified need needs nice noticed obviously ok okay perhaps please possible pr probably
problem properly propose reproduce reproduction see seem seems shown simply snippet solution somehow steps suggest sure
thank thanks thing things think ticket tried try trying understand unfortunately use used useful uses using want way
work worked working works wrong
"""

COMMON_WORDS = frozenset((_GRAMMAR + _REPORTING).split())


def telling(text: str) -> list[str]:
    """The words that are not common, or all if there are no others."""
    words = WORD.findall(text)
    return [word for word in words if word.lower() not in COMMON_WORDS] or words
