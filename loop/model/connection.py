"""Single attempts at HTTP calls to one provider, through the `openai` client."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any
from urllib.parse import parse_qsl

import httpx2
import openai

from loop.model.attempt import events_in
from loop.model.base import Failure, FailureKind
from loop.model.endpoint import Endpoint
from loop.model.errors import FailedAttempt, diagnose, retry_after

_CONNECT_SECONDS = 10
_LISTING_SECONDS = 20
_MOST_NAMES_OFFERED = 20


class _ForeignClient(openai.AsyncOpenAI):
    """Sends no organisation, project or custom header, which the SDK takes from OPENAI_*."""

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        kind = "application/json"
        return {"Accept": kind, "Content-Type": kind, "User-Agent": self.user_agent}


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._headers = {} if endpoint.api_key else {"Authorization": openai.omit}
        # Pooled sockets belong to one event loop, and a script may call asyncio.run() twice.
        self._clients: dict[asyncio.AbstractEventLoop, openai.AsyncOpenAI] = {}

    async def post(
        self, path: str, body: dict[str, Any], seconds: float, on_event: Callable[[str], None]
    ) -> str | FailedAttempt:
        """Return the whole response. `on_event` gets each event of a stream as it comes.

        `seconds` limits the silence before an event. A line that only keeps the connection alive
        does not break it.
        """
        limit = asyncio.timeout(seconds)

        def hear(lines: str) -> None:
            for event in events_in(lines):
                if not limit.expired():
                    limit.reschedule(asyncio.get_running_loop().time() + seconds)
                on_event(event)

        return await self._within(limit, self._post(path, body, hear))

    async def transcribe(
        self, model: str, file: tuple[str, bytes], seconds: float
    ) -> str | FailedAttempt:
        async def upload() -> str:
            create = self._client().audio.transcriptions.with_raw_response.create
            return (await create(model=model, file=file, extra_headers=self._headers)).text

        return await self._within(asyncio.timeout(seconds), upload())

    async def models(self, seconds: float = _LISTING_SECONDS) -> dict[str, str] | FailedAttempt:
        """Each model that the provider lists, with its owner."""
        limit = asyncio.timeout(min(seconds, _LISTING_SECONDS))
        text = await self._within(limit, self._get("/models"))
        if isinstance(text, FailedAttempt):
            return text
        try:
            body = json.loads(text)
            listed = body if isinstance(body, list) else body["data"] or ()
            return {str(model["id"]): str(model.get("owned_by")) for model in listed}
        except (ValueError, LookupError, TypeError):
            return diagnose(200, text)

    async def ollama_context(self, model: str) -> int | None:
        """The tokens that Ollama has loaded the model with. None if it does not say."""
        url = self._endpoint.url
        running = url._replace(path=url.path.rstrip("/").removesuffix("/v1") + "/api/ps", query="")
        text = await self._within(asyncio.timeout(_LISTING_SECONDS), self._get(running.geturl()))
        with suppress(ValueError, LookupError, TypeError):
            for each in json.loads(text)["models"] if isinstance(text, str) else ():
                if each["name"] in {model, f"{model}:latest"}:
                    return int(each["context_length"])
        return None

    async def explain(self, failed: FailedAttempt, model: str) -> Failure:
        """The failure. Where the model's name may be at fault, the provider's list settles it."""
        unknown = failed.kind is FailureKind.NO_SUCH_MODEL
        suspect = failed.kind is FailureKind.PROVIDER and (
            failed.status in (404, 410)
            or (failed.status in (400, 422) and model.lower() in failed.words)
        )
        listed = await self.models() if unknown or suspect else {}
        names = [] if isinstance(listed, FailedAttempt) else list(listed)
        # A list may spell a name more fully than a call has to: "models/x", "x:latest".
        full = {model, f"models/{model}", f"{model}:latest"}
        if not names or (not unknown and full.intersection(names)):
            return self.failure(failed, model)
        nearest = get_close_matches(model, set(names) - full, _MOST_NAMES_OFFERED, cutoff=0)
        failure = self.failure(replace(failed, kind=FailureKind.NO_SUCH_MODEL), model)
        return failure.model_copy(update={"served": tuple(sorted(nearest))})

    def failure(self, failed: FailedAttempt, model: str) -> Failure:
        detail = self._endpoint.without_secrets(failed.message)
        return failed.as_failure(self._endpoint.host, model, detail)

    async def aclose(self) -> None:
        if client := self._clients.pop(asyncio.get_running_loop(), None):
            await client.close()

    async def _within(self, limit: asyncio.Timeout, call: Awaitable[str]) -> str | FailedAttempt:
        try:
            async with limit:
                return await call
        except TimeoutError:
            return FailedAttempt(FailureKind.TIMEOUT, transient=True)
        except openai.APIStatusError as error:
            response, host = error.response, self._endpoint.host
            wait = retry_after(response.headers)
            return diagnose(response.status_code, response.text, wait, host)
        except (openai.APIError, httpx2.RequestError) as error:
            cause = str(error.__cause__ or "") or str(error)
            return FailedAttempt(FailureKind.UNREACHABLE, cause, transient=True)

    async def _get(self, path: str) -> str:
        raw = await self._client().get(path, cast_to=bytes, options={"headers": self._headers})
        return raw.decode("utf-8-sig", "replace")

    async def _post(self, path: str, body: dict[str, Any], on_lines: Callable[[str], None]) -> str:
        # The typed methods cost more than the call to a nearby server, and assume a sound reply.
        content = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
        stream = await self._client().post(
            path,
            cast_to=object,
            content=content.encode("utf-8", "replace"),
            options={"headers": self._headers},
            stream=True,
            stream_cls=openai.AsyncStream[object],
        )
        # Its bytes, not its events: a server may answer with plain JSON, or a web page.
        received, handed = bytearray(), 0
        async with stream:
            async for chunk in stream.response.aiter_bytes():
                received += chunk
                if end := received.rfind(b"\n", handed) + 1:
                    on_lines(received[handed:end].decode("utf-8-sig", "replace"))
                    handed = end
        return received.decode("utf-8-sig", "replace")

    def _client(self) -> openai.AsyncOpenAI:
        running = asyncio.get_running_loop()
        if running not in self._clients:
            alive = {loop: c for loop, c in self._clients.items() if not loop.is_closed()}
            self._clients = alive | {running: self._open()}
        return self._clients[running]

    def _open(self) -> openai.AsyncOpenAI:
        endpoint = self._endpoint
        kind = openai.AsyncOpenAI if endpoint.owns_environment else _ForeignClient
        return kind(
            api_key=endpoint.api_key or "unused",  # the SDK insists on one; it is never sent
            admin_api_key="",
            base_url=endpoint.url._replace(query="").geturl(),
            default_query=dict(parse_qsl(endpoint.url.query)),
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(),
        )
