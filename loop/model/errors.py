"""Tells from a provider's error what went wrong, and when to try again.

Status codes alone do not tell: the words decide.
"""

import asyncio
import html
import json
import random
import re
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from loop.model.base import Failure, FailureKind, Usage

_MAX_BODY_CHARACTERS = 20_000
_MAX_DETAIL_CHARACTERS = 200

_OVERFLOW = re.compile(
    r"context[ _-]?(length|window|size|limit)|maximum context|too many tokens|request too large"
    r"|(prompt|input) (is )?too long|input (token count|length)|token limit|max_model_len"
    r"|maximum (prompt|model) length|reduce the length"
)
_SPENT = re.compile(r"quota|balance|credit|billing|arrear|余额|欠费")
_PASSING_LIMIT = re.compile(
    r"rate.?limit|(retry|try again) in|retrydelay|per.?minute|resource has been exhausted"
)
# DashScope throttles under OpenAI's code for spent quota, and sometimes in its very words.
_DASHSCOPE = re.compile(r"aliyun|alibabacloud|#token-limit|allocated quota|throttling\.")
_ALLOWANCE_USED = re.compile(r"free allocated quota|\"quotaid\": \"[^\"]*perday")
_REGION = re.compile(
    r"unsupported.(country|region)|(country|territory|location).{0,20}not supported"
    r"|(not available|unavailable|not supported) in your (country|region|location)"
)
_WAIT = re.compile(r"(?:retrydelay\W+|(?:retry|try again) in )(?:(\d+)m)?(\d+(?:\.\d+)?) ?(ms|s)")
_BAD_KEY = re.compile(r"api.?key.{0,20}(invalid|not valid|expired)|(invalid|incorrect).api.?key")
_FILTERED = re.compile(r"content.?(filter|policy|management|exists risk)|moderation|inspection")
_POLICY_CODE = re.compile(r"policy|invalid_prompt|safety|guardrail")
# An error inside a stream has no status. Any other word for its code concerns the request.
_PASSING_CODE = re.compile(
    r"^(error|api_error|\d*)$|server|internal|timeout|overload|unavailable|upstream|network"
)
_NO_MODEL = re.compile(
    r"model.{0,120}(not.?found|not.?exist|decommissioned)|(invalid|unknown|no such|not a valid) "
    r"model|deploymentnotfound|supported (api )?model names"
    r"|model (\S+ )?(has been|was|is) (deprecated|retired|shut down|no longer)"
)
_KINDS_BY_STATUS = {
    402: FailureKind.QUOTA,
    403: FailureKind.KEY,
    408: FailureKind.TIMEOUT,
    413: FailureKind.CONTEXT,
    429: FailureKind.RATE_LIMIT,
}


@dataclass(frozen=True)
class FailedAttempt:
    """One attempt that failed. Its text may hold secrets: only a `Failure` leaves the client."""

    kind: FailureKind
    message: str = ""
    status: int = 0
    """0 where no error status came."""
    words: str = ""
    """Everything the provider said, in lower case, for telling causes apart."""
    transient: bool = False
    retry_after: float | None = None
    usage: Usage = Usage(calls=1)  # noqa: RUF009 - it is frozen
    cut_to: int = 0

    def as_failure(self, host: str, model: str, safe_message: str) -> Failure:
        detail = " ".join(safe_message.encode("utf-8", "replace").decode().split())
        if len(detail) > _MAX_DETAIL_CHARACTERS:
            detail = detail[: _MAX_DETAIL_CHARACTERS - 1] + "…"
        return Failure(
            kind=self.kind,
            host=host,
            model=model,
            detail=detail,
            usage=self.usage,
            cut_to=self.cut_to,
            transient=self.transient,
        )


