from .affected import Affected as Affected, Impact as Impact, impact as impact
from .doubts import doubts_about as doubts_about, is_data as is_data
from .hiding import unseen_tests as unseen_tests
from .observing import Observation as Observation, Observed as Observed, observe as observe
from .observing.failures import TEST as TEST, failures as failures
from .observing.frames import fit_to_keep as fit_to_keep, withheld as withheld
from .reach import Reach as Reach
from .runners import RUNNERS as RUNNERS, Runner as Runner, arguments as arguments, runner_named as runner_named
from .structure import Structure as Structure
from .walk import Selection as Selection
