import asyncio
from contextlib import asynccontextmanager, closing
from itertools import count
from types import SimpleNamespace

import pytest
from sqlmodel import select

from bot import wiring
from bot.core.ports import Address, Incoming, Sender
from bot.doors.telegram.outbox import Outbox
from bot.durable.lease import Lease
from bot.durable.turns import DurableTurns
from bot.settings import Settings
from loop import Loop
from storage.delivery.queue import QueuedTurn
from tests.fakes.scripted import WAIT_SECONDS, ScriptedModel, brief, verdict


@pytest.fixture
def durable(database_url):
    """The conversation on the durable queue, in this process. `start()` runs its turns."""
    settings = Settings(database_url=database_url, allowed_users="*")
    model, keys = ScriptedModel(writer="A draft", verdict=verdict(), brief=brief("chat")), count()
    with closing(wiring.open_database(settings)) as database:
        lease, channel = Lease(database, receiver=True), Outbox(database)
        turns = DurableTurns(database, lease)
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
            async with lease.held(), turns.running(conversation, asyncio.create_task):
                yield

        yield SimpleNamespace(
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
