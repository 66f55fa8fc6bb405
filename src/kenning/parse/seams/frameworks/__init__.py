"""What Kenning knows of frameworks, as data. `rows.py` says what each sort of row means."""

from kenning.parse.seams.frameworks.pages import LINKS, TEMPLATES
from kenning.parse.seams.frameworks.routing import ROUTING
from kenning.parse.seams.frameworks.running import EVENTS, PROGRAMS, SYMBOLS
from kenning.parse.seams.frameworks.settings import ENVIRONMENT, SETTINGS
from kenning.parse.seams.frameworks.tables import TABLES

ROWS = (*ROUTING, *TABLES, *ENVIRONMENT, *SETTINGS, *TEMPLATES, *LINKS, *EVENTS, *SYMBOLS, *PROGRAMS)
