"""Sort one tune's poems into variants, and find what the poems of a variant agree on."""

from collections import Counter
from functools import cache
from itertools import pairwise
from typing import Any

from prosody.chinese import collocations
from prosody.chinese.sounds import (
    CILIN,
    EITHER,
    GROUP_NAMES,
    LEVEL,
    OBLIQUE,
    OPPOSITE,
    groups_of,
    readings,
    standard,
    tone_of,
)
from prosody.chinese.tunes import THIN
from scripts.corpus import Poem
from scripts.tune_facts import WELL_KNOWN

Repeat = tuple[int, int, int]

AGREEMENT = 0.9
# A place must rhyme if it does in this share of the poems.
RHYMED = 0.85
# Two places hold one rhyme if they rhyme in this share of the poems.
LINKED = 0.7
# Two clauses are 对仗 by custom if they measure as parallel in this share of the poems.
CUSTOMARY = 0.65
# Shorter tunes have one stanza, unless their halves are alike.
SHORTEST_TWO_STANZAS = 39
# Groups that Song poets mixed. They are one here, so that a loose rhyme still shows its place.
MIXED = ((6, 11, 13), (7, 14), (3, 5), (15, 16, 17, 18, 19))
LOOSE = {GROUP_NAMES[n - 1]: GROUP_NAMES[mixed[0] - 1] for mixed in MIXED for n in mixed}


@cache
def _loose(character: str) -> frozenset[str]:
    return frozenset(LOOSE.get(group, group) for group in groups_of(character, CILIN))


def _rhyme_loosely(poem: Poem, a: int, b: int) -> bool:
    first, second = _loose(poem.characters[a]), _loose(poem.characters[b])
    return not first or not second or bool(first & second)


def same_shape(one: Poem, other: Poem) -> bool:
    """Whether two poems differ only in where a sentence pauses, or in an extra break."""
    if len(one.characters) != len(other.characters):
        return False
    for start, end in pairwise((0, *sorted(one.marks.keys() & other.marks.keys()))):
        inner = [[m for at, m in poem.marks.items() if start < at < end] for poem in (one, other)]
        if all(inner) and "。" in inner[0] + inner[1]:
            return False
    return True


def _last_tone(poem: Poem) -> str:
    """The closing rhyme's tone; a character with two readings takes its partner's."""
    ends = [poem.characters[end - 1] for end, mark in poem.marks.items() if mark == "。"]
    last = poem.characters[-1]
    partners = {tone_of(c) for c in ends if _loose(c) & _loose(last)} - {EITHER}
    return partners.pop() if tone_of(last) == EITHER and len(partners) == 1 else tone_of(last)


def cluster(poems: list[Poem]) -> list[list[Poem]]:
    """Poems of one shape and one closing tone, the largest set first."""
    keys = {poem: (tuple(poem.marks.items()), _last_tone(poem)) for poem in poems}
    counts = Counter(keys.values())
    clusters: list[list[Poem]] = []
    for poem in sorted(poems, key=lambda poem: (keys[poem][1] == EITHER, -counts[keys[poem]])):
        for members in clusters:
            if keys[poem][1] in (keys[members[0]][1], EITHER) and same_shape(poem, members[0]):
                members.append(poem)
                break
        else:
            clusters.append([poem])
    return sorted(clusters, key=len, reverse=True)


