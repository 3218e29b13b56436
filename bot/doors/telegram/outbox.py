"""The conversation's channel to Telegram. Any process may write to it; the receiver sends."""

from collections.abc import Callable
from functools import partial

from bot.core.cards import Card
from bot.core.ports import Address, Urgency
from storage import Database
from storage.delivery import outbox
from storage.delivery.outbox import Rank


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.on_due: Callable[[int, Rank], None] | None = None
        """Spares a dispatcher in this process the wait for its next look at the table."""

    async def show(
        self,
        address: Address,
        key: str,
        card: Card,
        *,
        urgency: Urgency = Urgency.REPLY,
        reply_to: int | None = None,
    ) -> None:
        slot = outbox.Slot(address.chat_id, address.topic_id, key)
        payload, final = card.model_dump(mode="json"), urgency is Urgency.REPLY
        if card.preview:
            put = partial(outbox.put_preview, first=card.preview == 1)
        else:
            put = partial(outbox.put, final=final, reply_to=reply_to, background=card.background)
        rank = await self._database.transact(lambda db: put(db, slot, payload))
        if rank is not None and self.on_due:
            self.on_due(address.chat_id, rank)
