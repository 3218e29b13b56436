"""Takes earlier messages as callers have them: ours, or in OpenAI's shape."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from loop.model.base import Message
from loop.types import BadInputError

_ROLES = {"developer": "system", "function": "tool"}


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
