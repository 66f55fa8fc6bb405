from .access import read_draft as read_draft, with_draft as with_draft
from .checks import CheckCommand as CheckCommand, Checked as Checked, plan as plan, run_plan as run_plan
from .committing import Committed as Committed, Conflict as Conflict, Since as Since, StaleBaseline as StaleBaseline
from .draft import Draft as Draft, writers as writers
from .editing import DoesNotParse as DoesNotParse, Edited as Edited
from .executing import (
    Executor as Executor,
    Ports as Ports,
    SandboxOptions as SandboxOptions,
    grant as grant,
    policy_of as policy_of,
)
from .folder import DraftFolder as DraftFolder
from .listing import Action as Action, DraftChange as DraftChange, DraftDiff as DraftDiff, changes as changes
from .operations import Drafts as Drafts
from .running import Evaluated as Evaluated, Ran as Ran
from .sandbox import (
    Isolation as Isolation,
    NoSandbox as NoSandbox,
    Policy as Policy,
    Sandbox as Sandbox,
)
from .sandbox.grants import Grants as Grants
from .sandbox.limits import Limit as Limit
from .sandbox.tree import tree_of as tree_of
from .sandbox.wanted import Withheld as Withheld
from .verifying import CheckedDiff as CheckedDiff, Unverified as Unverified
