"""Column types that give the same values back from SQLite and from PostgreSQL."""

import re
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel
from sqlalchemy import JSON, BigInteger, Column, DateTime, Dialect, ForeignKey, Integer, Text
from sqlalchemy.types import TypeDecorator, TypeEngine
from sqlmodel import Field

# SQLite numbers its rows only in a column declared INTEGER, which there has 64 bits.
Id = BigInteger().with_variant(Integer(), "sqlite")
LARGEST_ID = 2**63 - 1

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def now() -> datetime:
    return datetime.now(UTC)


def storable(text: str) -> str:
    """Replace NUL, which PostgreSQL refuses, and halves of surrogate pairs, which both do."""
    return _UNSTORABLE.sub("\ufffd", text)


class AnyText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


class Value(TypeDecorator[BaseModel]):
    """A pydantic value, kept as JSON."""

    impl = JSON(none_as_null=True)
    cache_ok = True

    def __init__(self, shape: type[BaseModel]) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: BaseModel | None, dialect: Dialect) -> object:
        return None if value is None else value.model_dump(mode="json")

    def process_result_value(self, value: object, dialect: Dialect) -> BaseModel | None:
        return None if value is None else self.shape.model_validate(value)


def column(kind: TypeEngine[Any], *, nullable: bool = False, **field: Any) -> Any:
    """A field of a table. One that may be null is so by default."""
    defaults: dict[str, Any] = {"default": None} if nullable else {}
    return Field(sa_column=Column(kind, nullable=nullable), **defaults | field)


def serial() -> Any:
    """A primary key that the database gives out: the row has it once it is flushed."""
    return Field(default=None, sa_column=Column(Id, primary_key=True))


def owner(key: str, *, primary_key: bool = False) -> Any:
    """The row that this one belongs to, and is erased with."""
    target = ForeignKey(key, ondelete="CASCADE")
    return Field(sa_column=Column(Id, target, nullable=False, primary_key=primary_key))


def created() -> Any:
    return column(UtcTime(), default_factory=now)


def emptiable_json() -> Any:
    """JSON that is set to null once it is no longer needed."""
    return column(JSON(none_as_null=True), nullable=True)
