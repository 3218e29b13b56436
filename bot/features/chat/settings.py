"""/settings: a chat's effort, rounds, pass mark, rhyme book, previews, language and time zone."""

from dataclasses import dataclass

from bot.catalogue import LANGUAGES, Words, words_for
from bot.core.cards import Button, Card, button, card_of, code, marked, titled
from bot.core.keys import number_in
from bot.core.visit import Visit
from loop.rubric import DEFAULT_PASS_PERCENT
from loop.types import MAX_ROUNDS, BadInputError, Effort, read_zone
from storage import chats
from storage.tables import Chat

_AUTOMATIC = "auto"


@dataclass(frozen=True)
class _Setting:
    column: str
    allowed: range | tuple[str, ...]
    offered: tuple[int | str, ...]


_BOOKS = ("新韵", "通韵")
_OLD_BOOKS = "平水韵"
_SWITCH = {"on": True, "off": False}
_SETTINGS = {
    "effort": _Setting("effort", tuple(Effort), tuple(Effort)),
    "rounds": _Setting("rounds", range(1, MAX_ROUNDS + 1), (1, 2, 3, 5)),
    "pass": _Setting("pass_percent", range(1, 101), (60, 70, 80, 90)),
    "rhyme": _Setting("rhyme_book", _BOOKS, (_OLD_BOOKS, *_BOOKS)),
    "previews": _Setting("previews", tuple(_SWITCH), tuple(_SWITCH)),
    "language": _Setting("language", LANGUAGES, (_AUTOMATIC, *LANGUAGES)),
}


async def run(visit: Visit, text: str) -> None:
    if text:
        name, _, value = " ".join(
            text.lower().replace("=", " ").replace("time zone", "timezone").split()
        ).partition(" ")
        if not await _change(visit, name, value.removeprefix("mark ").removeprefix("中华")):
            raise BadInputError("settings_usage", most=MAX_ROUNDS)
    await visit.show(await _card(visit))


async def press(visit: Visit, argument: str) -> None:
    name, _, value = argument.partition(":")
    if not await _change(visit, name, value):
        raise BadInputError("stale_button")
    await visit.replace(await _card(visit))


async def _change(visit: Visit, name: str, typed: str) -> bool:
    """False if there is no such setting or value."""
    if name == "timezone" and typed:
        zone = None if typed in {_AUTOMATIC, "default"} else read_zone(typed)
        await visit.once(lambda db: chats.change(db, visit.chat.id, timezone=zone))
        return True
    setting = _SETTINGS.get(name)
    value = (
        None
        if typed in {_AUTOMATIC, _OLD_BOOKS, "default"}
        else number_in(typed.rstrip("%")) or typed
    )
    if setting is None or (value is not None and value not in setting.allowed):
        return False
    change = {setting.column: _SWITCH.get(typed, value)}
    await visit.once(lambda db: chats.change(db, visit.chat.id, **change))
    return True


async def _card(visit: Visit) -> Card:
    chat, loop = await visit.read(lambda db: db.get_one(Chat, visit.chat.id)), visit.services.loop
    words = words_for(visit.contact.sender.language, chat.language)
    current: dict[str, object] = {
        "effort": chat.effort or loop.effort,
        "rounds": chat.rounds or loop.rounds,
        "pass": chat.pass_percent or loop.pass_percent or DEFAULT_PASS_PERCENT,
        "rhyme": chat.rhyme_book or _OLD_BOOKS,
        "previews": "off" if chat.previews is False else "on",
        "language": chat.language or _AUTOMATIC,
    }
    zone = chat.timezone or loop.timezone or visit.services.now().astimezone().tzname()
    explained = [
        titled(words(f"settings.{name}.title", value=value), [[words(f"settings.{name}.about")]])
        for name, value in (current | {"timezone": zone}).items()
    ]
    return card_of(
        *explained,
        [words("settings.typed"), "\n", code("/settings pass 85")],
        buttons=[_choices(words, name, value) for name, value in current.items()],
    )


def _choices(words: Words, name: str, current: object) -> list[Button]:
    labels = {
        value: words(f"settings.{name}.choice", value=value, count=value)
        for value in _SETTINGS[name].offered
    }
    return [
        button(marked(label, value == current), "settings", name, value)
        for value, label in labels.items()
    ]
