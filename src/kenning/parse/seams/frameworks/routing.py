"""How frameworks declare routes, and how clients request them. Rails has a language of its own, in `rails.py`."""

from kenning.parse.seams.frameworks.naming import JS
from kenning.parse.seams.rows import CallRow, Groups, Mounts, Registers, Requests, Resources

_VERBS = "get post put patch delete head options"
_TITLED, _CAPITALS = _VERBS.title(), _VERBS.upper()
_MAPPINGS = "RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping"
_VALUE = (0, "value", "path")

_DJANGO = ("urlpatterns", ".urls import")
_REST = (
    *(("GET", "", "list", "-list"), ("POST", "", "create", "-list"), ("GET", "{}", "retrieve", "-detail")),
    *(("PUT", "{}", "update", "-detail"), ("PATCH", "{}", "partial_update", "-detail")),
    ("DELETE", "{}", "destroy", "-detail"),
)
_PYTHON: tuple[CallRow, ...] = (
    Groups("APIRouter Router", prefix=("prefix",), is_part=True, within="python", needs=("Router(",)),
    Groups("DefaultRouter SimpleRouter", is_part=True, within="python", needs=("Router(",)),
    Groups(
        "Blueprint",
        prefix=("url_prefix",),
        name=(0,),
        name_ends=":",
        is_part=True,
        within="python",
        needs=("Blueprint(",),
    ),
    Registers(
        f"{_VERBS} route api_route websocket",
        on=r"\w",
        is_annotation=True,
        path=(0, "path", "rule"),
        methods=("methods",),
        default_methods="GET",
        name=("endpoint", "name"),
        within="python",
        needs=tuple(f".{name}(" for name in f"{_VERBS} route api_route websocket".split()),
    ),
    Registers(
        "add_url_rule",
        handler=("view_func", 2),
        methods=("methods",),
        name=("endpoint", 1),
        within="python",
        needs=("add_url_rule",),
    ),
    Registers(
        "add_api_route add_route Route",
        handler=("endpoint", 1),
        methods=("methods",),
        name=("name",),
        within="python",
        needs=("_route(", "starlette"),
    ),
    Registers("add_resource", path=(1,), handler=(0,), within="python", needs=("add_resource",)),
    Mounts("include_router", router=(0, "router"), prefix=("prefix",), within="python", needs=("include_router",)),
    Mounts(
        "register_blueprint",
        router=(0,),
        prefix=("url_prefix",),
        replaces=True,
        within="python",
        needs=("register_blueprint",),
    ),
    Mounts("mount add_router", router=(1, "app"), prefix=(0,), within="python", needs=(".mount(", ".add_router(")),
    # Django's `path` is a group around an `include`, and otherwise a route.
    Groups("path", prefix=(0, "route"), within="python", needs=_DJANGO),
    Groups("re_path url", prefix=(0, "route"), is_regex=True, within="python", needs=_DJANGO),
    Mounts("include", router=(0,), name=("namespace",), within="python", needs=_DJANGO),
    Registers("path", on="^$|urls", handler=(1, "view"), name=("name",), within="python", needs=_DJANGO),
    Registers(
        "re_path url", on="^$|urls", handler=(1, "view"), name=("name",), is_regex=True, within="python", needs=_DJANGO
    ),
    Resources(
        "register",
        on="(?i)router|api",
        actions=_REST,
        name=("basename", "base_name", 2),
        within="python",
        needs=("outer.register(", "rest_framework"),
    ),
    Registers(
        "action",
        is_annotation=True,
        path=("url_path",),
        methods=("methods",),
        default_methods="GET",
        name=("url_name",),
        within="python",
        needs=("@action(",),
    ),
    Requests(
        f"{_VERBS} websocket_connect",
        on=r"\S",
        is_based=True,
        needs_client=True,
        within="python",
        needs=("client.", "Client(", "client()", "requests.", "httpx", '("/', "('/", '(f"/', "}/"),
    ),
    Requests("open", on="(?i)client", default_methods="GET", within="python", needs=("client.open(",)),
    Requests(
        "request generic stream",
        on="(?i)client|requests|httpx|session",
        path=(1, "url"),
        methods=(0, "method"),
        is_based=True,
        within="python",
        needs=(".request(", ".generic(", ".stream("),
    ),
)

