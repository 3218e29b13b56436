"""A small model that mistralrs runs in this process, for when there is no key and no endpoint."""

import asyncio
import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from loop.model.attempt import RawReply, completion_of
from loop.model.base import Abilities, Completion, Failure, FailureKind, Message, Request, Usage
from loop.model.errors import FailedAttempt
from loop.model.messages import arrange, tokens_in, with_less_history, without_tool_roles
from loop.model.quantised import start_runner
from loop.model.streaming import TextStream
from loop.model.weights import default_model, find_weights
from loop.types import BadInputError, Notice

if TYPE_CHECKING:
    from mistralrs import Runner

_OnProgress = Callable[[Notice], None]

_HOST = "local"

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


class EmbeddedModel:
    """Takes a Hugging Face name or a folder. It answers one call at a time, and uses no tools.

    Raises `BadInputError` if the `local` extra is not installed.
    """

    abilities = Abilities(tools=False, small=True, serial=True)

    def __init__(
        self, name_or_folder: str | os.PathLike[str] | None = None, *, max_tokens: int | None = None
    ) -> None:
        if not (find_spec("mistralrs") and find_spec("huggingface_hub")):
            raise BadInputError("model_needs_extra")
        self._chosen = os.fspath(name_or_folder or "").strip() or None
        self._name = self._chosen or default_model()
        self._max_tokens = max_tokens
        self._notices: tuple[Notice, ...] = ()
        self._engine: _Engine | None = None
        self._loading = threading.Lock()
        self._answering = threading.Lock()

    @property
    def name(self) -> str:
        """Once loaded, the model that really answers, which may be the fallback."""
        return self._name

    def load(self, on_progress: _OnProgress = lambda _: None) -> tuple[Notice, ...]:
        """Download if need be, load, and return what the user should be told.

        This blocks, for minutes the first time. The first call loads too, but only this reports a
        fallback, or progress. Raises `BadInputError` if there is no model to run.
        """
        self._loaded(on_progress)
        return self._notices

    async def complete(self, request: Request) -> Completion | Failure:
        if any(message.images for message in request.messages):
            return Failure(kind=FailureKind.NO_VISION, host=_HOST, model=self._name)
        answer: Future[Completion | FailedAttempt] = Future()
        running, streamed = asyncio.get_running_loop(), TextStream(request.on_text)

        def take(piece: str) -> bool:
            with suppress(RuntimeError):  # after a cancellation, the loop may have closed
                running.call_soon_threadsafe(streamed.add, piece)
            return not answer.cancelled()

        # Not an executor's thread, which would hold up the exit until the model had finished.
        threading.Thread(target=self._work, args=(request, take, answer), daemon=True).start()
        with closing(streamed):
            result = await asyncio.wrap_future(answer)
        if isinstance(result, FailedAttempt):
            return result.as_failure(_HOST, self._name, result.message)
        return result

    def _work(
        self,
        request: Request,
        take: Callable[[str], bool],
        answer: Future[Completion | FailedAttempt],
    ) -> None:
        with self._answering:
            if answer.cancelled():
                return
            try:
                result = self._loaded().answer(request, take)
            except BaseException as error:  # a panic in Rust is no Exception
                result = FailedAttempt(FailureKind.EMBEDDED, str(error))
        # The future stays pending until here, since a running one could not be cancelled.
        if answer.set_running_or_notify_cancel():
            answer.set_result(result)

    def _loaded(self, on_progress: _OnProgress = lambda _: None) -> "_Engine":
        def on_wait(seconds: int) -> None:
            code = "model_still_compressing" if seconds else "model_compressing"
            on_progress(Notice(code=code, values={"model": self._name, "seconds": seconds}))

        with self._loading:
            if self._engine is None:
                self._name, folder, self._notices = find_weights(self._chosen)
                try:
                    self._engine = _Engine(start_runner(folder, on_wait), self._max_tokens)
                except (ValueError, OSError, ImportError, MemoryError) as error:
                    reason = str(error).strip().partition("\n")[0][:200]
                    raise BadInputError(
                        "model_not_loaded", model=self._name, reason=reason
                    ) from error
            return self._engine


def decoding(request: Request, max_tokens: int | None = None) -> dict[str, Any]:
    """How a small model should sample its reply, and how long that may be."""
    sampling = _VARIED if request.varied else _CAREFUL if request.shape else _FLUENT
    longest = MAX_JSON_TOKENS if request.shape else MAX_TEXT_TOKENS
    return sampling | {"max_tokens": max_tokens or longest}


class _Engine:
    """The loaded model. Its calls block."""

    def __init__(self, runner: "Runner", max_tokens: int | None) -> None:
        self._runner = runner
        self._max_tokens = max_tokens

    def answer(self, request: Request, take: Callable[[str], bool]) -> Completion | FailedAttempt:
        """`take` gets each piece of text, and returns whether more is wanted."""
        while True:
            result = self._attempt(request, take)
            if isinstance(result, Completion):
                return result.model_copy(update={"left_out": request.left_out})
            overflowed = result.kind is FailureKind.CONTEXT
            if not overflowed or (shorter := with_less_history(request)) is None:
                return result
            request = shorter

    def _attempt(self, request: Request, take: Callable[[str], bool]) -> Completion | FailedAttempt:
        messages = arrange(without_tool_roles(request.messages))
        if tokens_in(messages) > MAX_PROMPT_TOKENS:
            return FailedAttempt(FailureKind.CONTEXT)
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
            return FailedAttempt(
                FailureKind.CONTEXT if too_long else FailureKind.EMBEDDED, str(error)
            )
        raw = RawReply(Message(role="assistant", content="".join(pieces)), finish_reason)
        return completion_of(raw, request, usage)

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
