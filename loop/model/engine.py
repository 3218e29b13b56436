"""Generates one reply with mistralrs. Everything here blocks."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from loop.model.base import Completion, FailureKind, Message, Request, Usage
from loop.model.errors import Setback
from loop.model.quantised import start_runner
from loop.model.sequence import arrange, tokens_in, with_less_history, without_tool_roles
from loop.model.wire import Said, conclude

# Qwen3 allows 262,144, but a CPU would take hours to read that many.
MAX_PROMPT_TOKENS = 8192
MAX_TEXT_TOKENS = 1024
MAX_JSON_TOKENS = 3072

# Left free, a small model can fill its whole output with spaces between two keys.
_ONE_LINE = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}

_FLUENT: dict[str, Any] = {"temperature": 0.7, "top_p": 0.8, "top_k": 20}
_CAREFUL = _FLUENT | {"temperature": 0.3}
# Without the DRY penalty, a small model asked for six alternatives gives one line six times.
_VARIED: dict[str, Any] = {
    "temperature": 1.0,
    "top_p": 0.95,
    "top_k": 50,
    "dry_multiplier": 1.0,
    "dry_base": 1.75,
    "dry_allowed_length": 2,
}


def decoding(request: Request, max_tokens: int | None = None) -> dict[str, Any]:
    """How a small model should sample its reply, and how long that may be."""
    sampling = _VARIED if request.varied else _CAREFUL if request.shape else _FLUENT
    longest = MAX_JSON_TOKENS if request.shape else MAX_TEXT_TOKENS
    return sampling | {"max_tokens": max_tokens or longest}


class Engine:
    def __init__(self, folder: Path, max_tokens: int | None) -> None:
        self._runner = start_runner(folder)
        self._max_tokens = max_tokens

    def answer(self, request: Request, take: Callable[[str], bool]) -> Completion | Setback:
        """`take` gets each piece of text, and returns whether more is wanted."""
        while True:
            result = self._attempt(request, take)
            overflowed = isinstance(result, Setback) and result.kind is FailureKind.CONTEXT
            if not overflowed or (shorter := with_less_history(request)) is None:
                return result
            request = shorter

    def _attempt(self, request: Request, take: Callable[[str], bool]) -> Completion | Setback:
        messages = arrange(without_tool_roles(request.messages))
        if tokens_in(messages) > MAX_PROMPT_TOKENS:
            return Setback(FailureKind.CONTEXT)
        pieces: list[str] = []
        finish_reason, usage = None, Usage(calls=1)
        try:
            chunks: Any = self._runner.send_chat_completion_request(self._ask(request, messages))
            for chunk in chunks:
                pieces.append(chunk.choices[0].delta.content or "")
                if not take(pieces[-1]):
                    break  # dropping the stream stops the generation
                finish_reason = chunk.choices[0].finish_reason
                if chunk.usage:
                    read, written = chunk.usage.prompt_tokens, chunk.usage.completion_tokens
                    usage = Usage(calls=1, prompt_tokens=read, completion_tokens=written)
        except ValueError as error:
            too_long = "sequence length" in str(error)
            return Setback(FailureKind.CONTEXT if too_long else FailureKind.EMBEDDED, str(error))
        said = Said(Message(role="assistant", content="".join(pieces)), finish_reason)
        return conclude(said, request, usage)

    def _ask(self, request: Request, messages: tuple[Message, ...]) -> Any:
        from mistralrs import ChatCompletionRequest

        shape = request.shape
        return ChatCompletionRequest(
            model="default",
            messages=[{"role": message.role, "content": message.content} for message in messages],
            grammar=json.dumps(shape.definition | {"x-guidance": _ONE_LINE}) if shape else None,
            grammar_type="json_schema" if shape else None,
            **decoding(request, self._max_tokens),
            enable_thinking=False,
            stream=True,
        )
