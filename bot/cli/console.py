"""How a command starts, writes and exits: results go to standard output, the rest to error."""

import json
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum
from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from bot.catalogue import Words, words_for

if TYPE_CHECKING:
    from bot.core.cards import Card
    from bot.settings import Settings
    from loop.types import Notice


RUBRIC_HELP = "A rubric file, or the name of a built-in one."
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]


def local_words() -> Words:
    locales = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return words_for(next(filter(None, locales), ""))


def start(*, service: bool = False) -> "Settings":
    """Read the settings and begin logging. Only a service logs its routine, unless asked to."""
    from bot.logs import configure_logging
    from bot.settings import load_settings

    settings = load_settings()
    asked = "log_level" in settings.model_fields_set
    configure_logging(settings.log_level if service or asked else "ERROR", settings.secrets)
    return settings


def require_extra(extra: str, module: str) -> None:
    from loop.types import BadInputError

    if find_spec(module) is None:
        # Only this interpreter's pip is sure to take `redraft` for the copy that is installed.
        raise BadInputError("extra_missing", extra=extra, python=shlex.quote(sys.executable))


def complain(text: str) -> None:
    from bot.logs import redact

    print(redact(text), file=sys.stderr)


def tell(*notices: "Notice") -> None:
    for notice in notices:
        complain(local_words().notice(notice))


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False), flush=True)


def print_card(card: "Card") -> None:
    from rich.console import Console

    from bot.doors.terminal.screen import draw

    console = Console(highlight=False, soft_wrap=True)
    console.print(draw(card, styled=console.is_terminal))


class Exit(IntEnum):
    PASSED = 0
    NOT_PASSED = 1
    BAD_INPUT = 2
    SERVICE_FAILED = 3
    INTERRUPTED = 130


@contextmanager
def explaining() -> Iterator[None]:
    """Turn an expected error into its message and exit code."""
    try:
        yield
    except Exception as error:
        known = explain(error)
        if known is None:
            raise
        complain(known[0])
        raise SystemExit(known[1]) from None


def explain(error: Exception) -> tuple[str, Exit] | None:
    """The message and exit code for an expected error; None for a bug."""
    from loop.model import ModelError
    from loop.types import BadInputError, Notice

    if isinstance(error, ModelError):
        return local_words().failure(error.failure), Exit.SERVICE_FAILED
    # Other services' errors carry a notice too, and are too slow to import just to name them.
    notice = getattr(error, "notice", None)
    if not isinstance(notice, Notice):
        return None
    code = Exit.BAD_INPUT if isinstance(error, BadInputError) else Exit.SERVICE_FAILED
    return local_words().notice(notice), code
