"""A model behind any OpenAI-compatible endpoint."""

import asyncio
import json
import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from loop.model import completions, responses_api
from loop.model.attempt import Attempt, RawReply, Tuning, completion_of
from loop.model.base import Abilities, Completion, Failure, FailureKind, Request, Usage
from loop.model.clock import spend
from loop.model.connection import Connection
from loop.model.dialect import (
    Dialect,
    Json,
    Structure,
    Workaround,
    adopt,
    find_workaround,
    refuses_images,
)
from loop.model.endpoint import find_endpoint
from loop.model.errors import FailedAttempt, Retries, diagnose
from loop.model.messages import estimate_tokens, tokens_in, with_less_history
from loop.model.streaming import TextStream
from loop.model.thinking import opens_in_thought
from loop.model.truncation import was_cut

logger = logging.getLogger(__name__)

_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)
_RECOGNISING_SECONDS = 2


class OpenAIModel:
    """Retries what may pass, adapts to what the provider rejects, and remembers what it learns.

    `base_url` defaults to OPENAI_BASE_URL, then to OpenAI. `api_key` defaults to OPENAI_API_KEY
    for that host alone; any other host gets no key unless one is given. `temperature`,
    `max_tokens` and `reasoning_effort` are sent only if set, and `extra_body` adds fields to each
    request. `timeout` is the seconds for which the provider may be silent.
    Raises `BadInputError` for an address or a key that could not be sent.
    """

    def __init__(
        self,
        name: str,
        *,
        api_key: str | None = None,
        base_url: str | None = None,
        temperature: float | None = None,
        max_tokens: int | None = None,
        timeout: float | None = None,
        stream: bool = False,
        retries: Retries | None = None,
        reasoning_effort: str | None = None,
        extra_body: Mapping[str, Any] | None = None,
    ) -> None:
        self._name = name
        self._endpoint = find_endpoint(base_url, api_key)
        self._connection = Connection(self._endpoint)
        self._tuning = Tuning(temperature, max_tokens, reasoning_effort, dict(extra_body or {}))
        self._timeout = timeout or 240
        self._retries = retries or Retries()
        self._dialect = Dialect(always_stream=stream)
        self._logged: set[tuple[str, bool]] = set()

    @property
    def name(self) -> str:
        return self._name

    @property
    def host(self) -> str:
        return self._endpoint.host

    @property
    def abilities(self) -> Abilities:
        """All that the provider has not yet refused."""
        known = self._dialect
        return Abilities(
            images=known.images,
            tools=known.tools,
            tools_bar_reasoning=known.tools_bar_reasoning,
            schemas=known.structure is Structure.JSON_SCHEMA,
        )

    async def complete(self, request: Request) -> Completion | Failure:
        if request.shape and self._dialect.lengths is None:
            lengths = await self._is_llama_cpp()
            self._dialect = replace(self._dialect, lengths=lengths)
        known, streamed = self._dialect, TextStream(request.on_text)
        workarounds: list[tuple[Workaround, FailedAttempt]] = []
        retries_made, wasted = 0, Usage()
        while True:
            dialect = adopt(known, (workaround for workaround, _ in workarounds))
            body, result = await self._attempt(Attempt(request, dialect, self._tuning), streamed)
            spend(result.usage)
            usage = result.usage + wasted
            if isinstance(result, Completion):
                # Only a success proves that giving something up was the cure.
                self._learn(workarounds)
                cost = {"usage": usage, "left_out": request.left_out}
                return result.model_copy(update=cost)
            wasted = usage.model_copy(update={"calls": 0})
            if result.kind is FailureKind.RATE_LIMIT and request.on_throttle:
                request.on_throttle()
            if result.kind is FailureKind.TIMEOUT:  # Only a stream tells slow from silent.
                workarounds.append((Workaround({"always_stream": True}), result))
            if refuses_images(request, result):
                self._learn([(Workaround({"images": False}, "is sent no pictures"), result)])
                return self._connection.failure(
                    replace(result, kind=FailureKind.NO_VISION), self._name
                )
            if result.kind is FailureKind.CONTEXT and (shorter := with_less_history(request)):
                request = shorter
                workarounds.append((Workaround({}, "is sent less history", lasting=False), result))
            elif workaround := find_workaround(dialect, request, body, result):
                workarounds.append((workaround, result))
            elif (seconds := self._retries.delay(result, retries_made)) is not None:
                retries_made += 1
                await self._retries.sleep(seconds)
            else:
                return await self._connection.explain(replace(result, usage=usage), self._name)

    async def list_models(self) -> tuple[str, ...] | Failure:
        """The names that the endpoint serves, sorted. Someone is waiting, so it is tried once."""
        listed = await self._connection.models(self._timeout)
        if isinstance(listed, FailedAttempt):
            return self._connection.failure(listed, self._name)
        return tuple(sorted(listed))

    async def aclose(self) -> None:
        """Close the idle connections. A later call opens new ones."""
        await self._connection.aclose()

    async def _attempt(
        self, attempt: Attempt, streamed: TextStream
    ) -> tuple[Json, Completion | FailedAttempt]:
        """The body that was sent, and what came of it."""
        api = responses_api if attempt.dialect.responses_api else completions
        # Without it, OpenAI keeps what users wrote if the operator's project says so.
        unkept: Json = {"store": False} if attempt.dialect.store else {}
        body = unkept | self._tuning.extra_body | {"model": self._name} | api.write(attempt)
        streamed.begin(in_thought=attempt.dialect.opens_in_thought)
        written: list[str] = []

        def hear(text: str) -> None:
            with suppress(*_MALFORMED):  # many events hold no text, and the whole is read below
                written.append(api.billed(event := json.loads(text)))
                streamed.add(api.piece(event))

        def so_far() -> Usage:
            asked, heard = tokens_in(attempt.messages), estimate_tokens("".join(written))
            return Usage(calls=1, prompt_tokens=asked, completion_tokens=heard)

        try:
            text = await self._connection.post(api.PATH, body, self._timeout, hear)
        except asyncio.CancelledError:
            spend(so_far())
            raise
        try:
            raw = text if isinstance(text, FailedAttempt) else api.read(text)
        except _MALFORMED:
            raw = diagnose(200, str(text))
        if isinstance(raw, RawReply):
            return body, await self._completion(raw, attempt)
        was_at_work = any(written) or (raw.kind is FailureKind.TIMEOUT and not raw.status)
        return body, replace(raw, usage=so_far()) if was_at_work else raw

    async def _completion(self, raw: RawReply, attempt: Attempt) -> Completion | FailedAttempt:
        usage, counted = raw.usage(attempt.messages), raw.prompt_tokens
        if raw.cached_tokens > counted:  # then they were not counted in
            counted += raw.cached_tokens
        self_hosted = self._endpoint.self_hosted
        is_cut = was_cut(attempt.messages, counted, ollama=raw.by_ollama, self_hosted=self_hosted)
        if is_cut or (raw.by_ollama and await self._lost_history(attempt, counted)):
            cause = f"The server cut the prompt to {counted} tokens: raise OLLAMA_CONTEXT_LENGTH."
            return FailedAttempt(FailureKind.CONTEXT, cause, usage=usage, cut_to=counted)
        if not attempt.request.shape:  # a schema may keep the model from thinking
            in_thought = opens_in_thought(raw.message.content)
            self._dialect = replace(self._dialect, opens_in_thought=in_thought)
        return completion_of(raw, attempt.request, usage)

    async def _lost_history(self, attempt: Attempt, counted: int) -> bool:
        """Ollama drops the oldest messages first, and a few of those do not show in its count."""
        estimate = tokens_in(attempt.messages)
        if estimate <= counted or with_less_history(attempt.request) is None:
            return False
        return estimate > (await self._connection.ollama_context(self._name) or estimate)

    async def _is_llama_cpp(self) -> bool:
        """Asked before the first schema is sent: without its limits, a small model runs on."""
        if not self._endpoint.self_hosted:
            return False
        listed = await self._connection.models(_RECOGNISING_SECONDS)
        return not isinstance(listed, FailedAttempt) and "llamacpp" in listed.values()

    def _learn(self, workarounds: list[tuple[Workaround, FailedAttempt]]) -> None:
        """Keep what lasts, and tell the operator of each loss once."""
        self._dialect = adopt(self._dialect, (each for each, _ in workarounds if each.lasting))
        for workaround, cause in workarounds:
            if workaround.note and (workaround.note, workaround.lasting) not in self._logged:
                self._logged.add((workaround.note, workaround.lasting))
                failure = self._connection.failure(cause, self._name)
                when = "From now on" if workaround.lasting else "Where a call needs it"
                logger.warning(
                    "%s, %s at %s %s (%s)",
                    when,
                    self._name,
                    self.host,
                    workaround.note,
                    failure.detail or failure.kind,
                )
