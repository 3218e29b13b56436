"""A turn in progress: its frozen plan, its calls, and its drafts and rounds so far."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from operator import attrgetter
from typing import TypeVar

from loop.calls import Calls
from loop.model.base import Message, ToolCall, abilities_of
from loop.options import Options
from loop.records import (
    Anchor,
    Brief,
    Evaluated,
    Extent,
    Injection,
    Intent,
    Limit,
    Piece,
    Repair,
    Round,
    ShownSource,
    Verdict,
    Working,
    dictated_lines,
)
from loop.records.source import Passage
from loop.rubric.model import Rubric
from loop.types import Effort

T = TypeVar("T")

_IDEAS = 3


class Prosecution(StrEnum):
    """What the prosecutor is to do with the request."""

    READ = "read"
    """It states a rubric that code could not read."""
    WRITE = "write"
    """It asks for a piece of prose, and states no rubric."""
    AMEND = "amend"
    """It corrects the piece's rubric."""


@dataclass(frozen=True)
class Plan:
    """What reading a message decided: all that the writer and the judge work from."""

    task: str
    """The request, without a pasted rubric."""
    rubric: Rubric
    brief: Brief = field(default_factory=lambda: Brief(intent=Intent.WRITE))
    prosecution: Prosecution | None = None
    """Set until the prosecutor has answered. Should it fail, `rubric` serves."""
    assignment: str = ""
    history: tuple[Message, ...] = ()
    injections: tuple[Injection, ...] = ()
    sources: tuple[ShownSource, ...] = ()
    """Those that the message needs."""
    other_sources: tuple[ShownSource, ...] = ()
    """Those that are not shown, and that the writer may search."""
    source_tokens: int = 0
    piece: Piece | None = None
    """As it stood before this turn. For a review, it is the user's own text."""
    start_from: Round | None = None
    """A round of an earlier turn, to be revised."""
    anchors: tuple[Anchor, ...] = ()
    proofread: bool = False
    """Have the judge list typos, even where the rubric has no rule for them."""
    objection: str = ""
    """What the judge is told, where the user argues with its ratings."""

    @property
    def needs_writer(self) -> bool:
        """False for a line's options, and where the user has settled the words."""
        brief = self.brief
        return not (brief.intent is Intent.OPTIONS or brief.is_users_choice or brief.keeps_the_text)

    def dictated_in(self, text: str) -> dict[int, str]:
        """The lines of a draft that this turn's message dictates, by their numbers."""
        return dictated_lines(text, self.rubric, self.brief, self.task)

    @property
    def named_lines(self) -> tuple[int, ...]:
        """The only lines that may change. Empty where all may."""
        return self.brief.lines if self.brief.intent is Intent.REVISE else ()

    def showing(self, sources: Iterable[ShownSource]) -> "Plan":
        """The plan with these sources. Its brief, which is stored, says what was shown."""
        shown = tuple(sorted(sources, key=lambda each: each.number))
        numbers = tuple(each.number for each in shown)
        in_part = tuple(each.name for each in shown if each.extent is Extent.PASSAGES)
        return replace(
            self,
            brief=self.brief.model_copy(update={"sources": numbers, "partly_read": in_part}),
            sources=shown,
            other_sources=tuple(each for each in self.other_sources if each.number not in numbers),
        )

    @property
    def preferences(self) -> list[Injection]:
        """The chat's standing preferences."""
        return [each for each in self.injections if each.source == "memory"]

    @property
    def original_request(self) -> str:
        """The request that began the piece. Empty where the turn has nothing to do with one."""
        return self.piece.current.request if self.piece and self.brief.context else ""


