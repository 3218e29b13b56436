"""A model behind any OpenAI-compatible endpoint."""

import json
from typing import Any

from loop.model.base import Completion, Failure, FailureKind, Request
from loop.model.connection import Connection
from loop.model.dialect import Concession, Dialect, adopt, concede, write_body
from loop.model.endpoint import find_endpoint
from loop.model.errors import Retries, Setback, diagnose
from loop.model.responses import read_response
from loop.model.sequence import with_less_history

__all__ = ["OpenAIModel", "Retries"]

_LISTING_SECONDS = 20


class OpenAIModel:
    """Retries what may pass, adapts to what the provider rejects, and remembers what it learns.

    `base_url` defaults to OPENAI_BASE_URL, then to OpenAI. `api_key` defaults to OPENAI_API_KEY
    for that host alone; any other host gets no key unless one is given. `temperature` and
    `max_tokens` are sent only if set. `timeout` is the seconds allowed for one attempt.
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
    ) -> None:
        self._name = name
        self._endpoint = find_endpoint(base_url, api_key)
        self._connection = Connection(self._endpoint)
        self._temperature = temperature
        self._max_tokens = max_tokens
        self._timeout = timeout or 240
        self._retries = retries or Retries()
        self._dialect = Dialect(stream=stream)

    @property
    def name(self) -> str:
        return self._name

    @property
    def host(self) -> str:
        return self._endpoint.host

    async def complete(self, request: Request) -> Completion | Failure:
        known = self._dialect
        concessions: list[Concession] = []
        retries_made = 0
        while True:
            dialect = adopt(known, concessions)
            result = await self._attempt(request, dialect)
            if isinstance(result, Completion):
                # Only a success proves that giving something up was the cure.
                self._dialect = adopt(self._dialect, [c for c in concessions if c.lasting])
                return result
            if result.kind is FailureKind.CONTEXT and (shorter := with_less_history(request)):
                request = shorter
            elif concession := concede(dialect, request, result):
                concessions.append(concession)
            elif (seconds := self._retries.delay(result, retries_made)) is not None:
                retries_made += 1
                await self._retries.sleep(seconds)
            else:
                return self._failure(result)

    async def list_models(self) -> tuple[str, ...] | Failure:
        """The names that the endpoint serves, sorted. Someone is waiting, so it is tried once."""
        text = await self._connection.send("/models", None, min(self._timeout, _LISTING_SECONDS))
        if isinstance(text, Setback):
            return self._failure(text)
        try:
            body = json.loads(text)
            listed = body if isinstance(body, list) else body["data"] or ()
            return tuple(sorted({str(model["id"]) for model in listed}))
        except (ValueError, LookupError, TypeError):
            return self._failure(diagnose(200, text))

    async def aclose(self) -> None:
        """Close the idle connections. A later call opens new ones."""
        await self._connection.aclose()

    async def _attempt(self, request: Request, dialect: Dialect) -> Completion | Setback:
        settings = {"temperature": self._temperature, dialect.length_field: self._max_tokens}
        body: dict[str, Any] = {"model": self._name} | write_body(request, dialect)
        body |= {name: value for name, value in settings.items() if value is not None}
        text = await self._connection.send("/chat/completions", body, self._timeout)
        return text if isinstance(text, Setback) else read_response(text, request.messages)

    def _failure(self, setback: Setback) -> Failure:
        detail = self._endpoint.without_secrets(setback.message)
        return setback.as_failure(self.host, self._name, detail)
