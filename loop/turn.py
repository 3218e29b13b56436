"""A turn in progress, which the writer and the judge both work from, and how it concludes."""

from dataclasses import dataclass, field
from enum import StrEnum

from loop.calls import Calls
from loop.model.base import Failure, FailureKind, Message, ModelError
from loop.options import Options
from loop.outcome import Injection, Limit, Outcome, Round, best_round
from loop.rubric.model import Rubric
from loop.verdict import Status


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


@dataclass(frozen=True)
class Draft:
    text: str
    cut_off: bool = False
    tools_used: tuple[str, ...] = ()
    injections: tuple[Injection, ...] = ()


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
    limit = Limit.WRITER_FAILED if stopped_by else Limit.JUDGE_FAILED
    out_of_time = failure is not None and failure.kind is FailureKind.DEADLINE
    return outcome(turn, Status.MAX_ROUNDS, Limit.TIME if out_of_time else limit, failure)


def outcome(
    turn: Turn, status: Status, limit: Limit | None = None, failure: Failure | None = None
) -> Outcome:
    best = best_round(turn.rounds)
    return Outcome(
        status=status,
        rubric=turn.rubric,
        rounds=tuple(turn.rounds),
        best_round=best.number if best else None,
        limit=limit,
        failure=failure,
        calls=turn.calls.made,
    )
