"""The tune table: each tune's variants, with the evidence for every position.

Positions count characters from 0, without punctuation; an end is the position after a clause.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from prosody.chinese.sounds import EITHER, LEVEL, OBLIQUE
from prosody.data import DATA

# Below this many poems, a variant's tones are advice.
THIN = 10
# So few poems show only how an editor punctuated, and their shape may be a copying error.
FEW = 2
# A tone is a fault only where so few poems depart that, even with DOUBT more departures than
# were seen, they would stay under this share. Small samples so need closer agreement.
MAX_DEPARTING = 0.10
DOUBT = 1.0
# A break that this share of the poems make ends a line even where none was typed.
FIRM = 0.9
# A break that one poem alone makes, and that is rarer than this, may be a misprint.
RARE = 0.01


def mask(positions: Iterable[int]) -> int:
    """A set of positions as bits, which makes comparing a poem with a pattern one operation."""
    return sum(1 << position for position in set(positions))


def tone_mask(tones: str, wanted: str) -> int:
    return mask(position for position, tone in enumerate(tones) if tone == wanted)


class KnownPoem(NamedTuple):
    author: str
    opening: str
    rhyme_words: str


@dataclass(frozen=True, eq=False)
class Variant:
    """One shape of a tune. A shi form and a user's own pattern take this shape too."""

    tune: str
    tones: str
    marks: Mapping[int, str]
    """The usual clause ends, in order, each with its punctuation."""
    name: str = ""
    poems: int = 0
    """0 where the pattern rests on a rule."""
    breaks: Mapping[int, int] = field(default_factory=dict)
    """How many poems end a clause at each place where any does."""
    rhymes: tuple[tuple[int, ...], ...] = ()
    repeats: tuple[tuple[int, int, int], ...] = ()
    """The start and end of words that repeat, and where they first stand."""
    stanzas: tuple[int, ...] = ()
    """Where each stanza but the last ends."""
    off_tone: Mapping[int, int] = field(default_factory=dict)
    off_rhyme: Mapping[int, int] = field(default_factory=dict)
    parallel: tuple[tuple[int, int], ...] = ()
    """The ends of each two clauses that are to be 对仗."""
    optional: tuple[int, ...] = ()
    """Where a well-known poem departs in tone or leaves out the rhyme, as any other then may."""
    known: tuple[KnownPoem, ...] = ()
    exceptional: bool = False
    """The shape would be taken for a copying error, but that a well-known poem has it."""

    @property
    def length(self) -> int:
        return len(self.tones)

    @property
    def thin(self) -> bool:
        """Whether it has too few poems for its tones to bind."""
        return 0 < self.poems < THIN

    @property
    def very_rare(self) -> bool:
        """Whether it has so few poems that its shape may be a copying error."""
        return 0 < self.poems <= FEW

    @cached_property
    def clauses(self) -> tuple[tuple[int, int], ...]:
        return tuple(pairwise((0, *self.marks)))

    @cached_property
    def break_shares(self) -> dict[int, float]:
        shares = {end: count / self.poems for end, count in self.breaks.items()}
        return shares or dict.fromkeys(self.marks, 1.0)

    @cached_property
    def usual_breaks(self) -> int:
        return mask(self.marks)

    @cached_property
    def known_breaks(self) -> int:
        return self.usual_breaks | mask(
            end for end, count in self.breaks.items() if count >= min(2, RARE * self.poems)
        )

    @cached_property
    def sentence_breaks(self) -> int:
        """The usual breaks that are more than a pause (、)."""
        return mask(end for end, mark in self.marks.items() if mark != "、")

    @cached_property
    def rhyme_breaks(self) -> int:
        return mask(place + 1 for places in self.rhymes for place in places) | 1 << self.length

    @cached_property
    def firm_breaks(self) -> int:
        firm = mask(end for end, share in self.break_shares.items() if share >= FIRM)
        return firm & self.sentence_breaks | self.rhyme_breaks

    @cached_property
    def fixed_breaks(self) -> int:
        """The breaks that may not move."""
        if self.very_rare:
            return self.rhyme_breaks
        return self.firm_breaks if self.thin else self.sentence_breaks

    @cached_property
    def closing_rhyme(self) -> tuple[int, ...]:
        return next((places for places in self.rhymes if self.length - 1 in places), ())

    @cached_property
    def next_breaks(self) -> dict[int, list[tuple[int, float]]]:
        """From each break, where the next clause may end, and how unusual that is."""
        known = sorted(end for end in self.break_shares if self.known_breaks >> end & 1)
        steps: dict[int, list[tuple[int, float]]] = {}
        for index, start in enumerate((0, *known)):
            steps[start], passed = [], 0.0
            for end in known[index:]:
                steps[start].append((end, passed + 1 - self.break_shares[end]))
                if self.firm_breaks >> end & 1:
                    break
                passed += self.break_shares[end]
        return steps

    @cached_property
    def level(self) -> int:
        return tone_mask(self.tones, LEVEL)

    @cached_property
    def oblique(self) -> int:
        return tone_mask(self.tones, OBLIQUE)

    @cached_property
    def binding(self) -> int:
        """The positions whose tone is well enough attested to be a fault."""
        fixed = [
            i for i, tone in enumerate(self.tones) if tone != EITHER and i not in self.optional
        ]
        if not self.poems:
            return mask(fixed)
        limit = -1 if self.thin else MAX_DEPARTING * self.poems
        return mask(i for i in fixed if self.off_tone.get(i, 0) + DOUBT <= limit)


