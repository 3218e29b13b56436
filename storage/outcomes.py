"""Records a turn as it runs and ends, and reads it back. Every write is safe to repeat."""

from datetime import datetime

from sqlmodel import Session, col, delete, select, update

from loop.model import Usage
from loop.outcome import Call, Outcome, Round
from loop.rubric import Rubric
from loop.verdict import Status
from storage.tables import StoredCall, StoredRound, Turn, TurnState


def lock(db: Session, turn_id: int) -> Turn | None:
    return db.get(Turn, turn_id, with_for_update=True, populate_existing=True)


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


def add_round(db: Session, turn_id: int, each: Round) -> None:
    db.merge(StoredRound(turn_id=turn_id, number=each.number, round=each))


def add_call(db: Session, turn_id: int, call: Call) -> bool:
    """False if it is on record already. The caller holds the turn's lock."""
    if db.get(StoredCall, (turn_id, call.step)) is not None:
        return False
    columns = call.model_dump(exclude={"usage"}) | call.usage.model_dump()
    db.add(StoredCall(turn_id=turn_id, **columns))
    return True


def finish(db: Session, turn: Turn, outcome: Outcome, at: datetime) -> None:
    turn.state = TurnState.CANCELLED if outcome.status is Status.CANCELLED else TurnState.DONE
    turn.status, turn.limit, turn.failure = outcome.status, outcome.limit, outcome.failure
    turn.rubric, turn.best_round, turn.finished_at = outcome.rubric, outcome.best_round, at
    turn.brief = outcome.brief
    for each in outcome.rounds:
        add_round(db, turn.id, each)
    for call in outcome.calls:
        add_call(db, turn.id, call)


def rounds_of(db: Session, turn_id: int) -> tuple[Round, ...]:
    query = select(StoredRound).where(StoredRound.turn_id == turn_id)
    return tuple(row.round for row in db.exec(query.order_by(col(StoredRound.number))))


def calls_of(db: Session, turn_id: int) -> tuple[Call, ...]:
    query = select(StoredCall).where(StoredCall.turn_id == turn_id)
    rows = [row.model_dump() for row in db.exec(query.order_by(col(StoredCall.created_at)))]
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
