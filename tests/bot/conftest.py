import pytest

from tests.bot.harness import Harness


@pytest.fixture
def bot(database):
    return Harness(database)
