"""From a task's text to what it is likely to need, which is shown, and what it may need, which is a lead.

A match's score is a log of odds, so each threshold here is a distance from the best score.
"""

import math
from bisect import bisect
from collections.abc import Collection, Container, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain, islice

from kenning.features.context.evidence import COMMIT, literal
from kenning.features.context.excerpts import CONTAINERS, Excerpts
from kenning.features.context.focus import Focus
from kenning.features.context.packet import Candidate, Level, Role
from kenning.features.context.route import CallRoute
from kenning.features.search import (
    Area,
    BestLines,
    Filter,
    Query,
    RankedBlock,
    Ranking,
    Request,
    area_of,
    code_share,
    only_asks,
)
from kenning.graph.snapshot import Snapshot
from kenning.model.blocks import CALLABLES, DEFINITIONS, Block, Kind
from kenning.parse.specs import is_prose
from kenning.text.controls import spelt_out
from kenning.text.plurals import counted

_LIKELY, _POSSIBLE = 4.5, 5.5
"""For a question, how far below the best score a match is still shown, and is still a lead."""
_NAMESAKE = 2.0
"""What a heading, key or test gains by having the very name that is asked for. A definition ends the search."""
_MOST_SHOWN, _MOST_LEADS, _MOST_ANSWERS = 8, 6, 30
_BEST_ROOM, _CLOSE_ROOM, _OTHER_ROOM = 2000, 800, 400
"""In characters: for a question's best match, one that is `_CLOSE` to it, and any other."""
_CLOSE = 1.0
_MOST_HELPERS = 2

_MOST_PLACES, _POSSIBLE_PLACE = 12, 6.0
"""For a change, how many files are named, and how far below the best score they may be."""
_MOST_PLACES_SHOWN = 6

_WORTH_SHOWING = 13.0
"""For a report, how far below the best score a match's odds for each token may be."""
_THRIFT = 0.7
"""How much a block's cost counts against it. At 1 the order is by odds per token, which leaves large gaps unfilled."""
_MOST_BUDGETS = 1.6
"""A match that lies behind so many budgets' worth of better ones has no chance, and is not read."""
_POSSIBLE_IN_REPORT, _NAMED_IN_REPORT = 8.0, 40
_TIGHT_BUDGET = 3000
"""A report's matches that cannot all fit have their runs of comments folded. Below this budget, so has the best."""
_SMALL_CONTAINER = 1200
"""A class or file of up to this many characters is shown whole."""
_CHARACTERS_PER_TOKEN, _HEADING_TOKENS = 4.3, 32


