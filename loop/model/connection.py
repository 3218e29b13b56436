"""One attempt at one HTTP call, through the `openai` client."""

import asyncio
import json
from typing import Any
from urllib.parse import parse_qsl

import openai

from loop.model.base import FailureKind
from loop.model.endpoint import Endpoint
from loop.model.errors import Setback, diagnose, retry_after

_CONNECT_SECONDS = 10


class _ForeignClient(openai.AsyncOpenAI):
    """Sends no organisation, project or custom header, which the SDK takes from OPENAI_*."""

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        kind = "application/json"
        return {"Accept": kind, "Content-Type": kind, "User-Agent": self.user_agent}


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # Pooled sockets belong to one event loop, and a script may call asyncio.run() twice.
        self._clients: dict[asyncio.AbstractEventLoop, openai.AsyncOpenAI] = {}

    async def send(self, path: str, body: dict[str, Any] | None, seconds: float) -> str | Setback:
        """POST the body, or GET without one. The limit covers a response that only trickles."""
        try:
            async with asyncio.timeout(seconds):
                return await self._send(path, body)
        except TimeoutError:
            return Setback(FailureKind.TIMEOUT, transient=True)
        except openai.APIStatusError as error:
            response = error.response
            return diagnose(response.status_code, response.text, retry_after(response.headers))
        except openai.APIError as error:
            cause = str(error.__cause__ or "") or error.message
            return Setback(FailureKind.UNREACHABLE, cause, transient=True)

    async def aclose(self) -> None:
        if client := self._clients.pop(asyncio.get_running_loop(), None):
            await client.close()

    async def _send(self, path: str, body: dict[str, Any] | None) -> str:
        # The typed methods cost more than the call to a nearby server, and assume a sound reply.
        client = self._client()
        keyless = {} if self._endpoint.api_key else {"Authorization": openai.omit}
        options = openai.RequestOptions(headers=keyless)
        if body is None:
            raw = await client.get(path, cast_to=bytes, options=options)
        else:
            content = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(
                "utf-8", "replace"
            )
            raw = await client.post(path, cast_to=bytes, content=content, options=options)
        return raw.decode("utf-8-sig", "replace")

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
