"""The status card of a turn that is waiting or running, with a preview of its draft."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from typing import NamedTuple

from bot.catalogue import Words
from bot.core.cards import Card, button, card_of, italic, joined, markdown, shortened
from bot.core.footer import names_of, score_of, shortfalls
from loop.records import Drafting, Event, Judging, Opening, Reading, Repairing, Verdict

logger = logging.getLogger(__name__)

_LONGEST_PREVIEW = 3000
_SLOWING = 1.3


class PreviewDelays(NamedTuple):
    first: float
    """Seconds from the first token to the first preview: a quick turn needs none."""
    later: float
    longest: float
    """Each pause between previews is longer than the last, up to this."""


PACES = {"telegram": PreviewDelays(0.3, 1.5, 15), "terminal": PreviewDelays(0, 0.1, 0.1)}


def queued_card(words: Words, turn_id: int, ahead: int) -> Card:
    text = words("progress.waiting", count=ahead) if ahead else words("progress.starting")
    return _with_stop(words, turn_id, text)


class StatusCard:
    """Shows what a turn is doing. It takes a draft's text at any rate, and shows it at `pace`."""

    def __init__(
        self,
        words: Words,
        turn_id: int,
        show: Callable[[Card], Awaitable[None]],
        pace: PreviewDelays,
    ) -> None:
        self._words, self._turn_id, self._show, self._pace = words, turn_id, show, pace
        self._doing = words("progress.starting")
        self._is_waiting = False
        self._draft = ""
        self._previews = 0
        self._written = asyncio.Event()
        self._showing = asyncio.Lock()

    def on_text(self, text: str) -> None:
        self._draft = text
        if text:
            self._is_waiting = False
        self._written.set()

    async def on_event(self, event: Event) -> None:
        if line := progress_line(self._words, event):
            self._doing = line
            if isinstance(event, Drafting) and event.best and self._previews:
                self._draft = event.best.draft
            await self._refresh(with_draft=self._previews > 0)

    async def on_waiting(self, is_waiting: bool) -> None:
        if is_waiting != self._is_waiting:
            self._is_waiting = is_waiting
            await self._refresh(with_draft=self._previews > 0)

    @asynccontextmanager
    async def previewing(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._follow_the_draft())
        try:
            yield
        finally:
            task.cancel()

    async def _follow_the_draft(self) -> None:
        await self._written.wait()
        await asyncio.sleep(self._pace.first)
        pause = self._pace.later
        while True:
            await self._written.wait()
            self._written.clear()
            try:
                await self._refresh(with_draft=True)
            except Exception as error:  # The turn can do without it.
                logger.warning("A preview was not shown: %s", type(error).__name__)
            await asyncio.sleep(pause)
            pause = min(pause * _SLOWING, self._pace.longest)

    async def _refresh(self, *, with_draft: bool) -> None:
        async with self._showing:
            doing = self._words("progress.outage") if self._is_waiting else self._doing
            card = _with_stop(self._words, self._turn_id, doing)
            if with_draft and self._draft.strip():
                self._previews += 1
                shown = [
                    [italic(self._words("progress.unchecked"))],
                    [markdown(_end_of(self._draft))],
                ]
                whole = card_of(joined(shown), card.spans, buttons=card.buttons)
                card = whole.model_copy(update={"preview": self._previews})
            await self._show(card)


def _end_of(draft: str) -> str:
    return draft if len(draft) <= _LONGEST_PREVIEW else "…" + draft[-_LONGEST_PREVIEW:]


def progress_line(words: Words, event: Event) -> str | None:
    """None for an event that changes nothing the user sees."""
    match event:
        case Opening(name=name):
            return words("links.opening", name=shortened(name, 60))
        case Reading(name=name, done=done, parts=total):
            return words("sources.reading", name=shortened(name, 60), done=done, parts=total)
        case Drafting(best=best) if best is not None:
            parts = [score_of(words, best.verdict), _revising(words, best.verdict)]
        case Drafting():
            parts = [words("progress.drafting")]
        case Repairing():
            parts = [_mending(words, event.lines)]
        case Judging():
            parts = [words("progress.judging")]
        case _:
            return None
    where = words("progress.round", round=event.round, rounds=event.rounds)
    return " · ".join(filter(None, [where, *parts]))


def _revising(words: Words, verdict: Verdict) -> str:
    if short := shortfalls(verdict):
        doing = words("progress.revising", what=names_of(words, short, most=2))
        return f"{doing}\n{shortened(short[0].gap, 160)}".strip()
    if verdict.faults and all(fault.line for fault in verdict.faults):
        return _mending(words, (fault.line or 0 for fault in verdict.faults))
    count = len(verdict.faults)
    return words("progress.mending", count=count) if count else words("progress.polishing")


def _mending(words: Words, lines: Iterable[int]) -> str:
    numbers = sorted(set(lines))
    return words("progress.repairing", count=len(numbers), lines=words.listed(numbers))


def _with_stop(words: Words, turn_id: int, text: str) -> Card:
    return card_of([text], buttons=[[button(words("button.stop"), "cancel", turn_id)]])
