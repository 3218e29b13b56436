"""Takes in what a message brings: files, forwards and a long paste as sources, and photos."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import File, card_of, shortened
from bot.core.links import ENDS_OF_A_PASTE, LONG_PASTE
from bot.core.ports import Incoming, is_picture
from bot.core.visit import Visit, tell_what_was_left_out
from loop.model import Image
from loop.records import Source
from loop.types import MAX_REQUEST_CHARACTERS, MAX_SOURCES, BadInputError, check_sources
from redraft.documents import read_photo, read_source
from storage import chats, photos, sources
from storage.tables import Turn

MOST_PHOTOS = 10


@dataclass(frozen=True)
class Attachments:
    request: str
    """Empty where files or photos came without a word."""
    sources: tuple[Source, ...]
    photos: tuple[Image, ...]
    """With those that were waiting for a request."""
    paste: Source | None = None
    """A long request, kept for when it has left the history."""


async def attachments_of(visit: Visit, text: str) -> Attachments:
    """Raises `BadInputError` if any of them cannot be used."""
    words, request = visit.words, text.strip()
    sent = [(part.file, part.origin) for part in visit.parts]
    files = [
        (file, origin) for file, origin in [(visit.quoted and visit.quoted.file, ""), *sent] if file
    ]
    found = [
        await _source_in(visit, file, origin) for file, origin in files if not is_picture(file)
    ]
    if forwards := [each for each in visit.parts if each.origin and each.text.strip()]:
        found.append(_forwarded(words, forwards))
        request = request or words("telegram.no_comment")
    paste = None
    if len(request) >= LONG_PASTE:
        paste = Source(
            name=words("sources.pasted", opening=shortened(request[:99], 30)), text=request
        )
        if len(request) > MAX_REQUEST_CHARACTERS:
            found, request, paste = [*found, paste], _around_the_paste(words, request), None
    check_sources([(each.name, each.text) for each in found])
    images = await _photos(visit, [file for file, _ in files if is_picture(file)])
    return Attachments(request, tuple(found), images, paste)


def keep_with_turn(visit: Visit, brought: Attachments, db: Session, turn: Turn) -> None:
    photos.add(db, turn, brought.photos)
    photos.keep_waiting(db, turn.session_id, (), visit.services.now())
    attach_sources(visit, brought.sources, db, turn)
    if brought.paste and len(sources.listed(db, turn.session_id)) < MAX_SOURCES:
        sources.add(db, turn.session_id, brought.paste, visit.services.now())


def attach_sources(visit: Visit, new: Sequence[Source], db: Session, turn: Turn) -> None:
    if numbers := _keep(visit, new, db, turn.session_id):
        turn.input = turn.input | {"sources": numbers}


async def keep_for_later(visit: Visit, brought: Attachments) -> None:
    """Keep what came without a word, and ask what is wanted."""

    def keep(db: Session) -> list[int]:
        session_id = chats.open_session(db, visit.chat.id, visit.topic_id).id
        photos.keep_waiting(db, session_id, brought.photos, visit.services.now())
        return _keep(visit, brought.sources, db, session_id)

    words = visit.words
    kept = [
        words("sources.kept", name=shortened(each.name, 60), number=n, characters=len(each.text))
        for n, each in zip(await visit.once(keep), brought.sources, strict=True)
    ]
    if kept:
        name = shortened(brought.sources[0].name, 60)
        question = words("sources.what_now", name=name, count=len(kept))
    else:
        question = words("sources.photo_kept", count=len(brought.photos))
    await visit.show(card_of(["\n".join(kept)], [question]))


def _keep(visit: Visit, new: Sequence[Source], db: Session, session_id: int) -> list[int]:
    numbers = [sources.add(db, session_id, each, visit.services.now()) for each in new]
    if numbers and len(sources.listed(db, session_id)) > MAX_SOURCES:
        raise BadInputError("sources_full", limit=MAX_SOURCES)  # The transaction is undone.
    return numbers


async def _source_in(visit: Visit, file: File, origin: str) -> Source:
    document = await asyncio.to_thread(read_source, file.name, file.content)
    await tell_what_was_left_out(visit, file, document.notes)
    name = visit.words("sources.forwarded_file", name=file.name, origin=origin)
    return Source(name=name if origin else file.name, text=document.text)


def _forwarded(words: Words, forwards: Sequence[Incoming]) -> Source:
    """Those that come together are one source, as the conversation that they are."""
    origins = dict.fromkeys(each.origin for each in forwards)
    texts = [f"{each.origin}:\n{each.text}" if len(origins) > 1 else each.text for each in forwards]
    name = words("sources.forwarded", origin=shortened(words.listed(origins), 80))
    return Source(name=name, text="\n\n".join(texts))


def _around_the_paste(words: Words, paste: str) -> str:
    """Its first and last paragraphs, where people put what they want done with it."""
    first = paste[:ENDS_OF_A_PASTE].partition("\n\n")[0]
    last = paste[-ENDS_OF_A_PASTE:].rpartition("\n\n")[2]
    return "\n\n".join([first, words("sources.paste_stands_here"), last])


async def _photos(visit: Visit, pictures: Sequence[File]) -> tuple[Image, ...]:
    """Shrunk for a model. One that was waiting and is now replied to counts once."""
    waiting = await visit.read(lambda db: photos.waiting(db, visit.chat.id, visit.topic_id))
    new = [
        await asyncio.to_thread(read_photo, each.name, each.content)
        for each in pictures[: MOST_PHOTOS + 1]
    ]
    images = (*(each for each in waiting if each not in new), *new)
    if len(images) > MOST_PHOTOS:
        raise BadInputError("too_many_photos", most=MOST_PHOTOS)
    return images
