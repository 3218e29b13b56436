"""Lists of messages: read from a caller, ordered as all providers accept, and trimmed to fit."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import ceil
from typing import Any

from pydantic import BaseModel

from loop.model.base import Message, Request, Role
from loop.types import BadInputError

FILLER = "…"
"""Stands where a provider demands a message that nobody sent. It says nothing, in any language."""

_TOKENS_PER_MESSAGE = 4
_TOKENS_PER_IMAGE = 1000
_TOKENS_PER_SECOND_OF_SOUND = 10
_BYTES_PER_SECOND_OF_SOUND = 4000
_RESULT_TAG = re.compile(r"<(?=\s*/\s*tool_result)", re.IGNORECASE)

_ROLES = {"developer": "system", "function": "tool"}


def arrange(messages: Iterable[Message]) -> tuple[Message, ...]:
    """Return all system text first, then messages that alternate and leave the model to speak.

    Each tool call is followed directly by its result. A result that answers no call is fenced, so
    that it is not taken for the user's words.
    """
    paired = [message for message in _pair_results(tuple(messages)) if _says_something(message)]
    system = _join(message.content for message in paired if message.role == "system")
    dialogue: list[Message] = []
    for message in paired:
        if message.role != "system":
            _append(dialogue, message)
    if not dialogue or dialogue[-1].role == "assistant":
        dialogue.append(_filler("user"))
    return (Message(role="system", content=system), *dialogue) if system else tuple(dialogue)


def without_tool_roles(messages: Iterable[Message]) -> Iterator[Message]:
    """Rewrite tool calls and results as fenced text, for a model that knows no tools."""
    for message in messages:
        if message.role == "tool":
            yield _as_fenced_text(message)
        elif message.tool_calls:
            calls = (f"<tool_call>{c.name} {c.arguments}</tool_call>" for c in message.tool_calls)
            yield Message(role=message.role, content=_join([message.content, *calls]))
        else:
            yield message


def trim(messages: Iterable[Message], token_budget: int) -> tuple[Message, ...]:
    """Drop the oldest whole exchanges, all if need be, until the rest fits. System text stays."""
    groups = exchanges(messages)
    excess = sum(tokens_in(group) for group in groups) - token_budget
    kept: list[Message] = []
    for group in groups:
        if excess > 0:
            kept += (message for message in group if message.role == "system")
            excess -= tokens_in(message for message in group if message.role != "system")
        else:
            kept += group
    return tuple(kept)


def with_less_history(request: Request) -> Request | None:
    """Drop the older half of the history's exchanges, or return None if none is left to drop."""
    start, stop = request.history.start, request.history.stop
    history = request.messages[start:stop]
    groups = exchanges(history)
    older = groups[: ceil(len(groups) / 2)]
    dropped = sum(map(len, older))
    kept = trim(history[:dropped], 0) + history[dropped:]
    if len(kept) == len(history):
        return None
    messages = request.messages[:start] + kept + request.messages[stop:]
    shorter = range(start, start + len(kept))
    less = {"messages": messages, "history": shorter, "left_out": request.left_out + len(older)}
    return request.model_copy(update=less)


def estimate_tokens(text: str) -> int:
    """About four characters of English, two of Cyrillic or one of Chinese make a token."""
    plain = len(text.encode("ascii", "ignore"))
    further_bytes = len(text.encode("utf-8", "replace")) - len(text)
    return ceil(plain / 4 + further_bytes / 2)


def tokens_of_sound(audio: bytes, seconds: float = 0) -> int:
    """An estimate from its length, or else from its size at a voice note's bit rate."""
    return ceil((seconds or len(audio) / _BYTES_PER_SECOND_OF_SOUND) * _TOKENS_PER_SECOND_OF_SOUND)


def tokens_in(messages: Iterable[Message]) -> int:
    return sum(
        _TOKENS_PER_MESSAGE
        + estimate_tokens(message.content)
        + _TOKENS_PER_IMAGE * len(message.images)
        + sum(estimate_tokens(call.name + call.arguments) for call in message.tool_calls)
        for message in messages
    )