def describe(poems: list[Poem], stated_stanzas: list[int]) -> dict[str, Any]:
    """A row of the table, as `prosody.chinese.tunes` reads it."""
    breaks = Counter(end for poem in poems for end in poem.marks)
    # The most typical poem's own clauses: a vote at each place could mix two ways to punctuate.
    typical = max(poems, key=lambda poem: sum(2 * breaks[end] - len(poems) for end in poem.marks))
    marks = {
        end: Counter(p.marks[end] for p in poems if end in p.marks).most_common(1)[0][0]
        for end in typical.marks
    }
    repeats = _repeats(poems, marks)
    rhymes = _rhymes(poems, marks, repeats)
    columns = [Counter(map(tone_of, c)) for c in zip(*(p.characters for p in poems), strict=True)]
    tones = _tones(columns, _free(marks) if len(poems) < THIN else set(), rhymes)
    off_tone = {i: columns[i][OPPOSITE[tone]] for i, tone in enumerate(tones) if tone != EITHER}
    stated = stated_stanzas if all(end in marks for end in stated_stanzas) else []
    known = well_known(poems)
    row = {
        "poems": len(poems),
        "tones": tones,
        "marks": marks,
        "breaks": dict(sorted(breaks.items())) if len(poems) > 1 else {},
        "rhymes": rhymes,
        "repeats": repeats,
        "stanzas": stated or _stanzas(tones, marks),
        "off_tone": {position: count for position, count in off_tone.items() if count},
        "off_rhyme": _off_rhyme(poems, rhymes, tones),
        "optional": sorted({place for poem in known for place in _liberties(poem, tones, rhymes)}),
        "parallel": _parallel(poems, marks, repeats),
        "known": [_outline(poem, rhymes) for poem in known],
    }
    return {key: value for key, value in row.items() if value}


def well_known(poems: list[Poem]) -> list[Poem]:
    """Those that are listed as well known, in the list's order."""
    listed = [entry.rpartition(":")[::2] for entry in WELL_KNOWN.split()]
    openings = tuple(opening for _, opening in listed)
    near = [poem for poem in poems if poem.characters.startswith(openings)]
    found = (
        next(
            (p for p in near if p.characters.startswith(opening) and author in ("", p.author)), None
        )
        for author, opening in listed
    )
    return [poem for poem in found if poem]


def _outline(poem: Poem, rhymes: list[list[int]]) -> tuple[str, str, str]:
    """Its author, its opening, and its rhyme words."""
    opening = poem.characters[: next(end for end in poem.marks if end > 2)]
    places = sorted(
        place for each in rhymes for place in each if poem.marks.get(place + 1, "。") != "、"
    )
    left_out = _liberties(poem, "", rhymes)
    return poem.author, opening, "".join(poem.characters[p] for p in places if p not in left_out)


def _liberties(poem: Poem, tones: str, rhymes: list[list[int]]) -> set[int]:
    """Where a poem has the other tone, or no rhyme however loose. What a famous poem does is a
    way to write the tune, though few followed it."""
    unrhymed = {
        place
        for places in rhymes
        for place in places
        if not any(_rhyme_loosely(poem, place, other) for other in places if other != place)
    }
    pairs = enumerate(zip(map(tone_of, poem.characters), tones, strict=False))
    rhymed = {place for places in rhymes for place in places}
    return unrhymed | {i for i, (a, b) in pairs if a == OPPOSITE[b] != EITHER and i not in rhymed}


def _parallel(
    poems: list[Poem], marks: dict[int, str], repeats: list[Repeat]
) -> list[tuple[int, int]]:
    """The ends of neighbouring clauses that most poems make parallel. The first may have a 领字."""
    table = collocations.shipped()
    repeated = {end for _, end, _ in repeats}
    shares = {}
    for (start, middle), (_, end) in pairwise(pairwise((0, *marks))):
        alike = end - middle > 2 and (middle - start) - (end - middle) in (0, 1)
        if alike and len(poems) >= THIN and end not in repeated:
            texts = (standard(poem.characters) for poem in poems)
            found = (table.parallelism(text[start:middle], text[middle:end]) for text in texts)
            shares[middle, end] = sum(each >= collocations.PARALLEL for each in found) / len(poems)
    kept: list[tuple[int, int]] = []
    for pair in sorted(shares, key=shares.__getitem__, reverse=True):
        if shares[pair] >= CUSTOMARY and not any(set(pair) & set(other) for other in kept):
            kept.append(pair)
    return sorted(kept)


def _free(marks: dict[int, str]) -> set[int]:
    """The places that verse leaves free (一三不论), where a few poems would agree by chance."""
    return {
        position
        for start, end in pairwise((0, *marks))
        for position in range(start, end - (1 if end - start == 4 else 3), 2)
    }


