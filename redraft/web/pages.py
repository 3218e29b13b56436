"""Reads the page or document at an address, within limits, and never from a private network.

ssrfguard looks a name up once, checks every answer, and connects to an address that it checked.
"""

import asyncio
import ssl
import zlib
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from http.cookiejar import CookieJar
from ipaddress import ip_network
from urllib.request import getproxies, proxy_bypass

import httpx
from ssrfguard import Policy, SSRFGuardError
from ssrfguard.httpx import AsyncSafeTransport

from loop.records import Source
from loop.text import short_address
from loop.types import MAX_FILE_BYTES, MEGABYTE, BadInputError, check_sources
from redraft.documents import read_download

MOST_REDIRECTS = 5
_AT_ONCE = 20
"""Downloads, each of which is held in memory."""
_HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; Redraft)", "Accept-Encoding": "gzip"}
_ANYWHERE = (ip_network("0.0.0.0/0"), ip_network("::/0"))


def is_behind_a_proxy() -> bool:
    """A proxy looks names up itself, so where one leads cannot be checked here."""
    return not getproxies().keys().isdisjoint({"http", "https", "all"})


class Pages:
    """`allow_hosts` are private hosts that may be read, each with or without a port."""

    def __init__(self, allow_hosts: Iterable[str] = (), *, seconds: float = 20) -> None:
        self._allowed = {each.lower() for each in allow_hosts}
        self._seconds = seconds
        self._slots = asyncio.Semaphore(_AT_ONCE)
        # Threads of its own, so that pages which wait for a child process hold up nothing else.
        self._parsers = ThreadPoolExecutor(2)

    async def __call__(self, url: str) -> Source:
        """Raises `BadInputError` with the cause."""
        name = short_address(url)
        async with self._slots:
            try:
                async with asyncio.timeout(self._seconds):
                    response, body = await self._download(name, httpx.URL(url))
            except BadInputError:  # It is a ValueError too.
                raise
            except TimeoutError:
                raise BadInputError("link_slow", name=name, seconds=self._seconds) from None
            # A library's message can hold the whole address, and so a password.
            except SSRFGuardError:
                raise BadInputError("link_refused", name=name) from None
            except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError):
                raise BadInputError("link_unreachable", name=name) from None
            parse = partial(_source, name, url, response, body)
            return await asyncio.get_running_loop().run_in_executor(self._parsers, parse)

    def policy_for(self, url: httpx.URL) -> Policy:
        """The rule for one request. Allowing a host allows none that it redirects to."""
        port = url.port or (443 if url.scheme == "https" else 80)
        names = {url.host, url.netloc.decode(), f"{url.host}:{port}"}
        return Policy(
            allowed_networks=_ANYWHERE if names & self._allowed else (),
            allowed_ports=frozenset({port}),
            allow_proxy=True,
        )

    async def _download(self, name: str, url: httpx.URL) -> tuple[httpx.Response, bytes]:
        """Follows redirects itself, since httpx would read each one's body without a limit."""
        cookies = CookieJar()
        for _ in range(MOST_REDIRECTS + 1):
            transport = await asyncio.to_thread(self._transport, url)
            client = httpx.AsyncClient(transport=transport, cookies=cookies, timeout=None)
            async with client, client.stream("GET", url, headers=_HEADERS) as response:
                if response.next_request is None:
                    return response, await _body(name, response)
                url = response.next_request.url
        raise BadInputError("link_redirects", name=name, limit=MOST_REDIRECTS)

    def _transport(self, url: httpx.URL) -> AsyncSafeTransport:
        proxies = getproxies()
        proxy = proxies.get(url.scheme) or proxies.get("all")
        if not proxy or proxy_bypass(url.host):
            proxy = None
        elif "://" not in proxy:
            proxy = f"http://{proxy}"
        return AsyncSafeTransport(policy=self.policy_for(url), verify=self._tls, proxy=proxy)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return httpx.create_ssl_context()


async def _body(name: str, response: httpx.Response) -> bytes:
    """As it was sent, since httpx would unpack it without a limit."""
    if not response.is_success:
        raise BadInputError("link_status", name=name, status=response.status_code)
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > MAX_FILE_BYTES:
            raise BadInputError("file_too_large", name=name, limit=MAX_FILE_BYTES // MEGABYTE)
    return bytes(body)


def _source(name: str, url: str, response: httpx.Response, body: bytes) -> Source:
    if "gzip" in response.headers.get("content-encoding", "").lower():
        body = _unpacked(name, body)
    is_html = "html" in response.headers.get("content-type", "").lower()
    document = read_download(name, body, is_html, response.charset_encoding)
    check_sources([(name, document.text)])
    return Source(name=document.title or name, text=document.text, url=url, left_out=document.notes)


def _unpacked(name: str, body: bytes) -> bytes:
    """Up to one byte over the limit, at which a file is refused."""
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
    try:
        content = unpacker.decompress(body, MAX_FILE_BYTES + 1)
    except zlib.error:
        content = b""
    if not unpacker.eof and len(content) <= MAX_FILE_BYTES:
        raise BadInputError("file_damaged", name=name)
    return content
