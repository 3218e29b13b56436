"""What comes with a request: its documents, and what it forwards."""

from collections.abc import Sequence

from bot.core.cards import File
from bot.core.visit import Visit, with_file


async def with_files(text: str, files: Sequence[File]) -> str:
    """Each of several stands under its name, by which the user may refer to it."""
    if len(files) < 2:
        return await with_file(text, files[0] if files else None)
    named = [await with_file(f"[{file.name}]", file) for file in files]
    return "\n\n".join([text, *named]).strip()


async def forwarded_text(visit: Visit) -> str:
    passages = []
    for part in visit.message.forwards if visit.message else ():
        heading = visit.words("telegram.forwarded", origin=part.origin)
        passages.append(f"{heading}\n{await with_file(part.text, part.file)}")
    return "\n\n".join(passages)
