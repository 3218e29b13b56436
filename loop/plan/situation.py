"""A message, and all that its reading depends on: its history, rubrics, pieces and sources."""

from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from loop.model.base import Message
from loop.records import MARKS, Brief, Injection, ListedPiece, Piece, Round, Source, Unread
from loop.rubric.model import Rubric, is_plain
from loop.rubric.parse import Found, find_rubric, rubric_in
from loop.types import BadInputError


@dataclass(frozen=True)
class Shelf:
    """The chat's pieces, of which a message may take one up in place of the current."""

    listed: tuple[ListedPiece, ...]
    """Those that the brief is shown."""
    current: int
    """The number of the piece in hand, or 0."""
    load: Callable[[int], Awaitable[Piece | None]]
    """Any piece by its number, listed or not."""


@dataclass(frozen=True)
class Situation:
    """`Loop.run` explains the fields."""

    request: str
    history: tuple[Message, ...] = ()
    rubric: Rubric | None = None
    standing: Rubric | None = None
    previous: Rubric | None = None
    assignment: str = ""
    piece: Piece | None = None
    injections: tuple[Injection, ...] = ()
    start_from: Round | None = None
    understood: Brief | None = None
    shelf: Shelf | None = None
    sources: tuple[Source, ...] = ()
    unread: tuple[Unread, ...] = ()

    @cached_property
    def found(self) -> Found | None:
        """A rubric in the request that code reads whole. Raises `BadInputError` if unusable."""
        return None if self.rubric else find_rubric(self.request)

    @cached_property
    def has_unread_rubric(self) -> bool:
        """Whether the request has a rubric that code found, and could not read whole."""
        return not (self.rubric or self.found) and rubric_in(self.request) is not None

    @cached_property
    def task(self) -> str:
        """The request without its rubric, unless that is all there is to answer."""
        if self.rubric:
            return without_rubric(self.request, self.rubric)
        return (self.found.task if self.found else "") or self.request

    @property
    def has_marks(self) -> bool:
        return any(each.source == MARKS for each in self.injections)

    @property
    def last_rubric(self) -> Rubric | None:
        """The one that a follow-up keeps."""
        return self.piece.current.rubric if self.piece else self.previous


def without_rubric(request: str, rubric: Rubric) -> str:
    """Take this very rubric out of a request, so that a model is not sent it twice."""
    with suppress(BadInputError):
        found = None if is_plain(rubric) else find_rubric(request)
        if found and found.task and is_same_rubric(rubric, found.rubric):
            return found.task
    return request


def history_without(history: Iterable[Message], rubric: Rubric) -> tuple[Message, ...]:
    """As `without_rubric`, for each of the user's earlier messages."""
    return tuple(
        each.model_copy(update={"content": without_rubric(each.content, rubric)})
        if each.role == "user"
        else each
        for each in history
    )


def is_same_rubric(frozen: Rubric, rubric: Rubric) -> bool:
    """Whether `frozen` is `rubric`, with or without the criteria that a turn adds."""
    return frozen.criteria[: len(rubric.criteria)] == rubric.criteria
