"""HTML, and templates in the manner of Jinja or Angular, which may have scripts as any page does."""

import re
from dataclasses import replace

from kenning.model.names import qualified_name
from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.facts import Parsed
from kenning.parse.hosting import Host
from kenning.parse.language import Repository
from kenning.parse.languages.javascript import JavaScript
from kenning.parse.languages.markup import Scanner, Tag
from kenning.parse.languages.templates import angular, jinja
from kenning.parse.specs.hosts import HTML
from kenning.parse.specs.walked import JAVASCRIPT
from kenning.parse.transcript import Transcript
from kenning.text.lines import blanked

_HAS_CODE = re.compile(r"<script|\son[a-z]+=", re.IGNORECASE)
_SCRIPT_TYPE = re.compile(r"module|(?:(?:text|application)/(?:x-)?(?:javascript|ecmascript|babel|jsx))?")
_LOCAL_SCRIPT = re.compile(r"(?!//)[\w./@-]+")
_FILLED_IN = re.compile(r"\{[{%#]|<[%?]|\$\{|\[\[|@\w")
"""Where some engine may put its values. What it will make of a script is not known."""


class _PageScript(JavaScript):
    def settled(self, parsed: Parsed) -> Parsed:
        """A global may be one that a script in another file defines."""
        return parsed if chains.WILDCARD in parsed.symbols else super().settled(parsed)


class Page(Host):
    """A page's scripts and handlers are one program. A template's own tags are read beside it."""

    def transcribe(self, text: str) -> Transcript:
        transcript, tags = Transcript(text, self.guest), list(jinja.tags_in(text))
        transcript.unsaid += (tag for tag in tags if text.startswith("{#", tag[0]))
        scanner = Scanner(_filled(text, tags))
        for tag in scanner if _HAS_CODE.search(text) else ():
            if isinstance(tag, Tag) and not tag.is_end:
                _write(tag, scanner, transcript)
        transcript.unsaid += scanner.comments
        return transcript

    def read(self, path: str, text: str, transcript: Transcript) -> Parsed:
        scripts = super().read(path, text, transcript)
        if scripts.problem and _FILLED_IN.search(text):
            scripts = replace(scripts, problem=None)
        if self.spec is HTML and "{%" not in text and ("templates/" not in path or re.search(angular.BINDING, text)):
            is_bound = "{{" in text or re.search(angular.BINDING, text) or ".component." in path
            used = angular.references_in(path, text) if is_bound else ()
            return replace(scripts, references=[*scripts.references, *used])
        own = jinja.Reader(path, text, self.spec.given_by, set(map(qualified_name, scripts.blocks))).read()
        return replace(
            scripts,
            blocks=[*own.blocks, *scripts.blocks[1:]],
            symbols=scripts.symbols | own.symbols,
            references=[*scripts.references, *own.references],
            imports=scripts.imports | own.imports,
            problem=own.problem or scripts.problem,
        )

    def locate(self, specifier: str, path: str, repository: Repository) -> Chain:
        if specifier.startswith(jinja.TEMPLATE):
            return jinja.locate(specifier.removeprefix(jinja.TEMPLATE), path, repository)
        return super().locate(specifier, path, repository)


def _filled(text: str, tags: list[tuple[int, int]]) -> str:
    """A template as it may be rendered, at the same offsets: with a name for each output, and no other tags."""
    page = list(blanked(text, tags)) if tags else []
    for begin, _ in tags:
        page[begin] = "_" if text.startswith("{{", begin) else page[begin]
    return "".join(page) if tags else text


def _write(tag: Tag, scanner: Scanner, transcript: Transcript) -> None:
    for name, value, at in tag.attributes:
        if re.fullmatch("on[a-z]{3,}", name.lower()):
            transcript.write(at, value.removeprefix("javascript:"), ";{", "}")
    if tag.name.lower() not in ("script", "style", "textarea"):
        return
    content, kind, source = scanner.content(tag), (tag.get("type") or "").lower(), tag.get("src")
    if tag.name.lower() != "script" or not _SCRIPT_TYPE.fullmatch(kind):
        return
    if source is None:
        transcript.copy(tag.stop, content)
    elif _LOCAL_SCRIPT.fullmatch(source := source.partition("?")[0]):
        # A bundler takes `/` for the page's folder. The names of a classic script are the page's too.
        transcript.write(tag.begin, f'"./{source.lstrip("/")}";', "import " if kind == "module" else "export * from ")


LANGUAGE = Page(_PageScript().of(JAVASCRIPT))
