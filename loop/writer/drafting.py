"""The writer: drafts a reply, or revises the best draft so far."""

from collections.abc import Mapping, Sequence
from functools import partial

from loop.events import Drafting
from loop.model.base import Failure, FailureKind, Message, Request, ToolCall
from loop.outcome import Injection, Round, best_round
from loop.rubric.model import ASKED, form_of, is_plain, limits_of
from loop.rubric.scoring import HUNDRED
from loop.turn import Draft, Turn
from loop.values import Fault
from loop.verdict import Verdict
from loop.verse.guide import Guide, guide, verse_tools
from loop.writer.tools import Tool, ToolResult

MAX_CALLS = 3
"""A round's share of the call budget: the last of them is offered no tools."""
_MAX_TOOL_CALLS = 8


async def write(turn: Turn, number: int) -> Draft | Failure:
    prompts = turn.options.prompts
    best = _revising(turn)
    await turn.calls.emit(Drafting(round=number, rounds=turn.options.rounds, best=best))
    form = _form(turn, best)
    injections = [*turn.injections, *_examples(turn, form)]
    opening = [_instructions(turn, form), *(_injected(turn, each) for each in injections)]
    history = range(len(opening), len(opening) + len(turn.history))
    messages = [*opening, *turn.history, Message(role="user", content=turn.task), *_reviews(turn)]
    tools, used = _tools(turn, form), list[str]()

    for attempt in range(1, MAX_CALLS + 1):
        if attempt == MAX_CALLS:
            tools = {}
            messages.append(Message(role="system", content=prompts.phrase("tool", "no_more")))
        specs = tuple(tool.spec for tool in tools.values())
        request = Request(messages=tuple(messages), tools=specs, history=history)
        step = f"write.{number}.{attempt}"
        answer = await turn.calls.ask(step, "writer", request)
        if isinstance(answer, Failure):
            return answer
        calls = answer.message.tool_calls
        if not calls or attempt == MAX_CALLS:
            break
        results = await turn.calls.step(f"{step}.tools", partial(_run_tools, turn, tools, calls))
        added = _injections(calls, results)
        messages += [answer.message, *map(_tool_message, calls, results)]
        messages += [_injected(turn, each) for each in added]
        injections += added
        used += [call.name for call in calls]

    assert not isinstance(answer, Failure)
    if not (text := answer.message.content.strip("\n").rstrip()):
        return Failure(kind=FailureKind.EMPTY, model=turn.options.writer.name)
    return Draft(text, answer.cut_off, tuple(used), tuple(injections))


def _revising(turn: Turn) -> Round | None:
    """The round whose draft the writer is to improve."""
    return best_round(_so_far(turn))


def _so_far(turn: Turn) -> list[Round]:
    return [turn.start_from, *turn.rounds] if turn.start_from else turn.rounds


def _form(turn: Turn, best: Round | None) -> Guide | None:
    """Where the choice of tune was the writer's, the one that it chose."""
    asked = guide(form_of(turn.rubric))
    is_open = asked is None or len(asked.patterns) > 1
    return guide(best.verdict.form) if is_open and best and best.verdict.form else asked


def _instructions(turn: Turn, form: Guide | None) -> Message:
    content = turn.options.prompts.render(
        "writer.md",
        rubric=None if is_plain(turn.rubric) else turn.rubric,
        asked=ASKED,
        form=form,
        limits=limits_of(turn.rubric),
        assignment=turn.assignment,
    )
    return Message(role="system", content=content)


def _examples(turn: Turn, form: Guide | None) -> list[Injection]:
    """A worked example, unless the writer already has a draft to go by."""
    prompts = turn.options.prompts
    if not form or _so_far(turn) or not prompts.has(name := f"examples/{form.family}.md"):
        return []
    return [Injection(source="example", content=prompts.render(name))]


def _injected(turn: Turn, injection: Injection) -> Message:
    if injection.role == "assistant":
        return Message(role="assistant", content=injection.content)
    content = turn.options.prompts.render("injection.md", injection=injection)
    # A tool's message must answer a call, and this one has none.
    return Message(role="system" if injection.role == "tool" else injection.role, content=content)


def _reviews(turn: Turn) -> list[Message]:
    rounds, best = _so_far(turn), _revising(turn)
    if best is None:
        return []
    if turn.options.carry_context:
        return [message for each in rounds for message in _review(turn, each)]
    # Without word of the setback, the writer would get the same prompt and fail the same way.
    return _review(turn, best, setback=None if best is rounds[-1] else rounds[-1].verdict)


def _review(turn: Turn, reviewed: Round, setback: Verdict | None = None) -> list[Message]:
    options, verdict = turn.options, reviewed.verdict
    short = [each for each in verdict.ratings if each.gap or each.percent < HUNDRED]
    values = {
        "draft": reviewed.draft,
        "verdict": verdict,
        "faults": _worth_telling(verdict.faults),
        "gaps": [each for each in short if not each.by_code],
        "sound": [each for each in verdict.ratings if each not in short],
        "setback": setback,
    }
    if options.feedback_template is None:
        feedback = options.prompts.render("feedback.md", **values)
    else:
        feedback = options.prompts.render_text(options.feedback_template, **values)
    return [
        Message(role="assistant", content=reviewed.draft),
        Message(role="user", content=feedback),
    ]


def _worth_telling(faults: Sequence[Fault]) -> list[Fault]:
    """Leaves out the tones of lines that must be rewritten to another length anyway."""
    misshapen = {fault.line for fault in faults if fault.kind == "structure"}
    return [fault for fault in faults if not (fault.kind == "tone" and fault.line in misshapen)]


def _tools(turn: Turn, form: Guide | None) -> dict[str, Tool]:
    own = [each if isinstance(each, Tool) else Tool.of(each) for each in turn.options.tools]
    ours = verse_tools(turn.options.prompts) if form and form.patterns else ()
    return {tool.spec.name: tool for tool in (*ours, *own)}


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
