"""What a turn knows of the chat's other pieces: their names, and any one of them on demand."""

from sqlmodel import Session

from bot.core.cards import shortened
from loop.records import ListedPiece, Piece
from storage import pieces
from storage.tables import Turn

_LATEST, _FIRST, _NEAREST = 25, 3, 7
_NAME_CHARACTERS = 80


def listed_for(db: Session, turn: Turn) -> tuple[tuple[ListedPiece, ...], int]:
    """The names that the brief is shown, and the number of the piece in hand.

    Of many: the latest, the first, and those whose request has most in common with the message.
    """
    kept = _kept_before(db, turn)
    if not kept:
        return (), 0
    current = [each for each in kept if each.id == turn.piece_id]
    said = _triples(turn.request[:1000])
    nearest = sorted(kept[_FIRST:-_LATEST], key=lambda each: -len(said & _triples(each.request)))
    chosen = sorted({*kept[:_FIRST], *nearest[:_NEAREST], *kept[-_LATEST:], *current})
    listed = tuple(
        ListedPiece(
            number=each.number,
            request=shortened(each.request, _NAME_CHARACTERS),
            text=shortened(each.text, _NAME_CHARACTERS),
        )
        for each in pieces.listed(db, chosen)
    )
    return listed, current[0].number if current else 0


def _triples(text: str) -> set[str]:
    """Runs of three characters, which match in any script."""
    return {text[at : at + 3].casefold() for at in range(len(text) - 2)}


def _kept_before(db: Session, turn: Turn) -> list[pieces.Kept]:
    """A request that is answered again finds the pieces as they stood the first time."""
    return pieces.of_chat(db, turn.chat_id, before=turn.origin_id or turn.id)


def last_turn_on(db: Session, turn: Turn, number: int) -> Turn | None:
    """The one that left that piece as `turn` finds it."""
    found = (each for each in _kept_before(db, turn) if each.number == number)
    return next((db.get(Turn, each.last_turn) for each in found), None)


def as_found_by(db: Session, turn: Turn, source: Turn) -> Piece | None:
    """The piece that `source` left, with its drafts that lost."""
    piece = pieces.after(db, source, read_in=turn.session_id)
    return piece and piece.model_copy(update={"drafts": pieces.lost_drafts(db, source)})
