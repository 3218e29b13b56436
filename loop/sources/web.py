"""The writer's tools to search the web and to read a result. The judge is shown what they found."""

import asyncio
from collections.abc import Sequence
from itertools import chain

from loop.model import abilities_of
from loop.model.base import ToolCall
from loop.model.messages import estimate_tokens
from loop.records import ShownSource, Source
from loop.rubric.model import form_of
from loop.sources.passages import search, with_passages
from loop.sources.searching import SEARCH_SOURCES
from loop.tools import Tool, ToolResult
from loop.turn import Turn
from loop.types import BadInputError

_SEARCH, _READ = "search_web", "read_page"
_MOST_AT_ONCE = 3
"""Searches, and pages, for each of the writer's calls."""
_PAGES_IN_THE_BUDGET = 8


def can_search(turn: Turn) -> bool:
    has_tools = abilities_of(turn.options.writer).tools
    return turn.options.search is not None and has_tools and not form_of(turn.plan.rubric)


def web_tools(turn: Turn, used: Sequence[ToolCall], results: Sequence[ToolResult]) -> list[Tool]:
    """The tools for the writer's next call, given those that this draft `used` and their `results`.

    A writer that may have read a page can open no other, so a page cannot choose what is opened.
    """
    options, prompts = turn.options, turn.options.prompts
    seen = [*turn.all_sources, *(each for result in results for each in result.found)]
    listed = {each.url for each in seen if each.is_excerpt}
    searches, pages = iter(range(_MOST_AT_ONCE)), iter(range(_MOST_AT_ONCE))

    def showing(new: Sequence[ShownSource]) -> ToolResult:
        shown = prompts.render("found.md", found=new) or prompts.phrase("web", "nothing")
        return ToolResult(content=shown, found=tuple(new))

    async def search_web(query: str) -> ToolResult | str:
        assert options.search
        if next(searches, None) is None:
            return prompts.phrase("tool", "too_many", limit=_MOST_AT_ONCE)
        try:
            return showing([ShownSource.whole(each) for each in await options.search(query)])
        except BadInputError:
            return prompts.phrase("web", "failed")

    async def read_page(url: str, looking_for: str = "") -> ToolResult | str:
        assert options.pages
        if url not in listed:
            return prompts.phrase("web", "no_result")
        if next(pages, None) is None:
            return prompts.phrase("tool", "too_many", limit=_MOST_AT_ONCE)
        try:
            page = await options.pages(url)
        except BadInputError:
            return prompts.phrase("web", "unread")
        tokens = options.source_tokens // _PAGES_IN_THE_BUDGET
        queries = [looking_for, turn.plan.task]
        return showing([await asyncio.to_thread(_fitted, page, queries, tokens)])

    if not can_search(turn):
        return []
    has_read = any(each.url and not each.is_excerpt for each in seen)
    may_read = options.pages and not has_read and all(each.name != SEARCH_SOURCES for each in used)
    offered = {_SEARCH: search_web} | ({_READ: read_page} if may_read else {})
    return [
        Tool.of(each, name=name, description=prompts.phrase("tool", name))
        for name, each in offered.items()
    ]


def _fitted(page: Source, queries: Sequence[str], tokens: int) -> ShownSource:
    """Whole, or else its opening and its best passages."""
    if estimate_tokens(page.text) <= tokens:
        return ShownSource.whole(page)
    best = chain([(page.number, 0)], search([page], queries))
    return with_passages([ShownSource.unseen(page)], best, tokens)[0]
