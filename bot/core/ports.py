"""What passes between the conversation service and a front door: Telegram or the terminal."""

from enum import StrEnum
from typing import Literal, Protocol

from bot.core.cards import Card, File
from loop.values import Frozen, Notice


class Address(Frozen):
    """A chat, or one topic of a forum."""

    platform: Literal["telegram", "terminal"]
    chat_id: int
    topic_id: int = 0


class Sender(Frozen):
    id: int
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


class Contact(Frozen):
    key: str
    """Unique to it. After a crash it can be handed over again, and must not count twice."""
    address: Address
    sender: Sender
    in_group: bool = False


class Incoming(Contact):
    """A message for the bot, with its own @name taken out and a cut paste joined."""

    text: str = ""
    message_id: int | None = None
    file: File | None = None
    quoted: Quoted | None = None
    unreadable: Notice | None = None
    """Why it cannot be used: a sticker, a voice note, a file over the limit."""


class Press(Contact):
    data: str
    card_key: str | None = None
    """The card that carries the button, so that it can be replaced."""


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

    async def submit(self, address: Address, turn_id: int) -> None:
        """Queue a turn. Safe to repeat."""
        ...

    async def cancel(self, turn_id: int) -> None:
        """Stop a queued or running turn, and its model call. The caller shows the outcome."""
        ...
