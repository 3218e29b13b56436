"""`python -m bot`: the Telegram bot, or the terminal chat where there is no token."""

import sys

from bot.cli import main
from bot.cli.console import explaining, tell
from bot.settings import load_settings
from loop.types import Notice


def _command() -> str:
    if load_settings().telegram_bot_token:
        return "run"
    tell(Notice(code="chat_without_token"))
    return "chat"


if __name__ == "__main__":
    if not sys.argv[1:]:
        with explaining():
            sys.argv.append(_command())
    main()
