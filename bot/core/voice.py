"""Turns a message's voice notes into text, and shows what was heard."""

import asyncio
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.core import budget
from bot.core.cards import File, card_of, joined, quote
from bot.core.ports import Incoming, Quoted
from bot.core.visit import Visit
from loop.model import Failure
from loop.types import BadInputError
from storage import spending

Spoken = TypeVar("Spoken", Incoming, Quoted)


async def transcribed(visit: Visit, message: Incoming) -> tuple[Visit, str]:
    """The visit as if it had been typed, and its text.

    This is no turn, since only the words show what kind of turn it is to be. The chat's later
    messages wait for it, and so stay in order. Only an order to stop goes ahead.
    """
    heard: list[str] = []

    async def typed(spoken: Spoken) -> Spoken:
        if spoken.recording is None:
            return spoken
        heard.append(await _transcribe(visit, spoken.recording))
        text = f"{spoken.text}\n\n{heard[-1]}".strip()
        return spoken.model_copy(update={"text": text, "recording": None})

    quoted = message.quoted and await typed(message.quoted)
    parts = tuple([await typed(part) for part in message.parts])
    message = (await typed(message)).model_copy(update={"quoted": quoted, "parts": parts})
    if heard:
        blocks = (joined([[visit.words("voice.heard")], [quote(text)]]) for text in heard)
        await visit.show(card_of(*blocks), part="heard")
    own = [part.text for part in parts if not (part.origin or part.file)]
    return replace(visit, contact=message), "\n\n".join(own) or message.text


async def _transcribe(visit: Visit, recording: File) -> str:
    services, sender_id = visit.services, visit.contact.sender.id
    if services.transcriber is None:
        raise BadInputError("no_transcriber")
    if notice := await visit.read(lambda db: budget.exhausted(db, services, sender_id)):
        raise BadInputError(notice.code, **notice.values)
    whose = visit.contact.address, sender_id
    call = asyncio.create_task(services.transcriber.transcribe(recording.content, recording.name))
    services.transcribing[whose] = call
    try:
        await asyncio.wait([call])
    finally:
        call.cancel()
        services.transcribing.pop(whose, None)
    if call.cancelled():
        raise BadInputError("transcription_stopped")
    result = call.result()
    if isinstance(result, Failure):
        raise BadInputError("not_transcribed", cause=visit.words.failure(result))
    day, tokens = budget.today(services), result.usage.tokens
    charge = partial(spending.record, day=day, sender_id=sender_id, tokens=tokens)
    await services.database.transact(charge)
    if not result.text:
        raise BadInputError("nothing_heard")
    return result.text
