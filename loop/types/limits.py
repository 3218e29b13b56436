"""Stated limits, refused before any model is called. A text is never cut to fit."""

import unicodedata
from collections.abc import Sequence

from loop.types.values import BadInputError

MAX_REQUEST_CHARACTERS = 20_000
MAX_TEXT_CHARACTERS = 40_000
"""Of a text to grade: what a judge with a modest context window still reads whole."""
MAX_ROUNDS = 10
MAX_SOURCE_CHARACTERS = 1_000_000
MAX_SOURCES = 50

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 20 * MEGABYTE


def check_request(request: str) -> None:
    if _is_blank(request):
        raise BadInputError("empty_request")
    if len(request) > MAX_REQUEST_CHARACTERS:
        raise BadInputError("request_too_long", found=len(request), limit=MAX_REQUEST_CHARACTERS)


def check_text(text: str) -> None:
    if _is_blank(text):
        raise BadInputError("empty_text")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise BadInputError("text_too_long", found=len(text), limit=MAX_TEXT_CHARACTERS)


def check_sources(names_and_texts: Sequence[tuple[str, str]]) -> None:
    if len(names_and_texts) > MAX_SOURCES:
        raise BadInputError("too_many_sources", limit=MAX_SOURCES)
    for name, text in names_and_texts:
        if _is_blank(text):
            raise BadInputError("file_empty", name=name)
        if len(text) > MAX_SOURCE_CHARACTERS:
            raise BadInputError(
                "source_too_long", name=name, found=len(text), limit=MAX_SOURCE_CHARACTERS
            )


def check_rounds(rounds: int) -> None:
    if not 1 <= rounds <= MAX_ROUNDS:
        raise BadInputError("rounds_out_of_range", found=rounds, limit=MAX_ROUNDS)


def _is_blank(text: str) -> bool:
    """Nothing but spaces and invisible characters."""
    return all(each.isspace() or unicodedata.category(each) in {"Cc", "Cf"} for each in text)
