"""What a turn's outcome makes of the piece."""

from loop.brief.model import Intent
from loop.outcome import Outcome
from loop.piece.model import Piece, Version


def piece_after(piece: Piece | None, request: str, outcome: Outcome) -> Piece | None:
    """A new piece, a further version, an earlier one, or the piece as it was."""
    best, brief = outcome.best, outcome.brief
    if best is None or brief is None or best.aside:
        return piece
    made = Version(text=best.draft, rubric=outcome.rubric, verdict=best.verdict, request=request)
    match brief.intent:
        case Intent.REVISE if piece:
            if made.text == piece.current.text:
                return piece
            return piece.plus(made).model_copy(
                update={"offer": piece.offer if brief.option else None}
            )
        case Intent.WRITE | Intent.REVISE:
            return Piece(versions=(made,), number=1)
        case Intent.RESTORE if piece and piece.version(brief.version):
            return piece.model_copy(update={"number": brief.version, "offer": None})
        case Intent.OPTIONS if piece:
            return piece.model_copy(update={"offer": best.offer})
    return piece
