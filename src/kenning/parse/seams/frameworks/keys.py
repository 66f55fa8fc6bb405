"""How frameworks spell tables, variables, settings, templates, events, callbacks and programs."""

from kenning.model.seams import Seam
from kenning.parse import chains
from kenning.parse.modules import IN_STRING
from kenning.parse.seams.facts import ROUTE_NAME, by_name, by_path
from kenning.parse.seams.rows import CallsBack, FrameworkRow, Keyed, Located, Spelt, Starts

_Q = "[\"'`]"
_JS = "javascript"
_CODE = "python javascript go java ruby php rust csharp c swift scala elixir lua perl"
_PAGES = r"\.(?:html?|erb|haml|slim|j2|jinja2?|twig|njk|hbs|ejs|pug|liquid|tmpl|gohtml|blade\.php)$"
_YAML = r"\.ya?ml$"

_NAME = r"""\\?[`"\[]?(?:\w+[`"\]]?\.[`"\[]?)?(\w+)"""
_DEFINES = rf"(?i)\b(?:create|alter)\s+(?:\w+\s+){{0,3}}?(?:table|view)\s+(?:if\s+(?:not\s+)?exists\s+|only\s+)?{_NAME}"
_SQL_FILES = r"\.(?:sql|xml)$"
_T = Seam.TABLE
_TABLES = (
    Spelt(_T, _DEFINES, offers=True, files=_SQL_FILES),
    Spelt(_T, _DEFINES, offers=True, within=_CODE, needs=("E TABLE", "create table")),
    Spelt(
        _T,
        r"""\b(?:(?:create|change)_table|(?:add|remove|rename)_(?:column|reference))[( ]\s*[:"'](\w+)""",
        offers=True,
        within="ruby python",
        files=r"(?:^|/)(?:db|migrat\w+|alembic|versions)/",
    ),
    Spelt(_T, rf"\.(?:create|alter)Table\(\s*{_Q}(\w+)", offers=True, within=_JS, needs=("Table(",)),
    Spelt(_T, rf"\b(?:pg|mysql|sqlite)Table\(\s*{_Q}(\w+)", offers=True, within=_JS, needs=("drizzle",)),
    Spelt(_T, rf"Schema::(?:create|table)\(\s*{_Q}(\w+)", offers=True, within="php", needs=("Schema::",)),
    Spelt(_T, r"""<createTable\s[^>]*?tableName="(\w+)""", offers=True, files=r"\.xml$"),
    Spelt(_T, r"""(?m)^model\s+(\w+)|@@map\("(\w+)""", offers=True, files=r"\.prisma$"),
    Spelt(_T, rf"(?:FROM|JOIN|INTO|UPDATE)\s+{_NAME}", within=_CODE, needs=("FROM", "INTO", "UPDATE ")),
    Spelt(
        _T,
        rf"\b(?:from|join|into|update)\s+{_NAME}",
        inside=rf"(?:{_Q}|SQL\b.*\n)\s*(?:select\s[^\"'`;]{{1,600}}?\sfrom|insert into|delete from|update \w+ set)"
        r"\s[^\"'`;]{0,900}",
        within=_CODE,
        needs=("select ", "insert into", "delete from", " set "),
    ),
    Spelt(_T, rf"(?i)\b(?:from|join|into|update|references)\s+{_NAME}", files=r"\.sql$"),
    Spelt(_T, rf"(?i)\b(?:from|join|into|update)\s+{_NAME}", files=r"\.xml$", needs=("<mapper",)),
    *(  # A model has its table, and stands for it where no schema is kept.
        Spelt(_T, pattern, offers=offers, within=within, needs=needs)
        for offers in (False, True)
        for within, needs, pattern in (
            ("python", ("__tablename__", "db_table"), rf"(?:__tablename__|db_table)\s*=\s*{_Q}(\w+)"),
            ("python", ("sqlalchemy",), rf"\bTable\(\s*{_Q}(\w+)"),
            ("java csharp", ("Table",), r"""[@\[]Table(?:Name)?\(\s*(?:(?:name|value)\s*=\s*)?"`?(\w+)"""),
            ("ruby", ("table_name",), r"""\.table_name\s*=\s*[:"'](\w+)"""),
            ("php", ("$table =",), rf"protected \$table\s*=\s*{_Q}(\w+)"),
            ("go", ("TableName()",), r"""TableName\(\) string \{\s*return "(\w+)"""),
            (_JS, ("@Entity", "tableName"), rf"(?:@Entity\(\s*(?:\{{\s*name:\s*)?|tableName:\s*){_Q}(\w+)"),
        )
    ),
    Spelt(_T, r"\bclass (\w+) extends (?:Model|Authenticatable)\b", key="{plural}", within="php", unless=("$table",)),
    Spelt(_T, r"\btype ([A-Z]\w+) struct \{\s+(?:gorm\.Model|Base)\n", key="{plural}", within="go", needs=("struct",)),
    Spelt(_T, r"@Entity\b[^{]*?\bclass (\w+)", key="{snake}", within="java", needs=("@Entity",), unless=("@Table",)),
    Spelt(_T, r"\bTables\.([A-Z][A-Z\d_]+)", within="java", needs=("jooq",)),
    Spelt(_T, rf"(?:DB::table|->(?:from|join|leftJoin))\(\s*{_Q}(\w+)", within="php", needs=("DB::",)),
    Spelt(_T, rf"\.Table\(\s*{_Q}(\w+)", within="go", needs=(".Table(",)),
    Spelt(
        _T,
        rf"(?:\b(?:knex|trx|db)|\.(?:table|into|selectFrom|insertInto)|\bR\.(?:find\w*|dispense|load|count))\(\s*{_Q}(\w+)",
        within=_JS,
        needs=("knex", "kysely", "redbean", "db("),
    ),
    Spelt(_T, r"\bprisma\.(\w+)\.", within=_JS, needs=("prisma.",)),
    Spelt(
        Seam.STATEMENT,
        r"""(?s)<(?:select|insert|update|delete)\s[^>]*?\bid="(\w+)".*?</(?:select|insert|update|delete)>""",
        inside=r"""(?s)<mapper\s+namespace="(?:[\w.]+[.$])?(?P<owner>\w+)".*""",
        key="{owner}.{key}",
        offers=True,
        files=r"\.xml$",
        needs=("<mapper",),
    ),
    Spelt(
        Seam.STATEMENT,
        r"(?<![@\w.])(\w+)\s*\(",
        inside=r"(?s)\binterface (?P<owner>\w+).*",
        key="{owner}.{key}",
        within="java",
        needs=("interface ",),
    ),
)

