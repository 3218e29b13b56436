"""What an update says, and whether it is meant for the bot. No I/O."""

import re
from collections.abc import Sequence

from telegram import Audio, Chat, Document, Message, MessageEntity, Update, User, VideoNote, Voice
from telegram.ext import filters

from bot.core.ports import Address, Sender
from bot.doors.telegram import formatting
from loop.types import Notice

_GENERAL_TOPIC = 1
_VOTES = {"👍": "up", "👎": "down"}
_COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?(?![\w/@])", re.ASCII)
_ORIGINS = ("sender_user", "sender_user_name", "sender_chat", "chat")
_UNREADABLE = {
    "telegram_sticker": ("sticker", "dice"),
    "telegram_video": ("video", "animation", "story", "paid_media"),
}


def key_of(update: Update) -> str:
    """The same for a repeat of an update. Its id alone would not do: ids can start again."""
    if message := update.message or update.edited_message or update.message_reaction:
        return f"{update.update_id}-{message.message_id}-{message.date.timestamp():.0f}"
    return f"{update.update_id}-{update.callback_query.id if update.callback_query else ''}"


def address_of(chat: Chat, message: object) -> Address:
    """Only forums have topics: the thread id of an ordinary group's reply is not one."""
    in_topic = isinstance(message, Message) and message.is_topic_message
    topic_id = getattr(message, "message_thread_id", None) if in_topic else None
    topic_id = 0 if topic_id in (None, _GENERAL_TOPIC) else topic_id
    return Address(platform="telegram", chat_id=chat.id, topic_id=topic_id)


def sender_of(user: User, is_admin: bool) -> Sender:
    language = user.language_code or ""
    return Sender(id=user.id, username=user.username or "", language=language, is_admin=is_admin)


def text_of(message: Message) -> str:
    """As it was typed. A rich message has no such text, and gives its Markdown."""
    if rich := message.api_kwargs.get("rich_message"):
        return formatting.rich_as_markdown(rich)
    return message.text or message.caption or ""


def markdown_of(message: Message) -> str:
    return formatting.with_entities(text_of(message), message.entities or message.caption_entities)


def origin_of(message: Message) -> str:
    """Who wrote a forwarded message. Empty for one that is not forwarded."""
    origin = message.forward_origin
    if origin is None:
        return ""
    source = next(
        (getattr(origin, name) for name in _ORIGINS if getattr(origin, name, None)), "Telegram"
    )
    if isinstance(source, Chat):
        return source.effective_name or str(source.id)
    return source.full_name if isinstance(source, User) else source


def command_in(message: Message) -> str:
    """Its name, or nothing. A forward is someone else's words, and so never a command."""
    command = None if message.forward_origin else _COMMAND.match(text_of(message))
    return command["name"].lower() if command else ""


def document_in(message: Message) -> Document | None:
    """Its file, or the first of those inside a rich message."""
    inside = formatting.documents_in(message.api_kwargs.get("rich_message", {}))
    if inside:
        return Document.de_json(dict(inside[0]), message.get_bot())
    return message.document


def has_file(message: Message) -> bool:
    return bool(document_in(message) or message.photo or recording_in(message))


def bring_a_file(messages: Sequence[Message]) -> bool:
    """Whether any of the messages has a file, or replies to one that has."""
    replied_to = (each.reply_to_message for each in messages)
    return any(each and has_file(each) for each in (*messages, *replied_to))


def recording_in(message: Message) -> Voice | Audio | VideoNote | None:
    return message.voice or message.audio or message.video_note


def unreadable(message: Message) -> Notice | None:
    """Why the message cannot be used, such as being a sticker; None if it can be."""
    for code, kinds in _UNREADABLE.items():
        if any(getattr(message, kind, None) for kind in kinds):
            return Notice(code=code)
    return None if text_of(message) or has_file(message) else Notice(code="telegram_not_text")


def left_out(message: Message) -> Notice | None:
    """What is passed over in a message that is read all the same."""
    rich = message.api_kwargs.get("rich_message", {})
    has_more = formatting.has_media(rich) or len(formatting.documents_in(rich)) > 1
    return Notice(code="telegram_rich_media") if has_more else None


def replied_to(message: Message) -> Message | None:
    """The message that it replies to. A topic's opening message, Telegram's default, is none."""
    target = message.reply_to_message
    return None if target is None or target.forum_topic_created else target


def migration(message: Message) -> tuple[int, int] | None:
    """The old and the new id of a group that has become a supergroup."""
    if message.migrate_to_chat_id:
        return message.chat_id, message.migrate_to_chat_id
    if message.migrate_from_chat_id:
        return message.migrate_from_chat_id, message.chat_id
    return None


def vote_in(update: Update) -> str | None:
    """The vote that a named user's change of reactions stands for. Other emoji say nothing."""
    change = update.message_reaction
    if change is None or change.user is None:
        return None
    before, after = (
        {_VOTES[emoji] for each in reactions if (emoji := getattr(each, "emoji", "")) in _VOTES}
        for reactions in (change.old_reaction, change.new_reaction)
    )
    # Premium users can hold both thumbs at once: the new one counts.
    return None if before == after else min(after - before or after, default="none")


def is_for(me: User, message: Message) -> bool:
    """Whether the bot should answer: in a group, only commands, mentions and replies to it."""
    author = message.from_user
    if (
        author is None
        or message.is_automatic_forward
        or (author.is_bot and not message.sender_chat)
        or message.via_bot == me  # One of our own inline results.
        or filters.StatusUpdate.ALL.check_update(Update(0, message))
    ):
        return False
    if message.chat.type == Chat.PRIVATE:
        return True
    if message.forward_origin:
        return False
    if command := _COMMAND.match(text_of(message)):
        return (command["bot"] or me.name[1:]).lower() == me.name[1:].lower()
    target = replied_to(message)
    return bool(target and target.from_user == me) or _mentions(me, message)


def without_name(me: User, text: str) -> str:
    name = rf"{re.escape(me.name)}(?!\w)"
    text = re.sub(rf"^(/\w+){name}", r"\1", text, flags=re.ASCII | re.IGNORECASE)
    return re.sub(
        rf"(?<![\w/.]){name}[,:，：]? ?", "", text, flags=re.ASCII | re.IGNORECASE
    ).strip()


def _mentions(me: User, message: Message) -> bool:
    if "rich_message" in message.api_kwargs:
        return without_name(me, text_of(message)) != text_of(message).strip()
    marked = message.parse_entities() | message.parse_caption_entities()
    return any(
        entity.user == me
        or (entity.type == MessageEntity.MENTION and me.name.lower() == text.lower())
        for entity, text in marked.items()
    )
