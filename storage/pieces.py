"""The versions of pieces. Each turn points at the piece and the version that it left in hand."""

from sqlalchemy import Index
from sqlmodel import Session, SQLModel, col, select

from loop.records import Offer, Piece, Version
from storage import chats
from storage.columns import Id, Value, column, owner
from storage.tables import Turn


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


def after(db: Session, turn: Turn) -> Piece | None:
    """The piece as `turn` left it, with all its versions; None if that is not kept."""
    if turn.piece_id is None or turn.version is None:
        return None
    query = select(PieceStep).where(PieceStep.piece_id == turn.piece_id)
    steps = db.exec(query.order_by(col(PieceStep.turn_id))).all()
    made = [each.version for each in steps if each.version]
    current = next((each for each in made if each.number == turn.version), None)
    if current is None:
        return None
    offers = [each.offer for each in steps if each.turn_id <= turn.id]
    return Piece(
        versions=tuple(made),
        number=current.number,
        offer=offers[-1] if offers else None,
    )


def in_hand(db: Session, chat_id: int, topic_id: int) -> tuple[Turn, Piece] | None:
    """The active session's piece, and the latest turn that points at it."""
    session = chats.active_session(db, chat_id, topic_id)
    if session is None:
        return None
    query = select(Turn).where(Turn.session_id == session.id, Turn.reply != "")
    turn = db.exec(query.order_by(col(Turn.id).desc()).limit(1)).first()
    piece = after(db, turn) if turn else None
    return (turn, piece) if turn and piece else None
