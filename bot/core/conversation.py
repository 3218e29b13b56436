"""Takes messages and presses from a front door, and runs turns for it."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from typing import NamedTuple

from sqlmodel import Session

from bot.catalogue import Words, words_for
from bot.core import keys, running
from bot.core.access import Access, access_in, refusal
from bot.core.cards import card_of, plain_card
from bot.core.journal import Journal
from bot.core.ports import Contact, Incoming, Press
from bot.core.services import Services
from bot.core.visit import Command, Visit, described, reply_target
from bot.core.voice import transcribed
from bot.logs import logging_turn
from loop.calls import StepRunner
from loop.types import BadInputError, Notice
from storage import chats, outcomes
from storage.tables import Chat, Receipt

# Chinese puts no space after a word, and so none after a command.
_COMMAND = re.compile(
    r"/(?P<name>[A-Za-z0-9_]{1,32})(?:\s+|$|(?P<glued>[：，]\s*|(?=[“‘\u2e80-\U0003ffff])))(?P<rest>.*)",
    re.DOTALL,
)


class _ChatAndAccess(NamedTuple):
    chat: Chat | None
    access: frozenset[Access]


class Conversation:
    """Keeps nothing in memory, so any process may take any call, and any call may be repeated."""

    def __init__(self, services: Services, commands: Mapping[str, Command]) -> None:
        self.services = services
        self.commands = commands

    async def receive(self, incoming: Incoming) -> None:
        """Answer a command, or store and queue a turn. Never waits for a model."""
        known = await self._look_up(incoming)
        try:
            await self._route(incoming, known)
        except BadInputError as error:
            card = plain_card(_words(incoming, known.chat).notice(error.notice))
            await self.services.channel.show(
                incoming.address, keys.answer_key(incoming), card, reply_to=reply_target(incoming)
            )

    async def take_back(self, key: str, whole: Incoming) -> None:
        """Undo the answer to an earlier message, which has proved to be the start of `whole`."""
        services, at = self.services, whole.address

        def remove_turn(db: Session) -> int | None:
            chat = chats.find(db, at.platform, at.chat_id)
            made = db.get(Receipt, (chat.id, key)) if chat else None
            turn_id = made.result if made else None
            turn = outcomes.lock_unfinished(db, turn_id) if type(turn_id) is int else None
            if turn is None or made is None or turn.chat_id != made.chat_id:
                return None
            db.delete(turn)
            return turn.id

        nothing = card_of()
        if turn_id := await services.database.transact(remove_turn):
            await services.channel.show(at, keys.turn_key(turn_id), nothing)
            await services.turns.cancel(turn_id)
        else:
            earlier = whole.model_copy(update={"key": key})
            await services.channel.show(at, keys.answer_key(earlier), nothing)

    async def press(self, press: Press) -> str | None:
        """Act on a button, and return a toast if there is one to show."""
        known = await self._look_up(press)
        name, _, argument = press.data.partition(":")
        command = self.commands.get(name)
        try:
            if command is None or command.press is None:
                raise BadInputError("stale_button")
            visit = await self._admit(press, known, command.access)
            if command.uses_row_ids and not press.is_on_record:
                raise BadInputError("stale_button")
            return await command.press(visit, argument)
        except BadInputError as error:
            return _words(press, known.chat).notice(error.notice)

    async def run_turn(
        self, turn_id: int, step: StepRunner, journal: Journal | None = None
    ) -> None:
        """Run a stored turn. Where `step` stores its results in a journal, pass that too."""
        with logging_turn(turn_id):
            await running.run(
                self.services, turn_id, step, journal or Journal(self.services, turn_id)
            )

    async def abandon_turn(self, turn_id: int, journal: Journal | None = None) -> None:
        """End a turn that cannot be run, and tell the user. One that has ended is left so."""
        with logging_turn(turn_id):
            await running.break_off(
                self.services, turn_id, journal, notice=Notice(code="turn_broke")
            )

    async def move_chat(self, old_chat_id: int, new_chat_id: int) -> None:
        await self.services.database.transact(
            lambda db: chats.move(db, "telegram", old_chat_id, new_chat_id)
        )

    def menu(self, language: str) -> dict[str, str]:
        """Each command's name and description, but for the owner's."""
        access = frozenset(Access) - {Access.OWNER}
        return described(self.commands.values(), Words(language), access)

    async def _route(self, incoming: Incoming, known: _ChatAndAccess) -> None:
        typed = None if incoming.is_edit else _COMMAND.fullmatch(incoming.text.strip())
        name = typed["name"].lower() if typed else ""
        command = self.commands.get(name)
        if typed and command and command.run:
            visit = await self._admit(incoming, known, command.access)
            await command.run(visit, typed["rest"])
        elif typed is None or (typed["glued"] is not None and not incoming.in_group):  # /etc是什么
            visit = await self._admit(incoming, known, Access.ALLOWED)
            await self._offer(*await transcribed(visit, incoming))
        elif not incoming.in_group:  # There it may be another bot's.
            nearest = get_close_matches(name, self.menu("en"), n=1)
            code = "misspelt_command" if nearest else "unknown_command"
            raise BadInputError(code, name=name, nearest="".join(nearest))

    async def _offer(self, visit: Visit, text: str) -> None:
        """A plain message goes to the first command that claims it."""
        for command in self.commands.values():
            claim = command.claim if command.access in visit.access else None
            if claim and await claim(visit, text):
                return

    async def _look_up(self, contact: Contact) -> _ChatAndAccess:
        at, database = contact.address, self.services.database

        def read(db: Session) -> _ChatAndAccess:
            chat = chats.find(db, at.platform, at.chat_id)
            return _ChatAndAccess(chat, access_in(db, self.services, contact))

        known = await database.read(read)
        chat = known.chat
        if chat and chat.blocked:  # It is heard from, so it has let the bot back in.
            await database.transact(lambda db: chats.change(db, chat.id, blocked=False))
        return known

    async def _admit(self, contact: Contact, known: _ChatAndAccess, needed: Access) -> Visit:
        chat, access = known
        unreadable = contact.unreadable if isinstance(contact, Incoming) else None
        if needed not in access:
            raise BadInputError.of(refusal(contact, self.services.allowed_users, access, needed))
        if unreadable:
            raise BadInputError.of(unreadable)
        at = contact.address
        chat = chat or await self.services.database.transact(
            lambda db: chats.find_or_add(db, at.platform, at.chat_id)
        )
        visit = Visit(self.services, contact, chat, _words(contact, chat), access)
        if visit.message and visit.message.left_out:
            notices = dict.fromkeys(map(visit.words.notice, visit.message.left_out))
            await visit.show(plain_card("\n".join(notices)), part="left_out")
        return visit


def _words(contact: Contact, chat: Chat | None) -> Words:
    return words_for(contact.sender.language, chat.language if chat else None)
