"""The names by which frameworks and people show what a value is."""

JS = "javascript"
CODE = "python javascript go java ruby php rust csharp c swift scala elixir lua perl"
"""The families of languages that applications are written in."""
QUOTE = "[\"'`]"

HTTP_METHODS = "GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS"
ROUTE_NAMERS = ("reverse", "reverse_lazy", "url_for", "url_path_for", "route")
"""The functions that give the path of a route from its name."""
ROUTE_HELPER = r"(?:Routes\.)?([a-z]\w*?)_(?:path|url)"
FORMATTERS = ("format", "formatted", "Sprintf", "sprintf", "Format")
TEXT_KEEPERS = ("URL", "URI", "create", "str", "String", "toString", "encodeURI", "Request", "url", "to_s")
"""The functions whose result spells what they are given."""

ROUTER = r"(?i)(?:^r|app|application|routers?|routes?|server|fastify|instance)$"
"""Matches the name of a variable that holds a router."""
REQUEST_PARAMETERS = ("req", "request", "ctx", "")
"""What a handler calls its first parameter, less any underscore."""
ROUTER_TYPE = r"\b(?:(?:gin|echo|chi|mux|fiber)\.(?:I?Router\w*|IRoutes|Group|Mux)|ServeMux|APIRouter|Blueprint)\b"
"""Matches a parameter that takes a router which may have a prefix."""
ROUTER_TYPE_WORDS = ("gin.", "echo.", "chi.", "mux.", "fiber.")
CLIENT = r"(?i)client|axios|http|agent|request|mockmvc|^(?:test)?rest|^(?:this\.|self\.)?\$?(?:api|ky|got|app|c)$"
"""Matches a receiver whose `get` is a request, whatever it is given."""
OWN_HOST = r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|test|testserver|(?:www\.)?example\.com|\{\w*\})(?::[^/]*)?"
"""Matches the hosts that stand for the application itself."""

MIGRATIONS = r"(?i)(?:^|/)\w*(?:migrat\w*|alembic|changelog)/"
UNDOING_FUNCTIONS, UNDOING_FILES = ("down", "downgrade", "Down"), r"[._/]down\.\w+$"
UNDOING_PART = r"-- *\+?(?:goose|migrate):? *[dD]own"

COMMON_EVENTS = """abort add blur cancel change click close complete connect connection data disconnect done drain end
    error exit finish focus input keydown keyup load message open readable ready request resize response scroll start
    stop submit success timeout update"""
"""So many libraries send these that they join only what is in one file."""
INTERPRETERS = r"python[\d.]*|node|deno|bun|tsx|ts-node|ruby|php|(?:ba|z)?sh|go|cargo|npx|uv|poetry|bundle|run|exec"
"""Matches the words of a command that come before the program itself."""