def _agreed(counts: Counter[str]) -> str:
    known = counts[LEVEL] + counts[OBLIQUE]
    return next((t for t in (LEVEL, OBLIQUE) if counts[t] >= AGREEMENT * known > 0), EITHER)


def _tones(columns: list[Counter[str]], free: set[int], rhymes: list[list[int]]) -> str:
    tones = [EITHER if i in free else _agreed(counts) for i, counts in enumerate(columns)]
    for places in rhymes:
        tone = _agreed(sum((columns[place] for place in places), Counter[str]()))
        for place in places:
            if tones[place] == EITHER:
                tones[place] = tone
    return "".join(tones)


def _rhymes(poems: list[Poem], marks: dict[int, str], repeats: list[Repeat]) -> list[list[int]]:
    def share(place: int, partners: list[int]) -> float:
        """Of the poems that end a clause here and rhyme it with one of the partners."""
        return sum(
            place + 1 in poem.marks and any(_rhyme_loosely(poem, place, p) for p in partners)
            for poem in poems
        ) / len(poems)

    # Some editors put a comma at a rhyme, but only many poems can tell that from chance.
    rhyme_marks = "。" if len(poems) < THIN else "。，"
    repeated = {edge for start, end, _ in repeats for edge in (start, end)}
    classes: list[list[int]] = []
    for place in (e - 1 for e, mark in marks.items() if mark in rhyme_marks or e in repeated):
        links = [(sum(share(place, [p]) for p in c) / len(c), i) for i, c in enumerate(classes)]
        strength, index = max(links, default=(0.0, 0))
        if strength >= LINKED:
            classes[index].append(place)
        else:
            classes.append([place])
    # Among a few poems, one may always depart.
    needed = min(RHYMED, 1 - 1 / len(poems)) if len(poems) > 3 else 1
    kept = [
        [place for place in places if share(place, [p for p in places if p != place]) >= needed]
        for places in classes
    ]
    return [places for places in kept if len(places) > 1]


def _off_rhyme(poems: list[Poem], rhymes: list[list[int]], tones: str) -> dict[int, int]:
    departures: Counter[int] = Counter()
    for poem in poems:
        for places in rhymes:
            known = [p for p in places if readings(poem.characters[p])]
            groups = {p: groups_of(poem.characters[p], CILIN, tones[p]) for p in known}
            for held, _ in Counter(g for found in groups.values() for g in found).most_common(1):
                departures.update(p for p in known if held not in groups[p])
    return dict(sorted(departures.items()))


def _repeats(poems: list[Poem], marks: dict[int, str]) -> list[Repeat]:
    """Clauses that say again how the clause before them ended (叠韵, 叠句)."""
    repeats = []
    for start, end in pairwise(marks):
        source = 2 * start - end
        count = sum(p.characters[start:end] == p.characters[source:start] for p in poems)
        attested = len(poems) > 2 or end - start == 1
        if attested and source >= 0 and count >= AGREEMENT * len(poems):
            repeats.append((start, end, source))
    return repeats


def _stanzas(tones: str, marks: dict[int, str]) -> list[int]:
    """The sentence end near the middle at which the two stanzas close most alike."""
    length = len(tones)

    def likeness(end: int) -> float:
        pairs = [(end - back, length - back) for back in range(min(end, length - end))]
        breaks = sum(
            1 if a in marks and b in marks else -(a in marks or b in marks) for a, b in pairs
        )
        clashes = sum({tones[a - 1], tones[b - 1]} == {LEVEL, OBLIQUE} for a, b in pairs)
        return breaks - clashes / 4 - abs(length / 2 - end) / 2

    if length < SHORTEST_TWO_STANZAS:
        half = length // 2
        first = [end for end in marks if end <= half]
        alike = len(first) > 2 and [*first, *(end + half for end in first)] == list(marks)
        return [half] if alike else []
    middle = [e for e, mark in marks.items() if mark == "。" and 0.35 <= e / length <= 0.6]
    return [max(middle, key=likeness)] if middle else []