@dataclass(frozen=True)
class Draft:
    """A text as the writer gave it."""

    text: str
    cut_off: bool = False
    tool_calls: tuple[ToolCall, ...] = ()
    injections: tuple[Injection, ...] = ()
    idea: int = 0
    aside: bool = False
    """The writer marked it as a question or a refusal."""
    workings: tuple[Working, ...] = ()
    """The programs that the writer ran, after it was told that a figure was wrong."""
    found: tuple[ShownSource, ...] = ()
    """What the writer's searches found on the web."""
    passages: tuple[Passage, ...] = ()
    """What they found in the turn's sources."""

    def as_round(
        self, number: int, verdict: Verdict, repaired: str, repairs: tuple[Repair, ...] = ()
    ) -> Round:
        return Round(
            number=number,
            draft=repaired,
            first_written=None if repaired == self.text else self.text,
            verdict=verdict,
            repairs=repairs,
            tools_used=tuple(call.name for call in self.tool_calls),
            injections=self.injections,
            idea=self.idea,
        )


@dataclass(frozen=True)
class Turn:
    """Its branches share `drafts` and `rounds`, which grow as it goes."""

    calls: Calls
    plan: Plan
    drafts: list[Draft] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)

    @property
    def options(self) -> Options:
        return self.calls.options

    @property
    def sources(self) -> list[ShownSource]:
        """Those that the message needs, and any other in which a search has found something."""
        return [each for each in self._given if each.shown or each in self.plan.sources]

    @property
    def searchable(self) -> list[ShownSource]:
        """The sources that the writer does not have whole."""
        return [each for each in self._given if each.extent is not Extent.WHOLE]

    @property
    def found(self) -> list[ShownSource]:
        """What the drafts have found on the web."""
        found = (each for draft in self.drafts for each in draft.found)
        return list({(each.url, each.shown): each for each in found}.values())

    @property
    def all_sources(self) -> list[ShownSource]:
        return self.sources + self.found

    @property
    def _given(self) -> Iterator[ShownSource]:
        """The plan's sources, needed or not, each with the passages that were found in it."""
        found = [each for draft in self.drafts for each in draft.passages]
        for each in sorted(self.plan.sources + self.plan.other_sources, key=attrgetter("number")):
            places = [place for number, place in found if number == each.number]
            yield each.plus(places) if places else each

    @property
    def ideas(self) -> int:
        """How many first drafts are written at once."""
        brief = self.plan.brief
        several = self.options.effort == Effort.BEST and not brief.small_talk
        return _IDEAS if several and brief.intent is not Intent.REVIEW else 1

    @property
    def most_rounds(self) -> int:
        """The limit on rounds. First drafts written at once count as one, and get a revision."""
        rounds = self.options.rounds
        return rounds if self.ideas == 1 else max(rounds, 2) + self.ideas - 1

    @property
    def heeds_opinion(self) -> bool:
        """Whether the judge's opinion may cost more calls. A small judge's may only at `best`."""
        is_small = abilities_of(self.options.judge_model).small
        return not is_small or self.options.effort == Effort.BEST

    @property
    def limit_reached(self) -> Limit | None:
        """What forbids a further round, if anything does."""
        if len(self.rounds) >= self.most_rounds:
            return Limit.ROUNDS
        return Limit.TIME if self.calls.seconds_left <= 0 else None

    @property
    def texts_so_far(self) -> set[str]:
        """Every draft of the turn, before and after its repair."""
        return {text for each in self.rounds for text in (each.draft, each.first_written) if text}

    async def keep(self, *rounds: Round) -> None:
        """Add each round, or replace the one of its number."""
        for each in rounds:
            self.rounds[each.number - 1 : each.number] = [each]
            await self.calls.emit(Evaluated(round=each))

    def on(self, calls: Calls) -> "Turn":
        """The same turn, for one branch of its calls."""
        return replace(self, calls=calls)

    def under(self, rubric: Rubric) -> "Turn":
        """The same turn, for a verdict under another rubric."""
        return replace(self, plan=replace(self.plan, rubric=rubric))

    async def side_by_side(self, jobs: Mapping[str, Callable[["Turn"], Awaitable[T]]]) -> list[T]:
        """Run each job under its label, which keeps the names of its steps apart."""
        if len(jobs) == 1:
            return [await job(self) for job in jobs.values()]
        branches = [(self.calls.branch(label), job) for label, job in jobs.items()]
        return await self.calls.side_by_side(
            [(calls, partial(job, self.on(calls))) for calls, job in branches]
        )
