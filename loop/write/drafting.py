"""The writer: drafts a reply, or revises the best draft so far."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial

from loop.evidence.tool import python_tool, workings_in
from loop.judge import asides
from loop.model import abilities_of
from loop.model.base import Failure, FailureKind, Message, Request, ToolCall
from loop.records import Drafting, Injection, Intent, Round, with_annexes_of, with_only
from loop.rubric.model import ASKED, form_check, form_of, is_demand, is_plain, limits_of, without
from loop.sources.searching import source_tools
from loop.sources.web import can_search, web_tools
from loop.tools import Tool, ToolResult
from loop.turn import Draft, Plan, Turn
from loop.verse.couplets import answers_alone, given_line
from loop.verse.guide import Guide, example_of, guide, verse_tools
from loop.write.revising import answers_a_program, being_revised, reviews, so_far

MAX_CALLS = 3
"""A round's share of the call budget: the last of them is offered no tools."""
_MAX_TOOL_CALLS = 8


async def write(turn: Turn, number: int, idea: int = 0) -> Draft | Failure:
    """Write round `number`, with the tools that it calls. `idea` is one of several directions."""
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
        answer = await turn.calls.stream(step, request, asides.without_marker)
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
    text, aside = await asyncio.to_thread(_as_reply, turn, text)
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


def _as_reply(turn: Turn, text: str) -> tuple[str, bool]:
    """The text with only the changes that were asked for, and whether it is an aside."""
    plan = turn.plan
    if text.lstrip().startswith(asides.MARKER):
        return asides.without_marker(text) or text, True
    if plan.brief.annexes and plan.piece:
        return with_annexes_of(text, plan.piece.current.text, plan.rubric), False
    if not (plan.named_lines and plan.piece):
        return answers_alone(text, plan.rubric), False
    before = plan.piece.current
    if not turn.rounds and asides.speaks_to_the_user(text, before.text):
        return text, True
    return with_only(plan.named_lines, text, before.text, plan.rubric, before.dictated), False


def _sources(turn: Turn) -> list[Message]:
    """The sources, in a user's message: a system message would give their words authority."""
    shown = turn.options.prompts.render(
        "sources_writer.md",
        sources=turn.sources,
        others=[each for each in turn.searchable if each not in turn.sources],
        searchable=turn.searchable,
        found=turn.found,
        unread=turn.plan.brief.unread,
    )
    return [Message(role="user", content=shown)] if shown else []


def _form(turn: Turn, best: Round | None) -> Guide | None:
    """The guide to the form that was asked for, or to the one that the writer has since chosen."""
    tunes, small = tuple(turn.options.prompts.table("tune")), _is_small(turn)
    asked = guide(form_of(turn.plan.rubric), tunes, small=small)
    chosen = _form_that_stays(turn.plan) or (best.verdict.form if best else None)
    return guide(chosen, small=small) if chosen and (asked is None or asked.is_open) else asked


def _form_that_stays(plan: Plan) -> str | None:
    """That of the piece, unless the change may recast it."""
    brief = plan.brief
    is_slight = brief.intent is Intent.REVISE and not (brief.form or brief.whole)
    stays = plan.named_lines or brief.annexes or is_slight
    return plan.piece.current.verdict.form if plan.piece and stays else None


def _instructions(turn: Turn, form: Guide | None, idea: int) -> list[Message]:
    """The system messages. They are separate, so that an operator's writer.md replaces only one."""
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
        aside=asides.MARKER if may_ask else "",
    )
    return [
        Message(role="system", content=each)
        for each in (main, further, turn.plan.brief.context)
        if each
    ]


def _is_small(turn: Turn) -> bool:
    return abilities_of(turn.options.writer).small


def _examples(turn: Turn, form: Guide) -> list[Injection]:
    """A worked example, unless the writer already has a draft or a piece to go by."""
    if so_far(turn) or _form_that_stays(turn.plan):
        return []
    example = example_of(form, turn.options.prompts)
    would_be_copied = _is_small(turn) and example.isascii()  # By a small model, in its language.
    return [Injection(source="example", content=example)] if example and not would_be_copied else []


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
