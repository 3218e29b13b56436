"""Folds the messages that fall out of a history into its rolling summary."""

from collections.abc import Sequence

from loop.calls import Calls
from loop.model.base import Failure, FailureKind, Message, ModelError, Request
from loop.model.messages import tokens_in
from loop.model.structured import Reply

_SMALLEST_PART = 200
"""Tokens. Where even this much overflows the model's context, a smaller part is no cure."""
_FEWEST_WORDS, _MOST_WORDS = 150, 1000


class _Answer(Reply, title="summary"):
    summary: str = ""


async def summarise(
    calls: Calls, summary: str, messages: Sequence[Message], room: int, step: str = "summary"
) -> str:
    """The summary with the messages added. What is too long for one call is read in halves."""
    tokens = tokens_in(messages)
    if tokens <= max(room, _SMALLEST_PART * 10):
        answer = await _ask(calls, summary, messages, room, step)
        if isinstance(answer, str):
            return answer
        if answer.kind is not FailureKind.CONTEXT or tokens < _SMALLEST_PART:
            raise ModelError(answer)
    for number, half in enumerate(_halves(messages), 1):
        summary = await summarise(calls, summary, half, room, f"{step}.{number}")
    return summary


async def _ask(
    calls: Calls, summary: str, messages: Sequence[Message], room: int, step: str
) -> str | Failure:
    render, words = calls.options.prompts.render, min(max(room // 10, _FEWEST_WORDS), _MOST_WORDS)
    case = render("summary_case.md", summary=summary, messages=messages, words=words)
    prompt = (
        Message(role="system", content=render("summary.md")),
        Message(role="user", content=case),
    )
    answer = await calls.ask(step, "summary", Request(messages=prompt, shape=_Answer.shape()))
    if isinstance(answer, Failure):
        return answer
    # A summary that is empty or cut off would lose what the one before it held.
    if (
        not answer.cut_off
        and (read := _Answer.read(answer.message.content))
        and read.summary.strip()
    ):
        return read.summary.strip()
    return Failure(kind=FailureKind.UNREADABLE, model=calls.model_for("summary").name)


def _halves(messages: Sequence[Message]) -> list[Sequence[Message]]:
    if middle := len(messages) // 2:
        return [messages[:middle], messages[middle:]]
    role, text = messages[0].role, messages[0].content
    parts = text[: len(text) // 2], text[len(text) // 2 :]
    return [[Message(role=role, content=part)] for part in parts]
