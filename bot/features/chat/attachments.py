"""What comes with a request: its documents, its photos, and what it forwards."""

import asyncio
from collections.abc import Sequence

from bot.core.cards import File
from bot.core.ports import is_picture
from bot.core.visit import Visit, with_file
from loop.model import Image, shrink_image
from loop.types import BadInputError

MOST_PHOTOS = 10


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
