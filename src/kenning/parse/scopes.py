"""Lexical scopes. A parser declares names and expressions here, and gets symbols and references back.

Local names are settled within the file: after `cart = Cart()`, the expression `cart.total()` becomes the chain of
`Cart().total()`. So the linker never sees a local name, and a parameter cannot be taken for what it shadows.
"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field

from kenning.model.blocks import Kind
from kenning.parse import chains
from kenning.parse.chains import SEPARATOR, Chain
from kenning.parse.facts import Nature, Parsed, Reference, Symbol
from kenning.parse.outline import OutlineBuilder, OutlineEntry

# Past these, following a name costs more than its edges are worth.
_MAX_ALTERNATIVES = 4
_MAX_STEPS = 24
_MAX_DEPTH = 40

_SETTLED_ROOTS = frozenset(
    (chains.UNKNOWN, chains.FOREIGN, chains.OWN, chains.MODULE, chains.FILE, chains.SPACE, chains.BLOCK, chains.BY_NAME)
)
_EVERYWHERE = sys.maxsize


@dataclass(eq=False, slots=True)
class Binding:
    """One assignment, import or definition of a name."""

    chain: Chain | None
    """What the name is given, as seen from `scope`. `None` says nothing, as when a null is assigned."""
    scope: "LexicalScope"
    at: int = 0
    """The byte from which it holds."""
    reach: int = 0
    """The byte up to which it surely has run: the end of the branch or loop body that it is in."""
    declared: bool = False
    """Whether the chain is a declared type, which outranks every assigned value."""
    entry: OutlineEntry | None = None
    nature: Nature = Nature.VALUE
    settled: list[Chain] | None = None


@dataclass(eq=False, slots=True)
class LexicalScope:
    """A region in which names are bound."""

    parent: "LexicalScope | None"
    owner: OutlineEntry
    """The block from which the edges of its expressions start."""
    prefix: str | None = None
    """How its names are qualified as symbols: "" for a file, "Cart." for a class. `None` keeps them local."""
    hidden: bool = False
    """Whether the scopes inside cannot see its names, as with a Python class."""
    implicit: bool = False
    """Whether an unbound name may be a member that it inherits or that another file adds, as with a Java class."""
    deferred: bool = False
    """Whether its code runs later than the code around it, as a function's does."""
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    ordered: bool = False
    """Whether a local name means its last binding before the use, and is unbound until the first, as in Go."""

    @property
    def itself(self) -> Chain:
        """The class or other symbol whose members these are."""
        return chains.own((self.prefix or "")[:-1])

    def bind(self, name: str, binding: Binding) -> None:
        """Give `name` one more meaning here."""
        self.bindings.setdefault(name, []).append(binding)


