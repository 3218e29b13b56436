import importlib
import pkgutil
import subprocess
import sys
from importlib.resources import files

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel

import storage
from storage import StorageError


def is_ours(name, kind, _parents):
    return kind != "table" or not name.startswith(("procrastinate_", "leases"))


def test_the_migrations_build_exactly_the_tables(database):
    for module in pkgutil.walk_packages(storage.__path__, "storage."):
        if not module.name.startswith("storage.migrations"):
            importlib.import_module(module.name)
    with database.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"include_name": is_ours})
        assert compare_metadata(context, SQLModel.metadata) == []


def test_the_installed_procrastinate_needs_no_further_migration():
    """If this fails, add a migration that runs the library's newer ones on existing databases."""
    scripts = files("procrastinate.sql.migrations").iterdir()
    latest = max(each.name for each in scripts if each.name.endswith(".sql"))
    assert latest == "03.04.00_50_post_add_retry_failed_job_procedure.sql"


def test_several_processes_can_migrate_a_new_database_at_once(database_url):
    program = (
        "import sys, storage, storage.migrations\n"
        "database = storage.Database(sys.argv[1])\n"
        "print(flush=True); input(); database.migrate()"
    )
    command = [sys.executable, "-c", program, database_url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    processes = [subprocess.Popen(command, **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0, 0]


def test_a_database_from_a_later_release_is_refused(database):
    with database.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StorageError, match="database_newer"):
        database.migrate()
