from .author import Author as Author, Written as Written
from .branches import Blame as Blame, GoverningNote as GoverningNote, caused_by as caused_by, governing as governing
from .checking import CheckOptions as CheckOptions, check as check, errors_first as errors_first
from .committed import LastCommit as LastCommit
from .coverage import Covered as Covered, Region as Region, entries as entries, regions as regions
from .excerpts import claim_of as claim_of
from .explaining import explained as explained
from .fingerprints import Fingerprints as Fingerprints, fingerprints_in as fingerprints_in
from .fix import ends as ends, follow_moves as follow_moves, move as move
from .follow import Follower as Follower
from .freshness import Verdicts as Verdicts, reasons as reasons, subject_name as subject_name
from .inspection import problems_in as problems_in
from .leftovers import find_leftovers as find_leftovers
from .library import ROOT as ROOT, Governor as Governor, Library as Library
from .listing import NoteItem as NoteItem, list_notes as list_notes
from .operations import Notes as Notes
from .presenting import NoteDocument as NoteDocument, document as document, documents as documents
from .reports import Fix as Fix, Problem as Problem, Report as Report, Severity as Severity
from .sections import RuleSections as RuleSections, bearing_sections as bearing_sections
from .similarity import Duplicate as Duplicate
from .spelling import word as word
from .suggesting import Suggestion as Suggestion
from .targets import target_id as target_id
from .watches import WatchedId as WatchedId, WatchState as WatchState
from .wording import Wording as Wording