_JAVASCRIPT: tuple[CallRow, ...] = (
    Groups("express fastify Fastify Koa Hono polka", within=JS, needs=("express", "astify", "koa", "hono", "polka")),
    Groups("Router", prefix=("prefix",), is_part=True, within=JS, needs=("Router(",)),
    Groups("route basePath", prefix=(0,), within=JS, needs=(".route(", ".basePath(")),
    Groups("Controller", is_annotation=True, prefix=(0, "path"), within=JS, needs=("@Controller",)),
    Registers(f"{_TITLED} All", is_annotation=True, within=JS, needs=("@Controller",)),
    Registers(f"{_VERBS} all", needs_router=True, within=JS),
    Registers("route", path=("url", "path"), handler=("handler",), methods=("method",), within=JS, needs=("handler",)),
    Mounts("use route", prefix=(0,), on=r"\S", within=JS, needs=(".use(", ".route(")),
    Mounts("register", router=(0,), prefix=("prefix",), on=r"\S", within=JS, needs=("prefix",)),
    Requests("fetch $fetch useFetch useSWR EventSource", default_methods="GET", within=JS),
    Requests(
        "axios ky ofetch ajax request inject api", default_methods="GET", is_based=True, needs_client=True, within=JS
    ),
    Requests("open", on="(?i)xhr|req", path=(1,), methods=(0,), within=JS, needs=("XMLHttpRequest",)),
    Requests("goto visit", on="page|cy", default_methods="GET", within=JS, needs=(".goto(", ".visit(")),
    Requests(
        f"{_VERBS} {_CAPITALS} del getJSON $get $post $put $patch $delete",
        on=r"\S",
        is_based=True,
        needs_client=True,
        within=JS,
        unless=("from 'msw'", 'from "msw"'),
    ),
)

_GO_ROUTERS = ("gin-gonic", "labstack/echo", "go-chi", "gorilla/mux", "gofiber", "net/http", "outer", '("/')
_GO: tuple[CallRow, ...] = (
    Groups("Group Route PathPrefix Path StripPrefix", prefix=(0,), within="go", needs=_GO_ROUTERS),
    Mounts("Mount StripPrefix", prefix=(0,), within="go", needs=("Mount(", "StripPrefix(")),
    Mounts("Route", prefix=(0,), within="go", needs=("go-chi",)),
    Requests("NewRequest", path=(1,), methods=(0,), within="go", needs=("NewRequest",)),
    Requests("NewRequestWithContext", path=(2,), methods=(1,), within="go", needs=("NewRequest",)),
    Requests("Get Post Head PostForm", on=r"(?i)^http$|client(\(\))?$", within="go", needs=("net/http",)),
    # Echo takes its middleware after the handler.
    Registers(f"{_CAPITALS} Any", on=r"\S", handler=(1,), needs_slash=True, within="go", needs=("labstack/echo",)),
    Registers(f"{_CAPITALS} {_TITLED} Any All", on=r"\S", needs_slash=True, within="go", needs=_GO_ROUTERS),
    Registers(
        "Method MethodFunc Handle Add Match", path=(1,), methods=(0,), needs_slash=True, within="go", needs=_GO_ROUTERS
    ),
    Registers(
        "Handle HandleFunc",
        on=r"\S",
        needs_slash=True,
        takes_subtree=True,
        within="go",
        needs=("net/http",),
        unless=("gorilla/mux",),
    ),
    Registers("Handle HandleFunc Handler HandlerFunc", on=r"\S", needs_slash=True, within="go", needs=_GO_ROUTERS),
)

_JAX = ("ws.rs",)
_SPRING_CLIENTS = ("MockMvc", "mockMvc", "WebTestClient", "WebClient", "RestClient", "RestTemplate", "restassured")
_JAVA: tuple[CallRow, ...] = (
    Requests(_MAPPINGS, is_annotation=True, path=_VALUE, is_based=True, within="java", needs=("@FeignClient",)),
    Requests(_CAPITALS, is_annotation=True, is_based=True, within="java", needs=("retrofit2",)),
    Groups("RequestMapping", is_annotation=True, prefix=_VALUE, within="java", needs=("RequestMapping",)),
    Registers(_MAPPINGS, is_annotation=True, path=_VALUE, methods=("method",), within="java", needs=("Mapping",)),
    Groups("Path", is_annotation=True, prefix=_VALUE, within="java", needs=_JAX),
    Registers(_CAPITALS, is_annotation=True, within="java", needs=_JAX),
    Groups("route", prefix=(0,), within="java", needs=("ktor.server",)),
    Registers(_VERBS, on="^$", within="java", needs=("ktor.server.routing",)),
    Requests(
        f"{_VERBS} multipart uri getForObject getForEntity postForObject postForEntity patchForObject exchange",
        methods=(1,),
        is_based=True,
        needs_client=True,
        within="java",
        needs=(*_SPRING_CLIENTS, "java.net.http", "ktor.client"),
    ),
)

_CSHARP: tuple[CallRow, ...] = (
    Groups("Route", is_annotation=True, prefix=(0,), within="csharp", needs=("Route(",)),
    Registers("HttpGet HttpPost HttpPut HttpPatch HttpDelete", is_annotation=True, within="csharp", needs=("Http",)),
    Groups("MapGroup", prefix=(0,), within="csharp", needs=("MapGroup",)),
    Registers("MapGet MapPost MapPut MapPatch MapDelete", within="csharp", needs=(".Map",)),
    Requests(
        """GetAsync GetStringAsync GetFromJsonAsync PostAsync PostAsJsonAsync PutAsync PutAsJsonAsync PatchAsync
        DeleteAsync""",
        is_based=True,
        within="csharp",
        needs=("lient",),
    ),
)

