import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.fakes.web", "tests.storage.fixtures"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

SETTING_PREFIXES = ("OPENAI_", "TELEGRAM_", "REDRAFT_", "DATABASE_URL", "PORT", "DYNO")
# They mostly wait for real pauses, and would leave the processors idle if they came last.
RUN_FIRST = ("process/test_faults.py", "process/test_workers.py", "process/")


def pytest_xdist_auto_num_workers():
    """More than there are processors, since some are always waiting for a child process."""
    return min((os.cpu_count() or 1) + 2, 8)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(f"tests/{f}") for f in RUN_FIRST])


@pytest.fixture(autouse=True)
def no_real_settings(monkeypatch, tmp_path):
    """Keep a developer's own keys, .env and database out of every test."""
    for name in list(os.environ):
        if name.startswith(SETTING_PREFIXES) and not name.startswith("REDRAFT_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    """The folder of reference cases and public data, which is not part of the project."""
    default = Path(__file__).parents[2] / "shared"
    folder = Path(os.environ.get("REDRAFT_TEST_SHARED", default))
    if not folder.is_dir():
        pytest.skip("no reference data: set REDRAFT_TEST_SHARED to its folder")
    return folder
