"""Puts an update into the conversation's terms."""

from collections.abc import Sequence
from functools import partial

from telegram import (
    Bot,
    CallbackQuery,
    Chat,
    ChatMember,
    InlineQuery,
    Message,
    MessageReactionUpdated,
    Update,
    User,
)
from telegram.constants import CallbackQueryLimit, ChatAction

from bot.core import keys
from bot.core.access import Access, access_of
from bot.core.conversation import Conversation
from bot.core.ports import Address, Incoming, Press, Quoted, Sender
from bot.doors.telegram import update_fields
from bot.doors.telegram.actions import messages_in
from bot.doors.telegram.client import optional
from bot.doors.telegram.dispatcher import Dispatcher
from bot.doors.telegram.incoming import Downloads, own_words, with_content
from bot.doors.telegram.inline_mode import answer_inline
from bot.doors.telegram.update_fields import sender_of
from loop.types import BadInputError
from storage import Database
from storage.delivery import outbox


class Adapter:
    def __init__(
        self, bot: Bot, database: Database, conversation: Conversation, dispatcher: Dispatcher
    ) -> None:
        self._bot = bot
        self._database = database
        self._conversation = conversation
        self._dispatcher = dispatcher
        self._downloads = Downloads(listens=conversation.services.transcriber is not None)

    async def handle(self, updates: Sequence[Update], comment: Sequence[Update] = ()) -> None:
        """Handle one action. A `comment` belongs to it, and was taken for a message of its own."""
        key, query = update_fields.key_of(updates[0]), updates[0].callback_query
        messages = messages_in(updates)
        if query and query.message:
            self._dispatcher.unblock(query.message.chat.id)
            await self._press(key, query, query.message.chat, query.message.message_id)
        elif reaction := updates[0].message_reaction:
            await self._react(key, reaction, update_fields.vote_in(updates[0]))
        elif edit := updates[0].edited_message:
            assert edit.from_user
            words = await self._words(key, edit.from_user, [edit])
            await self._conversation.receive(words.model_copy(update={"is_edit": True}))
        elif ids := update_fields.migration(messages[0]):
            await self._move(*ids)
        elif author := messages[0].from_user:
            self._dispatcher.unblock(messages[0].chat_id)
            incoming = await self._incoming(key, author, [*comment, *updates])
            if comment:
                await self._conversation.take_back(update_fields.key_of(comment[0]), incoming)
            await self._conversation.receive(incoming)

    def is_transcribing(self, chat_id: int) -> bool:
        return any(at.chat_id == chat_id for at, _ in self._conversation.services.transcribing)

    async def answer_inline(self, query: InlineQuery) -> None:
        await answer_inline(self._conversation.services, query)

    async def show_typing(self, message: Message) -> None:
        """Bridges the moments until a status can be shown: a download, or the rest of a paste."""
        topic_id = update_fields.address_of(message.chat, message).topic_id
        show = partial(message.chat.send_action, ChatAction.TYPING, topic_id or None)
        await optional("show typing", show, attempts=1)

    async def _move(self, old_chat_id: int, new_chat_id: int) -> None:
        await self._conversation.move_chat(old_chat_id, new_chat_id)
        await self._database.transact(lambda db: outbox.move(db, old_chat_id, new_chat_id))
        due = await self._database.read(lambda db: outbox.ranks(db, new_chat_id))
        for chat_id, rank in due.items():
            self._dispatcher.announce(chat_id, rank)

    async def _words(self, key: str, author: User, messages: Sequence[Message]) -> Incoming:
        message, text = messages[0], own_words(self._bot.bot, messages)
        return Incoming(
            key=key,
            address=update_fields.address_of(message.chat, message),
            sender=await self._author(author, message),
            in_group=message.chat.type != Chat.PRIVATE,
            text=text,
            message_id=message.message_id,
            is_joined=text != own_words(self._bot.bot, [message]),
        )

    async def _incoming(self, key: str, author: User, updates: Sequence[Update]) -> Incoming:
        messages, me = messages_in(updates), self._bot.bot
        message, incoming = messages[0], await self._words(key, author, messages)
        services, would_download = self._conversation.services, update_fields.bring_a_file(messages)
        if would_download and Access.ALLOWED not in await access_of(services, incoming):
            return incoming  # Nothing is downloaded for a stranger.
        try:
            incoming = incoming.model_copy(update={"quoted": await self._quoted(message)})
        except BadInputError as error:
            return incoming.model_copy(update={"unreadable": error.notice})
        return await with_content(incoming, me, updates, self._downloads)

    async def _author(self, user: User, message: Message) -> Sender:
        chat, mask = message.chat, message.sender_chat
        if mask:
            # An anonymous admin, or a channel. Their `user` is one and the same in all groups.
            return Sender(id=mask.id, username=mask.username or "", is_admin=mask == chat)
        return sender_of(user, await self._is_admin(chat, user))

    async def _quoted(self, message: Message) -> Quoted | None:
        target = update_fields.replied_to(message)
        if target is None:
            return Quoted(text=message.quote.text) if message.quote else None
        ours = target.from_user == self._bot.bot
        slot = await self._slot(message.chat_id, target.message_id) if ours else None
        as_typed = ours or update_fields.command_in(target)
        text = update_fields.text_of(target) if as_typed else update_fields.markdown_of(target)
        return Quoted(
            text=message.quote.text if message.quote else text,
            file=await self._downloads.file_of(target),
            recording=await self._downloads.recording_of(target),
            card_key=slot.key if slot else None,
        )

    async def _press(self, key: str, query: CallbackQuery, chat: Chat, message_id: int) -> None:
        address = update_fields.address_of(chat, query.message)
        slot = await self._slot(chat.id, message_id)
        press = Press(
            key=key,
            # Of an old message Telegram tells too little to show its topic.
            address=address.model_copy(update={"topic_id": slot.topic_id}) if slot else address,
            sender=sender_of(query.from_user, await self._is_admin(chat, query.from_user)),
            in_group=chat.type != Chat.PRIVATE,
            data=query.data or "",
            is_on_record=slot is not None,
            card_key=slot.key if slot else None,
        )
        toast = await self._conversation.press(press) or ""
        limit = CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH
        answer = partial(query.answer, toast if len(toast) <= limit else f"{toast[: limit - 1]}…")
        await optional("answer a tap", answer, attempts=1)  # That works only for a few seconds.
        if slot is None and isinstance(query.message, Message) and _is_status(query.message):
            await _clear_spare(query.message)

    async def _react(self, key: str, reaction: MessageReactionUpdated, vote: str | None) -> None:
        """A thumb on one of our replies is a press of its button, and gets no answer."""
        chat, slot = reaction.chat, await self._slot(reaction.chat.id, reaction.message_id)
        if slot and reaction.user and (turn_id := keys.turn_of(slot.key)):
            in_group = chat.type != Chat.PRIVATE
            press = Press(
                key=key,
                address=Address(platform="telegram", chat_id=chat.id, topic_id=slot.topic_id),
                sender=sender_of(reaction.user, is_admin=not in_group),
                in_group=in_group,
                data=f"vote:{turn_id}:{vote}",
            )
            await self._conversation.press(press)

    async def _slot(self, chat_id: int, message_id: int) -> outbox.Slot | None:
        find = partial(outbox.slot_of, chat_id=chat_id, message_id=message_id)
        if slot := await self._database.read(find):
            return slot
        await self._dispatcher.settled(chat_id)
        return await self._database.read(find)

    async def _is_admin(self, chat: Chat, user: User) -> bool:
        if chat.type == Chat.PRIVATE:
            return True

        async def status() -> object:
            who = {"chat_id": chat.id, "user_id": user.id}
            return (await self._bot.do_api_request("getChatMember", who))["status"]

        found = await optional(f"look up who runs chat {chat.id}", status)
        return found in (ChatMember.OWNER, ChatMember.ADMINISTRATOR)


def _is_status(message: Message) -> bool:
    """By the Stop button that it really has, since the data of a press can be forged."""
    rows = message.reply_markup.inline_keyboard if message.reply_markup else ()
    return any(str(each.callback_data).startswith("cancel:") for row in rows for each in row)


async def _clear_spare(status: Message) -> None:
    """Delete a status whose send seemed to fail and was repeated: nothing will update this copy."""
    if not await optional("delete a spare status", status.delete):
        await optional("take off a spare Stop button", status.edit_reply_markup)
