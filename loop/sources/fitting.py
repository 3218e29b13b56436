"""Fits the sources that a turn needs into its budget of tokens."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from loop.calls import Calls
from loop.model.base import Failure, FailureKind
from loop.model.messages import estimate_tokens
from loop.records import ShownSource
from loop.sources.notes import read_in_parts
from loop.sources.passages import search, with_passages
from loop.turn import Draft, Plan
from loop.types import MAX_SOURCE_CHARACTERS

_MOST_READ_IN_PARTS = 2 * MAX_SOURCE_CHARACTERS
"""Characters in one turn, so that one message cannot cost fifty books."""
_SMALLEST_BUDGET = 300


async def fit_sources(plan: Plan, calls: Calls) -> Plan:
    """The plan with each source whole if it fits, and else as passages or notes on every part."""
    if not plan.sources:
        return plan
    shown, long, left = await asyncio.to_thread(_those_that_fit, plan)
    share = left // 2  # The rest is for what the writer searches for.
    if plan.brief.reads_all and await asyncio.to_thread(_may_read_in_parts, long, calls):
        each_has = share // max(len(long), 1)
        for source in tuple(long):
            if noted := await read_in_parts(source, plan, calls, each_has):
                shown.append(noted)
                long.remove(source)
                share -= each_has
    if long:
        shown += await asyncio.to_thread(_passages, long, plan, share)
    return plan.showing(shown)


def with_smaller_budget(plan: Plan, written: list[Draft] | Failure) -> Plan | None:
    """The plan with a third of the budget, if its sources may have outgrown the writer."""
    if not (isinstance(written, Failure) and written.kind is FailureKind.CONTEXT):
        return None
    tokens = min(sum(estimate_tokens(each.shown) for each in plan.sources), plan.source_tokens) // 3
    return replace(plan, source_tokens=tokens) if tokens >= _SMALLEST_BUDGET else None


def _those_that_fit(plan: Plan) -> tuple[list[ShownSource], list[ShownSource], int]:
    """The sources that go whole, shortest first; the others; and the tokens left for those."""
    sizes = {each.number: estimate_tokens(each.text) for each in plan.sources}
    left = plan.source_tokens
    reserve = left // 4 if sum(sizes.values()) > left else 0
    whole, long = [], []
    for each in sorted(plan.sources, key=lambda each: sizes[each.number]):
        if sizes[each.number] <= left - reserve:
            whole.append(ShownSource.whole(each))
            left -= sizes[each.number]
        else:
            long.append(ShownSource.unseen(each))
    return whole, long, left


def _may_read_in_parts(sources: Sequence[ShownSource], calls: Calls) -> bool:
    if sum(len(each.text) for each in sources) > _MOST_READ_IN_PARTS:
        return False
    most = calls.options.reading_tokens
    return most is None or sum(estimate_tokens(each.text) for each in sources) <= most


def _passages(sources: Sequence[ShownSource], plan: Plan, tokens: int) -> list[ShownSource]:
    """The best passage; then each source's opening, which says what it is; then the next best."""
    found = list(search(sources, [" ".join(plan.brief.search), plan.task]))
    openings = [(each.number, 0) for each in sources]
    return with_passages(sources, chain(found[:1], openings, found), tokens)
