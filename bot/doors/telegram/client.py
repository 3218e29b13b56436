"""Connects to the Bot API, and says what is wrong where it cannot."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar
from urllib.parse import urlsplit
from warnings import catch_warnings, filterwarnings

from telegram import Bot
from telegram.error import BadRequest, InvalidToken, NetworkError, RetryAfter, TelegramError
from telegram.ext import Application, ApplicationBuilder
from telegram.request import HTTPXRequest

from bot.catalogue import LANGUAGES, Words
from bot.doors.telegram.rate_limits import backoff
from bot.settings import Settings
from loop.types import BadInputError, Notice

logger = logging.getLogger(__name__)

T = TypeVar("T")
App = Application[Any, Any, Any, Any, Any, Any]

# Generous, because a send that is given up on may still arrive.
TIMEOUT_SECONDS = 10
START_ATTEMPTS = 7
"""Half a minute's worth: after a reboot the network may not be up yet."""
MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError)
"""What PTB raises for an answer of the wrong shape."""
_NONSENSE = "the answer is not that of a Bot API server"


class UnreachableError(RuntimeError):
    """The Bot API did not answer at start-up."""

    def __init__(self, host: str, detail: str) -> None:
        super().__init__(f"{host}: {detail}")
        self.notice = Notice(code="telegram_unreachable", values={"host": host, "detail": detail})


class _Request(HTTPXRequest):
    def __init__(self) -> None:
        wait = TIMEOUT_SECONDS
        super().__init__(connect_timeout=wait, read_timeout=wait, write_timeout=wait)

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        """PTB takes any JSON for an answer, and logs a traceback for anything else."""
        with suppress(ValueError):
            answer = json.loads(payload.decode(errors="replace"))
            if isinstance(answer, dict) and ("result" in answer or answer.get("ok") is False):
                return answer
        raise TelegramError(_NONSENSE)


def _application(token: str, api_url: str) -> App:
    """It has no handlers and is never started: updates go through the inbox."""
    # Some answers are read raw, since PTB refuses a whole one for any field that it lacks.
    filterwarnings("ignore", r"Please use 'Bot\.\w+' instead of 'Bot\.do_api_request")
    return (
        ApplicationBuilder()
        .token(token)
        .base_url(f"{api_url}/bot")
        .base_file_url(f"{api_url}/file/bot")
        .request(_Request())
        .get_updates_request(_Request())
        .updater(None)
        .job_queue(None)
        .build()
    )


@asynccontextmanager
async def connected(settings: Settings, attempts: int = START_ATTEMPTS) -> AsyncIterator[App]:
    """Inside, `app.bot.username` is known."""
    if settings.telegram_bot_token is None:
        raise BadInputError("no_bot_token")
    url = settings.telegram_api_url
    try:
        app = _application(settings.telegram_bot_token.get_secret_value(), url)
    except ValueError:  # Its message has the proxy's address, and so perhaps a password.
        raise BadInputError("telegram_proxy") from None
    try:
        with starting_up(url):
            await retrying(app.bot.initialize, attempts)
            if not app.bot.username:
                raise TelegramError(_NONSENSE)
        yield app
    finally:
        await app.bot.shutdown()


@contextmanager
def starting_up(api_url: str) -> Iterator[None]:
    """Turn PTB's errors into ours, which name the setting to mend and never the token."""
    host = urlsplit(api_url).netloc.rpartition("@")[2]
    try:
        yield
    except InvalidToken:
        raise BadInputError("telegram_token", host=host) from None
    except TelegramError as error:
        raise UnreachableError(host, error.message[:200]) from None
    except BadInputError:
        raise
    except MISSHAPEN:
        raise UnreachableError(host, _NONSENSE) from None


def flood_seconds(error: RetryAfter) -> float:
    with catch_warnings(action="ignore"):  # PTB warns that the number will become a timedelta.
        wait = error.retry_after
    return wait.total_seconds() if isinstance(wait, timedelta) else wait


async def retrying(call: Callable[[], Awaitable[T]], attempts: int = 3) -> T:
    """Repeat a call that is safe to repeat, while it fails in a way that may pass."""
    for attempt in range(1, attempts):
        try:
            return await call()
        except (NetworkError, RetryAfter) as error:
            if isinstance(error, BadRequest):
                raise
            pause = flood_seconds(error) if isinstance(error, RetryAfter) else backoff(attempt)
            logger.warning("Telegram did not answer (%s); trying again in %g s", error, pause)
            await asyncio.sleep(pause)
    return await call()


async def optional(what: str, call: Callable[[], Awaitable[T]], attempts: int = 3) -> T | None:
    """Make a call that the bot can do without. Any failure is logged, and gives None."""
    try:
        return await retrying(call, attempts)
    except Exception as error:
        logger.warning("Could not %s: %s: %s", what, type(error).__name__, error)
        return None


def is_unsupported(error: BaseException) -> bool:
    """A 404 in the Bot API's own format. A proxy's is a page, which PTB fails to parse."""
    return isinstance(error, InvalidToken) and not error.__cause__ and not is_revoked(error)


def is_revoked(error: BaseException) -> bool:
    """PTB also calls a 404 an invalid token, but a proxy that is restarting gives those too."""
    cause = error.__cause__ or error
    return isinstance(cause, InvalidToken) and "unauthorized" in cause.message.lower()


async def publish_menu(bot: Bot, menu: Callable[[str], Mapping[str, str]]) -> None:
    """Set the command menu, and what an empty chat shows. The first language is the default."""
    for language in LANGUAGES:
        commands = list(menu(language).items())
        code = None if language == LANGUAGES[0] else language
        publish = partial(bot.set_my_commands, commands, language_code=code)
        await optional("update the command menu", publish)
        describe = partial(bot.set_my_description, Words(language)("start.description"), code)
        await optional("update the bot's description", describe)
