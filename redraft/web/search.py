"""SearXNG and Tavily, which are asked differently and answer alike."""

import asyncio
import logging
from dataclasses import dataclass, field
from typing import Annotated, Any

import httpx2
from pydantic import BaseModel, Field, OnErrorOmit, ValidationError

from loop.records import Source
from loop.text import short_address
from loop.types import BadInputError

logger = logging.getLogger(__name__)

_MOST_RESULTS = 6
_LONGEST_TITLE = 120
_LONGEST_EXCERPT = 1000
_SECONDS = 20


class _Result(BaseModel):
    url: Annotated[str, Field(pattern=r"^https?://[^\s@/]+(/\S*)?$", max_length=2000)]
    title: str | None = None
    content: str | None = None

    def as_source(self) -> Source:
        name = " ".join((self.title or "").split())[:_LONGEST_TITLE] or short_address(self.url)
        text = f"{name}\n{(self.content or '')[:_LONGEST_EXCERPT]}"
        return Source(name=name, text=text, url=self.url, is_excerpt=True)


class _Answer(BaseModel):
    results: list[OnErrorOmit[_Result]]


@dataclass(frozen=True)
class SearXNG:
    """Its operator must have enabled the format `json`."""

    url: str = field(repr=False)
    api_key: str = field(default="", repr=False)

    async def __call__(self, query: str) -> list[Source]:
        return await _search("GET", self.url, self.api_key, params={"q": query, "format": "json"})


@dataclass(frozen=True)
class Tavily:
    api_key: str = field(repr=False)
    url: str = field(default="https://api.tavily.com", repr=False)

    async def __call__(self, query: str) -> list[Source]:
        asked = {"query": query, "max_results": _MOST_RESULTS}
        return await _search("POST", self.url, self.api_key, json=asked)


async def _search(method: str, base: str, key: str, **asked: Any) -> list[Source]:
    """Raises `BadInputError`, which holds neither the key nor the query."""
    url, host = base.rstrip("/").removesuffix("/search") + "/search", short_address(base)
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    try:
        client = await asyncio.to_thread(httpx2.AsyncClient, headers=headers, timeout=None)
        async with asyncio.timeout(_SECONDS), client:
            response = (await client.request(method, url, **asked)).raise_for_status()
        results = _Answer.model_validate_json(response.content).results
        return [each.as_source() for each in results[:_MOST_RESULTS]]
    except httpx2.HTTPStatusError as error:
        failure = BadInputError("search_status", host=host, status=error.response.status_code)
    except (httpx2.HTTPError, TimeoutError):
        failure = BadInputError("search_unreachable", host=host)
    except ValidationError:
        failure = BadInputError("search_unreadable", host=host)
    logger.warning("A search failed: %s %s", failure.notice.code, failure.notice.values)
    raise failure
