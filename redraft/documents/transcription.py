"""Puts the words of a hand-in's pictures in their place, read by a vision model or by OCR."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from loop.text import unfenced
from loop.types import BadInputError, Notice
from redraft.documents.contents import Part, has_few_words, notes_on
from redraft.documents.handing_in import HandIn

if TYPE_CHECKING:
    from loop import Prompts
    from loop.model import Failure, Model

PictureReader = Callable[[Sequence[bytes]], Awaitable[list[str]]]
"""Gives the text of each picture, or raises `ModelError`."""

_NO_TEXT = "NO TEXT"
_MAX_WORDS_OF_A_COVER = 50


def picture_reader(vision: "Model | None", prompts: "Prompts") -> PictureReader | None:
    """The model if it can see, and else the `ocr` extra if that is installed."""
    from redraft.documents.ocr import read_by_ocr

    ocr = read_by_ocr if find_spec("rapidocr") else None
    return partial(_read_by_model, vision, prompts, ocr) if vision else ocr


async def transcribe(hand_in: HandIn, reader: PictureReader | None) -> HandIn:
    """The hand-in without pictures: with its whole text, or with a refusal."""
    from loop.model import FailureKind, ModelError

    if not hand_in.pictures:
        return hand_in
    if reader is None:
        return _unread(hand_in)
    try:
        pages = [page.strip("\n") for page in await reader(hand_in.pictures)]
    except ModelError as error:
        if error.failure.kind is FailureKind.NO_VISION:
            return _unread(hand_in)
        return _refused(hand_in, "file_picture_failed", error.failure)
    except BadInputError:
        return _refused(hand_in, "file_picture_failed")
    blank = sum(not page.strip() for page in pages)
    if blank == len(pages) and has_few_words(hand_in.text):
        return _refused(hand_in, "file_no_writing")
    read = iter(pages)
    parts: list[Part] = [part if isinstance(part, str) else next(read) for part in hand_in.parts]
    notes = hand_in.notes + notes_on(hand_in.name, file_blank_pictures=blank)
    return replace(
        hand_in, parts=tuple(filter(None, parts)), notes=notes, transcribed=blank < len(pages)
    )


def _unread(hand_in: HandIn) -> HandIn:
    """With nothing to read the pictures, a text that can stand alone goes on without them."""
    if has_few_words(hand_in.text, _MAX_WORDS_OF_A_COVER):
        return _refused(hand_in, "file_no_reader")
    notes = hand_in.notes + notes_on(hand_in.name, file_pictures_left_out=len(hand_in.pictures))
    return replace(hand_in, parts=(hand_in.text,), notes=notes)


def _refused(hand_in: HandIn, code: str, failure: "Failure | None" = None) -> HandIn:
    refusal = Notice(code=code, values={"name": hand_in.name})
    return HandIn(name=hand_in.name, stated_author=hand_in.author, refusal=refusal, failure=failure)


async def _read_by_model(
    model: "Model", prompts: "Prompts", ocr: PictureReader | None, pictures: Sequence[bytes]
) -> list[str]:
    """A call for each page, so that no page is skipped or summed up."""
    import asyncio  # Like the rest, too slow to import for every command that reads a file.

    from loop.model import Failure, FailureKind, ModelError, look, shrink_image

    prompt = prompts.render("transcribe.md", no_text=_NO_TEXT)
    pages = []
    for picture in pictures:
        answer = await look(model, prompt, [await asyncio.to_thread(shrink_image, picture)])
        if isinstance(answer, Failure):
            if ocr and answer.kind is FailureKind.NO_VISION:
                return await ocr(pictures)
            raise ModelError(answer)
        if answer.cut_off:
            raise ModelError(Failure(kind=FailureKind.OUT_OF_TOKENS, model=model.name))
        text = unfenced(answer.message.content)
        pages.append("" if text.strip().rstrip(".") == _NO_TEXT else text)
    return pages
