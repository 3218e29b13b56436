"""/allow and /deny: the owner lets people in and shuts them out. Bare, they list who is who."""

from sqlmodel import Session

from bot.core.access import SHARED_NAMES, named_owner, names_of
from bot.core.cards import card_of, titled
from bot.core.ending import stop_turns
from bot.core.keys import number_in
from bot.core.visit import Visit
from bot.settings import read_users
from loop.types import BadInputError
from storage import members, turns
from storage.tables import Role

_LONGEST_NAME = 33


async def allow(visit: Visit, text: str) -> None:
    if not text:
        return await _show_everyone(visit)
    names = await _decide(visit, text, Role.ALLOWED)
    return await visit.say("door.allowed", names=", ".join(names))


async def deny(visit: Visit, text: str) -> None:
    if not text:
        return await _show_everyone(visit)
    names = await _decide(visit, text, Role.DENIED)
    await stop_turns(visit, lambda db: turns.unfinished_of_senders(db, names))
    return await visit.say("door.denied", names=", ".join(names))


async def _decide(visit: Visit, text: str, role: Role) -> list[str]:
    names = _names_in(text)
    if role is Role.ALLOWED and not SHARED_NAMES.isdisjoint(names):
        raise BadInputError("shared_id")

    def decide(db: Session) -> None:
        if not _owners_names(db, visit).isdisjoint(names):
            raise BadInputError("owner_stays")
        for name in names:
            members.decide(db, name, role)

    await visit.once(decide)
    return names


def _names_in(text: str) -> list[str]:
    """A bare word is not taken for a name: "/allow my friend" must not let @friend in."""
    try:
        names = read_users(text)
    except ValueError:
        names = []
    named = [name for name in names if name.startswith("@") and len(name) <= _LONGEST_NAME]
    ids = [str(int(name)) for name in names if number_in(name.removeprefix("-"))]
    if not names or len(named) + len(ids) < len(names) or len(named) != text.count("@"):
        raise BadInputError("door_usage")
    return list(dict.fromkeys(ids + named))


def _owners_names(db: Session, visit: Visit) -> frozenset[str]:
    by_link = [member.name for member in members.everyone(db) if member.role is Role.OWNER]
    named = named_owner(visit.services.allowed_users)
    return names_of(visit.contact.sender).union([named] if named else by_link)


async def _show_everyone(visit: Visit) -> None:
    words, listed = visit.words, visit.services.allowed_users
    roles = dict.fromkeys(listed, Role.ALLOWED)
    roles |= {member.name: member.role for member in await visit.read(members.everyone)}
    if owner := named_owner(listed):
        roles = {name: Role.ALLOWED if role is Role.OWNER else role for name, role in roles.items()}
        roles[owner] = Role.OWNER
    blocks = []
    for role in Role:
        names = [
            words("door.all") if name == "*" else name for name in roles if roles[name] is role
        ]
        blocks.append(titled(words(f"door.role.{role}"), [[", ".join(names)]] if names else []))
    await visit.show(card_of(*blocks, [words("notice.door_usage")]))
