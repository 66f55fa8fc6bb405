"""How views name templates, and how pages link to routes."""

from kenning.model.seams import Seam
from kenning.parse.seams.facts import ROUTE_NAME
from kenning.parse.seams.frameworks.naming import HTTP_METHODS, JS, QUOTE
from kenning.parse.seams.rows import Located, Spelt

_PAGES = r"\.(?:html?|erb|haml|slim|j2|jinja2?|twig|njk|hbs|ejs|pug|liquid|tmpl|gohtml|blade\.php)$"
_V = Seam.TEMPLATE
_VIEW = r"([\w./-]+)"
_SUFFIXES = ("html", "htm", "txt", "xml", "j2", "jinja", "jinja2", "twig", "njk", "tmpl", "gohtml", "tpl", "md")
_FILE = rf"([\w./-]+\.(?:{'|'.join(_SUFFIXES)}))"
_RENDER, _RAILS_VIEW = r"\brender(?:_to_string)?[( ]\s*", r"""[:"']/?([\w/]++)(?!\s*=>|#)"""
_RUBY_FILES = r"\.(?:rb|erb|haml|slim|jbuilder)$"
TEMPLATES = (
    Located(_V, files=r"(?:^|/)(?:templates|jinja2)/(?:.*/templates/)?(.+)$"),
    Located(_V, files=r"(?:^|/)(?:templates|views)/(.+?)(?:\.\w+)?\.(?:erb|haml|slim|jbuilder|builder|php)$"),
    Located(_V, files=r"(?:^|/)(?:templates|views|jsp)/(.+)\.(?:html?|njk|hbs|handlebars|ejs|pug|ftlh?|jsp|mustache)$"),
    Spelt(_V, rf"{QUOTE}{_FILE}{QUOTE}", within="python go php", near=tuple(f".{each}" for each in _SUFFIXES)),
    Spelt(
        _V,
        rf"""\{{%-?\s*(?:extends|include|import|from|embed)\s+["']{_VIEW}""",
        near=("{%",),
        files=r"(?:^|/)templates/|" + _PAGES,
    ),
    Spelt(_V, rf"partial(?::| =>) *{_RAILS_VIEW}", key="{partial}", files=_RUBY_FILES, near=("partial",)),
    Spelt(
        _V, rf"{_RENDER}{_RAILS_VIEW}", key="{partial}", files=r"/(?:views|helpers)/.*" + _RUBY_FILES, near=("render",)
    ),
    Spelt(_V, rf"{_RENDER}{_RAILS_VIEW}", key="{view}", files=r"/(?:controllers|mailers)/.*\.rb$", near=("render",)),
    Spelt(
        _V,
        rf"{_RENDER}:?(?:template|action)(?::| =>) *{_RAILS_VIEW}",
        key="{view}",
        files=_RUBY_FILES,
        near=("render",),
    ),
    Spelt(_V, r"""(?m)^\s*layout[( ]\s*[:"']([\w/]+)""", key="layouts/{key}", within="ruby", needs=("layout",)),
    Spelt(
        _V,
        rf"(?:\bview|View::make|@(?:include|extends|component|each)\w*)\(\s*{QUOTE}{_VIEW}",
        key="{slashed}",
        files=r"\.php$",
    ),
    Spelt(_V, r"<x-([\w.-]+)", key="components/{slashed}", files=r"\.blade\.php$"),
    Spelt(_V, rf"Route::view\([^,]+,\s*{QUOTE}{_VIEW}", key="{slashed}", within="php", needs=("Route::view",)),
    Spelt(_V, rf"(?:\.(?:render|view)|@Render)\(\s*{QUOTE}([\w/-]+)", within=JS, needs=("ender(", ".view(")),
    Spelt(
        _V, rf"\binclude\(\s*{QUOTE}([\w./-]+?)(?:\.ejs)?{QUOTE}|\{{\{{> *([\w/-]+)", files=r"\.(?:ejs|hbs|handlebars)$"
    ),
    Spelt(_V, r"(?m)^\s*(?:extends|include) +([\w./-]+?)(?:\.pug)?$", files=r"\.pug$"),
    Spelt(_V, r"""th:(?:replace|insert|include)="~?\{?([\w/-]+)""", files=r"\.html$", needs=("th:",)),
    Spelt(_V, r"""(?:return |ModelAndView\(|[)A-Z] = )"([\w/-]+)"[;,)\n]""", within="java", needs=("@Controller",)),
    Spelt(_V, r"""\{\{-? *define "([^"]+)""", offers=True, files=_PAGES, needs=("define ",)),
    Spelt(_V, r"""\{\{-? *template "([^"]+)""", files=_PAGES, needs=("template ",)),
    Spelt(_V, r"""ExecuteTemplate\([^,]+, *"([^"]+)""", within="go", needs=("ExecuteTemplate",)),
)

_R, _NAMED = Seam.URL, ROUTE_NAME + "{key}"
_LINK = r"""["'](?:@\{)?(/(?!/)[\w/.~-]*)["'?#}]"""
LINKS = (
    Spelt(
        _R,
        rf"\b(?:reverse(?:_lazy)?|redirect|url_for|url_path_for)\(\s*{QUOTE}([\w:.-]+){QUOTE}",
        key=_NAMED,
        within="python",
        near=("reverse(", "reverse_lazy(", "redirect(", "url_for", "url_path_for"),
    ),
    Spelt(_R, r"""(?:\{% *url |\b(?:url_for|route|path)\()["']([\w:.-]+)["']""", key=_NAMED, files=_PAGES),
    Spelt(_R, rf"(?:(?<![\w$>])|to_|\(\)->)route\(\s*{QUOTE}([\w.-]+)", key=_NAMED, within="php", needs=("route(",)),
    Spelt(
        _R,
        r"(?:(?<![\w.:@$])(?<!def )|(?<=Routes\.)|(?<=helpers\.))([a-z]\w*)_(?:path|url)\b(?!:| =[^=])",
        key=_NAMED,
        files=_RUBY_FILES,
        near=("_path", "_url"),
    ),
    Spelt(_R, rf"(?:href|hx-get)={_LINK}", methods="GET", files=_PAGES),
    Spelt(_R, rf"(?:action|hx-(?:post|put|patch|delete))={_LINK}", files=_PAGES),
    Spelt(_R, r'"redirect:(/[\w/.-]*)"[;\n]', methods="GET", within="java", near=("redirect:",)),
    # What a test gives to a helper of its own.
    Spelt(
        Seam.REQUEST,
        rf"""(?i)(?:"|Method)(?P<method>{HTTP_METHODS})"?, *"(/[\w/.~-]*)(?:\?[^"]*)?"[,)}}]""",
        methods="{method}",
        files=r"_test\.go$",
    ),
)
