"""What Vue and Svelte share: a file is one component, made of scripts and of markup that uses them."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterator

from kenning.parse.hosting import Host
from kenning.parse.languages.components.scripts import MARKUP, TAG, ComponentScript
from kenning.parse.languages.markup import Expression, Scanner, Tag
from kenning.parse.specs.walked import JAVASCRIPT, TYPESCRIPT
from kenning.parse.transcript import Transcript

_TYPED = ("ts", "tsx", "typescript")
_PLAIN = ("js", "jsx", "javascript", "babel")


class MarkupWriter:
    """Writes what markup does as statements. Where markup binds names, they are the parameters of a function."""

    def __init__(self, transcript: Transcript, must_end: Callable[[str], bool]) -> None:
        self.transcript, self._must_end = transcript, must_end
        self._open: list[tuple[str, int, str]] = []
        """The name, offset and closing code of each element or block that has not ended."""

    def use(self, code: str, at: int) -> None:
        """Write an expression."""
        if code.strip():
            self.transcript.write(at, code, "[", "];")

    def render(self, name: str, at: int) -> None:
        """Write the use of a component."""
        if all(part.replace("$", "_").isidentifier() for part in name.split(".")):
            self.transcript.write(at, f"{TAG}: {name}();")

    def bind(self, parameters: str, at: int, each_of: Expression | None = None) -> str:
        """Open a scope with some names, the first of which may go through a list. Returns the code that closes it."""
        if each_of:
            self.transcript.write(each_of.at, each_of.code, "(", ").forEach")
        self.transcript.write(at, parameters, "((", ") => {")
        return "});"

    def enter(self, name: str, at: int, closer: str) -> None:
        """Start an element or block, at whose end some code is written."""
        self._open.append((name, at, closer))

    def is_in(self, name: str) -> bool:
        """Whether such an element or block has not ended."""
        return any(name == each for each, _, _ in reversed(self._open))

    def close(self, name: str | None, at: int) -> None:
        """End the innermost of that name, or all, with whatever is still open in it."""
        while self._open:
            opened, begin, closer = self._open.pop()
            if closer:
                self.transcript.write(at, closer)
            if opened == name:
                break
            if self._must_end(opened):
                self.transcript.complain(begin)


class Component(Host):
    """The transcript has the scripts first, and then the markup in a block that `ComponentScript` knows."""

    has_single_braces = False

    def __init__(self) -> None:
        super().__init__(ComponentScript().of(JAVASCRIPT))

    @abstractmethod
    def parts(self, scanner: Scanner) -> Iterator[Tag | Expression]:
        """The markup, and the start tag of each script of the component's, whose content is yet to be read."""

    @abstractmethod
    def write(self, part: Tag | Expression, writer: MarkupWriter) -> None:
        """Write one piece of markup."""

    @abstractmethod
    def must_end(self, name: str) -> bool:
        """Whether it is an error to leave such an element or block open."""

    def transcribe(self, text: str) -> Transcript:
        scanner, transcript = Scanner(text, self.has_single_braces), Transcript(text, self.guest)
        markup = []
        for part in self.parts(scanner):
            if not isinstance(part, Tag) or part.name != "script" or part.is_end:
                markup.append(part)
                continue
            code, language = scanner.content(part), (part.get("lang") or _PLAIN[0]).lower()
            if language in _TYPED:
                transcript.guest = self.guest.of(TYPESCRIPT)
            if source := part.get("src"):
                transcript.write(part.begin, json.dumps(source), "export { default } from ", ";")
            elif language in (*_TYPED, *_PLAIN):
                transcript.copy(part.stop, code)
        writer = MarkupWriter(transcript, self.must_end)
        transcript.write(0, f";{MARKUP}: {{")
        for part in markup:
            self.write(part, writer)
        writer.close(None, len(text))
        transcript.write(len(text), "}")
        transcript.unsaid += scanner.comments
        if scanner.unclosed is not None:
            transcript.complain(scanner.unclosed)
        return transcript
