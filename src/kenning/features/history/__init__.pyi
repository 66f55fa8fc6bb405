from .comparing import Changed as Changed, Diff as Diff, diff as diff
from .forgetting import Forgotten as Forgotten, StillHeld as StillHeld
from .lineage import Difference as Difference, Succession as Succession, displacement as displacement, steps as steps
from .matching import Pairing as Pairing, only_in as only_in, pair as pair
from .moments import AtCut as AtCut, Past as Past
from .old_ids import Tombstone as Tombstone, renamed as renamed
from .operations import Upkeep as Upkeep
from .precedents import Precedent as Precedent, Precedents as Precedents
from .reasons import Reason as Reason, Reasons as Reasons, stated_reason as stated_reason
from .recent import (
    SWEEP as SWEEP,
    RecentCommit as RecentCommit,
    RecentHistory as RecentHistory,
    recent_history as recent_history,
)
from .restoring import Restored as Restored, restore as restore
from .versions import Log as Log, LogEntry as LogEntry, Version as Version, log as log
