"""Ends a turn, and shows its ending from what is stored, so that it reads the same every time."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import timedelta

from sqlmodel import Session

from bot.catalogue import Words
from bot.core import keys
from bot.core.cards import Card, button, card_of, plain_card
from bot.core.ports import Address
from bot.core.services import Services
from bot.core.visit import Visit
from loop.records import Outcome, Status, best_round
from storage import chats, outcomes, turns
from storage.statements import get
from storage.tables import Chat, Turn, TurnState

# An edit makes no sound, and after this long the user has put the phone away.
_RING_AFTER = timedelta(seconds=20)


def address_of(turn: Turn, chat: Chat) -> Address:
    return Address(platform=chat.platform, chat_id=chat.external_id, topic_id=turn.topic_id)


def finish(db: Session, services: Services, turn: Turn, outcome: Outcome) -> None:
    """Store the outcome of a turn that is locked and unfinished."""
    outcomes.finish(db, turn, outcome, services.now())
    services.kinds[turn.kind].keep(db, turn, outcome)


def cancel(db: Session, services: Services, turn_id: int) -> bool:
    """End a turn with its best draft so far. False if it has ended already."""
    turn = outcomes.lock_unfinished(db, turn_id)
    if turn is None:
        return False
    so_far = outcomes.outcome_of(db, turn)
    best = best_round(so_far.rounds)
    ending = {"status": Status.CANCELLED, "best_round": best.number if best else None}
    finish(db, services, turn, so_far.model_copy(update=ending))
    return True


def why_no_answer(words: Words, turn: Turn) -> str | None:
    """None for a turn that has a result."""
    if turn.finished_at is None:
        return words(f"chat.{turn.state}")
    if turn.notice:
        return words("chat.broken", cause=words.notice(turn.notice))
    if turn.state is TurnState.BROKEN and turn.failure:
        return words("chat.broken", cause=words.failure(turn.failure))
    if turn.state is TurnState.CANCELLED and turn.best_round is None:
        return words("chat.stopped_without_draft")
    return None


async def show_ending(services: Services, turn_id: int) -> None:
    """Show the turn's card, and after a long wait a new message that makes the phone ring."""
    shown = await show_card(services, turn_id, may_wait=True)
    if shown is None:
        return
    turn, address = shown
    if (
        address.platform == "telegram"
        and _took_long(turn)
        and not await _is_followed(services, turn)
    ):
        ready = plain_card(Words(turn.language)(f"chat.ring.{turn.state}"))
        ready = ready.model_copy(update={"background": services.is_one_of_many(turn)})
        await services.channel.show(address, keys.ready_key(turn.id), ready, reply_to=turn.reply_to)


async def show_card(
    services: Services, turn_id: int, *, may_wait: bool = False
) -> tuple[Turn, Address] | None:
    """Show an ended turn's card as it now stands. None if the chat was erased meanwhile."""

    def read(db: Session) -> tuple[Turn, Chat, Outcome] | None:
        turn = get(db, Turn, turn_id)
        return (turn, chats.of_turn(db, turn), outcomes.outcome_of(db, turn)) if turn else None

    found = await services.database.read(read)
    if found is None:
        return None
    turn, chat, outcome = found
    for outdated in services.kinds[turn.kind].changed(turn):
        await show_card(services, outdated)
    address = address_of(turn, chat)
    # A card may scan a poem, or compare two long texts.
    card = await asyncio.to_thread(_card, services, Words(turn.language), turn, outcome)
    card = card.model_copy(update={"background": may_wait and services.is_one_of_many(turn)})
    await services.channel.show(address, keys.turn_key(turn.id), card, reply_to=turn.reply_to)
    attach = services.kinds[turn.kind].attachment
    if file := await asyncio.to_thread(attach, Words(turn.language), outcome):
        await services.channel.show(address, keys.file_key(turn.id), file, reply_to=turn.reply_to)
    return turn, address


async def _is_followed(services: Services, turn: Turn) -> bool:
    if not services.kinds[turn.kind].comes_in_batches:
        return False
    return await services.database.read(lambda db: turns.is_followed_by_its_kind(db, turn))


def _card(services: Services, words: Words, turn: Turn, outcome: Outcome) -> Card:
    if why := why_no_answer(words, turn):
        # What was refused as bad input would only be refused again.
        worth_retrying = turn.notice is None or turn.notice.code == "turn_broke"
        retry = [button(words("button.retry"), "retry", turn.id)] if worth_retrying else []
        return card_of([why], buttons=[retry])
    return services.kinds[turn.kind].card(words, turn, outcome)


def _took_long(turn: Turn) -> bool:
    if turn.finished_at is None or turn.state is TurnState.CANCELLED:
        return False
    return turn.finished_at - turn.created_at > _RING_AFTER


async def stop_turns(visit: Visit, find: Callable[[Session], Sequence[int]]) -> None:
    """Cancel the turns that `find` gives, all in one transaction."""
    services = visit.services

    def cancel_all(db: Session) -> list[int]:
        return [turn_id for turn_id in find(db) if cancel(db, services, turn_id)]

    await unqueue(services, await services.database.transact(cancel_all))


async def unqueue(services: Services, cancelled: Sequence[int]) -> None:
    """Show each turn's ending and stop its work, newest first, so that none starts meanwhile."""
    for turn_id in reversed(cancelled):
        # In this order: after a crash, a turn that is still queued shows its ending itself.
        await show_ending(services, turn_id)
        await services.turns.cancel(turn_id)
