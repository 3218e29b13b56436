"""Scan one English line: the cheapest way to lay its stresses over a metre's feet.

Each syllable costs something where it falls against its nature, and so does each foot that
stands in for the usual one. The costs are roughly how unlikely poets make such things.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from prosody.english.syllables import Word, readings

# A kind of syllable (see `syllables.readings`): its cost off the beat, and on it.
_COSTS = {
    "P": (3.6, 0.0),
    "S": (0.5, 0.0),
    "u": (0.0, 2.4),
    "o": (0.0, 0.3),
    "C": (1.0, 0.0),
    "m": (0.1, 0.1),
    "f": (0.0, 0.7),
    "a": (0.0, 3.2),
    "?": (0.2, 0.2),
}
# A foot with a syllable too many needs a light one to spare.
_CROWDED = {"P": 3.0, "S": 1.0, "C": 1.5, "m": 0.4}
_TURN_AT_START, _TURN_AFTER_PAUSE, _TURN = 0.5, 1.0, 2.6
# A reading that costs this much more than the best so far is given up.
_BEAM = 9.0
_MOST_FEET = 10


class Foot(NamedTuple):
    marks: str
    cost: float = 0.0
    miscounts: bool = False
    """Whether it gives a line of counted syllables one too many or too few."""


class Metre(NamedTuple):
    first: tuple[Foot, ...]
    middle: tuple[Foot, ...]
    last: tuple[Foot, ...]
    """What the last foot may be, besides a middle one."""


def _rising(first: Sequence[Foot], middle: Sequence[Foot], *tails: Foot) -> Metre:
    """A metre whose line may end in weak syllables after its last beat."""
    last = [
        Foot(foot.marks + tail.marks, foot.cost + tail.cost, foot.miscounts)
        for foot in middle
        for tail in tails
        if foot.marks[-1] == "/"
    ]
    return Metre(tuple(first), tuple(middle), tuple(last))


_IAMB, _TROCHEE, _DACTYL = Foot("x/"), Foot("/x"), Foot("/xx")
_STRICT = (_IAMB, _TROCHEE, Foot("xx/", 3.0, True))
_LOOSE = (_IAMB, _TROCHEE, Foot("xx/", 1.0))
METRES = {
    "iambic": _rising((*_STRICT, Foot("/", 3.5, True)), _STRICT, Foot("x", 0.7), Foot("xx", 3.0)),
    "loose iambic": _rising((*_LOOSE, Foot("/", 1.0)), _LOOSE, Foot("x", 0.5), Foot("xx", 1.5)),
    "anapaestic": _rising(
        (Foot("xx/"), _IAMB, Foot("/", 2.0)),
        (Foot("xx/"), Foot("x/", 3.0, True), Foot("xxx/", 4.0, True)),
        Foot("x"),
        Foot("xx", 0.5),
    ),
    "trochaic": Metre(
        (_TROCHEE, Foot("/xx", 3.0, True), Foot("x/x", 3.5, True)),
        (_TROCHEE, Foot("/xx", 3.0, True)),
        (Foot("/"),),
    ),
    "dactylic": Metre(
        (_DACTYL, Foot("/x", 1.2), Foot("x/xx", 2.5)),
        (_DACTYL, Foot("/x", 1.2)),
        (Foot("/"), _TROCHEE),
    ),
}


class Scan(NamedTuple):
    cost: float
    miscounts: int
    marks: str
    """x or / for each syllable, as the metre has them."""
    worst: tuple[float, int]
    """The dearest single departure: its cost, and the index of its word."""


# How many feet have begun, and the marks that are left of the present one.
_State = tuple[int, str]


@cache
def _choices(name: str, index: int, feet: int, paused: bool) -> tuple[Foot, ...]:
    """What the foot of this index may be. `feet` is 0 where a line may have any number."""
    metre = METRES[name]
    found = metre.middle if index else metre.first
    if name.endswith("iambic"):
        turn = _TURN_AT_START if not index else _TURN_AFTER_PAUSE if paused else _TURN
        turn += 2 * _TURN * (index + 1 == feet)
        found = tuple(foot._replace(cost=turn) if foot is _TROCHEE else foot for foot in found)
    closing = tuple(foot._replace(marks=foot.marks + "$") for foot in metre.last)
    return found + closing if feet in (0, index + 1) else found


def scan(words: Sequence[Word], metre: str, feet: int, archaic: bool) -> Scan | None:
    """None if the line cannot be said in so many feet."""
    duple = len(METRES[metre].middle[0].marks) == 2
    most = feet or _MOST_FEET
    states: dict[_State, Scan] = {(0, ""): Scan(0.0, 0, "", (0.0, 0))}
    for index, word in enumerate(words):
        following = words[index + 1] if index + 1 < len(words) else None
        after: dict[_State, Scan] = {}
        for kinds, price in readings(word, following, archaic):
            reached = (
                {s: t._replace(cost=t.cost + price) for s, t in states.items()} if price else states
            )
            for place, kind in enumerate(kinds):
                paused = word.after_pause and not place
                reached = _advance(reached, kind, index, (metre, feet, most, paused, duple))
            for state, scanned in reached.items():
                if state not in after or scanned < after[state]:
                    after[state] = scanned
        if not after:
            return None
        limit = min(after.values()).cost + _BEAM
        states = {state: scanned for state, scanned in after.items() if scanned.cost < limit}
    done = (s for (count, left), s in states.items() if left in ("", "$") and feet in (0, count))
    return min(done, default=None) if words else None


def _advance(
    states: dict[_State, Scan], kind: str, word: int, setting: tuple[str, int, int, bool, bool]
) -> dict[_State, Scan]:
    """The states after one more syllable."""
    metre, feet, most, paused, duple = setting
    off, on = _COSTS[kind]
    reached: dict[_State, Scan] = {}
    for (count, left), (cost, miscounts, marks, worst) in states.items():
        if left == "$" or (not left and count == most):
            continue
        choices = (Foot(left),) if left else _choices(metre, count, feet, paused)
        for wanted, price, miscounted in choices:
            if wanted[0] == "/":
                price += on
            else:
                # Two weak places in a row, or one after the last beat.
                spare = wanted[1:2] in ("x", "$") or (left and marks[-1] == "x")
                price += off + (_CROWDED.get(kind, 0.0) if spare and duple else 0.0)
            state = (count + (not left), wanted[1:])
            if state not in reached or cost + price < reached[state].cost:
                dearest = (price, word) if price > worst[0] else worst
                reached[state] = Scan(
                    cost + price, miscounts + miscounted, marks + wanted[0], dearest
                )
    return reached
