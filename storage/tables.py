"""The conversation's tables.

Every row belongs to a chat and is erased with it, but for the operator's: members, owner links and
spending.
"""

from datetime import date, datetime, time
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Enum,
    Float,
    Index,
    LargeBinary,
    Text,
    Time,
    UniqueConstraint,
    text,
)
from sqlmodel import Field, SQLModel

from loop.model import Failure, Image
from loop.records import Brief, Limit, Round, Status
from loop.rubric import Rubric
from loop.types import Notice
from storage.columns import AnyText, Id, UtcTime, Value, column, created, owner, serial

# Ids stand in buttons, so that of an erased row must not come back.
NEVER_REUSE_IDS = {"sqlite_autoincrement": True}


def _one_of(choices: type[StrEnum]) -> Enum:
    """Kept as text, so that a new member needs no migration."""
    return Enum(choices, native_enum=False, length=32, values_callable=lambda _: list(choices))


class Chat(SQLModel, table=True):
    """Has a key of our own, since Telegram's changes when a group becomes a supergroup."""

    __tablename__ = "chats"
    __table_args__ = (UniqueConstraint("platform", "external_id", name="uq_chats"), NEVER_REUSE_IDS)

    id: int = serial()
    platform: str = column(Text())
    external_id: int = column(BigInteger())
    rounds: int | None = None
    pass_percent: int | None = None
    language: str | None = column(Text(), nullable=True)
    effort: str | None = column(Text(), nullable=True)
    rhyme_book: str | None = column(Text(), nullable=True)
    timezone: str | None = column(Text(), nullable=True)
    previews: bool | None = None
    """None is on."""
    writer_model: str | None = column(Text(), nullable=True)
    told_of_small_model: bool = False
    blocked: bool = False
    """It has shut the bot out, and has not been heard from since."""
    created_at: datetime = created()


