"""The writer's tool for what it was not shown. The judge is then shown what it found."""

from loop.records import ShownSource
from loop.sources.passages import search, with_passages
from loop.tools import Tool, ToolResult
from loop.turn import Turn

SEARCH_SOURCES = "search_sources"
_SEARCHES_IN_THE_BUDGET = 16


def source_tools(turn: Turn) -> list[Tool]:
    """Empty where the writer has the whole of every source."""
    prompts, sources = turn.options.prompts, turn.searchable

    def search_sources(query: str) -> ToolResult:
        tokens = turn.plan.source_tokens // _SEARCHES_IN_THE_BUDGET
        wider = with_passages(sources, search(sources, [query]), tokens)
        new = [
            ShownSource.unseen(before).plus(places)
            for before, after in zip(sources, wider, strict=True)
            if (places := after.passages - before.passages)
        ]
        return ToolResult(
            content=prompts.render("sources.md", sources=new)
            or prompts.phrase("source", "not_found"),
            passages=tuple((each.number, place) for each in new for place in each.passages),
        )

    about = prompts.phrase("tool", SEARCH_SOURCES)
    return [Tool.of(search_sources, description=about)] if sources else []
