"""How environment variables and the keys of a configuration are set and read."""

from kenning.model.seams import Seam
from kenning.parse.seams.frameworks.naming import JS, QUOTE
from kenning.parse.seams.rows import Keyed, Located, Spelt

_YAML = r"\.ya?ml$"
_VARIABLE = r"([A-Z][A-Z\d_]+)"
_ENV_FILES = r"(?:^|/)(?:\.env[\w.-]*|[\w.-]*\.env\.(?:example|sample|template)|env\.(?:example|sample))$"
_DOCKERFILES = r"(?:^|[/.])(?:Docker|Container|docker)file[\w.-]*$"
_SCRIPTS = r"\.(?:(?:ba|z)?sh|mk)$|(?:^|/)(?:Makefile|\.envrc)$"
_E = Seam.ENVIRONMENT
ENVIRONMENT = (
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
        inside=r"(?m)^([ \t]*)(?:- )?(?:env|environment|variables|args|data|stringData):.*\n(?:(?:\1[ \t-].*)?\n)*",
        offers=True,
        files=_YAML,
    ),
    Spelt(_E, r"\b(TF_VAR_\w+) *[:=]", offers=True, files=f"{_YAML}|{_SCRIPTS}", near=("TF_VAR_",)),
    Spelt(_E, rf"""(?m)^\s*"?{_VARIABLE}"? *[:=]|\bname"? *[:=] *"{_VARIABLE}\"""", offers=True, files=r"\.tf$"),
    Spelt(_E, rf"(?m)^[ \t]*export +{_VARIABLE} *[:?]?=", offers=True, files=_SCRIPTS, near=("export ",)),
    Spelt(_E, r'(?m)^variable +"(\w+)', key="TF_VAR_{key}", files=r"\.tf$"),
    Spelt(_E, rf"(?m)^ARG +{_VARIABLE}", files=_DOCKERFILES),
    Spelt(_E, rf"\$\{{?{_VARIABLE}\b", within="shell", unless_said=r"\b{key}="),
    Spelt(_E, rf"\$\{{{_VARIABLE}[:}}?-]", files=r"(?:compose|application|bootstrap)[\w.-]*\.(?:ya?ml|properties)$"),
    Spelt(
        _E,
        rf"(?:environ(?:\.get\(|\.setdefault\(|\.pop\(|\[)|getenv\(|\benv(?:\.\w+)?\(|\bconfig\()\s*{QUOTE}{_VARIABLE}",
        within="python",
        near=("environ", "getenv", "env(", " env.", "config("),
    ),
    Keyed(
        "getenv Getenv LookupEnv", seam=_E, within="python go java", needs=("getenv(", "os.Getenv(", "os.LookupEnv(")
    ),
    Spelt(
        _E,
        r"(?m)^ {4}(\w+): ",
        inside=r"""(?m)^class \w+\(BaseSettings\):\n(?=(?:(?:[ \t].*)?\n)*?.*env_prefix\W+(?P<prefix>\w+)|)"""
        r"(?:(?:[ \t].*)?\n)*",
        key="{prefix}{key}",
        within="python",
        needs=("BaseSettings",),
    ),
    Spelt(_E, rf"\benv(?:\??\.|\[{QUOTE}|\.get\({QUOTE}){_VARIABLE}\b", within=JS, near=("env",)),
    Spelt(_E, rf"[{{,]\s*{_VARIABLE}\b", inside=r"\{[^{}]{1,900}\}\s*=\s*process\.env\b", within=JS, needs=("ss.env",)),
    Spelt(
        _E,
        rf"ENV(?:\[|\.(?:fetch|key\?)[( ])\s*{QUOTE}{_VARIABLE}",
        needs=("ENV[", "ENV."),
        files=r"\.(?:e?rb|rake|yml)$",
    ),
    Spelt(_E, rf"(?:env\(|_ENV\[)\s*{QUOTE}{_VARIABLE}", within="php", needs=("env(", "_ENV")),
    Spelt(_E, rf"""(?:(?:Get|Lookup)[eE]nv\w*\(\s*|\benv(?:config)?:)"{_VARIABLE}""", within="go", needs=("nv",)),
    Spelt(
        _E,
        rf"""(?:getenv\(|env::var(?:_os)?\(|env!\(|GetEnvironmentVariable\(|get_env\(|"\\?\$\{{)\s*"?{_VARIABLE}""",
        within="java rust csharp c scala elixir lua",
        needs=("env", "Environment", "@Value"),
    ),
)

_S = Seam.SETTING
SETTINGS = (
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
    Spelt(_S, rf"settings\.{_VARIABLE}\b", within="python", near=("settings.",)),
    Spelt(_S, rf"\.config(?:\[|\.get\(){QUOTE}{_VARIABLE}", within="python", near=(".config",)),
    Spelt(_S, rf"(?:\bconfig|Config::get)\(\s*{QUOTE}(\w+)\.", within="php", needs=("onfig",)),
    Spelt(_S, rf"\bconfig\.get(?:<\w+>)?\(\s*{QUOTE}([\w.]+)", within=JS, needs=("config.get",)),
    Spelt(_S, r"""viper\.Get\w*\("([\w.-]+)""", within="go", needs=("viper.",)),
    Spelt(_S, r"""(?:[cC]onfig\w*\[|GetSection\(|GetValue<\w+>\()"([\w:]+)""", key="{dotted}", within="csharp"),
)
