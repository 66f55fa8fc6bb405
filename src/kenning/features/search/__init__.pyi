from .best_line import BestLines as BestLines
from .filter import Filter as Filter
from .hits import Hit as Hit
from .labels import Reading as Reading, labelled_read as labelled_read
from .query import read_query as read_query
from .ranking import Match as Match, Ranking as Ranking
from .searching import search as search
from .signals import code_share as code_share
