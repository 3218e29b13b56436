"""Turns from when they are queued until their ending is shown, and the results of their steps."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from sqlalchemy import BigInteger, Executable, Index, LargeBinary, Text, bindparam, literal
from sqlalchemy.exc import IntegrityError
from sqlmodel import Field, Session, SQLModel, col, delete, select, update

from storage.columns import Id, column, owner
from storage.delivery.leases import Lease
from storage.statements import dialect_of, insert_into, run, upsert
from storage.tables import Chat, Lane, Turn

# A prime, so that two classes whose turns alternate still use every place.
BACKGROUND_AT_A_TIME = 11


class QueuedTurn(SQLModel, table=True):
    __tablename__ = "queue"
    __table_args__ = (Index("ix_queue_topic", "chat_id", "topic_id", "turn_id"),)

    turn_id: int = owner("turns.id", primary_key=True)
    chat_id: int = column(Id)
    topic_id: int = column(BigInteger())
    lease_id: str | None = Field(
        sa_type=Text, foreign_key=f"{Lease.__tablename__}.id", ondelete="SET NULL"
    )
    """Of the process that runs it."""
    starts: int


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


def ready(queue: Iterable[Place]) -> set[Place]:
    """The turns that need not wait for an earlier one."""
    found: set[Place] = set()
    locks: set[str] = set()
    lanes: defaultdict[tuple[int, int], set[Lane]] = defaultdict(set)
    for place in sorted(queue):
        earlier = lanes[place.chat_id, place.topic_id]
        awaited = earlier if place.lane is Lane.AFTER_ALL else earlier - {Lane.BACKGROUND}
        if not awaited and place.lock not in locks:
            found.add(place)
        earlier.add(place.lane)
        locks.add(place.lock)
    return found


class Claim(NamedTuple):
    """A process's right to run a turn. It lapses when the turn is removed or claimed again."""

    turn_id: int
    starts: int


_ID, _STARTS, _LEASE = col(QueuedTurn.turn_id), col(QueuedTurn.starts), col(QueuedTurn.lease_id)
_ALL = select(_ID, Turn.chat_id, Turn.topic_id, Turn.lane, _STARTS, _LEASE).join(Turn).order_by(_ID)
_THE_TURN = bindparam("turn") == _ID
_THE_CLAIM = _THE_TURN & (bindparam("start") == _STARTS)
_CLAIM = update(QueuedTurn).where(_THE_TURN).values(lease_id=bindparam("lease"), starts=_STARTS + 1)
_HELD = select(_ID, _STARTS).where(bindparam("lease") == _LEASE)
_STILL_HELD = select(_ID).where(_THE_CLAIM).with_for_update(read=True, key_share=True)
_REMOVE = delete(QueuedTurn).where(_THE_TURN)
_RELEASE = delete(QueuedTurn).where(_THE_CLAIM)


def add(db: Session, turn_id: int) -> None:
    """Safe to repeat, and does nothing for a turn that was erased."""
    run(db, _add(dialect_of(db)), {"turn": turn_id})


@cache
def _add(dialect: str) -> Executable:
    turn = select(Turn.id, Turn.chat_id, Turn.topic_id, literal(0)).filter_by(id=bindparam("turn"))
    # The lock waits out an erasure that is under way, which the foreign key would else refuse.
    turn = turn.with_for_update(read=True, key_share=True)
    columns = ["turn_id", "chat_id", "topic_id", "starts"]
    return insert_into(dialect, QueuedTurn).from_select(columns, turn).on_conflict_do_nothing()


def overlooked(db: Session) -> list[int]:
    """Telegram's turns that are stored and unanswered, but not queued."""
    query = select(Turn.id, Chat.platform).join(Chat).where(col(Turn.finished_at).is_(None))
    found = db.exec(query.where(col(Turn.id).not_in(select(_ID))))
    # Filtered here, or SQLite prefers to walk every turn of every chat.
    return sorted(turn_id for turn_id, platform in found if platform == "telegram")


def of_chat(db: Session, external_id: int) -> Sequence[int]:
    query = select(_ID).join(Turn).join(Chat)
    return db.exec(query.filter_by(platform="telegram", external_id=external_id)).all()


def move(db: Session, old_chat_id: int, new_chat_id: int) -> None:
    """One that is running is put back, since the other chat may have one running too."""
    theirs = update(QueuedTurn).filter_by(chat_id=old_chat_id)
    db.exec(theirs.values(chat_id=new_chat_id, lease_id=None))


def has_next(db: Session) -> bool:
    return bool(_next(db))


def _next(db: Session) -> list[tuple[int, int]]:
    rows = [(Place(*row[:4]), *row[4:]) for row in run(db, _ALL, {})]
    free = ready(place for place, _, _ in rows)
    taken = {place.lock for place, _, lease in rows if lease}
    return [(at.turn_id, starts) for at, starts, _ in rows if at in free and at.lock not in taken]


def claim_next(db: Session, lease_id: str) -> list[Claim]:
    """The oldest turn of each topic in which none is running."""
    db.exec(select(Lease.id).order_by(Lease.id).with_for_update()).all()  # One process at a time.
    if found := _next(db):
        # The lease has ended.
        with suppress(IntegrityError), db.begin_nested():
            run(db, _CLAIM, [{"turn": turn_id, "lease": lease_id} for turn_id, _ in found])
            return [Claim(turn_id, starts + 1) for turn_id, starts in found]
    return []


def held_by(db: Session, lease_id: str) -> set[Claim]:
    return {Claim(*row) for row in run(db, _HELD, {"lease": lease_id})}


def remove(db: Session, turn_ids: Collection[int]) -> None:
    """Their steps go with them, and so all that the models read and wrote."""
    if turn_ids:
        run(db, _REMOVE, [{"turn": turn_id} for turn_id in turn_ids])


def release(db: Session, claim: Claim) -> None:
    """Remove a turn that is done, unless another process has taken it over."""
    run(db, _RELEASE, _values(claim))


def holds(db: Session, claim: Claim) -> bool:
    """If so, the claim cannot lapse before the transaction ends."""
    return run(db, _STILL_HELD, _values(claim)).first() is not None


def add_step(db: Session, turn_id: int, name: str, version: int, result: bytes) -> None:
    """The caller has made sure that its claim `holds`."""
    upsert(db, Step, [{"turn_id": turn_id, "name": name, "version": version, "result": result}])


def steps_of(db: Session, turn_id: int) -> Sequence[Step]:
    """None once the turn has ended: all that is left to do is to show that."""
    query = select(Step).join(Turn, col(Turn.id) == Step.turn_id)
    return db.exec(query.filter_by(id=turn_id, finished_at=None)).all()


def forget_steps(db: Session, claim: Claim) -> None:
    if holds(db, claim):
        db.exec(delete(Step).filter_by(turn_id=claim.turn_id))


def _values(claim: Claim) -> dict[str, int]:
    return {"turn": claim.turn_id, "start": claim.starts}
