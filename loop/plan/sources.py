"""Decides which sources a message needs."""

from collections.abc import Iterable

from loop.records import Source


def numbered(sources: Iterable[Source]) -> tuple[Source, ...]:
    """Each that has no number gets the next free one."""
    given = tuple(sources)
    last = max((each.number for each in given), default=0)
    return tuple(
        each if each.number else each.model_copy(update={"number": (last := last + 1)})
        for each in given
    )
