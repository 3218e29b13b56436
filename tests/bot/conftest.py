import pytest

from tests.bot.harness import Harness
from tests.storage.fixtures import database, database_url

__all__ = ["database", "database_url"]


@pytest.fixture
def bot(database):
    return Harness(database)
