from .compile import MAX_BUDGET as MAX_BUDGET, PacketRequest as PacketRequest, compile_packet as compile_packet
from .evidence import Evidence as Evidence, literal as literal
from .excerpts import Excerpts as Excerpts
from .holdings import Drift as Drift, Overtaken as Overtaken, PacketReport as PacketReport
from .operations import Packets as Packets
from .overview.composing import compile_overview as compile_overview
from .overview.results import FolderPart as FolderPart, Landmark as Landmark, Overview as Overview, Routine as Routine
from .packet import (
    Candidate as Candidate,
    Exclusion as Exclusion,
    Level as Level,
    Packet as Packet,
    PacketItem as PacketItem,
    Role as Role,
)
from .plan import Charter as Charter, Plan as Plan
