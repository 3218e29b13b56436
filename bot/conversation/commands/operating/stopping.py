"""Stops many turns at once."""

from collections.abc import Callable, Sequence

from sqlmodel import Session

from bot.conversation import ending
from bot.conversation.visit import Visit


async def stop_turns(visit: Visit, find: Callable[[Session], Sequence[int]]) -> None:
    """All are ended at once, and unqueued newest first, so that none starts as another stops."""
    services = visit.services

    def cancel(db: Session) -> list[int]:
        return [turn_id for turn_id in find(db) if ending.cancel(db, services, turn_id)]

    for turn_id in reversed(await services.database.transact(cancel)):
        # In this order: after a crash, a turn that is still queued shows its ending itself.
        await ending.show_ending(services, turn_id)
        await services.turns.cancel(turn_id)
