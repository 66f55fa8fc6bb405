from .areas import Area as Area, area_of as area_of
from .best_line import BestLines as BestLines
from .filter import Filter as Filter
from .grepping import GrepRequest as GrepRequest, Occurrence as Occurrence, Occurrences as Occurrences, grep as grep
from .hits import Hit as Hit
from .query import Query as Query, read_query as read_query
from .ranking import RankedBlock as RankedBlock, Ranking as Ranking
from .reading import Reading as Reading, read as read
from .reasons import REASON_PHRASES as REASON_PHRASES
from .request import Request as Request, only_asks as only_asks
from .searching import search as search
from .signals import code_share as code_share
