"""One attempt at a call, in Chat Completions or the Responses API: what is sent and received."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

from loop.model.base import Completion, FailureKind, Message, Request, Usage
from loop.model.dialect import Dialect, Json, Structure
from loop.model.errors import FailedAttempt
from loop.model.messages import arrange, estimate_tokens, tokens_in, without_tool_roles
from loop.model.replies import json_alone
from loop.model.thinking import without_thinking

# Servers keep coining reasons for a reply that broke off, so only the good ones are listed.
_WHOLE = {
    *("", "stop", "tool_calls", "function_call", "tool_call", "tool_use", "end_turn"),
    *("eos", "eos_token", "stop_sequence", "complete", "completed"),
}
_FILTERED = {"content_filter", "sensitive", "guardrail_intervened", "safety", "refusal"}
_USED_UP = {"length", "max_tokens", "model_length", "model_context_window_exceeded"}
_KEPT = {"type", "required", "additionalProperties", "enum", "const", "description"}
_LENGTHS = {"maxItems", "maxLength"}
_RANGE = ("minimum", "maximum")


@dataclass(frozen=True)
class Tuning:
    """The operator's choices, which are sent only if set."""

    temperature: float | None = None
    max_tokens: int | None = None
    reasoning_effort: str | None = None
    extra_body: Json = field(default_factory=dict)


@dataclass(frozen=True)
class Attempt:
    """A request, cut down to what this provider is known to accept."""

    request: Request
    dialect: Dialect
    tuning: Tuning

    @cached_property
    def messages(self) -> tuple[Message, ...]:
        given, shape = self.request.messages, self.request.shape
        messages = list(given if self.dialect.tools else without_tool_roles(given))
        if shape and self.dialect.structure < Structure.JSON_SCHEMA:
            # Nothing else tells the model the keys now, and json_object demands the word "json".
            schema = json.dumps(for_strict_providers(shape.definition), ensure_ascii=False)
            stated = f"<reply_json_schema>{schema}</reply_json_schema>"
            messages.append(Message(role="system", content=stated))
        return arrange(messages)

    @property
    def format(self) -> Json | None:
        shape = self.request.shape
        if shape is None or self.dialect.structure is Structure.PLAIN_TEXT:
            return None
        if self.dialect.structure is Structure.JSON_OBJECT:
            return {"type": "json_object"}
        schema = for_strict_providers(shape.definition, bool(self.dialect.lengths))
        return {"type": "json_schema", "name": shape.name, "schema": schema, "strict": True}

    @property
    def tools(self) -> list[Json]:
        return [tool.model_dump() for tool in self.request.tools if self.dialect.tools]

    @property
    def streamed(self) -> bool:
        wanted = self.dialect.always_stream or self.request.on_text is not None
        return wanted and self.dialect.can_stream

    @property
    def temperature(self) -> float | None:
        return self.tuning.temperature if self.dialect.temperature else None

    @property
    def reasoning_effort(self) -> str | None:
        if self.tools and self.dialect.tools_bar_reasoning:
            return "none"
        effort = self.tuning.reasoning_effort if self.dialect.reasoning_effort else None
        return self.dialect.least_effort or effort if effort else None


@dataclass(frozen=True)
class RawReply:
    """What either API answered, before thinking and template tokens are taken out."""

    message: Message
    finish_reason: str | None = None
    """In the words of Chat Completions."""
    refusal: str = ""
    reasoning: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0
    by_ollama: bool = False

    def usage(self, asked: tuple[Message, ...]) -> Usage:
        """The tokens that the provider counted, or else an estimate."""
        message = self.message
        written = message.content + "".join(call.arguments for call in message.tool_calls)
        return Usage(
            calls=1,
            prompt_tokens=self.prompt_tokens or tokens_in(asked),
            completion_tokens=self.completion_tokens or estimate_tokens(self.reasoning + written),
        )


def completion_of(raw: RawReply, request: Request, usage: Usage) -> Completion | FailedAttempt:
    """The reply without its thinking, or why nothing is left of it."""
    message, reason = raw.message, str(raw.finish_reason or "").lower()
    content = without_thinking(message.content)
    if raw.refusal and not content:
        return FailedAttempt(FailureKind.REFUSED, raw.refusal, usage=usage)
    if request.tools and _is_a_call(content, request):
        content = ""
    # Some servers hold the thinking to the schema. JSON amid other thoughts is only a first try.
    if request.shape and not content and json_alone(raw.reasoning) is not None:
        content = raw.reasoning.strip()
    if content or message.tool_calls:
        answer = message.model_copy(update={"content": content})
        return Completion(message=answer, usage=usage, cut_off=reason not in _WHOLE)
    if reason in _FILTERED:
        return FailedAttempt(FailureKind.FILTERED, usage=usage)
    # JSON mode can fill the whole output with spaces, which a higher limit would not mend.
    only_spaces = request.shape and message.content.isspace() and not raw.reasoning
    used_up = reason in _USED_UP and not only_spaces
    return FailedAttempt(FailureKind.OUT_OF_TOKENS if used_up else FailureKind.EMPTY, usage=usage)


def _is_a_call(content: str, request: Request) -> bool:
    """Llama writes its calls as bare JSON, which not every server recognises."""
    value = json_alone(content)
    call = value[0] if value and isinstance(value, list) else value
    return isinstance(call, dict) and any(call.get("name") == tool.name for tool in request.tools)


def for_strict_providers(schema: Json, lengths: bool = False) -> Json:
    """Keep only the keywords that all accept, and with `lengths` those that llama.cpp honours.

    A number's range moves into its description.
    """
    kept = _KEPT | _LENGTHS if lengths else _KEPT
    inner = partial(for_strict_providers, lengths=lengths)
    strict = {key: value for key, value in schema.items() if key in kept}
    if "properties" in schema:
        strict["properties"] = {name: inner(node) for name, node in schema["properties"].items()}
    if "items" in schema:
        strict["items"] = inner(schema["items"])
    if "anyOf" in schema:
        strict["anyOf"] = [inner(node) for node in schema["anyOf"]]
    if bounds := {key: schema[key] for key in _RANGE if key in schema}:
        strict["description"] = f"{schema.get('description', '')}\n{json.dumps(bounds)}".lstrip()
    return strict


def is_stream(text: str) -> bool:
    return text.lstrip().startswith(("data:", "event:", ":"))


def events_in(stream: str) -> Iterator[str]:
    # Not splitlines(), which also splits at separators that JSON strings may hold.
    lines = (line[5:].strip() for line in stream.split("\n") if line.startswith("data:"))
    return filter(None, lines)


def without_unset(fields: Json) -> Json:
    return {name: value for name, value in fields.items() if value is not None}