class ChatSession(SQLModel, table=True):
    """A run of turns that share a history. Each topic of a chat has one that is active."""

    __tablename__ = "sessions"
    __table_args__ = (
        Index("ix_sessions_topic", "chat_id", "topic_id", "id"),
        Index(
            "uq_sessions_active",
            "chat_id",
            "topic_id",
            "active",
            unique=True,
            sqlite_where=text("active = 1"),
            postgresql_where=text("active"),
        ),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    chat_id: int = owner("chats.id")
    topic_id: int = column(BigInteger())
    active: bool = True
    summary: str = column(AnyText(), default="")
    """Of its turns up to `summarised_to`, which the models no longer get word for word."""
    summarised_to: int = column(Id, default=0)
    history_tokens: int | None = None
    """How much history its models proved to hold, where that is less than the setting."""
    last_source: int = 0
    """Turns and pieces name sources by number, so that of a removed one must not come back."""
    created_at: datetime = created()


class TurnState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"
    BROKEN = "broken"
    """It has no result: `failure` or `notice` says why."""


class Lane(StrEnum):
    """Which earlier turns of its topic a turn waits for. Each waits for the ordinary ones."""

    ORDINARY = "ordinary"
    BACKGROUND = "background"
    """Several run at a time, at a lower priority, and no ordinary turn waits for them."""
    AFTER_ALL = "after_all"
    """An ordinary turn that waits for those in the background too."""


class Turn(SQLModel, table=True):
    __tablename__ = "turns"
    __table_args__ = (
        Index("ix_turns_topic", "chat_id", "topic_id", "id"),
        Index("ix_turns_session", "session_id", "id"),
        Index("ix_turns_finished", "finished_at", "chat_id", "topic_id", "id"),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    chat_id: int = owner("chats.id")
    session_id: int = owner("sessions.id")
    topic_id: int = column(BigInteger())
    kind: str = column(Text())
    request: str = column(AnyText())
    input: dict[str, Any] = column(JSON(), default_factory=dict)
    """Whatever else its kind needs."""
    origin_id: int | None = column(Id, nullable=True)
    """The turn that first made this request, where this one answers it again."""
    sender_id: int = column(BigInteger())
    username: str = column(Text(), default="")
    message_id: int | None = column(BigInteger(), nullable=True)
    """The message whose edit would take this turn's place."""
    reply_to: int | None = column(BigInteger(), nullable=True)
    language: str = column(Text())
    lane: Lane = column(_one_of(Lane), default=Lane.ORDINARY)

    state: TurnState = column(_one_of(TurnState), default=TurnState.WAITING)
    status: Status | None = column(_one_of(Status), nullable=True)
    limit: Limit | None = column(_one_of(Limit), nullable=True)
    reply: str = column(AnyText(), default="")
    """What enters the history; empty for a turn that does not."""
    best_round: int | None = None
    rubric: Rubric | None = column(Value(Rubric), nullable=True)
    brief: Brief | None = column(Value(Brief), nullable=True)
    piece_id: int | None = column(Id, nullable=True)
    """The piece that was in hand after it, by the turn that began that piece."""
    version: int | None = None
    failure: Failure | None = column(Value(Failure), nullable=True)
    notice: Notice | None = column(Value(Notice), nullable=True)

    writer_model: str = column(Text(), default="")
    judge_model: str = column(Text(), default="")
    prompts_hash: str = column(Text(), default="")
    created_at: datetime = created()
    started_at: datetime | None = column(UtcTime(), nullable=True)
    finished_at: datetime | None = column(UtcTime(), nullable=True)


class Photo(SQLModel, table=True):
    """As the models get it: shrunk, and without its metadata. The original is not kept."""

    __tablename__ = "photos"

    turn_id: int = owner("turns.id", primary_key=True)
    number: int = Field(primary_key=True)
    image: Image = column(Value(Image))


class WaitingPhoto(SQLModel, table=True):
    """It came without a word, and goes with its session's next request."""

    __tablename__ = "waiting_photos"
    __table_args__ = (Index("ix_waiting_photos_session", "session_id", "id"),)

    id: int = serial()
    session_id: int = owner("sessions.id")
    created_at: datetime = created()
    image: Image = column(Value(Image))


class StoredSource(SQLModel, table=True):
    """The text of a file, a forward, a long paste or a page. The original is not kept."""

    __tablename__ = "sources"
    __table_args__ = (Index("ix_sources_session", "session_id", "number"), NEVER_REUSE_IDS)

    id: int = serial()
    session_id: int = owner("sessions.id")
    created_at: datetime = created()
    number: int
    after_turn: int = column(Id)
    """The session's latest turn when it came; 0 if there was none."""
    name: str = column(AnyText())
    url: str = column(AnyText())
    characters: int
    text: str = column(AnyText())
    """Last, since SQLite reads through a long value to reach a column after it."""


class StoredRound(SQLModel, table=True):
    __tablename__ = "rounds"

    turn_id: int = owner("turns.id", primary_key=True)
    number: int = Field(primary_key=True)
    round: Round = column(Value(Round))


class StoredCall(SQLModel, table=True):
    __tablename__ = "calls"
    __table_args__ = (Index("ix_calls_created", "created_at"),)

    turn_id: int = owner("turns.id", primary_key=True)
    step: str = Field(sa_type=Text, primary_key=True)
    purpose: str = column(Text())
    model: str = column(Text())
    calls: int
    prompt_tokens: int
    completion_tokens: int
    seconds: float = column(Float())
    left_out: int = 0
    created_at: datetime = created()


class Receipt(SQLModel, table=True):
    """Says that a message or a press has had its effect, and what came of it."""

    __tablename__ = "receipts"

    chat_id: int = owner("chats.id", primary_key=True)
    key: str = Field(sa_type=Text, primary_key=True)
    result: Any = column(JSON(), nullable=True)
    created_at: datetime = created()


class Memory(SQLModel, table=True):
    __tablename__ = "memories"
    __table_args__ = (Index("ix_memories_chat", "chat_id", "id"), NEVER_REUSE_IDS)

    id: int = serial()
    chat_id: int = owner("chats.id")
    text: str = column(AnyText())
    created_at: datetime = created()


class ActiveRubric(SQLModel, table=True):
    __tablename__ = "active_rubrics"

    chat_id: int = owner("chats.id", primary_key=True)
    rubric: Rubric = column(Value(Rubric))
    assignment: str = column(AnyText())


class SavedRubric(SQLModel, table=True):
    __tablename__ = "saved_rubrics"
    __table_args__ = (UniqueConstraint("chat_id", "name", name="uq_saved_rubrics"), NEVER_REUSE_IDS)

    id: int = serial()
    chat_id: int = owner("chats.id")
    name: str = column(AnyText())
    rubric: Rubric = column(Value(Rubric))
    assignment: str = column(AnyText())


class Grading(SQLModel, table=True):
    __tablename__ = "gradings"

    chat_id: int = owner("chats.id", primary_key=True)
    topic_id: int = Field(sa_type=BigInteger, primary_key=True)
    sender_id: int = Field(sa_type=BigInteger, primary_key=True)
    after_turn: int = column(Id)
    assignment: str = column(AnyText(), default="")
    """Where it was given with the command, it takes the place of the chat's."""


class Page(SQLModel, table=True):
    """A photo of a text to grade, or the words between two. It is kept until it has been read."""

    __tablename__ = "pages"

    turn_id: int = owner("turns.id", primary_key=True)
    number: int = Field(primary_key=True)
    text: str = column(AnyText())
    picture: bytes | None = column(LargeBinary(), nullable=True)


class Daily(SQLModel, table=True):
    """A request that is made every day, in the name of whoever set it."""

    __tablename__ = "dailies"
    __table_args__ = (
        Index("ix_dailies_chat", "chat_id", "id"),
        Index("ix_dailies_next", "next_at"),
        NEVER_REUSE_IDS,
    )

    id: int = serial()
    chat_id: int = owner("chats.id")
    topic_id: int = column(BigInteger())
    sender_id: int = column(BigInteger())
    username: str = column(Text())
    language: str = column(Text())
    at: time = column(Time())
    """On the clocks of `zone`."""
    zone: str = column(Text())
    request: str = column(AnyText())
    next_at: datetime = column(UtcTime())


class Role(StrEnum):
    OWNER = "owner"
    ALLOWED = "allowed"
    DENIED = "denied"


class Member(SQLModel, table=True):
    """A decision about a user. A later one has a higher id."""

    __tablename__ = "members"
    __table_args__ = (UniqueConstraint("name", name="uq_members"), NEVER_REUSE_IDS)

    id: int = serial()
    name: str = column(Text())
    """A Telegram id, or a lower-case @name."""
    role: Role = column(_one_of(Role))


class OwnerLink(SQLModel, table=True):
    __tablename__ = "owner_links"

    digest: str = Field(sa_type=Text, primary_key=True)


class Spending(SQLModel, table=True):
    __tablename__ = "spending"

    day: date = Field(primary_key=True)
    sender_id: int = Field(sa_type=BigInteger, primary_key=True)
    tokens: int = column(BigInteger(), default=0)
