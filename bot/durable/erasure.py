"""Erases what is kept of a chat in order to run its turns and to deliver its messages."""

from bot.durable.turns import DurableTurns
from storage import Database
from storage.delivery import inbox, outbox, queue


async def erase_chat(database: Database, turns: DurableTurns, chat_id: int) -> None:
    """Stop a Telegram chat's turns, and erase what the queue, outbox and inbox have of it."""
    # Again and again, since a daily piece may fall due meanwhile.
    while queued := await database.read(lambda db: queue.of_chat(db, chat_id)):
        await turns.cancel(*queued)
    await turns.wait_for_workers()
    await database.transact(lambda db: outbox.erase(db, chat_id))
    await database.transact(lambda db: inbox.erase(db, chat_id))
