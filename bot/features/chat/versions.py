"""/versions, /undo, and the buttons that work on the piece: an option, a version, its faults."""

from bot.catalogue import Words
from bot.core.cards import bold, button, card_of, folded, in_rows, joined, marked, shortened
from bot.core.footer import score_of
from bot.core.keys import number_in
from bot.core.queueing import Order, queue_turn
from bot.core.turn_kind import REPLY
from bot.core.visit import Visit
from bot.features.chat.reply import ReplyInput
from loop.records import Brief, Intent, Piece, Reader, Version
from loop.types import BadInputError
from storage import outcomes, pieces
from storage.tables import Turn

_MOST_LISTED = 8
_LONGEST_SHOWN = 300


async def run(visit: Visit, _text: str) -> None:
    turn, piece = await _in_hand(visit)
    words, listed = visit.words, piece.versions[-_MOST_LISTED:]
    blocks, buttons = [], []
    for each in listed:
        text = each.text if len(each.text) <= _LONGEST_SHOWN else each.text[:_LONGEST_SHOWN] + "…"
        blocks.append(joined([[bold(version_heading(words, piece, each))], [folded(text)]]))
        if each.number != piece.number:
            buttons.append(
                button(words("piece.back_to", number=each.number), "versions", turn.id, each.number)
            )
    hidden = len(piece.versions) - len(listed)
    note = words("piece.earlier", count=hidden) if hidden else ""
    story = [button(words("button.critique"), "verdicts", turn.id, "piece")] if buttons else []
    await visit.show(card_of(*blocks, [note], buttons=[*in_rows(buttons, 2), story]))


def version_heading(words: Words, piece: Piece, version: Version) -> str:
    """Its number, the message that made it, and how it was judged."""
    verdict = version.verdict
    how = "piece.own" if version.own else "piece.first" if version.parent is None else "piece.again"
    facts = [
        marked(words("piece.version", number=version.number), version.number == piece.number),
        shortened(version.change, 40) or words(how),
        score_of(words, verdict),
        words(f"verdicts.status.{verdict.status}") if verdict.judged else "",
    ]
    return " · ".join(filter(None, facts))


async def undo(visit: Visit, text: str) -> None:
    """Queue a return to the numbered version, or else to the one before the last change."""
    number = number_in(text.strip().removeprefix("v")) if text.strip() else 0
    if number is None:
        raise BadInputError("undo_usage")
    await _restore(visit, await visit.quoted_turn(), number)


async def press(visit: Visit, argument: str) -> None:
    await _restore(visit, *await _pressed(visit, argument))


async def press_option(visit: Visit, argument: str) -> None:
    turn, number = await _pressed(visit, argument)
    brief = Brief(intent=Intent.REVISE, reader=Reader.BUTTON, option=number)
    await _queue(visit, turn, visit.words("piece.use_option", number=number), brief)


async def press_draft(visit: Visit, argument: str) -> None:
    """Queue the taking of a round's draft, which lost, as a further version."""
    turn, number = await _pressed(visit, argument)
    rounds = await visit.read(lambda db: outcomes.rounds_of(db, turn.id))
    lost = [each.text for each in await visit.read(lambda db: pieces.lost_drafts(db, turn))]
    if number > len(rounds) or (text := rounds[number - 1].draft) not in lost:
        raise BadInputError("stale_button")
    brief = Brief(intent=Intent.RESTORE, reader=Reader.BUTTON, draft=lost.index(text) + 1)
    await _queue(visit, turn, visit.words("piece.take_request", number=number), brief)


async def take_up(visit: Visit, number: int) -> None:
    """Queue a return to that piece of the chat, as it stands."""
    brief = Brief(intent=Intent.RESTORE, reader=Reader.BUTTON, piece=number)
    await _queue(visit, None, visit.words("pieces.request", number=number), brief)


async def press_mend(visit: Visit, turn_id: str) -> None:
    turn = await visit.turn(turn_id)
    piece = await visit.read(lambda db: pieces.after(db, turn))
    if piece is None:
        raise BadInputError("stale_button")
    brief = Brief(intent=Intent.REVISE, reader=Reader.BUTTON, lines=piece.current.faulty_lines)
    await _queue(visit, turn, visit.words("piece.mend_request"), brief)


async def press_keep(visit: Visit, argument: str) -> None:
    """The faults of the lines that follow the turn's id are meant; with no lines, all of them."""
    turn_id, *typed = argument.split(":")
    turn, lines = await visit.turn(turn_id), tuple(filter(None, map(number_in, typed)))
    brief = Brief(intent=Intent.KEEP, reader=Reader.BUTTON, meant=lines)
    await _queue(visit, turn, visit.words("last_word.keep_request"), brief)


async def _in_hand(visit: Visit) -> tuple[Turn, Piece]:
    quoted = await visit.quoted_turn()
    piece = await visit.read(lambda db: pieces.after(db, quoted)) if quoted else None
    if quoted and piece:
        return quoted, piece
    found = await visit.read(lambda db: pieces.in_hand(db, visit.chat.id, visit.topic_id))
    if found is None:
        raise BadInputError("no_piece")
    return found


async def _pressed(visit: Visit, argument: str) -> tuple[Turn, int]:
    turn_id, _, typed = argument.partition(":")
    turn, number = await visit.turn(turn_id), number_in(typed)
    if not number or turn.kind != REPLY:
        raise BadInputError("stale_button")
    return turn, number


async def _restore(visit: Visit, about: Turn | None, number: int) -> None:
    request = visit.words(
        "piece.restore_request" if number else "piece.undo_request", number=number
    )
    await _queue(
        visit, about, request, Brief(intent=Intent.RESTORE, reader=Reader.BUTTON, version=number)
    )


async def _queue(visit: Visit, about: Turn | None, request: str, brief: Brief) -> None:
    given = ReplyInput(about=about.id if about and about.reply else None, understood=brief)
    await queue_turn(visit, Order(REPLY, request, given))
