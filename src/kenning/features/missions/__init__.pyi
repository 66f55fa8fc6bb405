from .activation import Activation as Activation
from .bindings import BindingFailed as BindingFailed
from .effects import Bound as Bound, Violation as Violation
from .operations import Missions as Missions, bound_packet as bound_packet
from .skeleton.described import FactChange as FactChange
from .skeleton.facts import Fact as Fact, Surface as Surface
from .skeleton.folding import RequirementView as RequirementView, Standing as Standing
from .skeleton.operations import Skeletons as Skeletons
from .skeleton.prescribed import Breach as Breach, Conformance as Conformance
from .splitting import ProposedPart as ProposedPart, Split as Split
from .tables import BadMission as BadMission
from .tending import Care as Care, Tended as Tended
from .verifying import MissionReport as MissionReport
