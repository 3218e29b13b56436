"""Carries a turn through a model's outage: on the fallback model, or by waiting for it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from math import inf
from time import monotonic

from loop import Loop
from loop.model import (
    Completion,
    Failure,
    FailureKind,
    Message,
    Model,
    Request,
    abilities_of,
    off_the_clock,
)

logger = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 15 * 60
PAUSE_SECONDS = 5
"""Between two tries, each of which has some seconds of the client's own retries."""
_AVOIDED_SECONDS = 15
_PROBE = Request(messages=(Message(role="user", content="Say OK."),))


@dataclass
class Outages:
    """What one process knows of its models."""

    fallback: Model | None = None
    failed_at: dict[str, float] = field(default_factory=dict)
    """When each model that is down last failed, by its name."""


class OutageWait:
    """One turn's model wrapper: it tries the fallback model, or else waits and tries again."""

    def __init__(
        self,
        outages: Outages,
        on_outage: Callable[[Failure], Awaitable[None]],
        on_waiting: Callable[[bool], Awaitable[None]],
    ) -> None:
        self._outages, self._on_outage, self._on_waiting = outages, on_outage, on_waiting
        self._give_up_at = inf
        self._calls_waiting = 0

    def around(self, loop: Loop, fallback: Model | None) -> Loop:
        """A panel's judge, or a brief's own model, is left out if it fails, and not waited for."""
        loop = loop.wrapped(partial(self._complete, fallback=fallback), "writer", "judge")
        # A fallback that ignores pictures in silence would make their description up.
        return loop.wrapped(self._complete, "vision")

    async def _complete(
        self, model: Model, request: Request, fallback: Model | None = None
    ) -> Completion | Failure:
        if fallback and _has_pictures(request) and not abilities_of(fallback).images:
            fallback = None
        while not (answer := await self._try_both(model, fallback, request)):
            if monotonic() >= self._give_up_at:
                answer = Failure(kind=FailureKind.UNAVAILABLE, model=model.name)
                break
            await self._pause()
        if not self._calls_waiting:
            await self._on_waiting(False)
        return answer

    async def _pause(self) -> None:
        """Neither the pause nor the tries that failed count against the turn's time."""
        self._give_up_at = min(self._give_up_at, monotonic() + LONGEST_WAIT_SECONDS)
        self._calls_waiting += 1
        try:
            with off_the_clock(from_zero=True):
                await self._on_waiting(True)
                await asyncio.sleep(PAUSE_SECONDS)
        finally:
            self._calls_waiting -= 1

    async def _try_both(
        self, model: Model, fallback: Model | None, request: Request
    ) -> Completion | Failure | None:
        """None if the model is down and the fallback has no answer either."""
        is_avoided = monotonic() < self._outages.failed_at.get(model.name, -inf) + _AVOIDED_SECONDS
        if not (fallback and is_avoided) and (answer := await self._try(model, request)):
            return answer
        if fallback and isinstance(answer := await _ask(fallback, request), Completion):
            return answer.model_copy(update={"stand_in": fallback.name})
        return None

    async def _try(self, model: Model, request: Request) -> Completion | Failure | None:
        """None if the model is down."""
        failed_at, answer = self._outages.failed_at, await _ask(model, request)
        is_special = request.shape or request.tools or _has_pictures(request)
        if _may_pass(answer) and is_special and model.name not in failed_at:
            if request.shape and request.shape.name == "brief":
                return _in_plain_words(answer)  # It is not worth a wait of its own.
            # Some providers fail on one schema, tool or picture for ever, as if in an outage.
            # A limit on tokens lets the probe through too, and does pass.
            is_throttled = isinstance(answer, Failure) and answer.kind is FailureKind.RATE_LIMIT
            if not is_throttled and not _may_pass(await model.complete(_PROBE)):
                return _in_plain_words(await _ask(model, request))
        if isinstance(answer, Completion) or not answer.transient:
            if failed_at.pop(model.name, None):
                logger.info("Model %s is back", model.name)
            return answer
        is_news = model.name not in failed_at
        failed_at[model.name] = monotonic()
        if is_news:
            logger.warning("Model %s at %s is down: %s", model.name, answer.host, answer.kind)
            await self._on_outage(answer)
        return None


async def _ask(model: Model, request: Request) -> Completion | Failure:
    """What was streamed before a failure is withdrawn, or it would stand through the wait."""
    answer = await model.complete(request)
    if isinstance(answer, Failure) and request.on_text:
        request.on_text("")
    return answer


def _has_pictures(request: Request) -> bool:
    return any(message.images for message in request.messages)


def _may_pass(answer: Completion | Failure) -> bool:
    return isinstance(answer, Failure) and answer.transient


def _in_plain_words(answer: Completion | Failure) -> Completion | Failure:
    """A passing failure without its host and the provider's words, which only the owner sees."""
    if isinstance(answer, Failure) and answer.transient:
        return Failure(kind=FailureKind.UNAVAILABLE, model=answer.model, usage=answer.usage)
    return answer
