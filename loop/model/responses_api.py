"""OpenAI's Responses API, which its newer models need in order to use tools."""

import json
from collections.abc import Iterator

from loop.model.attempt import Attempt, RawReply, events_in, is_stream, without_unset
from loop.model.base import Message, ToolCall
from loop.model.dialect import Json
from loop.model.errors import FailedAttempt, diagnose
from loop.model.messages import FILLER
from loop.model.replies import well_formed

PATH = "/responses"
REASONING_ITEMS = "reasoning_items"
"""The key in `Message.extra` of the encrypted thinking that led to its tool calls."""
PHASE = "phase"
"""The key in `Message.extra` of the model's own label for the message: a remark, or its answer."""

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


def write(attempt: Attempt) -> Json:
    """The request's JSON body, without the model's name."""
    effort, wanted, phases = attempt.reasoning_effort, attempt.format, attempt.dialect.phases
    # Tools are strict here by default, which would rule out optional arguments.
    tools = [{"type": "function", "strict": False} | tool for tool in attempt.tools]
    return without_unset(
        {
            "input": [item for each in attempt.messages for item in _items(each, phases)],
            # By default this API keeps what users wrote.
            "store": False,
            "include": ["reasoning.encrypted_content"] if tools else None,
            "text": {"format": wanted} if wanted else None,
            "tools": tools or None,
            "stream": attempt.streamed or None,
            "temperature": attempt.temperature,
            "reasoning": {"effort": effort} if effort else None,
            "max_output_tokens": attempt.tuning.max_tokens,
        }
    )


def piece(event: Json) -> str:
    """The text that one event of a stream adds."""
    return str(event["delta"]) if event["type"] == "response.output_text.delta" else ""


def billed(event: Json) -> str:
    """All that one event of a stream adds, thinking included."""
    return str(event["delta"])


def read(text: str) -> RawReply | FailedAttempt:
    body = well_formed(_assemble(text) if is_stream(text) else json.loads(text))
    if body.get("error"):
        return diagnose(200, json.dumps({"error": body["error"]}))
    output, counts = body["output"], body.get("usage") or {}
    messages = [item for item in output if item["type"] == "message"]
    # A model may say what it is about to do, before its answer.
    answers = [item for item in messages if item.get("phase") != "commentary"] or messages
    parts = [part for item in answers for part in item["content"]]
    calls = tuple(
        ToolCall(id=item["call_id"], name=item["name"], arguments=item.get("arguments") or "{}")
        for item in output
        if item["type"] == "function_call"
    )
    thoughts = [item for item in output if item.get("encrypted_content")]
    echoed = {REASONING_ITEMS: thoughts or None, PHASE: answers[-1].get(PHASE) if answers else None}
    message = Message(
        role="assistant",
        content="".join(part["text"] for part in parts if part["type"] == "output_text"),
        tool_calls=calls,
        extra=without_unset(echoed) if calls else {},
    )
    return RawReply(
        message,
        _finish_reason(body),
        refusal="".join(part["refusal"] for part in parts if part["type"] == "refusal"),
        prompt_tokens=int(counts.get("input_tokens") or 0),
        completion_tokens=int(counts.get("output_tokens") or 0),
    )


def _items(message: Message, phases: bool) -> Iterator[Json]:
    if message.role == "tool":
        result = {"call_id": message.tool_call_id, "output": message.content}
        yield {"type": "function_call_output"} | result
        return
    yield from message.extra.get(REASONING_ITEMS, ())
    if message.images:
        shown = [
            {"type": "input_image", "image_url": each.url, "detail": "auto"}
            for each in message.images
        ]
        said = {"type": "input_text", "text": message.content or FILLER}
        yield {"role": message.role, "content": [*shown, said]}
    elif message.content:
        # Earlier turns are stored as text alone, and each was an answer.
        phase = message.extra.get(PHASE) if message.tool_calls else "final_answer"
        labelled = {PHASE: phase} if phases and phase and message.role == "assistant" else {}
        yield {"role": message.role, "content": message.content} | labelled
    for call in message.tool_calls:
        yield {
            "type": "function_call",
            "call_id": call.id,
            "name": call.name,
            "arguments": call.arguments,
        }


def _finish_reason(body: Json) -> str:
    if body.get("status") != "incomplete":
        return body.get("status") or "stop"
    filtered = (body.get("incomplete_details") or {}).get("reason") == "content_filter"
    return "content_filter" if filtered else "length"


def _assemble(stream: str) -> Json:
    """A stream's last event holds the whole response. Without it, the text so far is cut off."""
    events = [json.loads(event) for event in events_in(stream) if event != "[DONE]"]
    for event in events:
        if event.get("error") or event["type"] == "error":
            return {"error": event.get("error") or event}
        if event["type"] in _LAST_EVENTS:
            return dict(event["response"])
    written = {"type": "output_text", "text": "".join(map(piece, events))}
    return {"status": "incomplete", "output": [{"type": "message", "content": [written]}]}