class Retrieval:
    """What one text finds."""

    def __init__(self, snapshot: Snapshot, excerpts: Excerpts, query: Query, budget: int, is_alone: bool) -> None:
        """`is_alone` if the request has no other targets, so that the best match is one."""
        self._snapshot, self._excerpts, self._budget, self._is_alone = snapshot, excerpts, budget, is_alone
        self._ranking, self._route = Ranking(snapshot, query, Filter()), CallRoute(snapshot, query)
        self._query = self._ranking.query
        self._focus, self._lines = Focus(snapshot, excerpts), BestLines(snapshot, self._query)
        best = self._ranking.best
        is_answered = self._route.is_found or self._route.notice or (best and best[0].is_pointed_at)
        self._is_weak = not is_answered and (not best or self._ranking.is_weak)

    @property
    def notice(self) -> str | None:
        """What a reader should know before trusting the matches."""
        cut = "The text is long, so only its frames, its errors, its start and its end were read."
        return " ".join(filter(None, (self._caution, cut if self._query.is_cut else None))) or None

    @property
    def _caution(self) -> str | None:
        if self._is_weak:
            return "Nothing matches the text well. Name a symbol or a path, or quote an error message."
        if len(self._answers) > _MOST_ANSWERS:
            return f"These are the first {_MOST_ANSWERS} answers; `search` with the same words lists all."
        return self._route.notice

    @property
    def only_asks(self) -> bool:
        """Whether the text asks how things are, and for no change."""
        return self._query.request is Request.QUESTION and only_asks(self._query.text)

    def shown(self, chosen: Container[str]) -> Iterator[Candidate]:
        """What is likely, best first. `chosen` has the ids in the packet by the time that each is asked for."""
        yield from self._route.candidates(self._focus)
        if self._route.is_whole_answer or not self._ranking.best:
            return
        match self._query.request:
            case Request.REPORT:
                yield from self._for_report(chosen)
            case Request.CHANGE:
                yield from self._for_change(chosen)
            case Request.QUESTION:
                yield from self._for_question(chosen)

    def precedent(self) -> Iterator[Candidate]:
        """For a change, the commit that last did the like."""
        history = self._ranking.history if self._query.wants_change else None
        if history and (commit := history.likest([each.block.path for each in self._places])):
            why = f"a like change, to {counted(commit.size, 'file')}"
            said = literal(Kind.CAPTURE, COMMIT + commit.id[:12], spelt_out(history.commits.subject(commit)), why)
            yield replace(said, drawn_on=tuple(filter(self._snapshot.has_text, commit.paths)))

    def leads(self, chosen: Collection[str]) -> Iterator[Candidate]:
        """What is possible and has not been shown, best first."""
        if self._route.is_whole_answer or not self._ranking.best:
            return
        if self._query.wants_change:
            named = {name.partition("::")[0] for name in chosen}
            yield from (self._lead(each) for each in self._places if each.block.path not in named)
        if self._query.is_report:
            small = [each for each in self._ranking.best if not _is_large(each.block)]
            matches, reach, most = small[:_NAMED_IN_REPORT], _POSSIBLE_IN_REPORT, _NAMED_IN_REPORT
        elif self._answers:
            matches, reach, most = self._answers[:_MOST_ANSWERS], math.inf, _MOST_ANSWERS
        else:
            matches, reach, most = self._weighed, _POSSIBLE, _MOST_LEADS
        least = _bar(matches) - reach
        possible = (each for each in matches if each.score >= least)
        unshown = (each for each in possible if not self._is_covered(each.block, chosen))
        yield from map(self._lead, islice(unshown, most))

    @cached_property
    def defined(self) -> list[Block]:
        """The definitions of which the whole text is the name."""
        blocks = [each.block for each in self._ranking.best if self._defines(each)]
        classes = {block.id for block in blocks if block.kind is Kind.CLASS}
        return [block for block in blocks if block.parent not in classes]  # A constructor may have its class's name.

    @cached_property
    def _answers(self) -> list[RankedBlock]:
        """The far ends of the edges that a question asks for."""
        return [each for each in self._ranking.best if each.answer]

    @cached_property
    def _weighed(self) -> list[RankedBlock]:
        """A question's matches, with the scores that say how far each is worth a place in a packet."""
        best = self._ranking.best
        if self.defined:
            return [each for each in best if each.block in self.defined]
        weighed = (each._replace(score=each.score_of_words + _NAMESAKE * each.exactness) for each in best)
        return sorted(weighed, key=lambda each: -each.score)

    def _defines(self, match: RankedBlock) -> bool:
        block = match.block
        if block.kind in (Kind.NOTE, Kind.FILE):
            return match.exactness == 1
        return bool(match.exactness) and block.kind in DEFINITIONS and area_of(block.path) is Area.SOURCE

    def _for_question(self, chosen: Container[str]) -> Iterator[Candidate]:
        if self._answers:  # Many answers are a list, which leads give best.
            few = self._answers if len(self._answers) <= _MOST_SHOWN // 2 else []
            for match in few:
                yield from self._within(self._candidate(match, Role.TARGET), _OTHER_ROOM, chosen)
            return
        matches = self._weighed
        first, bar = matches[0], _bar(matches)
        if not self._route.is_found:
            yield from self._best(first, chosen)
            for match in self._helpers(first.block):
                helper = replace(self._candidate(match), why=f"called by {first.block.name}", is_match=False)
                yield from self._within(helper, _CLOSE_ROOM, chosen)
        likely = (each for each in matches if each.score >= bar - _LIKELY or each.is_pointed_at)
        unshown = (each for each in likely if not self._is_covered(each.block, chosen))
        most = _MOST_SHOWN // 2 if self._is_weak else _MOST_SHOWN - 1
        if self._route.is_found:  # Its ends were guessed, so the best match stands by in case they are wrong.
            unshown, most = (each for each in matches[:1] if not self._is_covered(each.block, chosen)), 1
        for match in islice(unshown, most):
            room = _CLOSE_ROOM if match.score >= bar - _CLOSE else _OTHER_ROOM
            yield from self._within(self._candidate(match), room, chosen)

    @cached_property
    def _places(self) -> list[RankedBlock]:
        """The best match of each file that a change may have to touch."""
        is_change = self._query.request is Request.CHANGE
        matches = self._ranking.best if is_change else self._ranking.weighed_as(Request.CHANGE)
        least, firsts = _bar(matches) - _POSSIBLE_PLACE, dict[str, RankedBlock]()
        for match in matches:
            if match.score >= least:
                firsts.setdefault(match.block.path, match)
        return list(firsts.values())[:_MOST_PLACES]

    def _for_change(self, chosen: Container[str]) -> Iterator[Candidate]:
        """Every place is named before any but the best is shown, since to miss one costs more than to read one."""
        matches = self._ranking.best
        yield from self._best(matches[0], chosen)
        yield from map(self._lead, self._places[1:])
        likely = [each for each in matches[1:] if each.score >= _bar(matches) - _LIKELY]
        for match in likely[: _MOST_PLACES_SHOWN // 2 if self._is_weak else _MOST_PLACES_SHOWN]:
            yield self._fitted(self._candidate(match), _CLOSE_ROOM)

    def _helpers(self, block: Block) -> list[RankedBlock]:
        """What a block calls and the question also speaks of, which is often where the answer goes on."""
        called = {edge.dst for edge in self._snapshot.edges_from(block.id) if edge.certain and edge.rel == "calls"}
        matches = (each for each in self._weighed if each.block.id in called and each.block.kind in CALLABLES)
        return [each for each in matches if each.signal("name")][:_MOST_HELPERS]

    def _for_report(self, chosen: Container[str]) -> Iterator[Candidate]:
        """The best match, then the others by their odds for each token. A fault can be on any line, so none is cut."""
        yield from self._best(self._ranking.best[0], chosen)
        yield from (self._whole(self._candidate(match)) for match in self._worth_showing)

    @cached_property
    def _worth_showing(self) -> list[RankedBlock]:
        least = _bar(self._ranking.best) - _WORTH_SHOWING
        small = (each for each in self._ranking.best[1:] if not _is_large(each.block))
        worthy = sorted((each for each in small if _worth(each) >= least), key=lambda each: -_worth(each))
        costs = list(accumulate(_cost(each.block) for each in worthy))
        return worthy[: max(_NAMED_IN_REPORT, bisect(costs, _MOST_BUDGETS * self._budget))]

    @cached_property
    def _is_tight(self) -> bool:
        return self._budget < sum(_cost(each.block) for each in self._worth_showing)

    def _whole(self, candidate: Candidate) -> Candidate:
        """A report's match, with every line of its code."""
        return self._focus.without_comments(candidate) if self._is_tight else candidate

    def _best(self, match: RankedBlock, chosen: Container[str]) -> Iterator[Candidate]:
        """The best match is shown even if only its signature fits. For a question, so is a short doc comment."""
        block = match.block
        is_target = self._is_alone and not self._is_weak
        candidate = self._candidate(match, Role.TARGET if is_target else None)
        if _is_large(block):
            scores = {} if self.defined else self._scores(block)
            # A fault is in a member, so a report's room goes to those.
            for room in (_OTHER_ROOM,) if self._query.is_report else (_BEST_ROOM, _CLOSE_ROOM, _OTHER_ROOM):
                if block.id not in chosen:
                    yield self._focus.introduced(candidate, scores, room)
        else:
            candidate = replace(candidate, brings_imports=not self._query.is_report)
            if self._query.is_report:
                yield self._whole(candidate) if self._budget < _TIGHT_BUDGET else candidate
            elif block.kind in DEFINITIONS and block.size <= (_BEST_ROOM if self.defined else _CLOSE_ROOM):
                yield replace(candidate, levels=(Level.FULL, Level.CODE))
            for room in (_BEST_ROOM, _CLOSE_ROOM, _OTHER_ROOM):
                yield from self._within(candidate, room, chosen)
        if block.id not in chosen:
            yield replace(candidate, levels=(Level.SIGNATURE,))

    def _within(self, candidate: Candidate, room: int, chosen: Container[str]) -> Iterator[Candidate]:
        """A candidate in some room, unless it is in the packet already."""
        if candidate.block.id not in chosen:
            yield self._fitted(candidate, room)

    def _fitted(self, candidate: Candidate, room: int) -> Candidate:
        """Whole if it is short, or else around the lines that matter."""
        if self._focus.is_short(candidate.block, room):
            return self._focus.summarized(candidate)
        return self._focus.shortened(candidate, self._scores(candidate.block), room)

    def _scores(self, block: Block) -> dict[int, float]:
        """How much each line matters. One that the text gives by its number, as a stack trace does, matters most."""
        scores = self._lines.scores(block)
        highest = max(scores.values(), default=1)
        name = block.path.rpartition("/")[2]
        for place in self._query.locations:
            if place.line and place.path.rpartition("/")[2] == name and block.start <= place.line <= block.end:
                scores[place.line] = 2 * highest
        return scores

    def _is_covered(self, block: Block, chosen: Container[str]) -> bool:
        """Whether the packet has a block, or the member of a large one for which that matched."""
        inside = self._snapshot.within(block) if _is_large(block) else [block]
        return any(each.id in chosen for each in inside)

    def _candidate(self, match: RankedBlock, role: Role | None = None) -> Candidate:
        if role is None:
            usual = Role.BACKGROUND if is_prose(match.block.path) else Role.EVIDENCE
            role = Role.TARGET if match.is_pointed_at else usual
        is_match = not (match.pointers or match.answer)
        return Candidate(match.block, role, (Level.CODE,), match.reasons[0], is_match=is_match)

    def _lead(self, match: RankedBlock) -> Candidate:
        lead = replace(self._excerpts.lead(match.block, match.reasons[0]), is_match=match.signal("answer") in (0, 1))
        return replace(lead, best_line=self._lines.of(match.block) or lead.best_line)


def _bar(matches: Sequence[RankedBlock]) -> float:
    """The score from which distances are measured. A note or page that matches well makes no code less likely."""
    rivals = [each for each in matches if each.block.kind is not Kind.NOTE]
    code = (each for each in rivals if each.signal("asked for") or each.pointers or not is_prose(each.block.path))
    return next((each.score for each in chain(code, rivals)), 0)


def _worth(match: RankedBlock) -> float:
    """The log of a match's odds over its cost."""
    return match.score - _THRIFT * math.log(_cost(match.block))


def _cost(block: Block) -> float:
    """A guess, since most matches are never read."""
    return _HEADING_TOKENS + block.size * code_share(block) / _CHARACTERS_PER_TOKEN


def _is_large(block: Block) -> bool:
    return block.kind in CONTAINERS and block.size > _SMALL_CONTAINER
