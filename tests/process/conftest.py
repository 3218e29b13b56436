"""Tests that leave the process running share one, in `api` and `model`.

Those that stop it, or need other settings, take `own`.
"""

from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.fakes.bot_api import BotAPI
from tests.fakes.model_server import ModelServer
from tests.fakes.process import ForkedRedraft
from tests.fakes.scripted import brief, verdict
from tests.process.watching import echo

USUAL = {"brief": brief("chat"), "writer": echo, "verdict": verdict()}


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    with (
        BotAPI() as api,
        ModelServer(**USUAL) as model,
        ForkedRedraft(api, model, tmp_path_factory.mktemp("shared-bot")) as bot,
    ):
        yield SimpleNamespace(api=api, model=model, bot=bot)


@pytest.fixture
def model(running):
    running.model.script(**USUAL)
    running.model.requests.clear()
    return running.model


@pytest.fixture
def api(running, model):
    running.api.refusals.clear()
    yield running.api
    assert running.bot.child.poll() is None, running.bot.log


@pytest.fixture
def own(tmp_path):
    """Its own servers, and `process(...)` for processes that are not started yet."""
    with ExitStack() as stack:
        api = stack.enter_context(BotAPI())
        model = stack.enter_context(ModelServer(**USUAL))

        def process(command="run", **settings):
            made = ForkedRedraft(api, model, tmp_path, command, **settings)
            stack.callback(made.kill)
            return made

        yield SimpleNamespace(api=api, model=model, process=process, file=tmp_path / "redraft.db")