_VARIABLE = r"([A-Z][A-Z\d_]+)"
_ENV_FILES = r"(?:^|/)(?:\.env[\w.-]*|[\w.-]*\.env\.(?:example|sample|template)|env\.(?:example|sample))$"
_DOCKERFILES = r"(?:^|[/.])(?:Docker|Container|docker)file[\w.-]*$"
_E = Seam.ENVIRONMENT
_ENVIRONMENT = (
    Spelt(_E, r"(?m)^(?:export +)?([A-Za-z_]\w*) *=", offers=True, files=_ENV_FILES),
    Spelt(
        _E,
        rf"(?:^ENV\s+|\s(?=\w+=)){_VARIABLE}",
        inside=r"(?m)^ENV\s(?:.*\\\n)*.*",
        offers=True,
        files=_DOCKERFILES,
    ),
    Spelt(_E, rf"(?m)^ENV\s+{_VARIABLE}", offers=True, files=_DOCKERFILES),
    Spelt(
        _E,
        rf"""(?m)(?:^[ \t]+(?:- +)?|[\[{{,] *)(?:name: +)?["']?{_VARIABLE}["']?(?=[:=,]|$)""",
        inside=r"(?m)^([ \t]*)(?:- )?(?:env|environment|variables|data|stringData):.*\n(?:(?:\1[ \t-].*)?\n)*",
        offers=True,
        files=_YAML,
    ),
    Spelt(_E, rf"(?m)^[ \t]*export +{_VARIABLE}=", offers=True, files=r"\.(?:ba)?sh$"),
    Spelt(_E, rf"\$\{{{_VARIABLE}[:}}?-]", files=r"(?:compose|application|bootstrap)[\w.-]*\.(?:ya?ml|properties)$"),
    Spelt(
        _E,
        rf"(?:environ(?:\.get\(|\.setdefault\(|\.pop\(|\[)|getenv\(|\benv(?:\.\w+)?\(|\bconfig\()\s*{_Q}{_VARIABLE}",
        within="python",
        needs=("environ", "getenv", "decouple"),
    ),
    Spelt(
        _E,
        r"(?m)^ {4}(\w+): ",
        inside=r"(?m)^class \w+\(BaseSettings\):\n(?:(?:[ \t].*)?\n)*",
        key="{upper}",
        within="python",
        needs=("BaseSettings",),
    ),
    Spelt(_E, rf"\benv(?:\??\.|\[{_Q}|\.get\({_Q}){_VARIABLE}\b", within=_JS, needs=("env",)),
    Spelt(
        _E, rf"[{{,]\s*{_VARIABLE}\b", inside=r"\{[^{}]{1,900}\}\s*=\s*process\.env\b", within=_JS, needs=("ss.env",)
    ),
    Spelt(
        _E, rf"ENV(?:\[|\.(?:fetch|key\?)[( ])\s*{_Q}{_VARIABLE}", needs=("ENV[", "ENV."), files=r"\.(?:e?rb|rake|yml)$"
    ),
    Spelt(_E, rf"(?:env\(|_ENV\[)\s*{_Q}{_VARIABLE}", within="php", needs=("env(", "_ENV")),
    Spelt(_E, rf"""(?:(?:Get|Lookup)[eE]nv\w*\(\s*|\benv(?:config)?:)"{_VARIABLE}""", within="go", needs=("nv",)),
    Spelt(
        _E,
        rf"""(?:getenv\(|env::var(?:_os)?\(|env!\(|GetEnvironmentVariable\(|get_env\(|"\\?\$\{{)\s*"?{_VARIABLE}""",
        within="java rust csharp c scala elixir lua",
        needs=("env", "Environment", "@Value"),
    ),
)

