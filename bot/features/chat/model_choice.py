"""/model: chooses the chat's writer from those that the operator lists."""

from hashlib import blake2b

from bot.core.cards import Card, bold, button, card_of, marked, shortened
from bot.core.visit import Visit
from loop.types import BadInputError
from storage import chats
from storage.tables import Chat


async def run(visit: Visit, text: str) -> None:
    if typed := text.strip().casefold():
        names = {"default": _names(visit)[0]} | {name.casefold(): name for name in _names(visit)}
        if typed not in names:
            listed = ", ".join(_names(visit))
            raise BadInputError("unlisted_model", name=shortened(text, 60), models=listed)
        await _choose(visit, names[typed])
    await visit.show(await _card(visit))


async def press(visit: Visit, tag: str) -> None:
    name = next((each for each in _names(visit) if _tag(each) == tag), None)
    if name is None:
        raise BadInputError("stale_button")
    await _choose(visit, name)
    await visit.replace(await _card(visit))


def _names(visit: Visit) -> list[str]:
    """The usual one first."""
    return list(dict.fromkeys([visit.services.loop.writer.name, *visit.services.writers]))


def _tag(name: str) -> str:
    """A hash for a button, since the name may not fit and its place in the list may change."""
    return blake2b(name.encode(), digest_size=6).hexdigest()


async def _choose(visit: Visit, name: str) -> None:
    chosen = None if name == _names(visit)[0] else name
    await visit.once(lambda db: chats.change(db, visit.chat.id, writer_model=chosen))


async def _card(visit: Visit) -> Card:
    chat = await visit.read(lambda db: db.get_one(Chat, visit.chat.id))
    words, loop, names = visit.words, visit.services.loop_with(chat.writer_model), _names(visit)
    title = [bold(words("writer.title", name=loop.writer.name))]
    if len(names) == 1:
        return card_of(title, [words("writer.only_one")])
    buttons = (
        [button(marked(name, name == loop.writer.name), "model", _tag(name))] for name in names
    )
    return card_of(title, [words("writer.about", judge=loop.judge_model.name)], buttons=buttons)
