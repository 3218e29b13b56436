"""The values and limits that every package shares. Nothing else of `loop` is imported here."""

from loop.types.limits import (
    MAX_FILE_BYTES,
    MAX_REQUEST_CHARACTERS,
    MAX_ROUNDS,
    MAX_SOURCE_CHARACTERS,
    MAX_SOURCES,
    MAX_TEXT_CHARACTERS,
    MEGABYTE,
    check_request,
    check_rounds,
    check_sources,
    check_text,
)
from loop.types.values import BadInputError, Effort, Fault, Frozen, Notice, Values
from loop.types.zones import day_in, read_zone, tzinfo_of

__all__ = [
    "MAX_FILE_BYTES",
    "MAX_REQUEST_CHARACTERS",
    "MAX_ROUNDS",
    "MAX_SOURCES",
    "MAX_SOURCE_CHARACTERS",
    "MAX_TEXT_CHARACTERS",
    "MEGABYTE",
    "BadInputError",
    "Effort",
    "Fault",
    "Frozen",
    "Notice",
    "Values",
    "check_request",
    "check_rounds",
    "check_sources",
    "check_text",
    "day_in",
    "read_zone",
    "tzinfo_of",
]