_S = Seam.SETTING
_SETTINGS = (
    Located(
        _S,
        by_key=True,
        files=r"(?:^|/)(?:(?:application|bootstrap|appsettings|config)[\w.-]*|config/(?:default|production|development))"
        r"\.(?:ya?ml|json|toml)$",
    ),
    Located(_S, by_key=True, within="python", files=r"(?:^|/)(?:\w*settings(?:/\w+)?|config)\.py$"),
    Located(_S, within="php", files=r"(?:^|/)config/(\w+)\.php$"),
    Spelt(_S, r"(?m)^([a-z][\w.-]*) *[=:]", offers=True, files=r"(?:^|/)(?:application|bootstrap)[\w-]*\.properties$"),
    Spelt(
        _S,
        r"""\$\{([a-z][\w.-]*)[:}]|(?:[gG]etProperty\(|ConfigurationProperties\((?:\w+ = )?)"([\w.-]+)""",
        inside=r"""@(?:\w+:)?[A-Z]\w*\(.*|[gG]etProperty\(.*""",
        within="java",
        needs=("${", "Propert"),
    ),
    Spelt(_S, rf"settings\.{_VARIABLE}\b", within="python", needs=("settings.",)),
    Spelt(_S, rf"\.config(?:\[|\.get\(){_Q}{_VARIABLE}", within="python", needs=(".config",)),
    Spelt(_S, rf"(?:\bconfig|Config::get)\(\s*{_Q}(\w+)\.", within="php", needs=("onfig",)),
    Spelt(_S, rf"\bconfig\.get(?:<\w+>)?\(\s*{_Q}([\w.]+)", within=_JS, needs=("config.get",)),
    Spelt(_S, r"""viper\.Get\w*\("([\w.-]+)""", within="go", needs=("viper.",)),
    Spelt(_S, r"""(?:[cC]onfig\w*\[|GetSection\(|GetValue<\w+>\()"([\w:]+)""", key="{dotted}", within="csharp"),
)

