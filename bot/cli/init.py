"""`redraft init`: asks for the bot's token and a model, tries them, and writes `.env`."""

import asyncio
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile

import typer
from dotenv import set_key

from bot.cli.console import complain, local_words
from bot.doors.telegram.client import connected
from bot.settings import ENV_FILE, Settings, env_encoding, load_settings
from bot.wiring import hosted_model
from loop.model import OPENAI_URL, Failure, Message, ModelError, Request
from loop.types import BadInputError

PROVIDERS = {
    "openai": OPENAI_URL,
    "deepseek": "https://api.deepseek.com/v1",
    "ollama": "http://localhost:11434/v1",
    "other": "",
    "embedded": "",
}
_TRIES = 3


@dataclass(frozen=True)
class Given:
    """What the flags have answered. None is asked for."""

    token: str | None = None
    provider: str | None = None
    base_url: str | None = None
    api_key: str | None = None
    model: str | None = None
    force: bool = False


def init(given: Given, *, starts: bool = False) -> None:
    """Nothing is written unless all that was given works. `starts`: the bot then starts itself."""
    words = local_words()
    if ENV_FILE.exists() and not given.force:
        if not sys.stdin.isatty():
            raise BadInputError("env_exists", path=str(ENV_FILE))
        typer.confirm(words("init.change", path=str(ENV_FILE)), abort=True, err=True)
    values = {"TELEGRAM_BOT_TOKEN": _answer(given.token, "token", secret=True, may_skip=True)}
    if values["TELEGRAM_BOT_TOKEN"]:
        complain(words("init.telegram_ok", name=asyncio.run(_bot_name(load_settings(values)))))
    values |= _provider(given)
    if values["OPENAI_BASE_URL"]:
        values["REDRAFT_WRITER_MODEL"] = given.model or _chosen_model(load_settings(values))
        asyncio.run(_try_model(load_settings(values)))
        complain(words("init.model_ok", model=values["REDRAFT_WRITER_MODEL"]))
    _write(values)
    complain(words("init.done", path=str(ENV_FILE)))
    if not starts:
        complain(words("init.next_run" if values["TELEGRAM_BOT_TOKEN"] else "init.next_chat"))


def _answer(
    given: str | None, question: str, *, secret: bool = False, may_skip: bool = False
) -> str:
    if given is not None:
        return given.strip()
    try:
        return str(
            typer.prompt(
                local_words()(f"init.{question}"),
                default="" if may_skip else None,
                show_default=False,
                hide_input=secret and sys.stdin.isatty(),
                err=True,
            )
        ).strip()
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        if may_skip:
            return ""
        raise BadInputError("init_unanswered", flag=question.replace("_", "-")) from None


def _pick(names: list[str], labels: list[str], question: str) -> str:
    """One of the names, by its number or typed out."""
    for number, label in enumerate(labels, 1):
        complain(f"{number:>3}. {label}")
    by_answer = {str(n): name for n, name in enumerate(names, 1)} | {name: name for name in names}
    for _ in range(_TRIES):
        if chosen := by_answer.get(_answer(None, question)):
            return chosen
    raise BadInputError("init_unanswered", flag=question)


def _provider(given: Given) -> dict[str, str]:
    labels = [local_words()(f"init.providers.{name}") for name in PROVIDERS]
    name = given.provider or (
        "other" if given.base_url else _pick([*PROVIDERS], labels, "provider")
    )
    url = key = ""
    if name != "embedded":
        url = _answer(given.base_url or PROVIDERS[name] or None, "base_url")
        typed = given.api_key or ("" if name == "ollama" else None)
        key = _answer(typed, "api_key", secret=True, may_skip=name == "other")
    return {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": key, "REDRAFT_WRITER_MODEL": ""}


def _chosen_model(settings: Settings) -> str:
    served = asyncio.run(_served(settings))
    return _pick(served, served, "model") if served else _answer(None, "model")


async def _bot_name(settings: Settings) -> str:
    async with connected(settings, attempts=1) as app:
        return str(app.bot.username)


async def _served(settings: Settings) -> list[str]:
    """Empty for a provider that has no list of its models."""
    assert settings.writer
    model = hosted_model(settings, settings.writer)
    served = await model.list_models()
    await model.aclose()
    if isinstance(served, Failure) and served.kind in {"key", "unreachable"}:
        raise ModelError(served)
    return [] if isinstance(served, Failure) else list(served)


async def _try_model(settings: Settings) -> None:
    assert settings.writer
    model = hosted_model(settings, settings.writer)
    question = Message(role="user", content=local_words()("doctor.sample.request"))
    answer = await model.complete(Request(messages=(question,)))
    await model.aclose()
    if isinstance(answer, Failure):
        raise ModelError(answer)


def _write(values: dict[str, str]) -> None:
    """Other settings in the file stay. A copy that only its owner can read replaces it."""
    kept = ENV_FILE.read_text(env_encoding()) if ENV_FILE.exists() else ""
    with NamedTemporaryFile(
        "w", encoding="utf-8", dir=ENV_FILE.parent, prefix=".env.", delete=False
    ) as new:
        new.write(kept)
    for name, value in values.items():
        set_key(new.name, name, value, quote_mode="auto")
    Path(new.name).replace(ENV_FILE)
