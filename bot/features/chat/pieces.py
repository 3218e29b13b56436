"""Hands the session's piece from one turn to the next, and stores what a turn makes of it."""

from sqlmodel import Session

from bot.features.chat import shelf
from bot.features.chat.answer_card import as_version
from loop.records import Brief, Intent, Outcome, Piece, Version, piece_after
from loop.rubric import is_plain
from storage import outcomes, pieces, turns
from storage.tables import Turn


def take_up(db: Session, turn: Turn, source: Turn | None, earlier: list[Turn]) -> Piece | None:
    """Link the turn to the piece that was current after `source`, and return that piece."""
    if source and source.brief is None and source.reply:
        source = _with_a_piece(db, [*earlier, source])
    if source is None:
        return None
    turn.piece_id, turn.version = source.piece_id, source.version
    return shelf.as_found_by(db, turn, source)


def _with_a_piece(db: Session, earlier: list[Turn]) -> Turn | None:
    """A turn that was stored without a brief made a piece if its reply had a rubric or a limit."""
    for turn in reversed(earlier):
        if (
            turn.piece_id is None
            and turn.rubric
            and (turn.rubric.checks or not is_plain(turn.rubric))
        ):
            as_written = {"brief": Brief(intent=Intent.WRITE)}
            keep(db, turn, outcomes.outcome_of(db, turn).model_copy(update=as_written))
        if turn.piece_id is not None:
            return turn
    return None


def keep(db: Session, turn: Turn, outcome: Outcome) -> None:
    best, brief = outcome.best, outcome.brief
    if brief and brief.piece and (source := shelf.last_turn_on(db, turn, brief.piece)):
        turn.piece_id, turn.version = source.piece_id, source.version
    if best is None or best.aside or brief is None or brief.intent is Intent.CHAT:
        return
    before = None if brief.mends else pieces.after(db, turn)
    # A turn that was cancelled has only what is stored of it.
    after = outcome.piece or piece_after(before, turn.request, outcome)
    if after is None or after is before:
        return
    if before is None or brief.intent in {Intent.WRITE, Intent.REVIEW}:
        turn.piece_id, before = _answered_before(db, turn) or (turn.id, None)
        if before and before.current.text == after.current.text:
            after = before
        elif before:
            after = before.plus(after.current.model_copy(update={"request": ""}))
    turn.version = after.number
    made = None if before and before.version(after.number) else after.current
    if made and made.parent and before is None:
        made = made.model_copy(update={"original": after.version(made.parent)})
    pieces.add(db, turn, made, after.offer)


def version_in(db: Session, turn: Turn) -> Version | None:
    """The version that a turn was about, or else its reply as if that were one."""
    outcome = outcomes.outcome_of(db, turn)
    if not (turn.reply and outcome.best):
        return None
    is_on_a_piece = turn.brief and turn.brief.intent is not Intent.CHAT
    piece = pieces.after(db, turn) if is_on_a_piece else None
    return piece.current if piece else as_version(outcome.best, outcome.rubric)


def _answered_before(db: Session, turn: Turn) -> tuple[int, Piece] | None:
    """A request that is answered again adds a version to the piece that it first made."""
    origin = turns.find(db, turn.chat_id, turn.origin_id or 0)
    piece = pieces.after(db, origin) if origin and origin.piece_id == origin.id else None
    if origin is None or piece is None or origin.request != turn.request:  # It was edited.
        return None
    return origin.id, piece.model_copy(update={"number": piece.versions[-1].number})
