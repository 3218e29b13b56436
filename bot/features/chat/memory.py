"""/remember and /memory: a chat's standing preferences, and its session's summary."""

from sqlmodel import Session

from bot.core.cards import Card, button, card_of, in_rows, italic, titled
from bot.core.keys import number_in
from bot.core.visit import Visit
from loop.types import BadInputError
from storage import memories, sessions
from storage.columns import storable

# All of them go into every prompt, and their list fits one message.
MOST_MEMORIES = 12
MOST_CHARACTERS = 300

_LIMITS = {"most": MOST_MEMORIES, "limit": MOST_CHARACTERS}


async def remember(visit: Visit, text: str) -> None:
    text = storable(" ".join(text.split()))
    if not text:
        raise BadInputError("remember_usage", **_LIMITS)
    if len(text) > MOST_CHARACTERS:
        raise BadInputError("memory_too_long", found=len(text), **_LIMITS)

    def add(db: Session) -> str:
        kept = memories.of_chat(db, visit.chat.id)
        if text.casefold() in map(str.casefold, kept):
            return "memory.known"
        if len(kept) >= MOST_MEMORIES:
            raise BadInputError("memory_full", **_LIMITS)
        memories.add(db, visit.chat.id, text)
        return "memory.added"

    await visit.say(await visit.once(add), text=text)


async def run(visit: Visit, text: str) -> None:
    match text.lower().split():
        case [] | ["list"]:
            pass
        case ["clear"] | ["delete", "all"]:
            await visit.once(lambda db: _delete(db, visit.chat.id, None))
        case ["delete", *numbers] if numbers:
            await visit.once(lambda db: _delete(db, visit.chat.id, numbers))
        case _:
            raise BadInputError("memory_usage")
    await visit.show(await _card(visit))


async def press(visit: Visit, argument: str) -> str:
    """A button holds the row's id, since the numbers shift as the list changes."""
    memory_id = number_in(argument) or 0
    removed = await visit.once(lambda db: memories.remove(db, visit.chat.id, memory_id))
    await visit.replace(await _card(visit))
    return visit.words("memory.deleted" if removed else "memory.gone")


def _delete(db: Session, chat_id: int, numbers: list[str] | None) -> None:
    """By their numbers in the list; all of them where none are given."""
    listed = dict(enumerate(memories.listed(db, chat_id), 1))
    wanted = [number_in(each.rstrip(",")) or 0 for each in numbers] if numbers else list(listed)
    if not listed.keys() >= set(wanted):
        raise BadInputError("no_such_memory")
    for number in wanted:
        memories.remove(db, chat_id, listed[number].id)


async def _card(visit: Visit) -> Card:
    words = visit.words
    listed = list(enumerate(await visit.read(lambda db: memories.listed(db, visit.chat.id)), 1))
    text = await visit.read(lambda db: sessions.active_summary(db, visit.chat.id, visit.topic_id))
    about = [italic(words("memory.about_summary"))]
    summary = [titled(words("memory.summary"), [[text]]), about] if text else []
    if not listed:
        return card_of([words("memory.none")], *summary)
    title = words("memory.title", count=len(listed), **_LIMITS)
    buttons = [button(words("memory.delete", number=n), "memory", each.id) for n, each in listed]
    return card_of(
        titled(title, [[f"{number}. {each.text}"] for number, each in listed]),
        [words("memory.about")],
        *summary,
        buttons=in_rows(buttons, 3),
    )
