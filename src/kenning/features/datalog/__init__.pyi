from .asking import Rules as Rules, Solution as Solution, Solutions as Solutions, query as query, rules as rules
from .derivation import Premise as Premise
from .errors import BadProgram as BadProgram, QueryTooLarge as QueryTooLarge
from .problems import rule_problems as rule_problems
