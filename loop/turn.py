"""A turn in progress, which the writer and the judge both work from, and how it concludes."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from typing import TypeVar

from loop.calls import Calls
from loop.model.base import Failure, FailureKind, Message, ModelError
from loop.options import Options
from loop.records import (
    Anchor,
    Brief,
    Evaluated,
    Injection,
    Intent,
    Limit,
    Outcome,
    Piece,
    Round,
    Status,
    best_round,
    piece_after,
)
from loop.rubric.model import Rubric
from loop.types import Effort

T = TypeVar("T")

_IDEAS = 3


class Prosecution(StrEnum):
    """What the prosecutor is to do with the request."""

    READ = "read"
    """It states a rubric that code could not read."""
    WRITE = "write"
    """It is a substantial task with none."""


@dataclass
class Turn:
    options: Options
    calls: Calls
    task: str
    """The request, without a pasted rubric."""
    rubric: Rubric
    """Provisional while the prosecutor works; frozen from the first verdict on."""
    prosecution: Prosecution | None = None
    assignment: str = ""
    history: tuple[Message, ...] = ()
    injections: tuple[Injection, ...] = ()
    start_from: Round | None = None
    rounds: list[Round] = field(default_factory=list)
    anchors: tuple[Anchor, ...] = ()
    proofread: bool = False
    """Have the judge list typos, even where the rubric has no rule for them."""
    brief: Brief = field(default_factory=lambda: Brief(intent=Intent.WRITE))
    piece: Piece | None = None
    """As it stood before this turn; for a review, the user's own text."""

    @property
    def ideas(self) -> int:
        """How many drafts are written at once, to begin with."""
        several = self.options.effort == Effort.BEST and not self.brief.small_talk
        return _IDEAS if several and self.brief.intent is not Intent.REVIEW else 1

    @property
    def most_rounds(self) -> int:
        """Drafts that are written at once count as one, and leave room for a revision."""
        rounds = self.options.rounds
        return rounds if self.ideas == 1 else max(rounds, 2) + self.ideas - 1

    @property
    def named_lines(self) -> tuple[int, ...]:
        """The only lines that may change; none where all may."""
        return self.brief.lines if self.brief.intent is Intent.REVISE else ()

    @property
    def preferences(self) -> list[Injection]:
        """The chat's standing preferences."""
        return [each for each in self.injections if each.source == "memory"]

    @property
    def original_request(self) -> str:
        """The request that began the piece; empty where the turn has nothing to do with one."""
        return self.piece.current.request if self.piece and self.brief.context else ""

    async def keep(self, *rounds: Round) -> None:
        """Add each round, or replace the one of its number."""
        for each in rounds:
            self.rounds[each.number - 1 : each.number] = [each]
            await self.calls.emit(Evaluated(round=each))

    def on(self, calls: Calls) -> "Turn":
        """The same turn, for one branch of its calls."""
        return replace(self, calls=calls)

    async def side_by_side(self, jobs: Mapping[str, Callable[["Turn"], Awaitable[T]]]) -> list[T]:
        """Each job under its label, which keeps the names of its steps apart."""
        if len(jobs) == 1:
            return [await job(self) for job in jobs.values()]
        branches = [(self.calls.branch(label), job) for label, job in jobs.items()]
        return await self.calls.side_by_side(
            [(calls, partial(job, self.on(calls))) for calls, job in branches]
        )


@dataclass(frozen=True)
class Draft:
    text: str
    cut_off: bool = False
    tools_used: tuple[str, ...] = ()
    injections: tuple[Injection, ...] = ()
    idea: int = 0
    aside: bool = False
    """The writer marked it as a question or a refusal."""


def conclude(turn: Turn, stopped_by: Limit | Failure | None) -> Outcome:
    best = best_round(turn.rounds)
    if best is None:
        assert isinstance(stopped_by, Failure)
        raise ModelError(stopped_by)
    if any(each.verdict.status is Status.FAILED for each in turn.rounds):
        return outcome(turn, Status.FAILED)
    if best.verdict.status is not Status.NEEDS_REVISION:
        return outcome(turn, best.verdict.status, failure=best.verdict.failure)
    if isinstance(stopped_by, Limit):
        return outcome(turn, Status.MAX_ROUNDS, stopped_by)
    failure = stopped_by or turn.rounds[-1].verdict.failure
    if failure is None:  # No further round could have helped.
        return outcome(turn, Status.MAX_ROUNDS, Limit.ROUNDS)
    limit = Limit.WRITER_FAILED if stopped_by else Limit.JUDGE_FAILED
    out_of_time = failure.kind is FailureKind.DEADLINE
    return outcome(turn, Status.MAX_ROUNDS, Limit.TIME if out_of_time else limit, failure)


def outcome(
    turn: Turn, status: Status, limit: Limit | None = None, failure: Failure | None = None
) -> Outcome:
    best = best_round(turn.rounds)
    ended = Outcome(
        status=status,
        rubric=turn.rubric,
        rounds=tuple(turn.rounds),
        best_round=best.number if best else None,
        limit=limit,
        failure=failure,
        calls=turn.calls.made,
        brief=turn.brief,
    )
    return ended.model_copy(update={"piece": piece_after(turn.piece, turn.task, ended)})
