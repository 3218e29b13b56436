"""What an update says, and whether it is meant for the bot. No I/O."""

import re

from telegram import Chat, Message, MessageEntity, Update, User

from bot.core.ports import Address
from loop.values import Notice

_GENERAL_TOPIC = 1
_VOTES = {"👍": "up", "👎": "down"}
_COMMAND = re.compile(r"/\w+(?:@(?P<bot>\w+))?(?![\w/@])", re.ASCII)
_UNREADABLE = {
    "telegram_sticker": ("sticker", "dice"),
    "telegram_voice": ("voice", "video_note", "audio"),
    "telegram_picture": ("photo", "live_photo", "video", "animation", "story", "paid_media"),
    "telegram_not_text": ("contact", "location", "venue", "poll", "game", "checklist"),
}


def key_of(update: Update) -> str:
    """The same for a repeat of an update. Its id alone would not do: ids can start again."""
    if message := update.message or update.message_reaction:
        return f"{update.update_id}-{message.message_id}-{message.date.timestamp():.0f}"
    return f"{update.update_id}-{update.callback_query.id if update.callback_query else ''}"


def address_of(chat: Chat, message: object) -> Address:
    """Only forums have topics: the thread id of an ordinary group's reply is not one."""
    in_topic = isinstance(message, Message) and message.is_topic_message
    topic_id = getattr(message, "message_thread_id", None) if in_topic else None
    topic_id = 0 if topic_id in (None, _GENERAL_TOPIC) else topic_id
    return Address(platform="telegram", chat_id=chat.id, topic_id=topic_id)


def text_of(message: Message) -> str:
    return message.text or message.caption or ""


def is_command(message: Message) -> bool:
    return bool(_COMMAND.match(text_of(message)))


def unreadable(message: Message) -> Notice | None:
    for code, kinds in _UNREADABLE.items():
        if any(getattr(message, kind, None) for kind in kinds):
            return Notice(code=code)
    return None


def replied_to(message: Message) -> Message | None:
    """Every message in a topic counts, to Telegram, as a reply to the one that opened it."""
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
    """In a group, only a command, a mention or a reply to the bot is."""
    author = message.from_user
    if (
        author is None
        or message.is_automatic_forward
        or (author.is_bot and not message.sender_chat)
    ):
        return False
    if not (text_of(message) or message.document or unreadable(message)):
        return False
    if message.chat.type == Chat.PRIVATE:
        return True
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
    marked = message.parse_entities() | message.parse_caption_entities()
    return any(
        entity.user == me
        or (entity.type == MessageEntity.MENTION and me.name.lower() == text.lower())
        for entity, text in marked.items()
    )
