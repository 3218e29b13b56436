"""A fresh database for each test: on SQLite, and on PostgreSQL under the `postgres` marker.

`database_url` alone is an empty one. `database` is a copy of one that was migrated once.
"""

import os
import shutil
import uuid
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import create_engine, text

from storage import Database
from storage.database import parse_url


def _migrated(url):
    with closing(Database(url)) as database:
        database.migrate()
        return database


@contextmanager
def on_postgres(template="template0"):
    if "REDRAFT_TEST_POSTGRES_URL" not in os.environ:
        pytest.skip("set REDRAFT_TEST_POSTGRES_URL")
    server = parse_url(os.environ["REDRAFT_TEST_POSTGRES_URL"])
    name = f"redraft_test_{uuid.uuid4().hex}"
    engine = create_engine(server, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.execute(text(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE {template}"))
        yield server.set(drivername="postgres", database=name).render_as_string(hide_password=False)
        connection.execute(text(f"DROP DATABASE {name} WITH (FORCE)"))
    engine.dispose()


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    return _migrated(f"sqlite:///{tmp_path_factory.mktemp('template')}/redraft.db").file


@pytest.fixture(scope="session")
def postgres_template():
    with on_postgres() as url:
        yield _migrated(url).url.database


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request, tmp_path):
    migrated = "database" in request.fixturenames
    template = migrated and request.getfixturevalue(f"{request.param}_template")
    if request.param == "sqlite":
        if template:
            shutil.copy(template, tmp_path / "redraft.db")
        yield f"sqlite:///{tmp_path}/redraft.db"
    else:
        with on_postgres(template or "template0") as url:
            yield url


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as database:
        yield database
