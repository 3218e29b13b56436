"""What the loop reports as it goes. A replayed turn repeats its events: store them by key."""

from collections.abc import Awaitable, Callable

from loop.records.brief import Brief
from loop.records.outcome import Call, Round
from loop.rubric.model import Rubric
from loop.types import Frozen


class Opening(Frozen):
    """The request's links are being read. `name` is that of the first."""

    name: str


class Reading(Frozen):
    """A long source is being read in parts."""

    name: str
    done: int
    parts: int


class Drafting(Frozen):
    round: int
    rounds: int
    best: Round | None = None
    """The round whose draft is being revised."""


class RubricFrozen(Frozen):
    rubric: Rubric
    brief: Brief | None = None


class Repairing(Frozen):
    round: int
    rounds: int
    lines: tuple[int, ...]


class Judging(Frozen):
    round: int
    rounds: int


class Evaluated(Frozen):
    """A round has its verdict. Sent again if it loses a comparison, or is judged last of all."""

    round: Round


class Called(Frozen):
    call: Call


Event = Opening | Reading | Drafting | RubricFrozen | Repairing | Judging | Evaluated | Called
OnEvent = Callable[[Event], Awaitable[None] | None]
