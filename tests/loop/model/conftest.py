import pytest

from loop.model.errors import Retries
from loop.model.remote import OpenAIModel
from tests.fakes.model_server import ModelServer


@pytest.fixture
def server():
    with ModelServer("fine") as server:
        yield server


@pytest.fixture
def waits():
    """The seconds that the client would have slept."""
    return []


@pytest.fixture
async def connect(server, waits):
    async def sleep(seconds):
        waits.append(seconds)

    def connect(name="scripted", /, **options):
        defaults = {"base_url": server.url, "retries": Retries(sleep=sleep)}
        models.append(OpenAIModel(name, **defaults | options))
        return models[-1]

    models = []
    yield connect
    for model in models:
        await model.aclose()


@pytest.fixture
def model(connect):
    return connect()
