"""Turns a message's voice notes into text, and shows what was heard."""

import asyncio
from dataclasses import replace
from typing import TypeVar

from sqlmodel import Session

from bot.core import budget
from bot.core.cards import File, card_of, joined, quote
from bot.core.ports import Incoming, Quoted
from bot.core.visit import Visit
from loop.model import Failure, FailureKind, tokens_of_sound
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
    services, sender = visit.services, visit.contact.sender
    if services.transcriber is None:
        raise BadInputError("no_transcriber")
    day, estimate = budget.today(services), tokens_of_sound(recording.content)

    def charge_ahead(db: Session) -> None:
        """So that a note which is stopped is paid for, and notes sent at once see each other."""
        if notice := budget.exhausted(db, services, sender):
            raise BadInputError.of(notice)
        spending.record(db, day=day, sender_id=sender.id, tokens=estimate)

    await services.database.transact(charge_ahead)
    whose = visit.contact.address, sender.id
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
    if not (isinstance(result, Failure) and result.kind is FailureKind.TIMEOUT):
        rest = result.usage.tokens - estimate
        await services.database.transact(
            lambda db: spending.record(db, day=day, sender_id=sender.id, tokens=rest)
        )
    if isinstance(result, Failure):
        raise BadInputError("not_transcribed", cause=visit.words.failure(result))
    if not result.text:
        raise BadInputError("nothing_heard")
    return result.text
