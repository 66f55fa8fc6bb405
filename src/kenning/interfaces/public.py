"""The names that `import kenning` gives."""

from kenning.context.holdings import Drift, Overtaken, PacketReport
from kenning.context.packet import Exclusion, Level, Packet, PacketItem, Role
from kenning.datalog.derivation import Premise
from kenning.datalog.errors import BadProgram, QueryTooLarge
from kenning.datalog.query import Rules, Solution, Solutions
from kenning.drafts.changes import Action, DraftChange, DraftDiff
from kenning.drafts.checks import Checked
from kenning.drafts.commit import Committed, Conflict, Since, StaleBaseline
from kenning.drafts.editing import DoesNotParse, Edited
from kenning.drafts.folder import DraftFolder
from kenning.drafts.running import Evaluated, Ran
from kenning.drafts.sandbox import Isolation, NoSandbox
from kenning.drafts.sandbox.limits import Limit
from kenning.drafts.verifying import CheckedDiff, Unverified
from kenning.graph.history.diff import Changed, Diff
from kenning.graph.history.lineage import Difference
from kenning.graph.history.log import Log, LogEntry, Version
from kenning.graph.history.old_ids import Tombstone
from kenning.graph.history.restore import Restored
from kenning.graph.impact import Affected, Impact
from kenning.graph.indexed import Indexed
from kenning.graph.observe import Observation, Observed
from kenning.graph.outline import Folder, Heading, Outline
from kenning.graph.path import Chain, Step
from kenning.graph.refs import Ref
from kenning.graph.roles import FileRole
from kenning.graph.status import Gap, Status
from kenning.graph.upkeep.forgetting import Forgotten, StillHeld
from kenning.graph.verification import Result
from kenning.knowledge.author import Written
from kenning.knowledge.check import Fix, Problem, Report, Severity
from kenning.knowledge.events import BlockChanged, Degraded, Dropped, Event, IndexComplete, NoteStale
from kenning.knowledge.hits import Hit
from kenning.knowledge.labels import Reading
from kenning.knowledge.listing import NoteItem
from kenning.knowledge.remembering.catalogue import Mismatch
from kenning.knowledge.remembering.documents import Ingested, Skipped
from kenning.knowledge.remembering.intake import Stored
from kenning.knowledge.remembering.memory import Entry, Remembered
from kenning.knowledge.similarity import Duplicate
from kenning.knowledge.suggest import Suggestion
from kenning.missions.activation import Activation
from kenning.missions.bindings import BindingFailed
from kenning.missions.effects import Bound, Violation
from kenning.missions.skeleton.described import FactChange
from kenning.missions.skeleton.facts import Fact, Surface
from kenning.missions.skeleton.folding import RequirementView, Standing
from kenning.missions.skeleton.prescribed import Breach, Conformance
from kenning.missions.splitting import ProposedPart, Split
from kenning.missions.tables import BadMission
from kenning.missions.verifying import MissionReport
from kenning.model.blocks import Kind
from kenning.model.edges import Edge
from kenning.model.errors import (
    AmbiguousId,
    BadConfig,
    BadRequest,
    BadWorkspace,
    InsufficientBudget,
    KenningError,
    KenningWarning,
    OutOfScope,
    Refused,
    StoreError,
    UnknownId,
)
from kenning.model.notes import Freshness
from kenning.model.provenance import Provenance, Watched
from kenning.model.results import Item, Listing
from kenning.model.stored import Trust
from kenning.store.database import Damaged
from kenning.store.journal import Erased
from kenning.store.upkeep.collect import Collected
from kenning.store.upkeep.load import Loaded
from kenning.store.upkeep.verify import Audit
from kenning.workspace import Workspace
from kenning.workspace.batch import Answer
from kenning.workspace.setup import Setup
from kenning.workspace.setup.plan import FileEdit
from kenning.workspace.watching import Watch

__all__ = [
    "Action",
    "Activation",
    "Affected",
    "AmbiguousId",
    "Answer",
    "Audit",
    "BadConfig",
    "BadMission",
    "BadProgram",
    "BadRequest",
    "BadWorkspace",
    "BindingFailed",
    "BlockChanged",
    "Bound",
    "Breach",
    "Chain",
    "Changed",
    "Checked",
    "CheckedDiff",
    "Collected",
    "Committed",
    "Conflict",
    "Conformance",
    "Damaged",
    "Degraded",
    "Diff",
    "Difference",
    "DoesNotParse",
    "DraftChange",
    "DraftDiff",
    "DraftFolder",
    "Drift",
    "Dropped",
    "Duplicate",
    "Edge",
    "Edited",
    "Entry",
    "Erased",
    "Evaluated",
    "Event",
    "Exclusion",
    "Fact",
    "FactChange",
    "FileEdit",
    "FileRole",
    "Fix",
    "Folder",
    "Forgotten",
    "Freshness",
    "Gap",
    "Heading",
    "Hit",
    "Impact",
    "IndexComplete",
    "Indexed",
    "Ingested",
    "InsufficientBudget",
    "Isolation",
    "Item",
    "KenningError",
    "KenningWarning",
    "Kind",
    "Level",
    "Limit",
    "Listing",
    "Loaded",
    "Log",
    "LogEntry",
    "Mismatch",
    "MissionReport",
    "NoSandbox",
    "NoteItem",
    "NoteStale",
    "Observation",
    "Observed",
    "OutOfScope",
    "Outline",
    "Overtaken",
    "Packet",
    "PacketItem",
    "PacketReport",
    "Premise",
    "Problem",
    "ProposedPart",
    "Provenance",
    "QueryTooLarge",
    "Ran",
    "Reading",
    "Ref",
    "Refused",
    "Remembered",
    "Report",
    "RequirementView",
    "Restored",
    "Result",
    "Role",
    "Rules",
    "Setup",
    "Severity",
    "Since",
    "Skipped",
    "Solution",
    "Solutions",
    "Split",
    "StaleBaseline",
    "Standing",
    "Status",
    "Step",
    "StillHeld",
    "StoreError",
    "Stored",
    "Suggestion",
    "Surface",
    "Tombstone",
    "Trust",
    "UnknownId",
    "Unverified",
    "Version",
    "Violation",
    "Watch",
    "Watched",
    "Workspace",
    "Written",
]
