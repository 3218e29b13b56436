"""Builds the models, the loop, the database and the conversation from the settings.

What is slow to import is imported where it is built, so that `redraft ask` loads no database.
"""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from bot.catalogue import Words
from bot.settings import Endpoint, Settings, variable
from loop import EmbeddedModel, Loop, OpenAIModel, OpenAITranscriber, Prompts
from loop.model import Failure, Model, Transcriber, abilities_of
from loop.records import PageReader, Search
from loop.types import BadInputError, Notice

if TYPE_CHECKING:
    from bot.core.conversation import Conversation
    from bot.core.ports import Channel, Turns
    from bot.core.services import EraseDelivery
    from storage import Database

logger = logging.getLogger(__name__)

_HISTORY_TOKENS = 16_000
# On a CPU the embedded model reads some tens of tokens a second, and writes fewer.
_EMBEDDED_HISTORY_TOKENS = 1000
_EMBEDDED_SOURCE_TOKENS = 1500
_EMBEDDED_TURN_SECONDS = 3600
_MOST_MODELS_LISTED = 60

Tell = Callable[[Notice], None]


def _log(notice: Notice) -> None:
    logger.warning("%s", Words().notice(notice))


def open_database(settings: Settings) -> "Database":
    """The database, migrated. Raises `StorageError`."""
    from storage import Database

    database = Database(settings.database_url.get_secret_value())
    database.migrate()
    return database


async def build_loop(settings: Settings, tell: Tell = _log) -> Loop:
    """Raises `BadInputError` where a setting needs mending. Loads the embedded model, if used."""
    prompts, search = Prompts(settings.prompts_dir), build_search(settings)
    writer = await _hosted(settings, settings.writer, "writer_model") if settings.writer else None
    judge = None
    if settings.judge and settings.judge != settings.writer:
        judge = await _hosted(settings, settings.judge, "judge_model")
    seconds = Loop.seconds if writer else _EMBEDDED_TURN_SECONDS
    source_tokens = Loop.source_tokens if writer else _EMBEDDED_SOURCE_TOKENS
    writer = writer or _embedded(settings, tell)
    if settings.judge is None:
        tell(Notice(code="small_judge"))
    return Loop(
        writer,
        judge,
        rounds=settings.max_rounds,
        seconds=seconds,
        prompts=prompts,
        brief=_brief_reader(settings),
        effort=settings.effort,
        source_tokens=settings.source_tokens or source_tokens,
        timezone=settings.timezone,
        vision=build_vision(settings),
        search=search,
        pages=build_pages(settings),
        panel=[_beside_the_judge(settings, "panel", name) for name in settings.panel_models],
    )


def _brief_reader(settings: Settings) -> Model | bool:
    """True leaves the brief to the judge's client, which learns of its provider only once."""
    name, judge = settings.brief_model, settings.judge
    if name and name.lower() == "off":
        return False
    is_the_judge = name in {None, judge and judge.model} and settings.tuned("brief", judge) == judge
    return is_the_judge or _beside_the_judge(settings, "brief", name)


def _beside_the_judge(settings: Settings, role: str, name: str | None) -> Model:
    """At the judge's provider. With no name, it is the judge's model."""
    endpoint = settings.judge and settings.judge._replace(model=name or settings.judge.model)
    return hosted_model(settings, _provided(settings.tuned(role, endpoint), "judge"))


def history_tokens(settings: Settings) -> int:
    usual = _HISTORY_TOKENS if settings.writer else _EMBEDDED_HISTORY_TOKENS
    return usual if settings.history_tokens is None else settings.history_tokens


def build_conversation(
    settings: Settings,
    database: "Database",
    loop: Loop,
    channel: "Channel",
    turns: "Turns",
    erase_delivery: "EraseDelivery | None" = None,
) -> "Conversation":
    from bot.core.conversation import Conversation
    from bot.core.outages import Outages
    from bot.core.services import Limits, Services
    from bot.core.slots import Slots
    from bot.features.registry import COMMANDS, KINDS
    from bot.features.verse import check
    from bot.features.verse.picture import find_font

    # The embedded model answers one call at a time, and a wait inside it would be timed.
    slots = 1 if abilities_of(loop.writer).serial else settings.max_concurrent_calls
    services = Services(
        database=database,
        channel=channel,
        turns=turns,
        loop=loop,
        kinds=KINDS,
        history_tokens=history_tokens(settings),
        slots=Slots(slots),
        allowed_users=settings.allowed_users,
        limits=Limits(
            user_daily_tokens=settings.user_daily_tokens or 0,
            guest_daily_tokens=settings.guest_daily_tokens,
            daily_tokens=settings.daily_tokens,
            max_queue=settings.max_queue,
            max_active_chats=settings.max_active_chats,
        ),
        backups=settings.backups if database.file else 0,
        erase_delivery=erase_delivery,
        small_judge=settings.judge is None,
        transcriber=build_transcriber(settings),
        writers=_further_writers(settings),
        outages=Outages(build_fallback(settings)),
    )
    return Conversation(services, COMMANDS | {"check": check.command(find_font(settings.font))})


