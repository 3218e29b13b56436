"""The chat's pieces, by name, of which a message may take one up in place of the current."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from loop.calls import Calls
from loop.records import ListedPiece, Piece
from loop.types import BadInputError


@dataclass(frozen=True)
class Shelf:
    listed: tuple[ListedPiece, ...]
    """Those that the brief is shown."""
    current: int
    """The number of the piece in hand, or 0."""
    load: Callable[[int], Awaitable[Piece | None]]
    """Any piece by its number, listed or not."""

    async def take(self, number: int, calls: Calls) -> Piece:
        """Raises `BadInputError`, rather than let a change fall on some other piece."""
        piece = await calls.step("piece", lambda: self.load(number))
        if piece is None:
            raise BadInputError("no_such_piece", number=number)
        return piece