def exchanges(messages: Iterable[Message]) -> list[list[Message]]:
    """Split before each thing that the user says after an answer, never inside a tool call."""
    ordered = tuple(messages)
    results = _find_results(ordered)
    groups: list[list[Message]] = []
    answered, last_result = False, -1
    for index, message in enumerate(ordered):
        if not groups or (message.role == "user" and answered and index > last_result):
            groups.append([])
            answered = False
        groups[-1].append(message)
        answered |= message.role == "assistant"
        for position in range(len(message.tool_calls)):
            last_result = max(last_result, results.get((index, position), -1))
    return groups


def _find_results(messages: Sequence[Message]) -> dict[tuple[int, int], int]:
    """Map (message index, call position) to the index of the result. Providers do reuse ids."""
    waiting: dict[str, deque[tuple[int, int]]] = defaultdict(deque)
    found = {}
    for index, message in enumerate(messages):
        if message.role == "tool" and waiting[message.tool_call_id]:
            found[waiting[message.tool_call_id].popleft()] = index
        elif message.role == "assistant":
            waiting.update((call.id, deque()) for call in message.tool_calls)
            for position, call in enumerate(message.tool_calls):
                waiting[call.id].append((index, position))
    return found


def _pair_results(messages: Sequence[Message]) -> Iterator[Message]:
    results = _find_results(messages)
    claimed = set(results.values())
    for index, message in enumerate(messages):
        if index in claimed:
            continue
        if message.role != "assistant":
            yield from without_tool_roles([message])
            continue
        yield message
        for position, call in enumerate(message.tool_calls):
            at = results.get((index, position))
            content = "" if at is None else messages[at].content
            yield Message(role="tool", tool_call_id=call.id, content=content or FILLER)


def _append(dialogue: list[Message], message: Message) -> None:
    previous = dialogue[-1].role if dialogue else None
    if previous == message.role != "tool":
        earlier = dialogue.pop()
        content, images = _join([earlier.content, message.content]), earlier.images + message.images
        message = message.model_copy(update={"content": content, "images": images})
    elif previous is None and message.role == "assistant":
        dialogue.append(_filler("user"))
    elif previous == "tool" and message.role == "user":
        dialogue.append(_filler("assistant"))
    dialogue.append(message)


def _as_fenced_text(result: Message) -> Message:
    content = _RESULT_TAG.sub("&lt;", result.content)
    return Message(role="user", content=f"<tool_result>\n{content}\n</tool_result>")


def _says_something(message: Message) -> bool:
    said = message.content.strip() or message.tool_calls or message.images
    return bool(said) or message.role == "tool"


def _filler(role: Role) -> Message:
    return Message(role=role, content=FILLER)


def _join(texts: Iterable[str]) -> str:
    return "\n\n".join(text for text in texts if text)


def read_history(history: Iterable[object]) -> tuple[Message, ...]:
    """Each is a `Message`, a dict, or one of the `openai` client's own objects."""
    messages = []
    for number, given in enumerate(history, 1):
        try:
            messages.append(given if isinstance(given, Message) else _message(given))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise BadInputError("bad_history", number=number) from error
    return tuple(messages)


def _message(given: Any) -> Message:
    fields = given.model_dump() if isinstance(given, BaseModel) else dict(given)
    fields = {name: value for name, value in fields.items() if value is not None}
    content = fields.get("content") or fields.get("refusal", "")
    plain = {
        "role": _ROLES.get(fields["role"], fields["role"]),
        "content": content if isinstance(content, str) else "\n".join(map(_text, content)),
        "tool_calls": [_tool_call(each) for each in fields.get("tool_calls", ())],
    }
    return Message.model_validate(fields | plain)


def _text(part: Mapping[str, Any]) -> Any:
    """A picture or a file is named, so that the writer knows that something was there."""
    return part.get("text", part.get("refusal", f"[{part['type']}]"))


def _tool_call(call: Any) -> Any:
    if not isinstance(call, Mapping) or "name" in call:
        return call
    used = call.get("function") or call["custom"]
    arguments = used.get("arguments", used.get("input", ""))
    return {"id": call["id"], "name": used["name"], "arguments": arguments}
