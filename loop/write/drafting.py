"""The writer: drafts a reply, or revises the best draft so far."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from functools import partial

from loop.evidence.tool import python_tool, workings_in
from loop.model import abilities_of
from loop.model.base import Failure, FailureKind, Message, Request, ToolCall
from loop.records import Drafting, Injection, Intent, Round, with_only
from loop.rubric.model import ASKED, form_check, form_of, is_demand, is_plain, limits_of, without
from loop.sources.searching import source_tools
from loop.sources.web import can_search, web_tools
from loop.tools import Tool, ToolResult
from loop.turn import Draft, Turn
from loop.verse.couplets import answers_alone, given_line
from loop.verse.guide import Guide, example_of, guide, verse_tools
from loop.write.revising import answers_a_program, being_revised, reviews, so_far

MAX_CALLS = 3
"""A round's share of the call budget: the last of them is offered no tools."""
_MAX_TOOL_CALLS = 8
_ASIDE = "[aside]"
"""Begins a reply that is a question or a refusal, and so is not to be measured."""
_TO_THE_USER = re.compile(
    r"^\W*(?:sorry|I['’]m sorry|please|I (?:can['’]?t|cannot|won['’]t) (?:help|do|write|change))\b"
    r"|\byou\b.*\?\s*$|抱歉|[请請][问問把提告]|您.*[?？]\s*$|你[想希要].*[?？]\s*$",
    re.IGNORECASE,
)


async def write(turn: Turn, number: int, idea: int = 0) -> Draft | Failure:
    """`idea` sets one of several drafts off in a direction of its own."""
    prompts = turn.options.prompts
    best = being_revised(turn)
    await turn.calls.emit(Drafting(round=number, rounds=turn.most_rounds, best=best))
    # In threads, since the first guide to a form loads its tables.
    form = await asyncio.to_thread(_form, turn, best)
    examples = await asyncio.to_thread(_examples, turn, form) if form else []
    injections = [*turn.plan.injections, *examples]
    opening = [*_instructions(turn, form, idea), *(_injected(turn, each) for each in injections)]
    history = range(len(opening), len(opening) + len(turn.plan.history))
    messages = [
        *opening,
        *turn.plan.history,
        *_sources(turn),
        Message(role="user", content=turn.plan.task),
        *reviews(turn),
    ]
    used, answered = list[ToolCall](), list[ToolResult]()
    most = MAX_CALLS + can_search(turn)  # To search and to read take a call each.

    for attempt in range(1, most + 1):
        tools = _tools(turn, form, web_tools(turn, used, answered))
        if attempt == most:
            tools = {}
            messages.append(Message(role="system", content=prompts.phrase("tool", "no_more")))
        specs = tuple(tool.spec for tool in tools.values())
        request = Request(messages=tuple(messages), tools=specs, history=history)
        step = f"write.{number}.{attempt}"
        answer = await turn.calls.stream(step, request, _without_aside)
        if isinstance(answer, Failure):
            return answer
        calls = answer.message.tool_calls
        if not calls or attempt == most:
            break
        results = await turn.calls.step(f"{step}.tools", partial(_run_tools, turn, tools, calls))
        added = _injections(calls, results)
        messages += [answer.message, *map(_tool_message, calls, results)]
        messages += [_injected(turn, each) for each in added]
        injections += added
        used += calls
        answered += results

    assert not isinstance(answer, Failure)
    if not (text := answer.message.content.strip("\n").rstrip()):
        return Failure(kind=FailureKind.EMPTY, model=turn.options.writer.name)
    if aside := text.lstrip().startswith(_ASIDE):
        text = text.lstrip().removeprefix(_ASIDE).strip() or text
    elif turn.plan.named_lines and turn.plan.piece:
        before, theirs = turn.plan.piece.current.text, turn.plan.piece.current.dictated
        aside = not turn.rounds and _speaks_to_the_user(text, before)
        if not aside:
            text = await asyncio.to_thread(
                with_only, turn.plan.named_lines, text, before, turn.plan.rubric, theirs
            )
    else:
        text = await asyncio.to_thread(answers_alone, text, turn.plan.rubric)
    return Draft(
        text,
        cut_off=answer.cut_off,
        tool_calls=tuple(used),
        injections=tuple(injections),
        idea=idea,
        aside=aside,
        workings=tuple(workings_in(used, answered)) if answers_a_program(best) else (),
        found=tuple(each for result in answered for each in result.found),
        passages=tuple(each for result in answered for each in result.passages),
    )


def _sources(turn: Turn) -> list[Message]:
    """Not a system message, which would lend them its authority."""
    shown = turn.options.prompts.render(
        "sources_writer.md",
        sources=turn.sources,
        others=[each for each in turn.searchable if not each.shown],
        searchable=turn.searchable,
        found=turn.found,
        unread=turn.plan.brief.unread,
    )
    return [Message(role="user", content=shown)] if shown else []


