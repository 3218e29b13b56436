"""The people's side of the loopback Bot API: what they send, tap and see."""

import re
import time
from dataclasses import dataclass, field

from tests.fakes.bot_api_rules import units

BOT = {"id": 4242, "is_bot": True, "first_name": "Redraft", "username": "redraft_test_bot"}

ANONYMOUS_ADMIN = {
    "id": 1087968824,
    "is_bot": True,
    "first_name": "Group",
    "username": "GroupAnonymousBot",
}


def forwarded_from(name):
    return {"forward_origin": {"type": "hidden_user", "sender_user_name": name, "date": 1700000000}}


def person(user_id, language="en", username=None):
    return {
        "id": user_id,
        "is_bot": False,
        "first_name": f"User {user_id}",
        "username": username or f"user{user_id}",
        "language_code": language,
    }


@dataclass
class Shown:
    """One of the bot's messages, as it now stands."""

    id: int
    topic: int
    reply_to: int | None
    text: str = ""
    entities: list = field(default_factory=list)
    keyboard: list = field(default_factory=list)
    document: tuple[str, bytes] | None = None
    history: list[tuple[float, str]] = field(default_factory=list)
    """Each text it has had, with the `time.monotonic()` at which it got it."""

    @property
    def is_preview(self):
        return self.text.startswith("✍")

    @property
    def buttons(self):
        return {each["text"]: each["callback_data"] for row in self.keyboard for each in row}


def _entities(text):
    """Telegram itself marks the commands and mentions in what people type."""
    return [
        {
            "type": "bot_command" if found[0][0] == "/" else "mention",
            "offset": units(text[: found.start()]),
            "length": len(found[0]),
        }
        for found in re.finditer(r"(?<![\w/])(/\w+(@\w+)?|@\w{4,})", text, re.ASCII)
    ]


