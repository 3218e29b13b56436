"""What passes between the conversation service and a front door: Telegram or the terminal."""

from enum import StrEnum
from typing import Literal, Protocol

from bot.core.cards import Card, File
from loop.types import Frozen, Notice

_PICTURES = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff")


class Address(Frozen):
    """A chat, or one topic of a forum."""

    platform: Literal["telegram", "terminal"]
    chat_id: int
    topic_id: int = 0


class Sender(Frozen):
    id: int
    """Negative for whoever writes in the name of a group or a channel: it is then that chat's."""
    username: str = ""
    language: str = ""
    """As the client reports it: `en`, `zh-hans`."""
    is_admin: bool = True
    """False only for an ordinary member of a group."""


class Quoted(Frozen):
    """The message that an incoming one replies to."""

    text: str = ""
    file: File | None = None
    card_key: str | None = None
    """Set where it is one of our own cards in this chat."""
    recording: File | None = None


class Contact(Frozen):
    """What a message and a button press share: who sent it, and where."""

    key: str
    """Unique to it. After a crash it can be handed over again, and must not count twice."""
    address: Address
    sender: Sender
    in_group: bool = False


class Incoming(Contact):
    """One action: a message, a cut paste joined, an album, or forwards with their comment."""

    text: str = ""
    """The user's own words, with the bot's @name taken out."""
    message_id: int | None = None
    is_edit: bool = False
    """An edit of `message_id`. It carries the new text, and no files."""
    is_joined: bool = False
    """Its text was joined from several messages, so an edit of one cannot replace it."""
    file: File | None = None
    """The first of the user's own, and so none that is forwarded."""
    recording: File | None = None
    """A voice note, which the conversation turns into text before a handler sees it."""
    quoted: Quoted | None = None
    unreadable: Notice | None = None
    """Why it cannot be used: a sticker, a video, a file over the limit."""
    parts: tuple["Incoming", ...] = ()
    """The items of an album and the forwards, each as if it had come alone."""
    origin: str = ""
    """The name of whoever first sent a forwarded part. Empty for the user's own."""
    left_out: tuple[Notice, ...] = ()
    """What came with it and cannot be used."""


def is_picture(file: File) -> bool:
    return file.name.lower().endswith(_PICTURES)


class Press(Contact):
    data: str
    card_key: str | None = None
    """The card that carries the button, so that it can be replaced."""
    is_on_record: bool = True
    """False for a message that was sent after the backup which the database was restored from."""


class Urgency(StrEnum):
    REPLY = "reply"
    PROGRESS = "progress"
    """May be skipped for a later one, and never replaces a reply under the same key."""


class Channel(Protocol):
    async def show(
        self,
        address: Address,
        key: str,
        card: Card,
        *,
        urgency: Urgency = Urgency.REPLY,
        reply_to: int | None = None,
    ) -> None:
        """Send a card, or replace the one shown under `key`. Safe to repeat; does not wait."""
        ...


class Turns(Protocol):
    """Runs stored turns by `Conversation.run_turn`: one at a time in each address, in order."""

    async def submit(self, turn_id: int) -> None:
        """Queue a turn. Safe to repeat."""
        ...

    async def cancel(self, turn_id: int) -> None:
        """Stop a queued or running turn, and its model call. The caller shows the outcome."""
        ...