class TuneBook:
    """Tunes by name and by length. A row is names, lengths and variants, with tabs between;
    its variants are parsed only when asked for, which keeps the first check quick."""

    def __init__(self, rows: Iterable[str]) -> None:
        self._rows: dict[str, str] = {}
        self._parsed: dict[str, tuple[Variant, ...]] = {}
        self._by_length: dict[int, list[str]] = defaultdict(list)
        self.aliases: dict[str, tuple[str, ...]] = {}
        """Each tune's other names; the commonest tune first."""
        self.names: dict[str, list[str]] = {}
        """The tunes that a name can mean, its own first: 乌夜啼 is a tune, and also 相见欢."""
        for row in rows:
            names, lengths, variants = row.split("\t")
            tune, *aliases = names.split()
            self._rows[tune] = variants
            self.aliases[tune] = tuple(aliases)
            self.names.setdefault(tune, []).insert(0, tune)
            for alias in aliases:
                self.names.setdefault(alias, []).append(tune)
            for length in lengths.split():
                self._by_length[int(length)].append(tune)

    @property
    def lengths(self) -> list[int]:
        return list(self._by_length)

    def variants(self, tune: str) -> tuple[Variant, ...]:
        """Commonest first."""
        if tune not in self._parsed:
            self._parsed[tune] = tuple(_variant(tune, v) for v in json.loads(self._rows[tune]))
        return self._parsed[tune]

    def named(self, name: str) -> list[Variant]:
        return [variant for tune in self.names[name] for variant in self.variants(tune)]

    def of_length(self, length: int) -> list[Variant]:
        tunes = self._by_length.get(length, ())
        return [v for tune in tunes for v in self.variants(tune) if v.length == length]

    def is_distinctive(self, name: str) -> bool:
        """Whether a name means a tune wherever it stands. 不见 and 秋思 are also plain words."""
        return len(name) > 2 or (name in self.aliases and self.poems(name) >= THIN // 2)

    def poems(self, tune: str) -> int:
        return sum(variant.poems for variant in self.variants(tune))


def _variant(tune: str, row: dict[str, Any]) -> Variant:
    def by_position(key: str) -> dict[int, Any]:
        return {int(position): value for position, value in row.get(key, {}).items()}

    return Variant(
        tune=tune,
        name=row["name"],
        poems=row["poems"],
        tones=row["tones"],
        marks=by_position("marks"),
        breaks=by_position("breaks"),
        rhymes=tuple(map(tuple, row.get("rhymes", ()))),
        repeats=tuple(map(tuple, row.get("repeats", ()))),
        stanzas=tuple(row.get("stanzas", ())),
        off_tone=by_position("off_tone"),
        off_rhyme=by_position("off_rhyme"),
        parallel=tuple(map(tuple, row.get("parallel", ()))),
        optional=tuple(row.get("optional", ())),
        known=tuple(KnownPoem(*each) for each in row.get("known", ())),
        exceptional=row.get("exceptional", False),
    )


@cache
def shipped() -> TuneBook:
    return TuneBook((DATA / "tunes.tsv").read_text(encoding="utf-8").splitlines())