_LARAVEL = ("Route::", "$router->", "$app->", "$group->")
_ON_ROUTE = r"^(?:Route\b|\$(?:router|app|group)\b)"
_ON_A_TEST = r"^$|^\$this$|lient$|(?:actingAs|with\w+|from|followingRedirects)\((?s:.*)\)$"
_API_ACTIONS = (
    *(("GET", "", "index", ".index"), ("POST", "", "store", ".store"), ("GET", "{}", "show", ".show")),
    *(("PUT PATCH", "{}", "update", ".update"), ("DELETE", "{}", "destroy", ".destroy")),
)
_FORM_ACTIONS = (("GET", "create", "create", ".create"), ("GET", "{}/edit", "edit", ".edit"))
_PHP: tuple[CallRow, ...] = (
    Groups("prefix", prefix=(0,), within="php", needs=_LARAVEL),
    Groups("name as", name=(0,), within="php", needs=_LARAVEL),
    Groups("controller", controller=(0,), within="php", needs=_LARAVEL),
    Groups("group", prefix=("prefix", 0), name=("as",), controller=("controller",), within="php", needs=_LARAVEL),
    Mounts("group", on=_ON_ROUTE, within="php", needs=_LARAVEL),
    Registers(f"{_VERBS} any", on=_ON_ROUTE, handler=("uses", 1), name=("as",), within="php", needs=_LARAVEL),
    Registers("match map", on=_ON_ROUTE, path=(1,), methods=(0,), within="php", needs=_LARAVEL),
    Resources("resource resources", on=_ON_ROUTE, actions=_API_ACTIONS + _FORM_ACTIONS, within="php", needs=_LARAVEL),
    Resources("apiResource apiResources", on=_ON_ROUTE, actions=_API_ACTIONS, within="php", needs=_LARAVEL),
    Groups("Route", is_annotation=True, prefix=(0, "path"), name=("name",), within="php", needs=("#[Route",)),
    Registers(
        "Route",
        is_annotation=True,
        path=(0, "path"),
        methods=("methods",),
        name=("name",),
        within="php",
        needs=("#[Route",),
    ),
    Requests(
        f"{_VERBS} getJson postJson putJson patchJson deleteJson",
        on=_ON_A_TEST,
        within="php",
        needs=("Test", "test(", "it("),
    ),
    Requests("json call request", path=(1,), methods=(0,), on=_ON_A_TEST, within="php", needs=("Test", "test(", "it(")),
)

_SINATRA = ("Sinatra", "sinatra")
_OTHERS: tuple[CallRow, ...] = (
    Groups("namespace", prefix=(0,), within="ruby", needs=_SINATRA),
    Registers(_VERBS, on="^$", within="ruby", needs=_SINATRA, unless=("Rack::Test",)),
    Requests(_VERBS, on="^$", within="ruby", files=r"(^|/)(spec|test)/"),
    Requests("visit", on="^$", default_methods="GET", within="ruby", needs=("visit",)),
    Registers(_VERBS, is_annotation=True, within="rust", needs=("actix_web", "rocket")),
    Requests("uri", within="rust", needs=("TestRequest",)),
)

ROUTING = (*_PYTHON, *_JAVASCRIPT, *_GO, *_JAVA, *_CSHARP, *_PHP, *_OTHERS)

FILE_PREFIXES = {"routes/api.php": "api"}
"""What a framework puts before all the routes of a file whose path ends so."""
FILE_NAMESPACE = r"""app_name(?<![^\n]app_name)\s*=\s*["'](\w+)"""
ROUTE_FILES = (
    r"(?:^|/)src/routes/(.*?)/?\+server\.[jt]s$",
    r"(?:^|/)src/routes/(.*?)/?\+(?P<page>page)(?:\.server)?\.(?:svelte|[jt]s)$",
    r"(?:^|/)app/(.*?)/?\b(?P<page>page)\.[jt]sx$",
    r"(?:^|/)app/(.*?)/?route\.[jt]sx?$",
    r"(?:^|/)(?:pages|server)/(api/.*?)(?:/index)?(?:\.(?P<method>get|post|put|patch|delete))?\.[jt]sx?$",
)
"""Match the files that are routes by where they lie, in SvelteKit, Next.js and Nuxt, and capture the path."""
RAILS_ROUTES = r"(?:^|/)config/routes(?:/[\w/]+)?\.rb$"
BASE_URL = r"(?:\b(?:base_?[uU]rl|baseURL|prefixUrl)\s*[:=]|context-path\s*[:=](?=\W*/)|GlobalPrefix\()\s*([^,\n]+)"
BASE_URL_WORDS = ("baseU", "base_url", "prefixUrl", "context-path", "setGlobalPrefix")
PATH_CONSTANT = r"""\b([A-Z][A-Z0-9_]+)(?:\s*:\s*\w+)?\s*=\s*["'`](/[\w/{}.-]*|api[\w/{}.-]*)["'`]"""
PATH_CONSTANT_WORDS = tuple(f"={gap}{quote}{start}" for gap in ("", " ") for quote in "\"'`" for start in ("/", "api"))
