import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
from types import SimpleNamespace

import pytest
from sqlmodel import select

from bot import wiring
from bot.core.ports import Address, Incoming, Sender
from bot.doors.telegram.outbox import Outbox
from bot.durable.runner import Runner
from bot.server import runner_for
from bot.settings import Settings
from loop import Loop
from storage.delivery.queue import QueuedTurn
from tests.fakes.scripted import WAIT_SECONDS, ScriptedModel, brief, verdict

# With the embedded model a worker would take one turn at a time.
HOSTED = {"openai_base_url": "http://127.0.0.1:9/v1", "writer_model": "unused"}


@pytest.fixture
def durable(database_url, database, monkeypatch):
    """The conversation on the durable queue, in this process. `start()` runs its turns."""
    monkeypatch.setattr(Runner, "grace_seconds", 0)
    settings = Settings(database_url=database_url, allowed_users="*", **HOSTED)
    model, keys = ScriptedModel(writer="A draft", verdict=verdict(), brief=brief("chat")), count()
    channel, turns = Outbox(database), runner_for(settings, database)
    conversation = wiring.build_conversation(settings, database, Loop(model), channel, turns)

    async def say(text, chat_id=5):
        address = Address(platform="telegram", chat_id=chat_id)
        await conversation.receive(
            Incoming(key=str(next(keys)), address=address, sender=Sender(id=5), text=text)
        )

    async def column(of):
        return await database.read(lambda db: sorted(set(db.exec(select(of)))))

    async def ended(turn_id):
        async with asyncio.timeout(WAIT_SECONDS):
            while turn_id in await column(QueuedTurn.turn_id):  # noqa: ASYNC110
                await asyncio.sleep(0.01)

    @asynccontextmanager
    async def start():
        """Gives a function that stops the runner and starts it again, with new attempts."""
        async with AsyncExitStack() as stack:

            async def restart():
                await stack.aclose()
                await stack.enter_async_context(turns.running(conversation, asyncio.create_task))

            await restart()
            yield restart

    return SimpleNamespace(
        database=database,
        model=model,
        channel=channel,
        conversation=conversation,
        turns=turns,
        say=say,
        column=column,
        ended=ended,
        start=start,
    )
