"""Gathers what a running turn has to store, so that it takes few transactions."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from math import inf
from typing import TypeVar

from sqlmodel import Session

from bot.core import budget
from bot.core.ending import finish
from bot.core.services import Services
from loop.calls import StepRunner
from loop.records import Call, Called, Evaluated, Outcome, RubricFrozen
from storage import StorageError, outcomes, spending

T = TypeVar("T")

Entry = Called | Evaluated | RubricFrozen | Callable[[Session], None]

_LINGER_SECONDS = 0.02


class LostTurnError(Exception):
    """The turn was stopped, erased or taken over, and this run of it is to go no further."""


class NotYetError(Exception):
    """The turn has to wait for others, which may be running in another process."""


class Journal:
    """An entry is stored before the turn's next step begins, or else within a moment."""

    def __init__(
        self,
        services: Services,
        turn_id: int,
        is_ours: Callable[[Session], bool] = lambda _: True,
        patience: float = inf,
    ) -> None:
        """After `patience` seconds of waiting for other turns, the run ends in `NotYetError`."""
        self.patience = patience
        self._services, self._turn_id, self._is_ours = services, turn_id, is_ours
        self._is_lost = False
        self._sender_id: int | None = None
        self._entries: list[Entry] = []
        self._added = asyncio.Event()
        self._writing = asyncio.Lock()

    def add(self, entry: Entry) -> None:
        """Once the turn has ended or is lost, only calls are still stored: they were paid for."""
        self._entries.append(entry)
        self._added.set()

    def require_turn(self, db: Session) -> None:
        """Raise `LostTurnError` unless this run still owns the turn. Call before a direct write."""
        if not self._is_ours(db):
            raise LostTurnError

    async def flush(self, outcome: Outcome | None = None) -> None:
        """With an outcome it ends the turn, unless that has ended already."""
        async with self._writing:
            entries = list(self._entries)
            self._added.clear()
            if entries or outcome:
                await self._services.database.transact(lambda db: self._write(db, entries, outcome))
                del self._entries[: len(entries)]
            if self._is_lost:
                raise LostTurnError

    def flushing(self, step: StepRunner) -> StepRunner:
        """Wrap `step` to flush before each step, so that a crash loses only calls in flight."""

        async def run(name: str, work: Callable[[], Awaitable[T]], /) -> T:
            async def after_flush() -> T:
                await self.flush()
                return await work()

            return await step(name, after_flush)

        return run

    @asynccontextmanager
    async def kept(self) -> AsyncIterator[None]:
        """Inside, entries are also flushed in the background, and when an error ends the turn."""
        task = asyncio.create_task(self._flush_what_lingers())
        try:
            yield
        except asyncio.CancelledError:
            with suppress(StorageError, LostTurnError):
                await self.flush()
            raise
        except Exception:
            await self.flush()
            raise
        finally:
            task.cancel()

    async def _flush_what_lingers(self) -> None:
        while True:
            await self._added.wait()
            await asyncio.sleep(_LINGER_SECONDS)
            with suppress(StorageError, LostTurnError):  # Left to the turn's next flush.
                await self.flush()

    def _write(self, db: Session, entries: Sequence[Entry], outcome: Outcome | None) -> None:
        turn = outcomes.lock_header(db, self._turn_id)
        self._is_lost = not self._is_ours(db)
        calls = [each.call for each in entries if isinstance(each, Called)]
        if turn is None:  # Erasing the chat does not make its last calls free.
            self._charge(db, calls)
            return
        self._sender_id = turn.sender_id
        calls += outcome.calls if outcome else ()
        self._charge(db, outcomes.add_calls(db, self._turn_id, calls))  # A replay repeats some.
        if turn.is_finished or self._is_lost:
            return
        # An outcome has all that the entries have, and no step is replayed after it.
        if outcome and (whole := outcomes.lock(db, self._turn_id)):
            finish(db, self._services, whole, outcome)
            return
        for entry in entries:
            if isinstance(entry, Evaluated):
                outcomes.add_round(db, self._turn_id, entry.round)
            elif isinstance(entry, RubricFrozen):
                outcomes.set_rubric(db, self._turn_id, entry.rubric, entry.brief)
            elif not isinstance(entry, Called):
                entry(db)

    def _charge(self, db: Session, calls: Sequence[Call]) -> None:
        if tokens := sum(call.usage.tokens for call in calls):
            day = budget.today(self._services)
            spending.record(db, day=day, sender_id=self._sender_id, tokens=tokens)