def _further_writers(settings: Settings) -> dict[str, Model]:
    names = [name for name in settings.writer_models if name != settings.writer_model]
    if not names:
        return {}
    if settings.writer is None:
        raise BadInputError("writers_without_provider")
    return {name: hosted_model(settings, settings.writer._replace(model=name)) for name in names}


def build_pages(settings: Settings) -> PageReader | None:
    """None where links are off."""
    from redraft.web import Pages, is_behind_a_proxy

    is_on = not is_behind_a_proxy() if settings.links is None else settings.links
    return Pages(settings.link_allow_hosts) if is_on else None


def build_search(settings: Settings) -> Search | None:
    """None unless an engine is named. Raises `BadInputError` if it lacks its address or key."""
    if settings.search is None:
        return None
    from redraft.web import SearXNG, Tavily

    url, key = settings.search_url, settings.search_api_key
    if settings.search == "tavily" and key:
        return Tavily(key.get_secret_value(), url or Tavily.url)
    if settings.search == "searxng" and url:
        return SearXNG(url, key.get_secret_value() if key else "")
    needed = variable("search_api_key" if settings.search == "tavily" else "search_url")
    raise BadInputError("search_unset", engine=settings.search, name=needed)


def build_vision(settings: Settings) -> Model | None:
    """None unless one is named. Raises `BadInputError` if it has no provider."""
    if not settings.vision_model:
        return None
    return hosted_model(settings, _provided(settings.vision, "vision"))


def build_fallback(settings: Settings) -> Model | None:
    """None unless one is named. Raises `BadInputError` if it has no provider."""
    if not settings.fallback_model:
        return None
    return hosted_model(settings, _provided(settings.fallback, "fallback"))


def build_transcriber(settings: Settings) -> Transcriber | None:
    """None unless one is named. Raises `BadInputError` if it has no provider."""
    if not settings.transcribe_model:
        return None
    endpoint = _provided(settings.transcriber, "transcribe")
    return OpenAITranscriber(
        settings.transcribe_model,
        api_key=_key(endpoint),
        base_url=endpoint.base_url,
        timeout=settings.model_timeout,
    )


def hosted_model(settings: Settings, endpoint: Endpoint) -> OpenAIModel:
    return OpenAIModel(
        endpoint.model or "",
        api_key=_key(endpoint),
        base_url=endpoint.base_url,
        temperature=settings.temperature,
        max_tokens=settings.max_tokens,
        timeout=settings.model_timeout,
        reasoning_effort=endpoint.reasoning_effort,
        extra_body=endpoint.extra_body,
    )


def _key(endpoint: Endpoint) -> str:
    # Not None, which would have the client look for a key in the environment.
    return endpoint.api_key.get_secret_value() if endpoint.api_key else ""


def _provided(endpoint: Endpoint | None, role: str) -> Endpoint:
    if endpoint is None:
        raise BadInputError("model_without_provider", role=role.upper())
    return endpoint


async def _hosted(settings: Settings, endpoint: Endpoint, naming_field: str) -> Model:
    model = hosted_model(settings, endpoint)
    if endpoint.model:
        return model
    served = await model.list_models()
    await model.aclose()
    where = {"name": variable(naming_field), "host": model.host}
    if isinstance(served, Failure):
        raise BadInputError("model_unnamed_unreachable", cause=Words().failure(served), **where)
    if not served:
        raise BadInputError("model_unnamed_unlisted", **where)
    listed = [*served[:_MOST_MODELS_LISTED], *(["…"] if served[_MOST_MODELS_LISTED:] else [])]
    raise BadInputError("model_unnamed", models=", ".join(listed), **where)


def _embedded(settings: Settings, tell: Tell) -> Model:
    model = EmbeddedModel(settings.local_model, max_tokens=settings.max_tokens)
    tell(Notice(code="model_loading", values={"model": model.name}))
    # Nothing else runs yet, and in a thread the download would outlive Ctrl-C.
    for notice in model.load(tell):
        tell(notice)
    return model
