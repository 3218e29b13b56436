"""The keys under which cards are shown, and the way back from a card or a button to its turn."""

import re

from bot.core.ports import Contact


def turn_key(turn_id: int) -> str:
    """The status card, which becomes the reply."""
    return f"turn:{turn_id}"


def ready_key(turn_id: int) -> str:
    return f"turn:{turn_id}:ready"


def file_key(turn_id: int) -> str:
    return f"turn:{turn_id}:file"


def answer_key(contact: Contact) -> str:
    return f"answer:{contact.key}"


def turn_of(card_key: str | None) -> int | None:
    found = re.fullmatch(r"turn:(\d+)(?::ready|:file)?", card_key or "")
    return number_in(found[1]) if found else None


def number_in(text: str) -> int | None:
    """A whole number that a client sent, if it is one and of a size that a database takes."""
    return int(text) if text.isdecimal() and len(text) <= 18 else None
