"""Scan one English line: the cheapest way to lay its stresses over a metre's feet.

Each syllable costs something where it falls against its nature, and so does each foot that
stands in for the usual one. The costs are roughly how unlikely poets make such things.
"""

from collections.abc import Sequence
from functools import cache
from itertools import zip_longest
from math import inf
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
_BEAM = 7.0
# Most lines cost less than this, and a search that goes no dearer is much quicker.
_SMOOTH = 3.0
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


# How many feet have begun, and the marks that are left of the present one; $ ends the line.
_State = tuple[int, str]
# The fields of a Scan. Plain tuples make the search twice as quick.
_Path = tuple[float, int, str, tuple[float, int]]

# The ways to say a word, and whether a pause comes before it.
_Readings = tuple[tuple[tuple[str, float], ...], bool]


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


@cache
def _steps(
    state: _State, kind: str, name: str, feet: int, paused: bool
) -> tuple[tuple[_State, str, float, bool], ...]:
    """Where one more syllable can lead: each state, with the mark, the cost and any miscount."""
    count, left = state
    if left == "$" or (not left and count == (feet or _MOST_FEET)):
        return ()
    off, on = _COSTS[kind]
    duple = len(METRES[name].middle[0].marks) == 2
    found = []
    for wanted, cost, miscounts in (Foot(left),) if left else _choices(name, count, feet, paused):
        # One of two weak places in a row, or a weak place after the last beat.
        spare = duple and (wanted[1:2] in ("x", "$") or left[:2] == "x/")
        cost += on if wanted[0] == "/" else off + spare * _CROWDED.get(kind, 0.0)
        found.append(((count + (not left), wanted[1:]), wanted[0], cost, miscounts))
    return tuple(found)


def scan(words: Sequence[Word], metre: str, feet: int, archaic: bool) -> Scan | None:
    """None if the line cannot be said in so many feet."""
    line = [
        (readings(word, following, archaic), word.after_pause)
        for word, following in zip_longest(words, words[1:])
    ]
    return _search(line, metre, feet, _SMOOTH) or _search(line, metre, feet, inf)


def _search(line: Sequence[_Readings], metre: str, feet: int, dearest: float) -> Scan | None:
    """The cheapest scan that costs less than `dearest`."""
    paths: dict[_State, _Path] = {(0, ""): (0.0, 0, "", (0.0, 0))}
    for index, (ways, paused) in enumerate(line):
        after: dict[_State, _Path] = {}
        for kinds, price in ways:
            reached = (
                {s: (path[0] + price, *path[1:]) for s, path in paths.items()} if price else paths
            )
            for place, kind in enumerate(kinds):
                reached = _advance(reached, index, kind, metre, feet, paused and not place)
            if after:
                reached = after | {
                    s: p for s, p in reached.items() if s not in after or p < after[s]
                }
            after = reached
        if not after:
            return None
        limit = min(min(after.values())[0] + _BEAM, dearest)
        paths = {state: path for state, path in after.items() if path[0] < limit}
    done = [p for (count, left), p in paths.items() if left in ("", "$") and feet in (0, count)]
    return Scan(*min(done)) if done and line else None


def _advance(
    paths: dict[_State, _Path], word: int, kind: str, metre: str, feet: int, paused: bool
) -> dict[_State, _Path]:
    """The cheapest way to each state, after one more syllable."""
    reached: dict[_State, _Path] = {}
    for state, (cost, miscounts, marks, worst) in paths.items():
        for following, mark, price, miscounted in _steps(state, kind, metre, feet, paused):
            if following not in reached or cost + price < reached[following][0]:
                dearest = (price, word) if price > worst[0] else worst
                reached[following] = (cost + price, miscounts + miscounted, marks + mark, dearest)
    return reached
