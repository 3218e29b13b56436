"""Tells the owner, in their private chat, what users cannot mend."""

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.access import named_owner
from bot.core.cards import plain_card
from bot.core.ports import Address
from bot.core.services import Services
from loop.model import Failure
from storage import chats, members


async def tell_of_outage(services: Services, failure: Failure) -> None:
    def find(db: Session) -> tuple[int, str | None] | None:
        owner = members.owners_id(db, named_owner(services.allowed_users))
        chat = chats.find(db, "telegram", owner) if owner else None
        return (owner, chat.language if chat else None) if owner else None

    if found := await services.database.read(find):
        words, fallback = Words(found[1] or "en"), services.outages.fallback
        text = words(
            "chat.outage.on_fallback" if fallback else "chat.outage.waiting",
            model=failure.model,
            cause=words.failure(failure),
            fallback=fallback.name if fallback else "",
        )
        # One key to an hour, so that several workers, or a model that comes and goes, ring once.
        key = f"outage:{services.now():%Y-%m-%dT%H}"
        address = Address(platform="telegram", chat_id=found[0])
        await services.channel.show(address, key, plain_card(text))
