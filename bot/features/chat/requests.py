"""The ways to ask for a reply: a message with its attachments, /retry, and buttons."""

from functools import partial

from bot.core.queueing import Order, queue_turn
from bot.core.visit import Visit
from bot.features.chat.attachments import attachments_of, keep_for_later, keep_with_turn
from bot.features.chat.reply import ReplyInput, ReplyKind, names_in
from bot.features.grading.chat_rubric import require_admin
from bot.features.grading.correction_kind import CorrectionKind
from bot.features.grading.grade_kind import GradeKind
from bot.features.grading.mark_command import retry_marking
from bot.features.grading.roster import TYPED, GradeInput
from bot.features.grading.rubric_kind import RubricKind
from loop.text import locate
from loop.types import BadInputError, Effort, check_request
from storage import turns
from storage.tables import Turn


async def claim(visit: Visit, text: str) -> bool:
    """Any plain message is a request, with its files and with what it forwards or replies to."""
    brought = await attachments_of(visit, text)
    if not brought.request and (brought.sources or brought.photos):
        await keep_for_later(visit, brought)
        return True
    request, images, given = brought.request, brought.photos, await _context(visit)
    check_request(request)
    given = given.model_copy(update={"photos": len(images)})
    keep = partial(keep_with_turn, visit, brought)
    await queue_turn(visit, Order(ReplyKind.name, request, given, also_store=keep))
    return True


async def _context(visit: Visit) -> ReplyInput:
    if visit.quoted is None:
        return ReplyInput()
    quote = visit.quoted.text.strip()
    turn = await visit.quoted_turn()
    if turn and turn.reply:
        # The card's text says more than the turn does only if the user picked a passage from it.
        picked = _is_passage(quote, turn)
        return ReplyInput(about=turn.id, quote=quote if picked else "")
    if turn or not quote:
        return ReplyInput()
    check_request(quote)
    return ReplyInput(quote=quote)


def _is_passage(quote: str, turn: Turn) -> bool:
    """Of the reply, whose Markdown a selection lacks, or of the text that the reply is about."""
    texts = (turn.reply, turn.brief.text if turn.brief else "")
    return any(locate(quote, each) and not locate(each, quote) for each in texts)


async def retry(visit: Visit, _text: str) -> None:
    turn = await visit.quoted_turn() or await visit.read(
        lambda db: turns.latest(db, visit.chat.id, visit.topic_id)
    )
    if turn is None:
        raise BadInputError("nothing_to_retry")
    await _again(visit, turn)


async def press_retry(visit: Visit, turn_id: str) -> None:
    await _again(visit, await visit.turn(turn_id))


async def _again(visit: Visit, turn: Turn) -> None:
    if turn.kind == RubricKind.name:  # Reading it again makes it the chat's again.
        require_admin(visit)
    if turn.kind in {GradeKind.name, CorrectionKind.name, TYPED}:
        return await retry_marking(visit, turn)
    return await queue_turn(visit, Order(turn.kind, turn.request, again=turn))


async def press_revise(visit: Visit, turn_id: str) -> None:
    turn = await visit.turn(turn_id)
    if turn.kind not in {ReplyKind.name, GradeKind.name} or turn.best_round is None:
        raise BadInputError("stale_button")
    if turn.kind == GradeKind.name:
        request, given = visit.words("grading.revise"), _own_text(turn)
    else:
        request, given = turn.request, ReplyInput.model_validate(turn.input | {"revises": turn.id})
    if turn.brief and turn.brief.keeps_the_text:  # That request was to change nothing.
        request = visit.words("last_word.revise_request")
    await queue_turn(visit, Order(ReplyKind.name, request, given, again=turn))


def _own_text(graded: Turn) -> ReplyInput:
    """It is quoted as well, since the judge can only tell the author's voice from the original."""
    return ReplyInput(
        quote=graded.request,
        revises=graded.id,
        own_text=True,
        standing=names_in(graded.rubric),
        assignment=GradeInput.model_validate(graded.input).assignment,
    )


async def press_harder(visit: Visit, turn_id: str) -> None:
    """The same request, as it was understood, with the best effort."""
    turn = await visit.turn(turn_id)
    if turn.kind != ReplyKind.name or turn.best_round is None:
        raise BadInputError("stale_button")
    again = {"effort": Effort.BEST, "understood": turn.brief}
    given = ReplyInput.model_validate(turn.input).model_copy(update=again)
    await queue_turn(visit, Order(ReplyKind.name, turn.request, given, again=turn))
