"""A database with migrations up to 0007 has its turns queued as DBOS workflows.

No migration moves them, since the older process may still be running while a migration is.
"""

from sqlalchemy import Text, column, delete, inspect, table
from sqlmodel import Session, select

from storage.delivery import queue
from storage.statements import dialect_of

_TABLES = ("operation_outputs", "workflow_input", "workflow_output", "workflow_status")
_PREFIX = "turn-"


def move_to_queue(db: Session) -> None:
    """Queue the open ones, and delete all, with the texts that they hold.

    The tables stay, because another program may share them.
    """
    schema = None if dialect_of(db) == "sqlite" else "dbos"
    there = inspect(db.connection()).get_table_names(schema)
    for name in (each for each in _TABLES if each in there):
        key, status = column("workflow_uuid", Text()), column("status", Text())
        rows = table(name, key, status, schema=schema)
        ours = key.like(_PREFIX + "_" * 19)
        if name == "workflow_status":
            for each in db.exec(select(key).where(ours, status.in_(["ENQUEUED", "PENDING"]))).all():
                queue.add(db, int(each.removeprefix(_PREFIX)))
        db.exec(delete(rows).where(ours))
