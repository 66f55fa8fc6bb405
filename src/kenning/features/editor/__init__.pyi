from .actions import EditorAction as EditorAction, Verb as Verb
from .completion import Completions as Completions
from .findings import Diagnostic as Diagnostic, Urgency as Urgency
from .hover import Tooltip as Tooltip
from .lenses import Lens as Lens, LensPart as LensPart
from .operations import EditorSession as EditorSession
from .overview import Sidebar as Sidebar
from .spans import Cursor as Cursor, Extent as Extent, Labelled as Labelled
