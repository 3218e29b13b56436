"""`python -m bot`: the Telegram bot, or the terminal chat where there is no token."""

import sys

import typer

from bot.cli import main
from bot.cli.console import Exit, complain, explaining, local_words, tell
from bot.settings import ENV_FILE, load_settings
from loop.types import Notice


def _command() -> str:
    settings = load_settings()
    is_unset = not (settings.writer or settings.local_model or ENV_FILE.exists())
    if is_unset and sys.stdin.isatty():
        complain(local_words()("init.offer"))
        if typer.confirm(local_words()("init.accept"), default=True, err=True):
            from bot.cli.init import Given, init

            token = settings.telegram_bot_token
            init(Given(token=token.get_secret_value() if token else None), starts=True)
            settings = load_settings()
    if settings.telegram_bot_token:
        return "run"
    tell(Notice(code="chat_without_token"))
    return "chat"


if __name__ == "__main__":
    if not sys.argv[1:]:
        try:
            with explaining():
                sys.argv.append(_command())
        except typer.Abort:
            sys.exit(Exit.INTERRUPTED)
    main()
