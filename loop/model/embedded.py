"""A small model that runs in this process, for when there is no key and no endpoint."""

import asyncio
import os
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import closing, suppress
from importlib.util import find_spec

from loop.model.base import Abilities, Completion, Failure, FailureKind, Request
from loop.model.engine import Engine
from loop.model.errors import Setback
from loop.model.streaming import TextStream
from loop.model.weights import default_model, find_weights
from loop.types import BadInputError, Notice

__all__ = ["EmbeddedModel"]

_HOST = "local"


class EmbeddedModel:
    """Takes a Hugging Face name or a folder. It answers one call at a time, and uses no tools.

    Raises `BadInputError` if the `local` extra is not installed.
    """

    abilities = Abilities(streams=True, tools=False, small=True, serial=True)

    def __init__(
        self, name_or_folder: str | os.PathLike[str] | None = None, *, max_tokens: int | None = None
    ) -> None:
        if not (find_spec("mistralrs") and find_spec("huggingface_hub")):
            raise BadInputError("model_needs_extra")
        self._chosen = os.fspath(name_or_folder or "").strip() or None
        self._name = self._chosen or default_model()
        self._max_tokens = max_tokens
        self._notices: tuple[Notice, ...] = ()
        self._engine: Engine | None = None
        self._loading = threading.Lock()
        self._answering = threading.Lock()

    @property
    def name(self) -> str:
        """Once loaded, the model that really answers, which may be the fallback."""
        return self._name

    def load(self) -> tuple[Notice, ...]:
        """Download if need be, load, and return what the user should be told.

        This blocks, for minutes the first time. The first call loads too, but only this reports a
        fallback. Raises `BadInputError` if there is no model to run.
        """
        self._loaded()
        return self._notices

    async def complete(self, request: Request) -> Completion | Failure:
        if any(message.images for message in request.messages):
            return Failure(kind=FailureKind.NO_VISION, host=_HOST, model=self._name)
        answer: Future[Completion | Setback] = Future()
        running, streamed = asyncio.get_running_loop(), TextStream(request.on_text)

        def take(piece: str) -> bool:
            with suppress(RuntimeError):  # after a cancellation, the loop may have closed
                running.call_soon_threadsafe(streamed.add, piece)
            return not answer.cancelled()

        # Not an executor's thread, which would hold up the exit until the model had finished.
        threading.Thread(target=self._work, args=(request, take, answer), daemon=True).start()
        with closing(streamed):
            result = await asyncio.wrap_future(answer)
        if isinstance(result, Setback):
            return result.as_failure(_HOST, self._name, result.message)
        return result

    def _work(
        self, request: Request, take: Callable[[str], bool], answer: Future[Completion | Setback]
    ) -> None:
        with self._answering:
            if answer.cancelled():
                return
            try:
                result = self._loaded().answer(request, take)
            except BaseException as error:  # a panic in Rust is no Exception
                result = Setback(FailureKind.EMBEDDED, str(error))
        # The future stays pending until here, since a running one could not be cancelled.
        if answer.set_running_or_notify_cancel():
            answer.set_result(result)

    def _loaded(self) -> Engine:
        with self._loading:
            if self._engine is None:
                self._name, folder, self._notices = find_weights(self._chosen)
                try:
                    self._engine = Engine(folder, self._max_tokens)
                except (ValueError, OSError, ImportError, MemoryError) as error:
                    reason = str(error).strip().partition("\n")[0][:200]
                    raise BadInputError(
                        "model_not_loaded", model=self._name, reason=reason
                    ) from error
            return self._engine
