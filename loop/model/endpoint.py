"""Where a provider is, and which secrets belong to it."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import SplitResult, unquote, urlsplit

from loop.types import BadInputError

OPENAI_URL = "https://api.openai.com/v1"

# Providers echo keys whole, in part, or with stars in the middle.
_KEY_LIKE = re.compile(
    r"\b(?:sk-|gsk_|xai-|hf_|AIza)[\w*.-]{6,}|(?<=Bearer )[\w.~+/=-]{12,}|[\w-]{0,24}\*{3,}[\w-]*",
    re.ASCII,
)
_SHORTEST_SECRET = 4


@dataclass(frozen=True)
class Endpoint:
    url: SplitResult = field(repr=False)
    api_key: str = field(repr=False)
    owns_environment: bool
    """Whether the OPENAI_* variables were meant for this host."""

    @property
    def host(self) -> str:
        return self.url.netloc.rpartition("@")[2]

    @property
    def self_hosted(self) -> bool:
        """No hosted provider serves plain HTTP."""
        return self.url.scheme == "http"

    def without_secrets(self, text: str) -> str:
        password = self.url.password or ""
        for secret in (self.api_key, password, unquote(password), self.url.query):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "***")
        return _KEY_LIKE.sub("***", text)


def find_endpoint(base_url: str | None, api_key: str | None) -> Endpoint:
    """Fill in what was not given from the environment, whose key goes to its own host only."""
    ambient = os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL
    url = _split((base_url or "").strip() or ambient)
    if url is None:
        raise BadInputError("model_bad_url")
    home = _split(ambient)
    is_home = home is not None and _origin(home) == _origin(url)
    if api_key is None:
        api_key = os.environ.get("OPENAI_API_KEY", "") if is_home else ""
    endpoint = Endpoint(url, api_key.strip(), owns_environment=is_home)
    if not re.fullmatch(r"[!-~]*", endpoint.api_key):
        raise BadInputError("model_bad_key", host=endpoint.host)
    return endpoint


def same_origin(one: str, other: str) -> bool:
    """Whether a key that was meant for one address may be sent to the other."""
    return _origin(urlsplit(one)) == _origin(urlsplit(other))


def _split(address: str) -> SplitResult | None:
    try:
        url = urlsplit(address)
        scheme, host, _ = _origin(url)
    except ValueError:
        return None
    if scheme not in ("http", "https") or not host or re.search(r"\s", address):
        return None
    # People paste the full address from a provider's curl example.
    return url._replace(path=url.path.rstrip("/").removesuffix("/chat/completions"), fragment="")


def _origin(url: SplitResult) -> tuple[str, str | None, int]:
    return url.scheme, url.hostname, url.port or (443 if url.scheme == "https" else 80)
