"""Logging that carries the turn's id, and neither secrets nor what people wrote."""

import logging
import re
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import TracebackType

_OUR_PACKAGES = ("bot", "evaluation", "loop", "storage")
_REPETITIVE = "bot.durable.steps"
_REPEAT_AFTER_SECONDS = 60
_HIDDEN = "[redacted]"
# A shorter one is a placeholder, such as the key "x" for a local server, and would garble the text.
_SHORTEST_SECRET = 4
_NEVER_SHOWN = re.compile(
    r"""
      (?<!\d)\d{5,}(?::|%3A)[\w-]{30,}      # a bot token
    | \bsk-[\w-]{16,}                       # an API key
    | (?<=Bearer\ )[\w.~+/=-]{8,}
    | (?<=://)[^\s/@:]*:[^\s/]+(?=@)        # the user and password of an address
    | (?<=input_value=).*(?=,\ input_type=) # what pydantic was given
    | (?<=Failing\ row\ contains\ ).*
    """,
    re.VERBOSE,
)

_turn: ContextVar[int | None] = ContextVar("turn", default=None)


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """Take out the given secrets, and whatever has the shape of one."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, _HIDDEN)
    return _NEVER_SHOWN.sub(_HIDDEN, text)


@contextmanager
def logging_turn(turn_id: int) -> Iterator[None]:
    """Mark every line logged inside, also by tasks started inside, with the turn's id."""
    token = _turn.set(turn_id)
    try:
        yield
    finally:
        _turn.reset(token)


class _Formatter(logging.Formatter):
    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s turn=%(turn)s %(message)s")
        self._secrets = tuple(secrets)

    def format(self, record: logging.LogRecord) -> str:
        record.turn = _turn.get() or "-"
        return redact(super().format(record), self._secrets)


class _OnceAMinute(logging.Filter):
    """In an outage, each poll and each waiting turn makes the same complaint. One will do."""

    def __init__(self) -> None:
        super().__init__()
        self._said_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info:
            return True
        place = (record.pathname, record.lineno)
        if record.created < self._said_at.get(place, 0) + _REPEAT_AFTER_SECONDS:
            return False
        self._said_at[place] = record.created
        return True


_ONCE_A_MINUTE = _OnceAMinute()


def configure_logging(level: str, secrets: Iterable[str]) -> None:
    """Send every log line, warning and uncaught exception through one redacting handler."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(secrets))
    # Below WARNING, libraries log whole requests: tokens in URLs, and people's messages.
    floor = max(logging.WARNING, logging.getLevelNamesMapping()[level])
    logging.basicConfig(level=floor, handlers=[handler], force=True)
    for package in _OUR_PACKAGES:
        logging.getLogger(package).setLevel(level)
    logging.getLogger(_REPETITIVE).addFilter(_ONCE_A_MINUTE)
    logging.captureWarnings(True)
    sys.excepthook = _log_uncaught
    threading.excepthook = lambda hook: _log_uncaught(hook.exc_type, hook.exc_value, None)


def _log_uncaught(
    kind: type[BaseException], error: BaseException | None, _trace: TracebackType | None
) -> None:
    if not issubclass(kind, KeyboardInterrupt | SystemExit):
        logging.getLogger(__name__).critical("Uncaught exception", exc_info=error)
