"""Reads all of a long source in parts, for a task such as a summary, and keeps notes on each."""

import asyncio
from itertools import pairwise
from math import ceil

from loop.calls import Calls
from loop.model.base import Failure, FailureKind, Message, Request
from loop.model.messages import estimate_tokens
from loop.records import Extent, Reading, ShownSource, Source
from loop.turn import Plan

_AT_ONCE = 4
_SMALLEST_PART = 1000
"""In tokens."""
_OVERLAP = 200
_FEWEST_WORDS, _MOST_WORDS = 100, 1000
_EARLIER_MESSAGES = 2


async def read_in_parts(
    source: Source, plan: Plan, calls: Calls, tokens: int
) -> ShownSource | None:
    """The source as notes within `tokens`. None if a part failed, or the notes will not fit."""
    text, part_tokens = source.text, max(plan.source_tokens, _SMALLEST_PART)
    step = f"read.{plan.source_tokens}.{source.number}"
    while (size := estimate_tokens(text)) > tokens:
        parts = _split(text, ceil(size / part_tokens))
        words = min(max(tokens // len(parts) // 2, _FEWEST_WORDS), _MOST_WORDS)
        notes = await _notes(f"{step}.{len(text)}.{len(parts)}", source, parts, words, plan, calls)
        if isinstance(notes, Failure):
            part_tokens //= 3
            if notes.kind is not FailureKind.CONTEXT or part_tokens < _SMALLEST_PART:
                return None
        elif len(notes) >= len(text):
            return None
        else:
            text = notes  # If they are still too long, they are read in parts in their turn.
    return ShownSource.model_validate(
        dict(source) | {"shown": text, "notes": text, "extent": Extent.NOTES}
    )


def _split(text: str, count: int) -> list[str]:
    edges = [len(text) * n // count for n in range(count + 1)]
    return [text[start : end + _OVERLAP] for start, end in pairwise(edges)]


async def _notes(
    step: str, source: Source, parts: list[str], words: int, plan: Plan, calls: Calls
) -> str | Failure:
    prompts = calls.options.prompts
    instructions = Message(role="system", content=prompts.render("notes.md", words=words))

    async def read(number: int, branch: Calls) -> str | Failure:
        where = {"part": number, "parts": len(parts)}
        case = prompts.render(
            "notes_case.md",
            name=source.name,
            text=parts[number - 1],
            history=plan.history[-_EARLIER_MESSAGES:],
            task=plan.task,
            **where,
        )
        request = Request(messages=(instructions, Message(role="user", content=case)))
        answer = await branch.ask(f"{step}.{number}", "notes", request)
        if isinstance(answer, Failure):
            return answer
        return prompts.phrase("source", "notes", notes=answer.message.content.strip(), **where)

    notes: list[str] = []
    while (done := len(notes)) < len(parts):
        await calls.emit(Reading(name=source.name, done=done, parts=len(parts)))
        numbers = range(done + 1, min(done + _AT_ONCE, len(parts)) + 1)
        # The branches are never joined, so that the writer and the judge keep all of their time.
        for each in await asyncio.gather(*(read(n, calls.branch()) for n in numbers)):
            if isinstance(each, Failure):
                return each
            notes.append(each)
    return "\n\n".join(notes)