_V = Seam.TEMPLATE
_VIEW = r"([\w./-]+)"
_FILE = r"([\w./-]+\.(?:html?|txt|xml|j2|jinja2?|twig|njk|tmpl|gohtml|tpl|md))"
_RENDER = r"""\brender(?:_to_string)?[( ]\s*(?::?(?:partial|template|action)(?::| =>)\s*)?[:"']"""
_RUBY_FILES = r"\.(?:rb|erb|haml|slim|jbuilder)$"
_TEMPLATES = (
    Located(_V, files=r"(?:^|/)(?:templates|jinja2)/(?:.*/templates/)?(.+)$"),
    Located(_V, files=r"(?:^|/)(?:templates|views)/(.+?)(?:\.\w+)?\.(?:erb|haml|slim|jbuilder|builder|php)$"),
    Located(_V, files=r"(?:^|/)(?:templates|views|jsp)/(.+)\.(?:html?|njk|hbs|handlebars|ejs|pug|ftlh?|jsp|mustache)$"),
    Spelt(_V, rf"{_Q}{_FILE}{_Q}", within="python go php", needs=("emplate", "render", ".HTML(")),
    Spelt(_V, rf"""\{{%-?\s*(?:extends|include|import|from|embed)\s+["']{_VIEW}""", needs=("{%",), files=r"\.\w+$"),
    Spelt(_V, rf"{_RENDER}/?(\w+/[\w/]+)", files=_RUBY_FILES, needs=("render",)),
    Spelt(_V, rf"""{_RENDER}(\w+)(?![\w/]|\s*=>)""", key="{views}{key}", files=_RUBY_FILES, needs=("render",)),
    Spelt(_V, r"""(?m)^\s*layout[( ]\s*[:"']([\w/]+)""", key="layouts/{key}", within="ruby", needs=("layout",)),
    Spelt(
        _V,
        rf"(?:\bview|View::make|@(?:include|extends|component|each)\w*)\(\s*{_Q}{_VIEW}",
        key="{slashed}",
        files=r"\.php$",
    ),
    Spelt(_V, rf"Route::view\([^,]+,\s*{_Q}{_VIEW}", key="{slashed}", within="php", needs=("Route::view",)),
    Spelt(_V, rf"(?:\.(?:render|view)|@Render)\(\s*{_Q}([\w/-]+)", within=_JS, needs=("ender(", ".view(")),
    Spelt(_V, rf"\binclude\(\s*{_Q}([\w./-]+?)(?:\.ejs)?{_Q}|\{{\{{> *([\w/-]+)", files=r"\.(?:ejs|hbs|handlebars)$"),
    Spelt(_V, r"(?m)^\s*(?:extends|include) +([\w./-]+?)(?:\.pug)?$", files=r"\.pug$"),
    Spelt(_V, r"""th:(?:replace|insert|include)="~?\{?([\w/-]+)""", files=r"\.html$", needs=("th:",)),
    Spelt(_V, r"""(?:return |ModelAndView\(|\) = )"([\w/-]+)"[;,)\n]""", within="java", needs=("@Controller",)),
    Spelt(_V, r"""\{\{-? *define "([^"]+)""", offers=True, files=_PAGES, needs=("define ",)),
    Spelt(_V, r"""\{\{-? *template "([^"]+)""", files=_PAGES, needs=("template ",)),
    Spelt(_V, r"""ExecuteTemplate\([^,]+, *"([^"]+)""", within="go", needs=("ExecuteTemplate",)),
)

