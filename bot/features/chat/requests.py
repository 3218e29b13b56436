"""The ways to ask for a reply: a message with its attachments, /retry, and buttons."""

import asyncio
from collections.abc import Sequence
from functools import partial

from bot.core.cards import File
from bot.core.ports import is_picture
from bot.core.queueing import Order, queue_turn
from bot.core.visit import Visit, with_file
from bot.features.chat.reply import ReplyInput, ReplyKind, names_in
from bot.features.grading.chat_rubric import require_admin
from bot.features.grading.intake import grader_of
from bot.features.grading.roster import GradeInput
from bot.features.grading.turn_kinds import GradeKind, RubricKind
from loop.model import Image, shrink_image
from loop.types import BadInputError, Effort, check_request
from storage import gradings, photos, turns
from storage.tables import Turn

MOST_PHOTOS = 10


async def claim(visit: Visit, text: str) -> bool:
    """Any plain message is a request, with its files and with what it forwards or replies to."""
    request = await with_documents(visit, text, visit.message.files if visit.message else [])
    given = await _context(visit)
    if forwarded := await forwarded_text(visit):
        request = request or visit.words("telegram.no_comment")
        given = given.model_copy(update={"quote": f"{given.quote}\n\n{forwarded}".strip()})
        check_request(given.quote)
    check_request(request)
    grading = await visit.read(lambda db: gradings.find(db, grader_of(visit)))
    images = await photos_in(visit)
    given = given.model_copy(update={"while_grading": grading is not None, "photos": len(images)})
    keep = partial(photos.add, images=images)
    await queue_turn(visit, Order(ReplyKind.name, request, given, also_store=keep))
    return True


async def _context(visit: Visit) -> ReplyInput:
    if visit.quoted is None:
        return ReplyInput()
    quote = await with_documents(visit, visit.quoted.text, [visit.quoted.file])
    turn = await visit.quoted_turn()
    if turn and turn.reply:
        # The card's text says more than the turn does only if the user picked a passage from it.
        picked = quote != turn.reply.strip() and quote in turn.reply
        return ReplyInput(about=turn.id, quote=quote if picked else "")
    if turn or not quote:
        return ReplyInput()
    check_request(quote)
    return ReplyInput(quote=quote)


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
    await queue_turn(visit, Order(turn.kind, turn.request, again=turn))


async def press_revise(visit: Visit, turn_id: str) -> None:
    turn = await visit.turn(turn_id)
    if turn.kind not in {ReplyKind.name, GradeKind.name} or turn.best_round is None:
        raise BadInputError("stale_button")
    if turn.kind == GradeKind.name:
        request, given = visit.words("grading.revise"), _own_text(turn)
    else:
        request, given = turn.request, ReplyInput.model_validate(turn.input | {"revises": turn.id})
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


async def with_documents(visit: Visit, text: str, files: Sequence[File | None]) -> str:
    """The text with its documents' texts. Of several, each is headed by its file's name."""
    documents = [file for file in files if file and not is_picture(file)]
    if len(documents) < 2:
        return await with_file(visit, text, documents[0] if documents else None)
    named = [await with_file(visit, f"[{file.name}]", file) for file in documents]
    return "\n\n".join([text, *named]).strip()


async def forwarded_text(visit: Visit) -> str:
    passages = []
    for part in visit.message.forwards if visit.message else ():
        heading = visit.words("telegram.forwarded", origin=part.origin)
        passages.append(f"{heading}\n{await with_documents(visit, part.text, [part.file])}".strip())
    return "\n\n".join(passages)


async def photos_in(visit: Visit) -> tuple[Image, ...]:
    """The photos that the message replies to, sends or forwards, shrunk for a model."""
    message, quoted = visit.message, visit.quoted
    own = [part.file for part in message.parts or [message]] if message else []
    pictures = [file for file in (quoted and quoted.file, *own) if file and is_picture(file)]
    if len(pictures) > MOST_PHOTOS:
        raise BadInputError("too_many_photos", most=MOST_PHOTOS)
    return tuple([await asyncio.to_thread(shrink_image, file.content) for file in pictures])