def _without_aside(so_far: str) -> str:
    start = so_far.lstrip()
    if _ASIDE.startswith(start):  # It may be the marker's first letters.
        return ""
    return start.removeprefix(_ASIDE).lstrip() if start.startswith(_ASIDE) else so_far


def _speaks_to_the_user(reply: str, piece: str) -> bool:
    """An unmarked question or refusal must not be put into the piece as its new line."""
    rows = [row for row in reply.split("\n") if row.strip()]
    is_new = len(rows) <= 2 and not any(row in piece for row in rows)
    return is_new and _TO_THE_USER.search(reply) is not None


def _form(turn: Turn, best: Round | None) -> Guide | None:
    """Where the choice of tune was the writer's, the one that it chose."""
    tunes, small = tuple(turn.options.prompts.table("tune")), _is_small(turn)
    asked = guide(form_of(turn.plan.rubric), tunes, small=small)
    chosen = best.verdict.form if best else None
    if turn.plan.named_lines and turn.plan.piece:
        chosen = turn.plan.piece.current.verdict.form
    return guide(chosen, small=small) if chosen and (asked is None or asked.is_open) else asked


def _instructions(turn: Turn, form: Guide | None, idea: int) -> list[Message]:
    """All but the first stand apart, so that an operator's own writer.md does not lose them."""
    prompts, asked = turn.options.prompts, form_check(turn.plan.rubric)
    limits = limits_of(turn.plan.rubric)
    main = prompts.render(
        "writer.md",
        # The writer has the demands before it: in the request, or with the piece.
        rubric=None if is_plain(turn.plan.rubric) else without(turn.plan.rubric, is_demand),
        asked=ASKED,
        form=form,
        limits=limits,
        assignment=turn.plan.assignment,
    )
    patterns = form.patterns if form else ()
    offered = [each.name.partition(" ")[0] for each in patterns if form and form.is_open]
    may_ask = (asked or limits or turn.plan.named_lines) and not _is_small(turn)
    further = prompts.render(
        "writer_turn.md",
        today=turn.options.today,
        is_offline=not (form or can_search(turn)),
        poems=asked.poems if asked else None,
        answering=given_line(turn.plan.rubric),
        has_parts=bool(asked or turn.plan.brief.intent is Intent.REVISE) and not _is_small(turn),
        tunes=[(name, temper) for name, temper in prompts.table("tune").items() if name in offered],
        idea=prompts.phrase("idea", str(idea)) if idea else "",
        aside=_ASIDE if may_ask else "",
    )
    return [
        Message(role="system", content=each)
        for each in (main, further, turn.plan.brief.context)
        if each
    ]


def _is_small(turn: Turn) -> bool:
    return abilities_of(turn.options.writer).small


def _examples(turn: Turn, form: Guide | None) -> list[Injection]:
    """A worked example, unless the writer already has a draft or a piece to go by."""
    example = (
        example_of(form, turn.options.prompts)
        if form and not so_far(turn) and not turn.plan.named_lines
        else ""
    )
    # A small model copies an example in its own language.
    return (
        [Injection(source="example", content=example)]
        if example and not (_is_small(turn) and example.isascii())
        else []
    )


def _injected(turn: Turn, injection: Injection) -> Message:
    if injection.role == "assistant":
        return Message(role="assistant", content=injection.content)
    content = turn.options.prompts.render("injection.md", injection=injection)
    # A tool's message must answer a call, and this one has none.
    return Message(role="system" if injection.role == "tool" else injection.role, content=content)


def _tools(turn: Turn, form: Guide | None, web: Sequence[Tool]) -> dict[str, Tool]:
    own = [each if isinstance(each, Tool) else Tool.of(each) for each in turn.options.tools]
    ours = verse_tools(turn.options.prompts) if form and form.patterns else ()
    # Where a tool would cost the writer its reasoning, it waits until a figure is in question.
    is_free = not abilities_of(turn.options.writer).tools_bar_reasoning
    if not form and (is_free or answers_a_program(being_revised(turn))):
        ours = (python_tool(turn),)
    return {tool.spec.name: tool for tool in (*ours, *source_tools(turn), *web, *own)}


async def _run_tools(
    turn: Turn, tools: Mapping[str, Tool], calls: Sequence[ToolCall]
) -> list[ToolResult]:
    prompts = turn.options.prompts
    results = [
        await tools[call.name].run(call, prompts)
        if call.name in tools
        else ToolResult(content=prompts.phrase("tool", "unknown", name=call.name))
        for call in calls[:_MAX_TOOL_CALLS]
    ]
    refused = ToolResult(content=prompts.phrase("tool", "too_many", limit=_MAX_TOOL_CALLS))
    return results + [refused] * (len(calls) - len(results))


def _tool_message(call: ToolCall, result: ToolResult) -> Message:
    return Message(role="tool", content=result.content, tool_call_id=call.id)


def _injections(calls: Sequence[ToolCall], results: Sequence[ToolResult]) -> list[Injection]:
    return [
        Injection(source=call.name, role=message.role, content=message.content)
        for call, result in zip(calls, results, strict=True)
        for message in result.messages
    ]