def diagnose(
    status: int, body: str, retry_after: float | None = None, host: str = ""
) -> FailedAttempt:
    """Read an error, which some gateways send with status 200 and the real code inside."""
    body = body[:_MAX_BODY_CHARACTERS]
    message, code, words = _read(body)
    if status < 300:
        status = int(code) if re.fullmatch(r"[45]\d\d", code) else 0
    kind = FailureKind.FILTERED if _POLICY_CODE.search(code) else _kind(status, words, host)
    if kind is FailureKind.PROVIDER and not status and re.search("rate.?limit|slow_down", code):
        kind = FailureKind.RATE_LIMIT
    may_pass = (status >= 500 or status == 409) if status else bool(_PASSING_CODE.search(code))
    passing = kind in (FailureKind.RATE_LIMIT, FailureKind.TIMEOUT) or (
        kind is FailureKind.PROVIDER and may_pass
    )
    message = f"HTTP {status}: {message}".rstrip(": ") if status else message
    wait = _wait_in(words) if retry_after is None else retry_after
    return FailedAttempt(kind, message, status, words, passing, wait)


def _kind(status: int, words: str, host: str) -> FailureKind:
    if _REGION.search(words):
        return FailureKind.REGION
    if status == 401 or _BAD_KEY.search(words):
        return FailureKind.KEY
    if _is_spent(status, words, host):
        return FailureKind.QUOTA
    if _OVERFLOW.search(words) and (status != 429 or "too large" in words):
        return FailureKind.CONTEXT
    if _FILTERED.search(words):
        return FailureKind.FILTERED
    if _NO_MODEL.search(words):
        return FailureKind.NO_SUCH_MODEL
    return _KINDS_BY_STATUS.get(status, FailureKind.PROVIDER)


def _is_spent(status: int, words: str, host: str) -> bool:
    if _ALLOWANCE_USED.search(words):
        return True
    if status == 429 and _DASHSCOPE.search(f"{host} {words}"):
        return False
    return "insufficient_quota" in words or (
        status in (0, 400, 403, 429)
        and bool(_SPENT.search(words))
        and not _PASSING_LIMIT.search(words)
    )


def _wait_in(words: str) -> float | None:
    """Gemini and Groq name the wait in the body."""
    if not (wait := _WAIT.search(words)):
        return None
    return int(wait[1] or 0) * 60 + float(wait[2]) / (1000 if wait[3] == "ms" else 1)


def _read(body: str) -> tuple[str, str, str]:
    """Return the message, any code inside the body, and the words to go by."""
    try:
        error = json.loads(body)
    except (ValueError, RecursionError):
        if not body.lstrip().startswith("<"):
            return body, "", body.lower()
        # A web page's words (its "credits", its "billing" link) say nothing about the call.
        title = re.search(r"<(?:title|h1)[^<>]*>([^<]*)", body, re.IGNORECASE)
        return html.unescape(title[1]) if title else "HTML", "", ""
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, dict) and error.get("error"):
        error = error["error"]
    error = _without_echo(error)
    words = json.dumps(error, ensure_ascii=False)
    if not isinstance(error, dict):
        return str(error), "", words.lower()
    code = str(error.get("code") or error.get("type") or "").lower()
    return str(error.get("message") or error.get("detail") or words), code, words.lower()


def _without_echo(error: object) -> object:
    """Validation errors quote the request, and a user's words must not pass for the cause."""
    if isinstance(error, dict):
        echoes = ("input", "failed_generation", "flagged_input")
        return {key: _without_echo(value) for key, value in error.items() if key not in echoes}
    return [_without_echo(item) for item in error] if isinstance(error, list) else error


@dataclass(frozen=True)
class Retries:
    delays: tuple[float, ...] = (0.5, 1.5, 4.0)
    """Seconds before each retry, where the provider names no time."""
    longest_wait: float = 60
    """A provider that asks for more is not waited for."""
    sleep: Callable[[float], Awaitable[object]] = asyncio.sleep

    def delay(self, failed: FailedAttempt, retries_made: int) -> float | None:
        """Seconds to wait before the next attempt, or None to give up."""
        if not failed.transient or retries_made >= len(self.delays):
            return None
        if failed.kind is FailureKind.TIMEOUT and retries_made:
            return None  # each costs minutes of the user's time
        if failed.retry_after is not None:
            return failed.retry_after if failed.retry_after <= self.longest_wait else None
        # Jitter keeps chats that failed together from coming back together.
        return self.delays[retries_made] * random.uniform(0.75, 1)


def retry_after(headers: Mapping[str, str]) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None
