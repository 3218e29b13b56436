"""The writer's tool for what it was not shown. The judge is then shown what it found."""

import asyncio
from collections.abc import Iterable
from dataclasses import replace

from loop.model.replies import read_json
from loop.prompting import Prompts
from loop.records import ShownSource
from loop.sources.passages import search, showing, with_passages
from loop.tools import Tool
from loop.turn import Draft, Plan, Turn

SEARCH_SOURCES = "search_sources"
_SEARCHES_IN_THE_BUDGET = 16


def source_tools(plan: Plan, prompts: Prompts) -> list[Tool]:
    """None where the writer has the whole of every source."""

    def search_sources(query: str) -> str:
        found = prompts.render("sources.md", sources=_found(plan, query))
        return found or prompts.phrase("source", "not_found")

    about = prompts.phrase("tool", SEARCH_SOURCES)
    return (
        [Tool.of(search_sources, name=SEARCH_SOURCES, description=about)] if plan.searchable else []
    )


async def show_what_was_found(turn: Turn, *drafts: Draft) -> None:
    """Add the passages and the pages that these drafts' searches gave to the turn's plan."""
    if new := [each for draft in drafts for each in draft.found]:
        found = tuple({(each.url, each.shown): each for each in (*turn.plan.found, *new)}.values())
        pages = tuple(dict.fromkeys(each.url for each in found if not each.is_excerpt))
        brief = turn.plan.brief.model_copy(update={"pages": pages})
        turn.plan = replace(turn.plan, found=found, brief=brief)
    calls = [call for draft in drafts for call in draft.tool_calls if call.name == SEARCH_SOURCES]
    asked = [read_json(call.arguments) for call in calls]
    if queries := [str(each.get("query", "")) for each in asked if isinstance(each, dict)]:
        turn.plan = await asyncio.to_thread(_with_found, turn.plan, queries)


def _found(plan: Plan, query: str) -> list[ShownSource]:
    """Only what is new. It depends on nothing but the plan, so it can be found again."""
    had = {each.number: each.passages for each in plan.sources}
    tokens = plan.source_tokens // _SEARCHES_IN_THE_BUDGET
    wider = with_passages(plan.searchable, search(plan.searchable, [query]), tokens)
    return [
        showing(each.model_copy(update={"notes": ""}), new)
        for each in wider
        if (new := each.passages - had.get(each.number, frozenset()))
    ]


def _with_found(plan: Plan, queries: Iterable[str]) -> Plan:
    shown = {each.number: each for each in plan.sources}
    for query in queries:
        for new in _found(plan, query):
            old = shown.get(new.number, new)
            shown[new.number] = showing(old, old.passages | new.passages)
    return plan.showing(shown.values())
