"""The versions of pieces. Each turn points at the piece and the version that it left in hand."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import JSON, Index, type_coerce
from sqlmodel import Session, SQLModel, col, func, select

from loop.records import Intent, ListedPiece, Offer, Piece, Version
from storage import chats
from storage.columns import LARGEST_ID, Id, Value, column, owner
from storage.tables import StoredRound, Turn

_MOST_DRAFTS = 12


class PieceStep(SQLModel, table=True):
    """The version that a turn added, and the offer that it left open. It goes with that turn."""

    __tablename__ = "piece_steps"
    __table_args__ = (Index("ix_piece_steps_piece", "piece_id", "turn_id"),)

    turn_id: int = owner("turns.id", primary_key=True)
    piece_id: int = column(Id)
    version: Version | None = column(Value(Version), nullable=True)
    offer: Offer | None = column(Value(Offer), nullable=True)


def add(db: Session, turn: Turn, version: Version | None, offer: Offer | None = None) -> None:
    assert turn.piece_id is not None
    db.merge(PieceStep(turn_id=turn.id, piece_id=turn.piece_id, version=version, offer=offer))


def after(db: Session, turn: Turn, read_in: int | None = None) -> Piece | None:
    """The piece as `turn` left it, with all its versions; None if that is not kept.

    `read_in` is the session that will use it. A version from another session loses its source
    numbers, which would mean other sources there.
    """
    if turn.piece_id is None or turn.version is None:
        return None
    query = select(PieceStep, Turn.session_id).join(Turn).where(PieceStep.piece_id == turn.piece_id)
    found = db.exec(query.order_by(col(PieceStep.turn_id))).all()
    steps = [step for step, _ in found]
    made = [
        version if read_in in {None, session} else version.model_copy(update={"sources": ()})
        for step, session in found
        if step.version
        for version in (step.version.original, step.version)
        if version
    ]
    current = next((each for each in made if each.number == turn.version), None)
    if current is None:
        return None
    offers = [each.offer for each in steps if each.turn_id <= turn.id]
    return Piece(
        versions=tuple(made),
        number=current.number,
        offer=offers[-1] if offers else None,
    )


def lost_drafts(db: Session, turn: Turn) -> tuple[Version, ...]:
    """The drafts of the turn's piece that were not sent, up to that turn. Latest first."""
    query = (
        select(StoredRound, Turn)
        .join(Turn, col(Turn.id) == StoredRound.turn_id)
        .join(PieceStep, col(PieceStep.turn_id) == Turn.id)
        .where(PieceStep.piece_id == turn.piece_id, Turn.id <= turn.id)
        .where(StoredRound.number != Turn.best_round)
        .order_by(col(Turn.id).desc(), col(StoredRound.number))
    )
    return tuple(
        Version(text=each.draft, rubric=its.rubric, verdict=each.verdict, request=its.request)
        for row, its in db.exec(query.limit(_MOST_DRAFTS))
        if not (each := row.round).aside
        and its.rubric
        and its.brief
        and its.brief.intent in {Intent.WRITE, Intent.REVISE}
    )


class Kept(NamedTuple):
    """Where one of a chat's pieces is."""

    number: int
    """From 1, in the order in which the chat began them."""
    id: int
    last_turn: int
    """The latest that worked on it."""
    last_version: int
    """The turn that added its latest version."""
    request: str
    """The start of the request that began it."""


def of_chat(db: Session, chat_id: int, before: int = LARGEST_ID) -> list[Kept]:
    """The chat's pieces in every session and topic, as they stood before the turn `before`."""
    turn_id, piece_id = col(PieceStep.turn_id), col(PieceStep.piece_id)
    last_version = func.max(turn_id).filter(col(PieceStep.version).is_not(None))
    request = func.max(func.substr(Turn.request, 1, 200)).filter(turn_id == piece_id)
    query = (
        select(piece_id, func.max(turn_id), last_version, func.coalesce(request, ""))
        .join(Turn)
        .where(Turn.chat_id == chat_id, Turn.id < before)
        .group_by(piece_id)
        .having(last_version.is_not(None))
        .order_by(piece_id)
    )
    return [Kept(number, *row) for number, row in enumerate(db.exec(query), 1)]


def listed(db: Session, kept: Sequence[Kept]) -> list[ListedPiece]:
    """The request and text of each piece's latest version, without parsing the rest of it."""
    turn_id = col(PieceStep.turn_id)
    query = select(turn_id, type_coerce(PieceStep.version, JSON))
    found = dict(db.exec(query.where(turn_id.in_([each.last_version for each in kept]))).all())
    return [
        ListedPiece.model_validate(found[each.last_version] | {"number": each.number})
        for each in kept
    ]


def in_hand(db: Session, chat_id: int, topic_id: int) -> tuple[Turn, Piece] | None:
    """The active session's piece, and the latest turn that points at it."""
    session = chats.active_session(db, chat_id, topic_id)
    if session is None:
        return None
    query = select(Turn).where(Turn.session_id == session.id, Turn.reply != "")
    turn = db.exec(query.order_by(col(Turn.id).desc()).limit(1)).first()
    piece = after(db, turn) if turn else None
    return (turn, piece) if turn and piece else None
