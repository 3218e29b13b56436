"""The one-time link that makes its opener the owner of a bot that lets nobody in."""

from secrets import token_urlsafe

from sqlmodel import Session

from bot.core.access import Access
from bot.core.services import Services
from bot.core.visit import Visit
from loop.types import BadInputError
from storage import members

_PREFIX = "owner-"


async def owner_link(services: Services, bot_name: str) -> str | None:
    """None where somebody is let in already. Earlier links stay good until one is opened."""
    code = _PREFIX + token_urlsafe(24)

    def add(db: Session) -> bool:
        wanted = not services.allowed_users and not members.has_owner(db)
        if wanted:
            members.add_link(db, code)
        return wanted

    added = await services.database.transact(add)
    return f"https://t.me/{bot_name}?start={code}" if added else None


def is_owner_code(text: str) -> bool:
    return text.startswith(_PREFIX)


async def claim(visit: Visit, code: str) -> None:
    if Access.OWNER in visit.access:
        return
    if visit.contact.in_group:  # An anonymous admin's id there is the same for everyone.
        raise BadInputError("owner_link_in_group")
    name = str(visit.contact.sender.id)
    # Not through `once`: when this is repeated they are the owner, and a wrong code leaves no row.
    if visit.services.allowed_users or not await visit.services.database.transact(
        lambda db: members.claim(db, code, name)
    ):
        raise BadInputError("owner_link_used")
