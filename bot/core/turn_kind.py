"""What a kind of turn is made of. `bot/features/registry.py` lists them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card
from loop import Loop
from loop.calls import StepRunner
from loop.records import OnEvent, Outcome
from storage import Database
from storage.tables import Turn

REPLY = "reply"
"""The name of the ordinary kind: a request and its answer."""

Prepared = TypeVar("Prepared")


@dataclass(frozen=True)
class Run:
    """What a kind of turn is given to do its work with."""

    loop: Loop
    """With the chat's settings."""
    on_event: OnEvent
    step: StepRunner
    database: Database
    """For the follow-up, and for what is too large to be prepared: sources, and pieces."""
    on_text: Callable[[str], None] | None = None
    """For a draft as it is written. None where the chat wants no previews."""


class TurnKind(ABC, Generic[Prepared]):
    """Queueing, progress, cancelling, replay and /verdicts come with any kind."""

    name: ClassVar[str]
    comes_in_batches: ClassVar[bool] = False
    """Such turns come by the dozen: their cards can wait, and only the last says it is ready."""
    most_calls: ClassVar[int] = 10
    """How many calls a budget holds back for such a turn while it runs."""

    @abstractmethod
    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> Prepared:
        """Read all that the turn depends on. The result is pickled, and serves every replay."""

    @abstractmethod
    async def run(self, run: Run, prepared: Prepared) -> Outcome:
        """Do the work. May raise `BadInputError` or `ModelError`, which the user is told."""

    @abstractmethod
    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        """Store the turn's effect, once, in the transaction that ends it. It may be cancelled."""

    @abstractmethod
    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        """What the status card becomes, unless the turn broke or was stopped without a draft."""

    async def follow_up(self, run: Run, turn_id: int, history_tokens: int) -> None:
        """Work for after the reply is sent. A crash may skip it, so a later turn must make up."""
        return

    def needs_earlier(self, db: Session, turn: Turn, loop: Loop) -> bool:
        """Whether a turn in the background is to wait for what an earlier one will find out."""
        return False

    def attachment(self, words: Words, outcome: Outcome) -> Card | None:
        """A file that is sent after the card."""
        return None

    def changed(self, turn: Turn) -> tuple[int, ...]:
        """The earlier turns whose cards this one has put out of date."""
        return ()