_R, _NAMED = Seam.REQUEST, ROUTE_NAME + "{key}"
_LINK = r"""["'](/(?!/)[\w/.~-]*)["'?#]"""
_LINKS = (
    Spelt(
        _R,
        rf"\b(?:reverse(?:_lazy)?|redirect|url_for|url_path_for)\(\s*{_Q}([\w:.-]+){_Q}",
        key=_NAMED,
        within="python",
        needs=("reverse", "redirect(", "url_for", "url_path_for"),
    ),
    Spelt(_R, r"""(?:\{% *url |\b(?:url_for|route|path)\()["']([\w:.-]+)["']""", key=_NAMED, files=_PAGES),
    Spelt(_R, rf"(?:(?<![\w$>])|to_|\(\)->)route\(\s*{_Q}([\w.-]+)", key=_NAMED, within="php", needs=("route(",)),
    Spelt(
        _R,
        r"(?:(?<![\w.:@$])(?<!def )|(?<=Routes\.)|(?<=helpers\.))([a-z]\w*)_(?:path|url)\b(?!:| =[^=])",
        key=_NAMED,
        files=_RUBY_FILES,
        needs=("_path", "_url"),
    ),
    Spelt(_R, rf"(?:href|hx-get)={_LINK}", methods="GET", files=_PAGES),
    Spelt(_R, rf"(?:action|hx-(?:post|put|patch|delete))={_LINK}", files=_PAGES),
)

_EMITS = ("emit", "trigger(", "publish(")
_EVENTS = (
    Keyed("on once addListener $on $once subscribe", on=r"\S", offers=True, within=_JS),
    Keyed("addEventListener handle", on="window|document|ipcMain", offers=True, handler=(1,), within=_JS),
    Keyed("OnEvent SubscribeMessage EventPattern MessagePattern", is_annotation=True, offers=True, within=_JS),
    # A component's own `$emit` goes to whichever parent shows it, and not to all who listen for the name.
    Keyed("emit emitAsync emitWithAck $emit publish", on=r"^(?!this$|ctx$|context$|$)", within=_JS, needs=_EMITS),
    Keyed("emit", on="^this$", within=_JS, needs=("this.emit",)),
    Keyed("CustomEvent", within=_JS, needs=("dispatchEvent",)),
    Keyed("send invoke", on="ipcRenderer|webContents", within=_JS, needs=("electron",)),
    Keyed("on", on=r"\S", is_annotation=True, offers=True, within="python", needs=(".on(",)),
    Keyed("on on_event", on=r"\S", offers=True, within="python", needs=(".on(", ".on_event(")),
    Keyed("emit", within="python", needs=("emit(",)),
    Keyed("receiver", is_annotation=True, offers=True, is_typed=True, within="python", needs=("@receiver",)),
    *(
        Keyed(
            "connect connect_via",
            is_annotation=each,
            key=(),
            handler=(0, "receiver"),
            offers=True,
            is_typed=True,
            within="python",
            needs=(".connect",),
        )
        for each in (True, False)
    ),
    Keyed("send send_robust asend emit", key=(), is_typed=True, within="python", needs=("ignal", "sender=")),
    Keyed(
        "EventListener TransactionalEventListener ApplicationModuleListener Subscribe",
        is_annotation=True,
        key=(0, "value", "classes"),
        offers=True,
        is_typed=True,
        within="java",
        needs=("Listener", "@Subscribe"),
    ),
    Keyed("publishEvent registerEvent", is_typed=True, within="java", needs=("Event(",)),
    Keyed("post", on="(?i)bus", is_typed=True, within="java", needs=("Bus",)),
    Keyed(
        "KafkaListener RabbitListener JmsListener",
        is_annotation=True,
        key=("topics", "queues", "destination"),
        offers=True,
        within="java",
        needs=("Listener",),
    ),
    Keyed("send convertAndSend", on="(?i)template", within="java", needs=("Template",)),
    Spelt(
        Seam.EVENT,
        r"\bonApplicationEvent\(\s*(?:final |\w+: )?(\w+)",
        offers=True,
        within="java",
        needs=("onApplicationEvent",),
    ),
    Spelt(Seam.EVENT, r"\bfunction (?:handle|__invoke)\(([A-Z]\w+) \$event", offers=True, within="php"),
    Keyed("event dispatch broadcast", on="^$|Event$|ispatcher", is_typed=True, within="php"),
    Keyed("dispatch", key=(), is_typed=True, within="php", needs=("::dispatch",)),
    Keyed("add_action add_filter", offers=True, handler=(1,), within="php", needs=("add_action", "add_filter")),
    Keyed("do_action apply_filters", within="php", needs=("do_action", "apply_filters")),
    Spelt(Seam.EVENT, r"""Notifications\.subscribe[( ]["']([\w.]+)""", offers=True, within="ruby", needs=("Notifi",)),
    Spelt(Seam.EVENT, r"""Notifications\.instrument[( ]["']([\w.]+)""", within="ruby", needs=("Notifi",)),
    Keyed("connect", key=(1,), handler=(3, 2), offers=True, is_typed=True, within="c", needs=("connect(",)),
    Spelt(Seam.EVENT, r"\b(?:emit|Q_EMIT) +(?:\w+->)?(\w+)\(", within="c", needs=("emit ", "Q_EMIT")),
    Spelt(
        Seam.EVENT,
        r"SIGNAL\( *(\w+)\([^;]*?SLOT\( *(?P<slot>\w+)",
        offers=True,
        target=by_name("{slot}"),
        within="c",
        needs=("SLOT(",),
    ),
)

