"""Runs plain SQL statements in a session, and inserts that SQLite and PostgreSQL spell apart.

Building a statement, and the ORM's bookkeeping, cost far more than the database's own work. So a
statement that every turn runs is built once, as a constant with `bindparam`s, and goes through
`run` unless it is to give whole rows.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar, cast

from sqlalchemy import CursorResult, Executable, bindparam
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import class_mapper
from sqlmodel import Session, SQLModel, select
from sqlmodel.sql.expression import SelectOfScalar

Table = TypeVar("Table", bound=SQLModel)
Values = Mapping[str, Any]
Insert = sqlite.Insert | postgresql.Insert


def run(
    db: Session, statement: Executable, values: Values | Sequence[Values]
) -> "CursorResult[*tuple[Any, ...]]":
    """Rows that the session has loaded do not learn of what it changes."""
    db.flush()
    return db.connection().execute(statement, values)


def get(db: Session, table: type[Table], *key: object) -> Table | None:
    """Like `Session.get`, which builds its statement anew each time."""
    params = {f"key{place}": value for place, value in enumerate(key)}
    return cast(Table | None, db.exec(_by_key(table), params=params).first())


def insert_into(dialect: str, table: type[SQLModel]) -> Insert:
    return sqlite.insert(table) if dialect == "sqlite" else postgresql.insert(table)


def dialect_of(db: Session) -> str:
    return db.get_bind().dialect.name


def insert_if_absent(db: Session, row: SQLModel) -> bool:
    """Insert `row`. False where one with any of its unique keys is there."""
    values = {name: value for name, value in row if value is not None}
    return run(db, _insert_if_absent(dialect_of(db), type(row)), values).rowcount > 0


def upsert(db: Session, table: type[SQLModel], rows: Sequence[Values]) -> None:
    """Insert whole rows, each in the place of any with its primary key."""
    if rows:
        run(db, _upsert(dialect_of(db), table), rows)


@cache
def _by_key(table: type[SQLModel]) -> SelectOfScalar[SQLModel]:
    key = enumerate(class_mapper(table).primary_key)
    return select(table).where(*(each == bindparam(f"key{place}") for place, each in key))


@cache
def _insert_if_absent(dialect: str, table: type[SQLModel]) -> Executable:
    insert = insert_into(dialect, table).on_conflict_do_nothing()
    return insert.execution_options(preserve_rowcount=True)


@cache
def _upsert(dialect: str, table: type[SQLModel]) -> Executable:
    insert = insert_into(dialect, table)
    others = {
        each.name: insert.excluded[each.name] for each in insert.table.c if not each.primary_key
    }
    return insert.on_conflict_do_update(index_elements=list(insert.table.primary_key), set_=others)
