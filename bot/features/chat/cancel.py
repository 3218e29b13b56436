"""/cancel and the Stop button: end the turn that is running, the one pointed at, or all."""

from sqlmodel import Session

from bot.core import ending
from bot.core.access import Access
from bot.core.visit import Visit
from loop.types import BadInputError
from storage import turns
from storage.tables import Lane, Turn

_ALL = {"all", "全部"}


async def run(visit: Visit, text: str) -> None:
    everything, chosen = text.casefold() in _ALL, await visit.quoted_turn()
    queue = await visit.read(lambda db: turns.unfinished_in(db, visit.chat.id, visit.topic_id))
    has_turns = any(turn.sender_id == visit.contact.sender.id for turn in queue)
    # A voice note that is still being heard is the last of the user's requests.
    means_voice = everything or not (chosen or has_turns)
    if means_voice and _stop_transcribing(visit) and not has_turns:
        return None  # The voice note's own answer says so.
    if everything:
        return await _stop_all(visit)
    stopped = await _stop(visit, chosen)
    queue = await visit.read(lambda db: turns.unfinished_in(db, visit.chat.id, visit.topic_id))
    if stopped and queue:
        return await visit.say("chat.stopped_with_queue", count=len(queue))
    return await visit.say("chat.stopped" if stopped else "chat.nothing_to_stop")


async def press(visit: Visit, turn_id: str) -> str:
    stopped = await _stop(visit, await visit.turn(turn_id))
    return visit.words("chat.stopped" if stopped else "chat.nothing_to_stop")


def _stop_transcribing(visit: Visit) -> bool:
    call = visit.services.transcribing.get((visit.contact.address, visit.contact.sender.id))
    return call is not None and call.cancel()


async def _stop(visit: Visit, chosen: Turn | None) -> bool:
    # The outcome is stored first: a cancelled turn takes no further step.
    turn_id = await visit.once(lambda db: _cancel(db, visit, chosen))
    if turn_id is None:
        return False
    await ending.unqueue(visit.services, [turn_id])
    return True


async def _stop_all(visit: Visit) -> None:
    def cancel_all(db: Session) -> list[int]:
        stoppable = _stoppable(db, visit, None)
        return [turn.id for turn in stoppable if ending.cancel(db, visit.services, turn.id)]

    stopped = await visit.once(cancel_all)
    await visit.say("chat.stopped" if stopped else "chat.nothing_to_stop")
    await ending.unqueue(visit.services, stopped)


def _cancel(db: Session, visit: Visit, chosen: Turn | None) -> int | None:
    stoppable = _stoppable(db, visit, chosen)
    return next((turn.id for turn in stoppable if ending.cancel(db, visit.services, turn.id)), None)


def _stoppable(db: Session, visit: Visit, chosen: Turn | None) -> list[Turn]:
    """The user's own, or for an admin who has none, other people's."""
    queue = turns.unfinished_in(db, visit.chat.id, visit.topic_id)
    meant = [turn for turn in queue if chosen is None or turn.id == chosen.id]
    meant.sort(key=lambda turn: turn.lane is Lane.BACKGROUND)  # A bare /cancel means the chat.
    own = [turn for turn in meant if turn.sender_id == visit.contact.sender.id]
    if meant and not own and Access.GROUP_ADMIN not in visit.access:
        raise BadInputError("not_your_turn")
    return own or meant
