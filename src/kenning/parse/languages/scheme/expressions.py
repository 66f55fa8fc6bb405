"""Reads Scheme's expressions, with the forms that bind local names. No macro is expanded."""

from collections.abc import Callable, Iterable, Iterator

from kenning.parse import chains
from kenning.parse.chains import Chain
from kenning.parse.languages.scheme.libraries import library_key, symbol_of
from kenning.parse.languages.scheme.reader import Form
from kenning.parse.outline import OutlineBuilder
from kenning.parse.scopes import Binding, LexicalScope, Names
from kenning.parse.traversal import preorder

Step = tuple[Form, LexicalScope]
"""A form that is still to be read, and where."""

PROCEDURES = ("lambda", "lambda*", "λ", "named-lambda")
CLAUSES = ("case-lambda", "case-lambda*", "match-lambda", "match-lambda*")
DEFINERS = frozenset(
    (
        *("define", "define*", "define-public", "define*-public", "define-inlinable", "define-integrable"),
        *("define-once", "define-method", "define-generic", "define-class", "define-constant", "define-inline"),
        *(
            "define-syntax",
            "define-syntax-rule",
            "define-macro",
            "defmacro",
            "defmacro-public",
            "define-syntax-parameter",
        ),
    )
)

_PARALLEL = ("let", "let-values", "let-syntax", "with-syntax", "match-let", "do")
_SEQUENTIAL = ("let*", "let*-values", "and-let*", "match-let*")
_RECURSIVE = ("letrec", "letrec*", "letrec-syntax")


class SchemeExpressions:
    """The half of the walk that makes no blocks. Each reader of a form yields the forms in it that are code."""

    def __init__(self, path: str, text: str) -> None:
        self.outline = OutlineBuilder(path, text)
        self.names = Names(self.outline)
        self._readers: dict[str, Callable[[Form, LexicalScope], Iterable[Step]]] = {
            **dict.fromkeys(("quote", "define-record-type", "import", "export"), lambda form, scope: ()),
            **dict.fromkeys((*PROCEDURES, "receive", "guard"), self._lambda),
            **dict.fromkeys(DEFINERS | {"define-values"}, self.definiens),
            **dict.fromkeys((*_PARALLEL, *_SEQUENTIAL, *_RECURSIVE), self._let),
            **dict.fromkeys((*CLAUSES, "match", "syntax-rules", "syntax-case"), self._clauses),
            "quasiquote": self._quasiquote,
            "cond": lambda form, scope: ((part, scope) for clause in form.items[1:] for part in clause.items),
            "case": self._case,
        }

    def visit(self, steps: Iterable[Step]) -> None:
        """Record the references in some forms. A loop and not recursion, since forms can nest thousands deep."""
        pending = list(steps)[::-1]
        while pending:
            form, scope = pending.pop()
            if (reader := self._readers.get(form.head)) and not _is_local(form.head, scope):
                pending += list(reader(form, scope))[::-1]
            elif chain := self._named(form, scope):
                self._refer(chain, form, scope)
            elif form.text == "(" and form.items:
                if function := self._named(form.items[0], scope):
                    self._refer(function + chains.CALL, form, scope)
                pending += ((item, scope) for item in reversed(form.items[bool(function) :]))

    def free(self, name: str, scope: LexicalScope) -> Chain:
        """The chain of a name that no local form binds."""
        return symbol_of(name)

    def definiens(self, form: Form, scope: LexicalScope) -> Iterable[Step]:
        """The code in a definition."""
        _, target, *body = [*form.items, form][: max(2, len(form.items))]
        parameters = [body.pop(0)] if form.head.startswith("defmacro") and body else []
        while target.items and form.head != "define-values":  # More than once if it is curried.
            target, *rest = target.items
            parameters += rest
        return self._body(parameters, body, scope)

    def _named(self, form: Form, scope: LexicalScope) -> Chain | None:
        if form.head in ("@", "@@") and len(form.items) == 3:
            return chains.member(chains.space(library_key(form.items[1])), symbol_of(form.items[2].text))
        if not form.symbol:
            return None
        return chains.FOREIGN if _is_local(form.symbol, scope) else self.free(form.symbol, scope)

    def _refer(self, chain: Chain, form: Form, scope: LexicalScope) -> None:
        self.names.refer(scope, chain, self.outline.lines.line(form.start), form.start)

    def _body(self, patterns: list[Form], body: list[Form], scope: LexicalScope) -> list[Step]:
        """Some forms, in a scope with the names in `patterns` and those that the forms define."""
        inner = _binding([*patterns, *(name for form in body for name in defined_by(form))], scope)
        return [(form, inner) for form in body]

    def _lambda(self, form: Form, scope: LexicalScope) -> list[Step]:
        if form.head == "guard":
            caught = form.items[1].items if len(form.items) > 1 else []
            handlers = [part for clause in caught[1:] for part in clause.items]
            return self._body(caught[:1], handlers, scope) + self._body([], form.items[2:], scope)
        return self._body(form.items[1:2], form.items[2:], scope)

    def _let(self, form: Form, scope: LexicalScope) -> Iterator[Step]:
        rest = form.items[1:]
        loop = [rest.pop(0)] if rest and rest[0].symbol else []
        bindings = [each.items for each in rest[0].items if each.items] if rest else []
        patterns = [*loop, *(binding[0] for binding in bindings if len(binding) > 1)]
        whole = _binding(patterns, scope)
        seen = whole if form.head in _RECURSIVE else scope
        for binding in bindings:
            yield binding[min(1, len(binding) - 1)], seen
            yield from ((step, whole) for step in binding[2:])
            if form.head in _SEQUENTIAL and len(binding) > 1:
                seen = _binding(binding[:1], seen)
        body = [*rest[1].items, *rest[2:]] if form.head == "do" and len(rest) > 1 else rest[1:]
        yield from self._body([], body, whole)

    def _clauses(self, form: Form, scope: LexicalScope) -> Iterator[Step]:
        subjects = form.items[1:2] if form.head in ("match", "syntax-case") else []
        yield from ((subject, scope) for subject in subjects)
        first = 2 if form.head.startswith("syntax") else 1  # Those list their literals first.
        for clause in form.items[first + len(subjects) :]:
            yield from self._body(clause.items[:1], clause.items[1:], scope)

    def _case(self, form: Form, scope: LexicalScope) -> Iterator[Step]:
        yield from ((key, scope) for key in form.items[1:2])
        yield from ((part, scope) for clause in form.items[2:] for part in clause.items[1:])

    def _quasiquote(self, form: Form, scope: LexicalScope) -> Iterator[Step]:
        pending = form.items[:0:-1]
        while pending:
            part = pending.pop()
            if part.head in ("unquote", "unquote-splicing"):
                yield from ((each, scope) for each in part.items[1:])
            else:
                pending += part.items[::-1]


