"""Decides how a turn ended, and makes its outcome."""

from loop.model.base import Failure, FailureKind, ModelError
from loop.records import Limit, Outcome, Status, best_round, piece_after
from loop.turn import Turn


def conclude(turn: Turn, stopped_by: Limit | Failure | None) -> Outcome:
    """The outcome of a turn that was not cancelled. Raises `ModelError` if it has no draft."""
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
    best, brief = best_round(turn.rounds), turn.plan.showing(turn.sources).brief
    pages = tuple(dict.fromkeys(each.url for each in turn.found if not each.is_excerpt))
    ended = Outcome(
        status=status,
        rubric=turn.plan.rubric,
        rounds=tuple(turn.rounds),
        best_round=best.number if best else None,
        limit=limit,
        failure=failure,
        calls=turn.calls.made,
        brief=brief.model_copy(update={"pages": pages}),
    )
    return ended.model_copy(update={"piece": piece_after(turn.plan.piece, turn.plan.task, ended)})
