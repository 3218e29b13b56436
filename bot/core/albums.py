"""Lets a handler of one file or text serve an album, or several forwards."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.core.cards import plain_card
from bot.core.ports import Incoming, Quoted
from bot.core.visit import Visit
from loop.types import BadInputError

Handler = Callable[[Visit, str], Awaitable[None]]
Claimer = Callable[[Visit, str], Awaitable[bool]]


async def _for_each(visit: Visit, work: Callable[[Visit, Incoming], Awaitable[object]]) -> None:
    """Each part is a visit of its own, and the refusal of one does not stop the others."""
    for part in visit.message.parts if visit.message else ():
        alone = replace(visit, contact=part)
        try:
            await work(alone, part)
        except BadInputError as error:
            await alone.show(plain_card(visit.words.notice(error.notice)))


def run_for_each(run: Handler) -> Handler:
    """Run a command once for each part. A forwarded text is passed as the quoted message."""

    async def run_all(visit: Visit, typed: str) -> None:
        async def run_one(alone: Visit, part: Incoming) -> None:
            if not part.file:
                quoting = part.model_copy(update={"quoted": Quoted(text=part.text)})
                alone = replace(alone, contact=quoting)
            await run(alone, typed)

        has_parts = visit.message and visit.message.parts
        await (_for_each(visit, run_one) if has_parts else run(visit, typed))

    return run_all


def claim_each(claim: Claimer) -> Claimer:
    """Offer each part of a message to `claim`. The message is taken if any part is."""

    async def claim_all(visit: Visit, text: str) -> bool:
        if not (visit.message and visit.message.parts):
            return await claim(visit, text)
        declined = []

        async def claim_one(alone: Visit, part: Incoming) -> None:
            if not await claim(alone, part.text):
                declined.append(part)

        await _for_each(visit, claim_one)
        return len(declined) < len(visit.message.parts)

    return claim_all
