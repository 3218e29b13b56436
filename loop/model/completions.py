"""Chat Completions: writes a body, and reads a response that may lack any field."""

import json
from uuid import uuid4

from loop.model.attempt import Attempt, RawReply, events_in, is_stream, without_unset
from loop.model.base import Message, ToolCall
from loop.model.dialect import Json
from loop.model.errors import FailedAttempt, diagnose
from loop.model.messages import FILLER
from loop.model.replies import well_formed
from loop.model.responses_api import PHASE, REASONING_ITEMS

PATH = "/chat/completions"

_NOT_ECHOED = ("role", "content", "tool_calls", "refusal", "annotations")
_STREAMED_IN_PIECES = ("content", "refusal", "reasoning", "reasoning_content", "arguments")


def write(attempt: Attempt) -> Json:
    """The request's JSON body, without the model's name."""
    dialect, wanted = attempt.dialect, attempt.format
    if wanted and "schema" in wanted:
        wanted = {"type": wanted.pop("type"), "json_schema": wanted}
    counted = attempt.streamed and dialect.stream_usage
    return without_unset(
        {
            "messages": [_write(each, dialect.wants_reasoning_back) for each in attempt.messages],
            "response_format": wanted,
            "tools": [{"type": "function", "function": tool} for tool in attempt.tools] or None,
            "stream": attempt.streamed or None,
            "stream_options": {"include_usage": True} if counted else None,
            "temperature": attempt.temperature,
            "reasoning_effort": attempt.reasoning_effort,
            dialect.length_field: attempt.tuning.max_tokens,
        }
    )


def piece(chunk: Json) -> str:
    """The text that one chunk of a stream adds."""
    return _text(chunk["choices"][0]["delta"]["content"])


def billed(chunk: Json) -> str:
    """All that one chunk of a stream adds, thinking included."""
    delta = chunk["choices"][0]["delta"]
    return "".join(_text(delta.get(name)) for name in _STREAMED_IN_PIECES)


def read(text: str) -> RawReply | FailedAttempt:
    body = well_formed(_assemble(text) if is_stream(text) else json.loads(text))
    if body.get("error") and not body.get("choices"):
        return diagnose(200, json.dumps(body))
    choice = body["choices"][0]
    if choice.get("error") or choice.get("finish_reason") == "error":
        return diagnose(200, json.dumps({"error": choice.get("error") or "finish_reason"}))
    said, counts = choice.get("message") or {}, body.get("usage") or {}
    calls = tuple(_read_call(call) for call in said.get("tool_calls") or ())
    extra = _extra(said, _NOT_ECHOED) if calls else {}
    prompt, written = int(counts.get("prompt_tokens") or 0), counts.get("completion_tokens") or 0
    # Gemini counts thinking in the total alone.
    rest = (counts.get("total_tokens") or 0) - prompt if prompt else 0
    return RawReply(
        Message(
            role="assistant", content=_text(said.get("content")), tool_calls=calls, extra=extra
        ),
        choice.get("finish_reason"),
        refusal=str(said.get("refusal") or ""),
        reasoning=str(said.get("reasoning_content") or said.get("reasoning") or ""),
        prompt_tokens=prompt,
        completion_tokens=int(max(written, rest)),
        cached_tokens=int((counts.get("prompt_tokens_details") or {}).get("cached_tokens") or 0),
        by_ollama=body.get("system_fingerprint") == "fp_ollama",
    )


def _write(message: Message, with_reasoning: bool) -> Json:
    written: Json = {"role": message.role, "content": message.content}
    if message.role == "tool":
        written["tool_call_id"] = message.tool_call_id
    if message.images:
        parts = [{"type": "image_url", "image_url": {"url": each.url}} for each in message.images]
        written["content"] = [*parts, {"type": "text", "text": message.content or FILLER}]
    if message.tool_calls:
        calls = [_write_call(call) for call in message.tool_calls]
        written |= {"content": message.content or None, "tool_calls": calls}
        written = _extra(message.extra, (REASONING_ITEMS, PHASE)) | written
    if with_reasoning and message.role == "assistant":
        # Earlier turns are stored without their thinking, and an empty field is refused too.
        written["reasoning_content"] = written.get("reasoning_content") or FILLER
    return written


def _write_call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": call.arguments}
    return call.extra | {"id": call.id, "type": "function", "function": function}


def _text(content: str | list[Json] | None) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content or ""


def _read_call(call: Json) -> ToolCall:
    arguments = call["function"].get("arguments") or "{}"
    return ToolCall(
        id=call.get("id") or uuid4().hex[:9],
        name=call["function"]["name"],
        arguments=arguments if isinstance(arguments, str) else json.dumps(arguments),
        extra=_extra(call, ("id", "type", "function", "index")),
    )


def _extra(fields: Json, known: tuple[str, ...]) -> Json:
    return {name: value for name, value in without_unset(fields).items() if name not in known}


def _assemble(stream: str) -> Json:
    """Make one response of a stream's chunks. Of several counts of usage, the last is the total."""
    whole: Json = {}
    message: Json = {}
    calls: list[Json] = []
    finish_reason = None
    events = list(events_in(stream))
    for chunk in (json.loads(event) for event in events if event != "[DONE]"):
        if chunk.get("error"):
            return {"error": chunk["error"]}
        whole |= {name: chunk[name] for name in ("usage", "system_fingerprint") if chunk.get(name)}
        for choice in chunk.get("choices") or ():
            finish_reason = choice.get("finish_reason") or finish_reason
            delta = choice.get("delta") or {}
            for call in delta.pop("tool_calls", None) or ():
                _merge(_call_for(call, calls), call)
            _merge(message, delta | {"content": _text(delta.get("content"))})
    if finish_reason is None and "[DONE]" not in events:
        finish_reason = "length"
    message["tool_calls"] = calls
    return whole | {"choices": [{"message": message, "finish_reason": finish_reason}]}


def _call_for(delta: Json, calls: list[Json]) -> Json:
    """The tool call that a chunk continues. Some servers give each the same index, or none."""
    same = [call for call in calls if (call.get("index") or 0) == (delta.get("index") or 0)]
    named = (delta.get("function") or {}).get("name")
    if same and not (named and delta.get("id") and delta["id"] != same[-1].get("id")):
        return same[-1]
    calls.append({})
    return calls[-1]


def _merge(whole: Json, delta: Json) -> None:
    for name, value in delta.items():
        if name in _STREAMED_IN_PIECES and isinstance(value, str):
            whole[name] = whole.get(name, "") + value
        elif isinstance(value, dict):
            _merge(whole.setdefault(name, {}), value)
        elif isinstance(value, list):
            whole.setdefault(name, []).extend(value)
        elif value:
            whole[name] = value
