import asyncio
from contextlib import closing
from itertools import count
from types import SimpleNamespace

import pytest
from dbos import DBOS

from bot import wiring
from bot.core.ports import Address, Incoming, Sender
from bot.doors.telegram.outbox import Outbox
from bot.durable import workflows
from bot.durable.lease import Lease
from bot.durable.turns import DurableTurns
from bot.settings import Settings
from loop import Loop
from tests.fakes.scripted import WAIT_SECONDS, ScriptedModel, verdict


@pytest.fixture
def durable(tmp_path):
    """The conversation on DBOS in this process. `start()` gives the context that runs turns."""
    settings = Settings(database_url=f"sqlite:///{tmp_path}/redraft.db", allowed_users="*")
    model, keys = ScriptedModel(writer="A draft", verdict=verdict()), count()
    with closing(wiring.open_database(settings)) as database:
        turns, channel = DurableTurns(database, Lease(database, receiver=True)), Outbox(database)
        conversation = wiring.build_conversation(settings, database, Loop(model), channel, turns)

        async def say(text, chat_id=5):
            address = Address(platform="telegram", chat_id=chat_id)
            await conversation.receive(
                Incoming(key=str(next(keys)), address=address, sender=Sender(id=5), text=text)
            )

        async def ended(turn_id):
            handle = await DBOS.retrieve_workflow_async(workflows.workflow_id(turn_id))
            await asyncio.wait_for(handle.get_result(polling_interval_sec=0.05), WAIT_SECONDS)

        yield SimpleNamespace(
            database=database,
            model=model,
            channel=channel,
            conversation=conversation,
            say=say,
            ended=ended,
            start=lambda: turns.running(conversation),
        )
