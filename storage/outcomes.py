"""Records a turn as it runs and ends, and reads it back. Every write is safe to repeat."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam
from sqlmodel import Session, col, delete, select, update

from loop.model import Usage
from loop.records import Brief, Call, Outcome, Round, Status
from loop.rubric import Rubric
from storage.columns import Id, now
from storage.statements import run, upsert
from storage.tables import StoredCall, StoredRound, Turn, TurnState

_TURN = bindparam("turn", type_=Id)
_LOCK = select(Turn).filter_by(id=_TURN).with_for_update().execution_options(populate_existing=True)
_LOCK_HEADER = (
    select(Turn.sender_id, col(Turn.finished_at).is_not(None)).filter_by(id=_TURN).with_for_update()
)
_CHANGE = update(Turn).filter_by(id=_TURN)
_ROUNDS = select(col(StoredRound.round)).filter_by(turn_id=_TURN).order_by(col(StoredRound.number))
_CALLS = select(StoredCall).filter_by(turn_id=_TURN).order_by(col(StoredCall.created_at))
_STEPS = select(StoredCall.step).filter_by(turn_id=_TURN)


class TurnHeader(NamedTuple):
    sender_id: int
    is_finished: bool


def lock(db: Session, turn_id: int) -> Turn | None:
    return db.exec(_LOCK, params={"turn": turn_id}).first()


def lock_header(db: Session, turn_id: int) -> TurnHeader | None:
    """As `lock`, without the cost of reading the turn's texts and rubric."""
    found = run(db, _LOCK_HEADER, {"turn": turn_id}).first()
    return TurnHeader(*found) if found else None


def lock_unfinished(db: Session, turn_id: int) -> Turn | None:
    """None once a turn has ended or was erased: whoever ends it first has the last word."""
    turn = lock(db, turn_id)
    return turn if turn and turn.finished_at is None else None


def start(db: Session, turn: Turn, at: datetime) -> None:
    if turn.started_at:
        # It starts from nothing again: its rounds will differ, but its calls were paid for.
        db.exec(delete(StoredRound).where(col(StoredRound.turn_id) == turn.id))
        renamed = f"{turn.started_at:%H%M%S%f}/" + col(StoredCall.step)
        db.exec(update(StoredCall).where(col(StoredCall.turn_id) == turn.id).values(step=renamed))
    turn.state, turn.started_at = TurnState.RUNNING, at


def set_rubric(db: Session, turn_id: int, rubric: Rubric, brief: Brief | None) -> None:
    run(db, _CHANGE, {"turn": turn_id, "rubric": rubric, "brief": brief})


def add_round(db: Session, turn_id: int, each: Round) -> None:
    upsert(db, StoredRound, [{"turn_id": turn_id, "number": each.number, "round": each}])


def add_calls(db: Session, turn_id: int, calls: Sequence[Call]) -> list[Call]:
    """Gives those that were not on record yet. The caller holds the turn's lock."""
    known = set(run(db, _STEPS, {"turn": turn_id}).scalars()) if calls else set()
    new = list({call.step: call for call in calls if call.step not in known}.values())
    rows = [call.model_dump(exclude={"usage"}) | call.usage.model_dump() for call in new]
    upsert(db, StoredCall, [row | {"turn_id": turn_id, "created_at": now()} for row in rows])
    return new


def finish(db: Session, turn: Turn, outcome: Outcome, at: datetime) -> None:
    """Store a turn's outcome and end it. Its calls are stored by `add_calls`."""
    for each in outcome.rounds:
        add_round(db, turn.id, each)
    turn.state = TurnState.CANCELLED if outcome.status is Status.CANCELLED else TurnState.DONE
    turn.status, turn.limit, turn.failure = outcome.status, outcome.limit, outcome.failure
    turn.rubric, turn.best_round, turn.finished_at = outcome.rubric, outcome.best_round, at
    turn.brief = outcome.brief


def rounds_of(db: Session, turn_id: int) -> tuple[Round, ...]:
    return tuple(run(db, _ROUNDS, {"turn": turn_id}).scalars())


def calls_of(db: Session, turn_id: int) -> tuple[Call, ...]:
    rows = [dict(row) for row in run(db, _CALLS, {"turn": turn_id}).mappings()]
    return tuple(Call.model_validate(row | {"usage": Usage.model_validate(row)}) for row in rows)


def outcome_of(db: Session, turn: Turn) -> Outcome:
    """What is stored of a turn. Until it has a result, its status reads `unjudged`."""
    return Outcome(
        status=turn.status or Status.UNJUDGED,
        rubric=turn.rubric or Rubric(),
        rounds=rounds_of(db, turn.id),
        best_round=turn.best_round,
        limit=turn.limit,
        failure=turn.failure,
        calls=calls_of(db, turn.id),
        brief=turn.brief,
    )
