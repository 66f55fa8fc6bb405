"""Ruby's templates. A page's own scripts stay text."""

import re
from dataclasses import replace

from kenning.parse import chains
from kenning.parse.facts import Parsed, Reference
from kenning.parse.hosting import Host
from kenning.parse.languages import language_for
from kenning.parse.languages.ruby.expressions import method_symbol
from kenning.parse.specs.walked import RUBY
from kenning.parse.transcript import Transcript

_TAG = re.compile(r"<%%|<%(#|==?|-|)(.*?)(-?%>|\Z)", re.DOTALL)
_UNQUALIFIED = method_symbol("")


class Erb(Host):
    """ERB and Erubi."""

    def transcribe(self, text: str) -> Transcript:
        transcript = Transcript(text, self.guest)
        for tag in _TAG.finditer(text):
            if tag[1] == "#":
                transcript.unsaid.append(tag.span())
            elif tag[3]:
                transcript.copy(tag.start(2), tag[2])
            elif tag[2] is not None:
                transcript.complain(tag.start())
        return transcript

    def read(self, path: str, text: str, transcript: Transcript) -> Parsed:
        parsed = super().read(path, text, transcript)
        return replace(parsed, references=[_on_the_view(each, parsed) for each in parsed.references])


def _on_the_view(reference: Reference, parsed: Parsed) -> Reference:
    """A template runs on an object that it does not name, so a bare call may be any helper."""
    root = reference.chain.partition(chains.SEPARATOR)[0]
    if not root.startswith(_UNQUALIFIED) or root in parsed.symbols:
        return reference
    return reference._replace(chain=chains.member(chains.UNKNOWN, reference.chain.removeprefix(_UNQUALIFIED)))


LANGUAGE = Erb(language_for(RUBY))
