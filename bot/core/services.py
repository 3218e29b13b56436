"""What commands and turns work with. It is wired in one place, and stores nothing of any chat."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from bot.core.cards import Card
from bot.core.outages import Outages
from bot.core.ports import Address, Channel, Turns
from bot.core.slots import Slots
from bot.core.turn_kind import TurnKind
from loop import Loop
from loop.model import Model, Transcriber
from storage import Database, columns
from storage.tables import Lane, Turn


@dataclass(frozen=True)
class Limits:
    """The settings of the same names. 0 is no limit."""

    user_daily_tokens: int = 0
    guest_daily_tokens: int = 0
    """For everyone but the owner, where the bot is open to all and no budget for users is set."""
    daily_tokens: int = 0
    max_queue: int = 0
    max_active_chats: int = 0


EraseDelivery = Callable[[int, Card], Awaitable[None]]
"""Given a chat's external id, erases what its front door has stored of it.

The card replaces each status that the chat still shows.
"""


@dataclass(frozen=True)
class Services:
    database: Database
    channel: Channel
    turns: Turns
    loop: Loop
    """With the operator's defaults; a chat's settings replace them for its own turns."""
    kinds: Mapping[str, TurnKind[Any]]
    history_tokens: int
    slots: Slots
    allowed_users: tuple[str, ...] = ()
    limits: Limits = Limits()
    backups: int = 0
    """How many daily backups of its own the bot keeps."""
    erase_delivery: EraseDelivery | None = None
    small_judge: bool = False
    transcriber: Transcriber | None = None
    transcribing: dict[tuple[Address, int], asyncio.Task[Any]] = field(default_factory=dict)
    """The transcriptions that this process has under way, by place and sender, for /cancel."""
    writers: Mapping[str, Model] = field(default_factory=dict)
    """Those that a chat may choose in place of the loop's own, by name."""
    outages: Outages = field(default_factory=Outages)
    now: Callable[[], datetime] = columns.now

    def is_one_of_many(self, turn: Turn) -> bool:
        """Whether the turn is part of a batch, whose cards are sent after the chat's others."""
        return turn.lane is Lane.BACKGROUND and self.kinds[turn.kind].comes_in_batches

    def loop_with(self, writer: str | None) -> Loop:
        """The loop with the named writer and the usual judge. An unlisted name changes nothing."""
        chosen = self.writers.get(writer or "")
        return (
            replace(self.loop, writer=chosen, judge=self.loop.judge_model) if chosen else self.loop
        )
