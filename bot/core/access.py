"""Who may do what."""

from enum import StrEnum

from sqlmodel import Session

from bot.core.ports import Contact, Sender
from bot.core.services import Services
from loop.types import Notice
from storage import members
from storage.tables import Role

SHARED_NAMES = frozenset({"1087968824", "@groupanonymousbot", "136817688", "@channel_bot"})
"""Telegram's stand-ins for every anonymous admin and every channel. They can shut all of those
out, and never let one in."""


class Access(StrEnum):
    ANYONE = "anyone"
    CHAT_ADMIN = "chat_admin"
    """In a private chat, or an admin of the group, even if not allowed to use the bot."""
    ALLOWED = "allowed"
    """May spend the operator's key."""
    GROUP_ADMIN = "group_admin"
    """Allowed and, in a group, one of its admins."""
    OWNER = "owner"


async def access_of(services: Services, contact: Contact) -> frozenset[Access]:
    return await services.database.read(lambda db: access_in(db, services, contact))


def access_in(db: Session, services: Services, contact: Contact) -> frozenset[Access]:
    return _granted(contact, services.allowed_users, _role_of(db, contact.sender))


def is_owner(db: Session, services: Services, sender: Sender) -> bool:
    at_terminal = sender.id == 0
    return at_terminal or _owns(sender, services.allowed_users, _role_of(db, sender))


def _owns(sender: Sender, allowed_users: tuple[str, ...], role: Role | None) -> bool:
    named = named_owner(allowed_users)
    return named in names_of(sender) if named else role is Role.OWNER


def _role_of(db: Session, sender: Sender) -> Role | None:
    role = members.role_of(db, names_of(sender))
    if role is None and sender.id < 0 and members.role_of(db, SHARED_NAMES) is Role.DENIED:
        return Role.DENIED
    return role


def _granted(
    contact: Contact, allowed_users: tuple[str, ...], role: Role | None
) -> frozenset[Access]:
    """The owner sits at the terminal, or is named first in the settings, or else opened the link.

    For anyone else, the `role` that the owner gave them goes before the settings.
    """
    if contact.address.platform == "terminal":
        return frozenset(Access)
    names, owns = names_of(contact.sender), _owns(contact.sender, allowed_users, role)
    listed = not (names | {"*"}).isdisjoint(allowed_users)
    allowed = owns or (role is not Role.DENIED if role else listed)
    is_admin = contact.sender.is_admin or not contact.in_group
    holds = {
        Access.ANYONE: True,
        Access.CHAT_ADMIN: is_admin,
        Access.ALLOWED: allowed,
        Access.GROUP_ADMIN: allowed and is_admin,
        Access.OWNER: owns,
    }
    return frozenset(access for access in Access if holds[access])


def refusal(
    contact: Contact, allowed_users: tuple[str, ...], held: frozenset[Access], needed: Access
) -> Notice:
    if needed is Access.CHAT_ADMIN:
        return Notice(code=f"only_for_{Access.GROUP_ADMIN}")
    if Access.ALLOWED in held:
        return Notice(code=f"only_for_{needed}")
    owner = named_owner(allowed_users)
    code = "not_allowed_ask" if owner.startswith("@") else "not_allowed"
    code = "not_allowed_anonymous" if contact.sender.id < 0 else code
    return Notice(code=code, values={"id": contact.sender.id, "owner": owner})


def names_of(sender: Sender) -> frozenset[str]:
    return frozenset({str(sender.id), f"@{sender.username.lower()}"})


def named_owner(allowed_users: tuple[str, ...]) -> str:
    return next((user for user in allowed_users if user != "*"), "")
