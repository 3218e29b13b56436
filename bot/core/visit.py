"""One message or button press, and the commands that answer one."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar
from zlib import crc32

from sqlmodel import Session

from bot.catalogue import Words
from bot.core import keys
from bot.core.access import Access
from bot.core.cards import Card, File, plain_card
from bot.core.ports import Contact, Incoming, Press, Quoted
from bot.core.services import Services
from loop.types import BadInputError, Notice
from redraft.documents import read_document
from storage import receipts, turns
from storage.tables import Chat, Turn

T = TypeVar("T")


@dataclass(frozen=True)
class Visit:
    """What a handler is given: the message or press, its chat, and the ways to answer."""

    services: Services
    contact: Contact
    chat: Chat
    words: Words
    access: frozenset[Access]

    @property
    def topic_id(self) -> int:
        return self.contact.address.topic_id

    @property
    def message(self) -> Incoming | None:
        """None for a button press."""
        return self.contact if isinstance(self.contact, Incoming) else None

    @property
    def file(self) -> File | None:
        return self.message.file if self.message else None

    @property
    def parts(self) -> tuple[Incoming, ...]:
        """The items of an album and the forwards, or else the one message."""
        return self.message.parts or (self.message,) if self.message else ()

    @property
    def quoted(self) -> Quoted | None:
        return self.message.quoted if self.message else None

    @property
    def reply_to(self) -> int | None:
        return reply_target(self.contact)

    async def show(self, card: Card, part: str = "") -> None:
        """Answer with a new card. Each further card of one answer needs a `part` of its own."""
        key = keys.answer_key(self.contact) + (part and f":{part}")
        await self.services.channel.show(self.contact.address, key, card, reply_to=self.reply_to)

    async def say(self, key: str, /, **values: object) -> None:
        await self.show(plain_card(self.words(key, **values)))

    async def replace(self, card: Card) -> None:
        """Replace the card whose button was pressed. A turn's reply stays, and the card is new."""
        key = self.contact.card_key if isinstance(self.contact, Press) else None
        if key and keys.turn_of(key) is None:
            await self.services.channel.show(self.contact.address, key, card)
        else:
            await self.show(card)

    async def read(self, work: Callable[[Session], T]) -> T:
        return await self.services.database.read(work)

    async def once(self, work: Callable[[Session], T]) -> T:
        """Make this visit's one change, with the chat locked. `work` returns a plain JSON value."""
        return await self.services.database.transact(
            lambda db: receipts.once(db, self.chat.id, self.contact.key, work)
        )

    async def turn(self, argument: str) -> Turn:
        """The turn that a button names, if it is this chat's."""
        turn_id = keys.number_in(argument) or 0
        turn = await self.read(lambda db: turns.find(db, self.chat.id, turn_id))
        if turn is None:
            raise BadInputError("no_such_turn")
        return turn

    async def quoted_turn(self) -> Turn | None:
        """The turn whose card this message replies to."""
        turn_id = keys.turn_of(self.quoted.card_key) if self.quoted else None
        if turn_id is None:
            return None
        return await self.read(lambda db: turns.find(db, self.chat.id, turn_id))


def reply_target(contact: Contact) -> int | None:
    """In a group, an answer points at the message that it answers."""
    return contact.message_id if isinstance(contact, Incoming) and contact.in_group else None


@dataclass(frozen=True)
class Command:
    """A slash command, its buttons, or both. To refuse, a handler raises `BadInputError`.

    A handler can run twice for one message, so it makes its changes through `Visit.once`. It never
    waits for a model: what needs one is a turn.
    """

    name: str
    """The catalogues describe it under `command.<name>`, for /help and the menu."""
    group: str = "other"
    """Its heading in /help."""
    access: Access = Access.ALLOWED
    run: Callable[[Visit, str], Awaitable[None]] | None = None
    """Given the text after the command."""
    press: Callable[[Visit, str], Awaitable[str | None]] | None = None
    """Given the argument of a `cards.button`, which can be forged. May return a toast."""
    claim: Callable[[Visit, str], Awaitable[bool]] | None = None
    """Offered each plain message, in the registry's order. True if it took it."""
    uses_row_ids: bool = True
    """Its buttons hold database ids. After a restore those may name other rows, so are refused."""


async def with_file(visit: Visit, text: str, file: File | None) -> str:
    """A caption followed by its document's text. The user is told what was left out of that."""
    if file is None:
        return text.strip()
    document = await asyncio.to_thread(read_document, file.name, file.content)
    await tell_what_was_left_out(visit, file, document.notes)
    return f"{text}\n\n{document.text}".strip()


async def tell_what_was_left_out(visit: Visit, file: File, notes: Iterable[Notice]) -> None:
    if text := "\n".join(map(visit.words.notice, notes)):
        await visit.show(plain_card(text), f"notes-{crc32(file.content):x}")


def described(
    commands: Iterable[Command], words: Words, access: frozenset[Access]
) -> dict[str, str]:
    usable = [command for command in commands if command.run and command.access in access]
    return {command.name: words(f"command.{command.name}") for command in usable}
