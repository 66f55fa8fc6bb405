"""The languages whose files hold code in another."""

from kenning.parse.specs.spec import Spec
from kenning.parse.specs.walked import JAVASCRIPT, PHP, PYTHON, RUBY

VUE = JAVASCRIPT._replace(
    name="vue",
    aliases=(),
    interpreters=(),
    suffixes=(".vue",),
    grammars=(),
    scheme="vue1",
    comments=(*JAVASCRIPT.comments, "<!--"),
    lock_files=(),
)
SVELTE = VUE._replace(name="svelte", suffixes=(".svelte",), scheme="svelte1")
NOTEBOOK = Spec(
    "notebook",
    (".ipynb",),
    family=PYTHON.family,
    aliases=("jupyter-notebook",),
    has_outputs=True,
    scheme="ipynb1",
    rebinds=True,
)

# A template is rendered by a name that may be made at run time, so it has no family: its users are never all known.
ERB = Spec("erb", (".erb",), guest=RUBY.family, aliases=("html+erb",), scheme="erb1", comments=("<%#", "<!--"))
HTML = Spec(
    "html",
    (".html", ".htm"),
    guest=JAVASCRIPT.family,
    given_by=PYTHON.family,
    parser="page",
    scheme="page1",
    comments=("<!--", "{#"),
)
HOSTS = (
    *(VUE, SVELTE, NOTEBOOK, ERB, HTML),
    HTML._replace(
        name="jinja", aliases=("django", "html+django", "html+jinja"), suffixes=(".jinja", ".jinja2", ".j2", ".djhtml")
    ),
    HTML._replace(name="twig", suffixes=(".twig",), given_by=PHP.family),
    HTML._replace(name="nunjucks", suffixes=(".njk",), given_by=JAVASCRIPT.family),
    HTML._replace(name="liquid", suffixes=(".liquid",), given_by=RUBY.family),
)
