"""Turns from when they are queued until their ending is shown, and the results of their steps."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from sqlalchemy import Executable, LargeBinary, Text, bindparam
from sqlmodel import Field, Session, SQLModel, col, delete, select, update

from storage.columns import column, owner
from storage.statements import dialect_of, insert_into, run, upsert
from storage.tables import Chat, Lane, Turn

# A prime, so that two classes whose turns alternate still use every place.
BACKGROUND_AT_A_TIME = 11


class QueuedTurn(SQLModel, table=True):
    __tablename__ = "queue"

    turn_id: int = owner("turns.id", primary_key=True)
    starts: int
    """The number of the one attempt that may write."""
    crashes: int
    """How often a process has ended without warning while it ran this turn."""


class Step(SQLModel, table=True):
    __tablename__ = "steps"

    turn_id: int = owner("queue.turn_id", primary_key=True)
    name: str = Field(sa_type=Text, primary_key=True)
    version: int
    result: bytes = column(LargeBinary())


class Place(NamedTuple):
    """Where a turn stands in the queue."""

    turn_id: int
    chat_id: int
    topic_id: int
    lane: Lane

    @property
    def lock(self) -> str:
        """Turns with the same lock run one at a time, oldest first."""
        topic = f"{self.chat_id}/{self.topic_id}"
        if self.lane is Lane.BACKGROUND:
            return f"{topic}/{self.turn_id % BACKGROUND_AT_A_TIME}"
        return topic


class Attempt(NamedTuple):
    """One run of a turn. It may write until the turn is removed, or another attempt begins."""

    turn_id: int
    number: int
    crashes: int
    """Before this attempt."""


_ID, _STARTS = col(QueuedTurn.turn_id), col(QueuedTurn.starts)
_THE_TURN = bindparam("turn") == _ID
_THE_ATTEMPT = _THE_TURN & (bindparam("number") == _STARTS)
_PLACES = select(_ID, Turn.chat_id, Turn.topic_id, Turn.lane).join(Turn)
_PLACE = _PLACES.where(_THE_TURN)
_PLACES_IN_CHAT = _PLACES.filter_by(chat_id=bindparam("chat"))
_BEGIN = (
    update(QueuedTurn)
    .where(_THE_TURN)
    .values(starts=_STARTS + 1)
    .returning(_ID, _STARTS, col(QueuedTurn.crashes))
)
_IS_CURRENT = select(_ID).where(_THE_ATTEMPT).with_for_update(read=True)
_SET_CRASHES = update(QueuedTurn).where(_THE_ATTEMPT).values(crashes=bindparam("count"))
_REMOVE = delete(QueuedTurn).where(_THE_TURN)
_FINISH = delete(QueuedTurn).where(_THE_ATTEMPT)


def add(db: Session, turn_id: int) -> bool:
    """False for a turn that is queued already, or was erased."""
    return run(db, _add(dialect_of(db)), {"turn": turn_id}).first() is not None


@cache
def _add(dialect: str) -> Executable:
    # The lock waits out an erasure that is under way, which the foreign key would else refuse.
    turn = select(Turn.id).filter_by(id=bindparam("turn"))
    turn = turn.with_for_update(read=True, key_share=True)
    insert = insert_into(dialect, QueuedTurn).from_select(["turn_id"], turn)
    return insert.on_conflict_do_nothing().returning(_ID)


def overlooked(db: Session) -> list[int]:
    """Telegram's turns that are stored and unanswered, but not queued."""
    query = select(Turn.id, Chat.platform).join(Chat).where(col(Turn.finished_at).is_(None))
    found = db.exec(query.where(col(Turn.id).not_in(select(_ID))))
    # Filtered here, or SQLite prefers to walk every turn of every chat.
    return sorted(turn_id for turn_id, platform in found if platform == "telegram")


def of_chat(db: Session, external_id: int) -> Sequence[int]:
    query = select(_ID).join(Turn).join(Chat)
    return db.exec(query.filter_by(platform="telegram", external_id=external_id)).all()


def place_of(db: Session, turn_id: int) -> Place | None:
    found = run(db, _PLACE, {"turn": turn_id}).first()
    return Place(*found) if found else None


def places(db: Session, chat_id: int | None = None) -> list[Place]:
    found = run(db, _PLACES if chat_id is None else _PLACES_IN_CHAT, {"chat": chat_id})
    return [Place(*row) for row in found]


def ready(queue: Iterable[Place]) -> list[Place]:
    """The turns that need not wait for an earlier one, oldest first."""
    found: list[Place] = []
    locks: set[str] = set()
    lanes: defaultdict[tuple[int, int], set[Lane]] = defaultdict(set)
    for place in sorted(queue):
        earlier = lanes[place.chat_id, place.topic_id]
        awaited = earlier if place.lane is Lane.AFTER_ALL else earlier - {Lane.BACKGROUND}
        if not awaited and place.lock not in locks:
            found.append(place)
        earlier.add(place.lane)
        locks.add(place.lock)
    return found


def begin(db: Session, turn_id: int) -> Attempt | None:
    """Replace any earlier attempt. None for a turn that is no longer queued."""
    found = run(db, _BEGIN, {"turn": turn_id}).first()
    return Attempt(*found) if found else None


def is_current(db: Session, attempt: Attempt) -> bool:
    """If so, the attempt cannot be replaced before the transaction ends."""
    return run(db, _IS_CURRENT, _values(attempt)).first() is not None


def replaced(db: Session, attempts: Collection[Attempt]) -> list[Attempt]:
    """Those that may no longer write."""
    theirs = select(_ID, _STARTS).where(_ID.in_([each.turn_id for each in attempts]))
    current = dict(db.exec(theirs).all())
    return [each for each in attempts if current.get(each.turn_id) != each.number]


def set_crashes(db: Session, attempt: Attempt, count: int) -> None:
    run(db, _SET_CRASHES, _values(attempt) | {"count": count})


def finish(db: Session, attempt: Attempt) -> None:
    """Remove a turn that is done, unless another attempt has taken it over."""
    run(db, _FINISH, _values(attempt))


def remove(db: Session, turn_ids: Collection[int]) -> None:
    """Their steps go with them, and so all that the models read and wrote."""
    if turn_ids:
        run(db, _REMOVE, [{"turn": turn_id} for turn_id in turn_ids])


def add_step(db: Session, turn_id: int, name: str, version: int, result: bytes) -> None:
    """The caller has made sure that its attempt `is_current`."""
    upsert(db, Step, [{"turn_id": turn_id, "name": name, "version": version, "result": result}])


def steps_of(db: Session, turn_id: int) -> Sequence[Step]:
    """Empty once the turn has ended, since only its ending is then left to show."""
    query = select(Step).join(Turn, col(Turn.id) == Step.turn_id)
    return db.exec(query.filter_by(id=turn_id, finished_at=None)).all()


def forget_steps(db: Session, attempt: Attempt) -> None:
    if is_current(db, attempt):
        db.exec(delete(Step).filter_by(turn_id=attempt.turn_id))


def _values(attempt: Attempt) -> dict[str, int]:
    return {"turn": attempt.turn_id, "number": attempt.number}