class Names:
    """The scopes of one file. Positions are byte offsets, and matter only where a name is bound twice."""

    def __init__(self, outline: OutlineBuilder) -> None:
        self.outline = outline
        self.file = LexicalScope(None, outline.file, prefix="")
        self._named = [self.file]
        self._uses: list[tuple[LexicalScope, OutlineEntry, str, Chain, int, int]] = []
        self._results: dict[OutlineEntry, list[Binding]] = {}
        self._bases: dict[OutlineEntry, list[Binding]] = {}
        self._exports: list[tuple[str, Binding]] = []
        self.keeps_foreign = False
        """Whether the members of a library's values go to the linker too, since the file may see some that are lent."""
        self._imports: dict[str, list[int]] = {}
        self._depth = 0

    def members(
        self, parent: LexicalScope, owner: OutlineEntry, *, hidden: bool = False, implicit: bool = False
    ) -> LexicalScope:
        """A scope whose names become the symbols `owner.name`."""
        scope = LexicalScope(parent, owner, owner.qualified + ".", hidden, implicit)
        self._named.append(scope)
        return scope

    def unlisted(
        self,
        scope: LexicalScope,
        name: str,
        nature: Nature,
        values: Iterable[Binding] = (),
        bases: Iterable[Binding] = (),
    ) -> LexicalScope:
        """Bind a symbol that has no block, such as an anonymous class, and return the scope of its members.

        It is bound in the nearest scope whose names are symbols, so inside a function `name` must be unique.
        """
        holder, entry = scope, OutlineEntry(Kind.CLASS, name, 0, 0)
        while holder.prefix is None and holder.parent:
            holder = holder.parent
        holder.bind(name, Binding(None, holder, entry=entry, nature=nature))
        self._results[entry], self._bases[entry] = list(values), list(bases)
        self._named.append(LexicalScope(scope, scope.owner, f"{holder.prefix}{name}."))
        return self._named[-1]

    def anonymous(self, scope: LexicalScope, bases: Iterable[Binding] = ()) -> LexicalScope:
        """The scope of the members of a new class that has no name."""
        return self.unlisted(scope, chains.tagged("", str(len(self._named))), Nature.CLASS, bases=bases)

    def refer(
        self, scope: LexicalScope, chain: Chain, line: int, at: int, rel: str = "uses", src: OutlineEntry | None = None
    ) -> None:
        """Record an expression. Its edges start at `src`, or else at the scope's owner."""
        if chain[0] != chains.FOREIGN and chain != chains.UNKNOWN:
            self._uses.append((scope, src or scope.owner, rel, chain, line, at))

    def hand_over(self, entries: Iterable[OutlineEntry]) -> None:
        """Let blocks that were added after the walk take from their parents what is on their lines."""
        inner = {(entry.parent, line): entry for entry in entries for line in range(entry.start, entry.end + 1)}
        for number, (scope, src, rel, chain, line, at) in enumerate(self._uses):
            while (src, line) in inner:
                src = inner[src, line]
            self._uses[number] = scope, src, rel, chain, line, at

    def gives(self, entry: OutlineEntry, binding: Binding) -> None:
        """Record what a function or property returns, or a space in which other files add members to a class."""
        self._results.setdefault(entry, []).append(binding)

    def inherits(self, entry: OutlineEntry, base: Binding, line: int) -> None:
        """Record a class's next base, with its edge."""
        self._bases.setdefault(entry, []).append(base)
        self.refer(base.scope, base.chain or chains.UNKNOWN, line, base.at, "inherits", entry)

    def export(self, key: str, binding: Binding) -> None:
        """Let every file reach a chain as `chains.space(key)`."""
        self._exports.append((key, binding))

    def imported(self, name: str, *lines: int) -> None:
        """Record the lines that a packet shows beside code that uses the imported `name`."""
        self._imports[name] = sorted({*self._imports.get(name, ()), *lines})

    def finish(self, problem: str | None = None) -> Parsed:
        """Settle every name."""
        blocks = self.outline.finish()
        bound: dict[str, list[Binding]] = {}
        for scope in self._named:
            for name, bindings in scope.bindings.items():
                bound.setdefault(f"{scope.prefix}{name}", []).extend(bindings)
        symbols = {name: self._symbol(name, bindings) for name, bindings in bound.items()}
        references = self._references()
        exports = [(key, chain) for key, binding in self._exports for chain in self._values([binding])]
        return Parsed(blocks, symbols, references, exports, self._imports, problem)

    def _references(self) -> list[Reference]:
        lines: dict[tuple[str, str, Chain], int] = {}
        for scope, src, rel, chain, line, at in self._uses:
            for settled in self._settle(chain, scope, at):
                is_kept = settled[0] != chains.FOREIGN or (self.keeps_foreign and chains.MEMBER in settled)
                if is_kept and settled != chains.UNKNOWN:
                    lines.setdefault((src.id, rel, settled), line)
        self._uses = []  # They are most of a walk's objects, and the collector would free them at twice the cost.
        return [Reference(src, rel, chain, line) for (src, rel, chain), line in lines.items()]

    def _symbol(self, name: str, bindings: list[Binding]) -> Symbol:
        defined = [each for each in bindings if each.entry and each.nature is not Nature.VALUE]
        if not defined:
            # `self.query = self.query.clone()` says nothing new about the field, and would make the linker loop.
            owner, _, bare = name.rpartition(".")
            itself = (chains.member(chains.own(owner) + chains.INSTANCE, bare) if owner else name) + SEPARATOR
            values = [chain for chain in self._values(bindings) if not (chain + SEPARATOR).startswith(itself)]
            nature = Nature.ALIAS if all(each.nature is Nature.ALIAS for each in bindings) else Nature.VALUE
            return Symbol(nature, [each.entry.id for each in bindings if each.entry][:1], values, [])
        entries = [each.entry for each in defined if each.entry and each.nature is defined[-1].nature]
        results = [result for entry in entries for result in self._results.get(entry, ())]
        bases = [base for entry in entries for base in self._bases.get(entry, ())]
        ids = [entry.id for entry in entries if entry.id]
        overloads = [(each.id, each.takes, self._values(self._results.get(each, []))) for each in entries if each.takes]
        return Symbol(defined[-1].nature, ids, self._values(results), self._values(bases), overloads)

    def _values(self, bindings: list[Binding]) -> list[Chain]:
        if len(bindings) < 2:
            return self._bound(bindings[0]) if bindings else []
        declared = [binding for binding in bindings if binding.declared]
        return list(dict.fromkeys(chain for binding in declared or bindings for chain in self._bound(binding)))

    def _bound(self, binding: Binding) -> list[Chain]:
        if binding.settled is None:
            if self._depth > _MAX_DEPTH:
                return [chains.UNKNOWN]
            binding.settled = []  # What a binding that depends on itself sees.
            self._depth += 1
            binding.settled = self._settle(binding.chain, binding.scope, binding.at - 1) if binding.chain else []
            self._depth -= 1
        return binding.settled

    def _settle(self, chain: Chain, scope: LexicalScope, at: int) -> list[Chain]:
        """The chains that `chain` may stand for, with no local name left in them."""
        if chain[0] in _SETTLED_ROOTS:
            return [chain]
        name = chain.partition(SEPARATOR)[0]
        steps = chain[len(name) :]
        roots = self._look_up(name, scope, at)
        if len(roots) == 1 and roots[0].count(SEPARATOR) <= _MAX_STEPS:
            return [roots[0] + steps]
        if not 0 < len(roots) <= _MAX_ALTERNATIVES or any(root.count(SEPARATOR) > _MAX_STEPS for root in roots):
            return [chains.UNKNOWN + steps]
        return [root + chains.MAYBE + steps for root in roots]

    def _look_up(self, name: str, innermost: LexicalScope, at: int) -> list[Chain]:
        scope: LexicalScope | None = innermost
        fallback = None
        while scope:
            bindings = scope.bindings.get(name) if scope is innermost or not scope.hidden else None
            if bindings and scope.ordered:
                if last := next((binding for binding in reversed(bindings) if binding.at <= at), None):
                    return self._bound(last)
            elif bindings and scope.prefix is None:
                return self._values(_in_force(bindings, at))
            elif bindings:
                earlier = [binding for binding in bindings if binding.at <= at]
                if len(earlier) < len(bindings) and earlier and not any(binding.entry for binding in earlier):
                    return self._values(earlier)  # An import that a later definition replaces: `class A(A)`.
                if earlier or not scope.hidden:
                    return [fallback or f"{scope.prefix}{name}"]
            if scope.implicit:
                fallback = fallback or f"{scope.prefix}{name}"
            if scope.deferred:
                at = _EVERYWHERE
            scope = scope.parent
        return [fallback or name]


def _in_force(bindings: list[Binding], at: int) -> list[Binding]:
    """The bindings of one local name that may hold at a byte."""
    if len(bindings) == 1 or any(binding.declared for binding in bindings):
        return bindings
    found = []
    for binding in reversed(bindings):
        if binding.at <= at:
            found.append(binding)
            if at < binding.reach and binding.chain:
                break
    return found[::-1] or bindings