_Y = Seam.SYMBOL
_CLASS = r"((?:[a-z]\w*\.){2,}[A-Z][\w$]*)"
_HOOKS = " ".join(
    f"{when}_{what}"
    for when in ("before", "after", "around", "prepend_before", "skip_before", "append_before")
    for what in (
        *("action", "filter", "validation", "save", "create", "update", "destroy", "commit", "rollback", "initialize"),
        *("find", "touch", "perform", "enqueue", "create_commit", "update_commit", "destroy_commit", "save_commit"),
    )
)
_SYMBOLS = (
    CallsBack(f"{_HOOKS} validate helper_method layout send public_send method try", on="^$|^self$", within="ruby"),
    CallsBack("validates rescue_from validates_presence_of", by_position=False, on="^$", within="ruby"),
    Spelt(
        _Y,
        r"""class_name(?::| =>) *["']([\w:]+)|["']([A-Z][\w:]+)["']\.(?:safe_)?constantize""",
        key="",
        target=by_name("{dotted}"),
        within="ruby",
        needs=("class_name", "constantize"),
    ),
    Spelt(
        _Y,
        r"""["'](?<!getLogger\(.)([a-z_]\w*(?:\.[a-z_]\w*)+|[a-z_]\w*[.:][A-Za-z_]\w*)["']""",
        key="",
        target=chains.module(IN_STRING + "{key}"),
        within="python",
    ),
    Spelt(
        _Y,
        rf'"{_CLASS}"',
        key="",
        target=by_name("{dotted}"),
        within="java",
        needs=("forName", "loadClass", "lassName"),
    ),
    Spelt(_Y, _CLASS, key="", target=by_name("{dotted}"), files=r"\.(?:xml|factories|imports)$|META-INF/services/"),
    Spelt(_Y, r"SLOT\( *(\w+)", key="", target=by_name("{key}"), within="c", needs=("SLOT(",)),
)

