"""`redraft run` and `redraft worker`: what each starts, in order, and stops in reverse."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from functools import partial

from bot import wiring
from bot.catalogue import Words
from bot.core.cards import Card
from bot.core.conversation import Conversation
from bot.core.owner_link import owner_link
from bot.core.services import Services
from bot.doors.telegram.client import connected
from bot.doors.telegram.hosting import answering_on, host_that_discards
from bot.doors.telegram.job_queue import Schedule
from bot.doors.telegram.outbox import Outbox
from bot.doors.telegram.receiver import Receiver
from bot.durable.lifetime import Spawn, live, share_one_arena
from bot.durable.runner import Runner
from bot.durable.sole_receiver import sole_receiver
from bot.durable.sqlite_runner import SqliteRunner
from bot.features.admin.housekeeping import back_up, purge, scrub_when_quiet
from bot.features.daily.sending import send_dailies
from bot.features.feedback.audit import audit
from bot.health import Vitals, report
from bot.settings import Settings
from loop.types import BadInputError
from storage import Database
from storage.database import parse_url
from storage.delivery import inbox, outbox, queue
from storage.erasure import purge_dbos_records

_HOUR = 3600

logger = logging.getLogger(__name__)


def run(settings: Settings) -> None:
    """Be the receiver, which runs turns too. Returns after SIGTERM or Ctrl-C."""
    with _opened(settings) as database:
        _warn_of_throwaway_disk(database)
        asyncio.run(live(partial(_receiver, settings, database)))


def work(settings: Settings) -> None:
    """Run turns, and nothing else: a worker needs no bot token."""
    if parse_url(settings.database_url.get_secret_value()).drivername == "sqlite":
        raise BadInputError("worker_needs_postgres")
    with _opened(settings) as database:
        asyncio.run(live(partial(_worker, settings, database)))


def _opened(settings: Settings) -> closing[Database]:
    if settings.writer:  # The embedded model's threads do run side by side.
        share_one_arena()
    return closing(wiring.open_database(settings))


def _schedule(
    jobs: Schedule, settings: Settings, services: Services, receiver: Receiver, turns: Runner
) -> None:
    """Every scheduled job. Only the receiver runs them, so each runs once, workers or not."""
    jobs.repeat(turns.queue_overlooked, seconds=30)
    jobs.repeat(receiver.inbox.purge, seconds=_HOUR)
    jobs.repeat(lambda: send_dailies(services), seconds=10)
    jobs.repeat(lambda: purge(services, settings.retention_days), seconds=_HOUR)
    jobs.repeat(lambda: scrub_when_quiet(services), seconds=60)
    jobs.repeat(lambda: back_up(services, settings.backup_dir), seconds=_HOUR)
    if settings.audit_percent:
        jobs.repeat(lambda: audit(services, settings.audit_percent), seconds=_HOUR)


@asynccontextmanager
async def _receiver(settings: Settings, database: Database, spawn: Spawn) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        enter, vitals = stack.enter_async_context, Vitals()
        # A host that gives us a port may keep the old process alive until we listen on it.
        port = await enter(AsyncExitStack())
        is_hosted = "port" in settings.model_fields_set and await port.enter_async_context(
            answering_on(str(settings.listen_host), settings.port, vitals)
        )
        app = await enter(connected(settings))
        outbox = Outbox(database)
        conversation, turns = await _assemble(settings, database, outbox)
        receiver = Receiver(app.bot, conversation, outbox, vitals)
        stack.callback(spawn(report(settings, "run", vitals, database.is_writable)).cancel)
        await enter(sole_receiver(database, spawn, stand_by=is_hosted))
        await enter(receiver.sending(spawn))
        await database.transact(purge_dbos_records)
        await turns.queue_overlooked()  # Ahead of anything new.
        await enter(turns.running(conversation, spawn))
        if settings.webhook_url:
            await port.aclose()
        await enter(receiver.receiving(settings, spawn))
        services = conversation.services
        jobs = await enter(Schedule(app).running())
        _schedule(jobs, settings, services, receiver, turns)
        if link := await owner_link(services, app.bot.username):
            print(Words()("door.link", link=link), flush=True)  # A secret, so not for the log.
        way = "webhook" if settings.webhook_url else "long polling"
        logger.info("Listening as @%s, by %s", app.bot.username, way)
        yield


@asynccontextmanager
async def _worker(settings: Settings, database: Database, spawn: Spawn) -> AsyncIterator[None]:
    conversation, turns = await _assemble(settings, database, Outbox(database))
    async with turns.running(conversation, spawn), AsyncExitStack() as stack:
        stack.callback(spawn(report(settings, "worker", Vitals(), database.is_writable)).cancel)
        logger.info("Working on %s", database.place)
        yield


async def _assemble(
    settings: Settings, database: Database, outbox: Outbox
) -> tuple[Conversation, Runner]:
    loop, turns = await wiring.build_loop(settings), runner_for(settings, database)
    gc.freeze()  # Or every full collection walks all that was imported, while chats wait.
    erase = partial(erase_chat, database, turns)
    return wiring.build_conversation(settings, database, loop, outbox, turns, erase), turns


def runner_for(settings: Settings, database: Database) -> Runner:
    if database.file:
        return SqliteRunner(database)
    from bot.durable.postgres_runner import PostgresRunner  # SQLite's users need not load it.

    # As many turns as calls. The embedded model answers one call at a time.
    return PostgresRunner(database, settings.max_concurrent_calls if settings.writer else 1)


def _warn_of_throwaway_disk(database: Database) -> None:
    if database.file and (host := host_that_discards(database.file)):
        logger.warning("%s", Words()("notice.throwaway_disk", host=host, place=database.place))


async def erase_chat(database: Database, turns: Runner, chat_id: int, ending: Card) -> None:
    """Stop a Telegram chat's turns, and erase what the queue, outbox and inbox have of it."""
    # Again and again, since a daily piece may fall due meanwhile.
    while queued := await database.read(lambda db: queue.of_chat(db, chat_id)):
        await turns.cancel(*queued)
    await database.transact(lambda db: outbox.erase(db, chat_id, ending.model_dump(mode="json")))
    await database.transact(lambda db: inbox.erase(db, chat_id))