class Chat:
    def __init__(self, api, chat_id, kind, user, *, forum=False, admins=()):
        self.api, self.id, self.user, self.admins = api, chat_id, user, set(admins)
        self.json = {"id": chat_id, "type": kind} | ({"is_forum": True} if forum else {})
        self.messages: list[Shown] = []
        self.said: set[int] = set()
        """The ids of people's messages."""
        self.deleted: list[Shown | int] = []
        """What the bot has deleted: its own messages, and the ids of people's."""
        self.blocked = False
        self.moved_to = None
        self.deleted_topics = set()
        self.last_message_id = 0

    @property
    def texts(self):
        return [message.text for message in self.messages]

    def next_message_id(self):
        with self.api.changed:
            self.last_message_id += 1
            return self.last_message_id

    def _envelope(self, message_id, user, topic):
        message = {"message_id": message_id, "date": int(time.time()), "chat": self.json}
        thread = {"message_thread_id": topic, "is_topic_message": True} if topic else {}
        return message | thread | {"from": user}

    def as_json(self, shown):
        content = {"caption" if shown.document else "text": shown.text}
        row = [{"text": label, "callback_data": data} for label, data in shown.buttons.items()]
        content |= {"reply_markup": {"inline_keyboard": [row]}} if row else {}
        return self._envelope(shown.id, BOT, shown.topic) | content

    def compose(self, text=None, *, user=None, topic=0, reply_to=None, caption=None, **content):
        message = self._envelope(self.next_message_id(), user or self.user, topic) | content
        self.said.add(message["message_id"])
        if text is not None:
            message |= {"text": text, "entities": _entities(text) + content.get("entities", [])}
        if caption is not None:
            message |= {"caption": caption, "caption_entities": _entities(caption)}
        if isinstance(reply_to, Shown):
            reply_to = self.as_json(reply_to)
        if topic and not reply_to:
            # Every message in a topic is, to the API, a reply to the one that opened the topic.
            opened = {"forum_topic_created": {"name": "Topic", "icon_color": 7322096}}
            reply_to = self._envelope(topic, BOT, topic) | opened
        return message | ({"reply_to_message": reply_to} if reply_to else {})

    def say(self, text=None, **details):
        """Send a message; `details` are those of `compose`, or fields such as `sticker=`."""
        message = self.compose(text, **details)
        self.api.push(message=message)
        return message

    def _stored(self, content, size=None):
        file_id = f"file{self.id}-{self.next_message_id()}"
        self.api.files[file_id] = content
        return {"file_id": file_id, "file_unique_id": file_id, "file_size": size or len(content)}

    def upload(self, name, content, *, size=None, **details):
        return self.say(document=self._stored(content, size) | {"file_name": name}, **details)

    def photo(self, content, **details):
        """Telegram offers several sizes, of which `content` is the largest."""
        small = self._stored(b"thumbnail") | {"width": 90, "height": 60}
        return self.say(
            photo=[small, self._stored(content) | {"width": 1280, "height": 853}], **details
        )

    def voice(self, content, *, seconds=3, **details):
        note = self._stored(content) | {"duration": seconds, "mime_type": "audio/ogg"}
        return self.say(voice=note, **details)

    def forward(self, text, *, origin="Pat Example", **details):
        return self.say(text, **forwarded_from(origin), **details)

    def rich(self, *blocks, **details):
        """A pasted list or table, which has no `text`."""
        return self.say(rich_message={"blocks": list(blocks)}, **details)

    def say_anonymously(self, text, **details):
        return self.say(text, user=ANONYMOUS_ADMIN, sender_chat=self.json, **details)

    def edit(self, message, text):
        self.api.push(edited_message=message | {"text": text, "edit_date": int(time.time())})

    def press(self, shown, label=None, *, data=None, user=None):
        """Tap the button whose label contains `label`, or forge `data`. Gives the tap's id."""
        data = data or next(data for text, data in shown.buttons.items() if label in text)
        query = {"id": f"tap{self.id}-{self.next_message_id()}", "chat_instance": str(self.id)}
        query |= {"from": user or self.user, "message": self.as_json(shown), "data": data}
        self.api.push(callback_query=query)
        return query["id"]

    def inline(self, text):
        """Type `text` after the bot's name. Gives the parameters of its answer."""
        query = {"id": f"query{self.id}-{self.next_message_id()}", "from": self.user, "offset": ""}
        self.api.push(inline_query=query | {"query": text[:256]})
        return self.api.wait_until(lambda: self.api.inline_answers.get(query["id"]))

    def react(self, message_id, *emoji, before=(), user=None):
        """Change a person's reactions to a message from those in `before` to `emoji`."""
        change = {"chat": self.json, "message_id": message_id, "date": int(time.time())}
        for name, held in (("old_reaction", before), ("new_reaction", emoji)):
            change[name] = [{"type": "emoji", "emoji": each} for each in held]
        self.api.push(message_reaction=change | {"user": user or self.user})

    def become_supergroup(self, new_id):
        successor = self.api.group(new_id, self.user, admins=self.admins)
        self.moved_to = new_id
        self.say(migrate_to_chat_id=new_id)
        successor.say(migrate_from_chat_id=self.id)
        return successor

    def wait_for(self, text="", *, after=None, timeout=60, previews=False):
        """The first of the bot's messages to contain `text`, later than the message `after`."""
        first = after["message_id"] if after else 0

        def fits(shown):
            is_hidden = shown.is_preview and not previews  # Its status line is last, and counts.
            seen = shown.text.rpartition("\n\n")[2] if is_hidden else shown.text
            return shown.id > first and text in seen

        return self.api.wait_until(
            lambda: next(filter(fits, self.messages), None),
            timeout,
            lambda: f"{text!r} in chat {self.id}, which shows {self.texts}",
        )

    def ask(self, text, expect="", *, timeout=60, **details):
        """Say `text`, and wait for a later message that contains `expect`."""
        return self.wait_for(expect, after=self.say(text, **details), timeout=timeout)
