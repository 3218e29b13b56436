"""Which characters the Tang and Song poets put side by side, and opposite each other.

An affinity is the log of how much oftener two characters meet than chance would have it.
"""

from collections.abc import Iterable
from functools import cache
from math import log
from typing import NamedTuple

from prosody.data import DATA

# An affinity is stored as one printable character, in steps of this size on either side of ZERO.
STEP, ZERO = 0.2, 70
# The table leaves out neighbours that seldom met.
UNSEEN = -1.2
# Two lines are taken to be parallel if their characters have this affinity on average.
PARALLEL = 0.22


class Usage(NamedTuple):
    """How a character was used."""

    frequency: float
    """The log of its uses."""
    at_rhyme: float
    """The log of its uses at the end of a couplet or a sentence."""
    level: float
    """The share of its uses that wanted a level tone; -1 if too few tell."""
    kind: int
    """Its class, among characters that stand opposite the same others."""


class Collocations:
    """The first row holds the affinities of the classes, and the second the settled readings.

    Each other row is a character, its usage, and three lists, with tabs between: the characters
    after it, before it and opposite it, the commonest first, each list followed by its affinities.
    """

    def __init__(self, rows: Iterable[str]) -> None:
        classes, settled, *characters = rows
        self._classes = [[(ord(c) - ZERO) * STEP for c in row] for row in classes.split("\t")]
        self.settled = {entry[:3]: entry[3] for entry in settled.split()}
        """The tone that a character of two readings has in a word: 长-江 is 长 before 江, and
        夜+长 is 长 after 夜."""
        self._rows = {row[0]: row for row in characters}
        self._lists: dict[tuple[str, int], dict[str, float]] = {}
        self.usage = {row[0]: _usage(row[2 : row.index("\t", 2)]) for row in characters}
        """The commonest character first."""

    def after(self, character: str) -> dict[str, float]:
        return self._list(character, 2)

    def before(self, character: str) -> dict[str, float]:
        return self._list(character, 4)

    def opposite(self, character: str) -> dict[str, float]:
        return self._list(character, 6)

    def _list(self, character: str, column: int) -> dict[str, float]:
        if character not in self._rows:
            return {}
        if (character, column) not in self._lists:
            others, marks = self._rows[character].split("\t")[column : column + 2]
            self._lists[character, column] = dict(
                zip(others, map(_AFFINITY.__getitem__, marks), strict=True)
            )
        return self._lists[character, column]

    def opposition(self, one: str, other: str) -> float:
        """The affinity of two characters in a couplet; that of their classes if they never met."""
        if (known := self.opposite(one).get(other)) is not None:
            return known
        if one not in self.usage or other not in self.usage:
            return 0.0
        return self._classes[self.usage[one].kind][self.usage[other].kind]

    def parallelism(self, first: str, second: str) -> float:
        """The mean affinity of two lines, matched from their ends so that a 领字 is left out."""
        pairs = list(zip(reversed(first), reversed(second), strict=False))
        return sum(self.opposition(one, other) for one, other in pairs) / len(pairs)


_AFFINITY = {chr(code): (code - ZERO) * STEP for code in range(33, 127)}


def _usage(text: str) -> Usage:
    uses, at_rhyme, level, kind = text.split()
    return Usage(log(int(uses)), log(int(at_rhyme) + 0.5), float(level), int(kind))


@cache
def shipped() -> Collocations:
    return Collocations((DATA / "collocations.tsv").read_text(encoding="utf-8").splitlines())
