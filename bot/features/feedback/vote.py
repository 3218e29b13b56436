"""👍 and 👎 on a reply, by button or by reaction: one vote a user, which can be changed."""

from sqlmodel import Session

from bot.core.visit import Visit
from loop.types import BadInputError
from storage import turns
from storage.feedback import votes

_LIKED = {"up": True, "down": False, "none": None}


async def press(visit: Visit, argument: str) -> str:
    turn_id, _, choice = argument.partition(":")
    turn = await visit.turn(turn_id)
    if choice not in _LIKED or turn.best_round is None:
        raise BadInputError("stale_button")

    def cast(db: Session) -> None:
        if turns.find(db, visit.chat.id, turn.id):  # It may have been erased meanwhile.
            votes.cast(db, turn.id, visit.contact.sender.id, _LIKED[choice])

    await visit.once(cast)
    return visit.words(f"vote.{choice}")
