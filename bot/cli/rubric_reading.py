"""Settles a command's rubric: by a model where code could not, or where the user corrects it."""

from loop import Loop
from loop.plan import ALTERNATIVES, with_choice
from loop.rubric import Rubric, with_warnings
from loop.rubric.parse import Unsure
from loop.types import BadInputError


async def settled_rubric(loop: Loop, read: Rubric | Unsure, correction: str) -> Rubric:
    """Where the text holds several rubrics, `correction` says which to use."""
    if isinstance(read, Unsure):
        try:
            read = await _prosecuted(loop, read, read.text)
        except BadInputError as error:
            if error.notice.code != ALTERNATIVES or not correction:
                raise
            assert isinstance(read, Unsure)
            return await _prosecuted(loop, read, with_choice(loop.prompts, read.text, correction))
    if correction:
        return (await loop.amend(read, correction)).rubric
    return read


async def _prosecuted(loop: Loop, read: Unsure, text: str) -> Rubric:
    return with_warnings((await loop.prosecute(text)).rubric, read.warnings)
