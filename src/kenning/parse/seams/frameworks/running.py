"""How code runs other code without naming it: by an event, a symbol or a command line."""

from kenning.model.seams import Seam
from kenning.parse.seams.facts import by_name, by_path
from kenning.parse.seams.frameworks.naming import JS, QUOTE
from kenning.parse.seams.rows import CallsBack, Keyed, Located, Spelt, Starts

_EMITS = ("emit", "trigger(", "publish(")
EVENTS = (
    Keyed("on once addListener $on $once subscribe", on=r"\S", offers=True, within=JS),
    Keyed("addEventListener handle", on="window|document|ipcMain", offers=True, handler=(1,), within=JS),
    Keyed("OnEvent SubscribeMessage EventPattern MessagePattern", is_annotation=True, offers=True, within=JS),
    # A component's own `$emit` goes to whichever parent shows it, and not to all who listen for the name.
    Keyed("emit emitAsync emitWithAck $emit publish", on=r"^(?!this$|ctx$|context$|$)", within=JS, needs=_EMITS),
    Keyed("emit", on="^this$", within=JS, needs=("this.emit",)),
    Keyed("CustomEvent", within=JS, needs=("dispatchEvent",)),
    Keyed("send invoke", on="ipcRenderer|webContents", within=JS, needs=("electron",)),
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
    Keyed(
        "send send_robust asend emit", key=(), is_typed=True, within="python", needs=("Signal", "signals", "sender=")
    ),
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
    Spelt(
        Seam.EVENT, r"\bfunction (?:handle|__invoke)\(\\?(?:\w+\\)*(?!Request)([A-Z]\w+) \$", offers=True, within="php"
    ),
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
SYMBOLS = (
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
        r"(?m)^\s*(?:belongs_to|has_one|has_many|has_and_belongs_to_many) :(\w++)"
        r"(?!(?:.*,\n)*.*(?:class_name|polymorphic|source))",
        key="",
        target=by_name("{model}"),
        within="ruby",
        near=("belongs_to", "has_"),
    ),
    Spelt(
        _Y,
        r"\b([A-Z][\w:]*)(?:\.set\(.*?\))?\.perform_(?:later|now|async|in|at)\b",
        key="",
        target=by_name("{dotted}.perform"),
        within="ruby",
        near=(".perform_",),
    ),
    Spelt(
        _Y,
        r"\b(?:get|post|put|patch|delete)[ (]:(\w+)",
        key="",
        target=by_name("{controller}.{key}"),
        files=r"(?:^|/)(?:spec|test)/controllers/.*\.rb$",
    ),
    Spelt(
        _Y,
        rf"(?:ForeignKey|OneToOneField|ManyToManyField|relationship)\(\s*(?:to=)?{QUOTE}(?:\w+\.)?([A-Z]\w*){QUOTE}",
        key="",
        target=by_name("{key}"),
        within="python",
        near=("ForeignKey(", "ToOneField(", "ToManyField(", "relationship("),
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
PROGRAMS = (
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
    Spelt(_P, rf"call_command\(\s*{QUOTE}(\w+)", within="python", near=("call_command",)),
    Starts(
        "run call check_call check_output Popen system spawn create_subprocess_exec create_subprocess_shell run_path",
        on="^$|subprocess|^os$|pexpect|asyncio|runpy|runner",
        within="python",
        needs=("subprocess", "os.system", "pexpect", "runpy", "script_runner"),
    ),
    Starts("run_module", interpreter="-m", within="python", needs=("runpy",)),
    Starts(
        "spawn spawnSync exec execSync execFile execFileSync fork execa execaSync execaNode execaCommand Worker",
        within=JS,
        needs=("child_process", "execa", "cross-spawn", "worker_threads"),
    ),
    Starts("Command CommandContext", on="^exec$", within="go", needs=("os/exec",)),
    Starts("system spawn capture2 capture2e capture3 popen popen3", within="ruby", needs=("system", "Open3", "popen")),
    Starts("exec shell_exec passthru proc_open Process", on="^$", within="php", needs=("exec(", "proc_", "Process(")),
)