def defined_by(form: Form) -> list[Form]:
    """The names that a form defines, if it is a definition."""
    if form.head == "define-values":
        return [name for formals in form.items[1:2] for name in formals.items or [formals] if name.symbol]
    if form.head == "define-record-type":
        return record_names(form)
    target = form.items[1] if form.head in DEFINERS and len(form.items) > 1 else None
    while target and target.items:
        target = target.items[0]
    return [target] if target and target.symbol else []


def record_names(form: Form) -> list[Form]:
    """A record's type, then its constructor, predicate, accessors and modifiers, spelt out or implied by R6RS."""
    if len(form.items) < 2:
        return []
    named, *clauses = form.items[1:]
    names = named.items[:3] or [named]
    if clauses and clauses[0].head not in ("fields", "parent", "protocol", "sealed", "opaque", "nongenerative"):
        names = names[:1] + [each.items[0] if each.items else each for each in clauses[:2]]
        return [name for name in names + [each for field in clauses[2:] for each in field.items[1:]] if name.symbol]
    record = names[0].text
    implied = [f"make-{record}", f"{record}?"] if len(names) == 1 else []
    for field in (each for clause in clauses if clause.head == "fields" for each in clause.items[1:]):
        name = field.items[1].text if len(field.items) > 1 else field.text
        names += field.items[2:]
        if len(field.items) < 3:
            implied.append(f"{record}-{name}")
            if field.head == "mutable":
                implied.append(f"{record}-{name}-set!")
    return [name for name in (*names, *(Form(text, form.start, form.stop) for text in implied)) if name.symbol]


def _binding(patterns: list[Form], scope: LexicalScope) -> LexicalScope:
    """A scope in which every symbol in some patterns is local."""
    inner = LexicalScope(scope, scope.owner)
    for pattern in preorder(list(patterns), lambda form: form.items):
        if pattern.symbol:
            inner.bind(pattern.symbol, Binding(chains.FOREIGN, inner))
    return inner if inner.bindings else scope


def _is_local(name: str, scope: LexicalScope | None) -> bool:
    while scope and scope.prefix is None:
        if name in scope.bindings:
            return True
        scope = scope.parent
    return False
