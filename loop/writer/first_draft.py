"""Writes the first draft, beside whatever is still settling the rubric."""

import asyncio

from loop.brief import prosecutor
from loop.events import RubricFrozen
from loop.model.base import Failure
from loop.turn import Draft, Turn
from loop.writer.drafting import write


async def first_draft(turn: Turn) -> Draft | Failure:
    """From here on the rubric is frozen."""
    if turn.prosecution is None:
        await turn.calls.emit(RubricFrozen(rubric=turn.rubric))
        return await write(turn, 1)
    prosecuting = asyncio.create_task(prosecutor.start_prosecutor(turn))
    try:
        await asyncio.sleep(0)  # Replay matches steps by their starting order.
        draft = await write(turn, 1)
        prosecutor.adopt(turn, await turn.calls.record(await prosecuting))
    finally:
        prosecuting.cancel()
    await turn.calls.emit(RubricFrozen(rubric=turn.rubric))
    return draft