_P = Seam.PROGRAM
_ENTRY = r"""["']?([\w.-]+)["']? *= *["']?(?P<module>[\w.]+):(?P<function>[\w.]+)"""
_PROGRAMS = (
    *(
        Spelt(_P, _ENTRY, inside=inside, offers=True, target=by_name("{module}.{function}"), files=files)
        for files, inside in (
            (r"(?:^|/)pyproject\.toml$", r"(?m)^\[(?:project|tool\.poetry)\.(?:gui-)?scripts\]\n(?:(?!\[).*\n)*"),
            (r"(?:^|/)setup\.(?:py|cfg)$", r"console_scripts[^\]]*"),
        )
    ),
    Spelt(
        _P,
        r'"([\w.-]+)"\s*:\s*"(?:\./)?(?P<file>[^"]+)"',
        inside=r'(?<="bin")\s*:\s*\{[^}]*',
        offers=True,
        target=by_path("{folder}{file}"),
        files=r"(?:^|/)package\.json$",
    ),
    Spelt(
        _P,
        r'"name"\s*:\s*"(?:@[\w-]+/)?([\w.-]+)"(?=(?s:.*?)"bin"\s*:\s*"(?:\./)?(?P<file>[^"]+)")',
        offers=True,
        target=by_path("{folder}{file}"),
        files=r"(?:^|/)package\.json$",
    ),
    Spelt(
        _P,
        r'(?m)^name *= *"([\w-]+)"',
        inside=r'(?m)^\[\[bin\]\]\n(?=(?:(?!\[).*\n)*?path *= *"(?P<file>[^"]+))(?:(?!\[).*\n)*',
        offers=True,
        target=by_path("{folder}{file}::main"),
        files=r"(?:^|/)Cargo\.toml$",
    ),
    Spelt(
        _P,
        r'(?m)^name *= *"([\w-]+)"',
        inside=r"(?m)^\[(?:package|\[bin\])\]\n(?:(?!\[).*\n)*",
        offers=True,
        target=by_path("{folder}src/main.rs::main"),
        files=r"(?:^|/)Cargo\.toml$",
    ),
    Located(_P, block="main", files=r"(?:^|/)src/bin/([\w-]+)(?:/main)?\.rs$"),
    Located(_P, block="main", files=r"(?:^|/)([\w-]+)/main\.go$"),
    Located(_P, files=r"(?:^|/)(?:bin|exe)/([\w-]+)$"),
    Located(_P, block="handle", files=r"/management/commands/([a-z]\w*)\.py$"),
    Spelt(_P, r"""(?:CARGO_BIN_EXE_|cargo_bin\w*!?\(")([\w-]+)""", within="rust", needs=("CARGO_BIN", "cargo_bin")),
    Spelt(
        _P,
        r"""cargo_bin\w*!?\((?:\)|env!\("CARGO_PKG_NAME"\)|crate_name!)""",
        key="",
        target=by_path("src/main.rs::main"),
        within="rust",
        needs=("cargo_bin",),
    ),
    Spelt(_P, rf"call_command\(\s*{_Q}(\w+)", within="python", needs=("call_command",)),
    Starts(
        "run call check_call check_output Popen system spawn create_subprocess_exec create_subprocess_shell run_path",
        on="^$|subprocess|^os$|pexpect|asyncio|runpy|runner",
        within="python",
        needs=("subprocess", "os.system", "pexpect", "runpy", "script_runner"),
    ),
    Starts("run_module", interpreter="-m", within="python", needs=("runpy",)),
    Starts(
        "spawn spawnSync exec execSync execFile execFileSync fork execa execaSync execaNode execaCommand Worker",
        within=_JS,
        needs=("child_process", "execa", "cross-spawn", "worker_threads"),
    ),
    Starts("Command CommandContext", on="^exec$", within="go", needs=("os/exec",)),
    Starts("system spawn capture2 capture2e capture3 popen popen3", within="ruby", needs=("system", "Open3", "popen")),
    Starts("exec shell_exec passthru proc_open Process", on="^$", within="php", needs=("exec(", "proc_", "Process(")),
)

KEYS: tuple[FrameworkRow, ...] = (
    *(*_TABLES, *_ENVIRONMENT, *_SETTINGS, *_TEMPLATES),
    *(*_LINKS, *_EVENTS, *_SYMBOLS, *_PROGRAMS),
)
