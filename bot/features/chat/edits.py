"""An edited message: the latest request is answered anew, and of any other the user is told."""

from sqlmodel import Session

from bot.core import keys
from bot.core.cards import card_of, plain_card
from bot.core.ending import stop_turns
from bot.core.queueing import Order, queue_turn
from bot.core.turn_kind import REPLY
from bot.core.visit import Visit
from loop.types import check_request
from storage import turns
from storage.tables import ChatSession, Turn


async def claim(visit: Visit, text: str) -> bool:
    message, show = visit.message, visit.services.channel.show
    if message is None or message.message_id is None or not message.is_edit:
        return False
    at, edited, request = message.address, message.message_id, text.strip()
    answers = await visit.read(lambda db: turns.answers_to(db, visit.chat.id, at.topic_id, edited))
    if answers and answers[-1].request == request:
        return True  # Telegram also reports changes that leave the words alone.
    is_latest = bool(answers) and await visit.read(lambda db: _is_latest(db, answers[-1]))
    if not is_latest or request.startswith("/"):
        # Under the message's own key, so that a further edit adds no second notice.
        await show(
            at, f"edit:{edited}", plain_card(visit.words("chat.edit_not_read")), reply_to=edited
        )
        return True
    check_request(request)
    await stop_turns(visit, lambda _: [each.id for each in answers])
    await queue_turn(visit, Order(REPLY, request, again=answers[0]))
    for each in answers:
        await show(at, keys.turn_key(each.id), card_of())
    return True


def _is_latest(db: Session, turn: Turn) -> bool:
    is_open = turn.kind == REPLY and db.get_one(ChatSession, turn.session_id).active
    return is_open and turns.following(db, turn) is None
