"""What could mend a Chinese line: characters and words of the right tone and rhyme, ranked by how
the old poets used them beside its neighbours and against the opposite line."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from itertools import islice, pairwise

from prosody.chinese import sounds
from prosody.chinese.collocations import UNSEEN, Collocations
from prosody.chinese.sounds import EITHER, LEVEL, MODERN, OPPOSITE, groups_of, tone_of
from prosody.report import MOST_SUGGESTED

MOST_WORDS = 5
_MOST_LINES = 3
# How many of each neighbour's commonest partners are tried.
_TRIED = 120
# What each affinity counts for. A beat ends a word, so the character before it tells most.
_LEFT, _RIGHT, _PARALLEL, _COUPLED = 1.2, 0.9, 0.9, 0.35
# A character of two tones is offered in one only if the poets gave it that one so often.
_USUAL_READING = 0.3
# Two characters with this affinity are taken for a word.
WORD = 1.4


@dataclass(frozen=True)
class Slot:
    """A place in a line, and what must stand there. All text is in standard characters."""

    line: str
    index: int
    tone: str
    book: str
    group: str = ""
    opposite: str = ""
    """The other line of the couplet, if it is as long."""
    parallel: bool = False
    used: str = ""
    """Characters that must not be offered."""


@cache
def _with_tone(table: Collocations, tone: str, book: str) -> frozenset[str]:
    def has_tone(character: str) -> bool:
        if tone in (EITHER, tone_of(character, book)):
            return bool(sounds.readings(character, book))
        level = table.usage[character].level
        share = level if tone == LEVEL else 1 - level
        either = tone_of(character, book) == EITHER and sounds.readings(character, book)
        return bool(either) and book not in MODERN and level >= 0 and share >= _USUAL_READING

    return frozenset(filter(has_tone, table.usage))


@cache
def _in_group(table: Collocations, group: str, tone: str, book: str) -> tuple[str, ...]:
    """Those of a group that the poets rhymed on most."""
    found = [c for c in _with_tone(table, tone, book) if group in groups_of(c, book, tone)]
    return tuple(nlargest(_TRIED, sorted(found), key=lambda c: table.usage[c].at_rhyme))


def _scores(table: Collocations, slot: Slot, left: str) -> dict[str, float]:
    """`left` is the character before the slot, or empty if that is to change too."""
    right = slot.line[slot.index + 1 : slot.index + 2]
    across = slot.opposite[slot.index : slot.index + 1]
    after, before, usage = table.after(left), table.before(right), table.usage
    if slot.group and slot.group not in sounds.ANY_GROUP.values():
        pool = set(_in_group(table, slot.group, slot.tone, slot.book))
    else:
        fitting = _with_tone(table, slot.tone, slot.book)
        known = [each for each in (after, before, table.opposite(across)) if each]
        lists: list[Iterable[str]] = [*known] or [usage]
        pool = {c for each in lists for c in islice(filter(fitting.__contains__, each), _TRIED)}
    pool.difference_update(slot.used)
    scores = {
        c: (usage[c].at_rhyme if slot.group else usage[c].frequency)
        + _LEFT * after.get(c, UNSEEN)
        + _RIGHT * before.get(c, UNSEEN)
        for c in sorted(pool)
    }
    if not across:
        return scores
    weight = _PARALLEL if slot.parallel else _COUPLED
    best = _best(scores, _TRIED // 2)
    return {c: scores[c] + weight * table.opposition(across, c) for c in best}


def _best(scores: dict[str, float], count: int) -> list[str]:
    return sorted(scores, key=scores.__getitem__, reverse=True)[:count]


def characters(table: Collocations, slot: Slot) -> list[str]:
    return _best(_scores(table, slot, slot.line[slot.index - 1 : slot.index]), MOST_SUGGESTED)


def words(table: Collocations, slot: Slot) -> list[str]:
    """Words of two characters to end at the slot. The first keeps the tone that is there now."""
    if not slot.index or not (slot.index % 2 or slot.index == len(slot.line) - 1):
        return []  # No word ends at such a place.
    present = slot.line[slot.index - 1]
    tone = tone_of(present, slot.book)
    fitting = _with_tone(table, OPPOSITE[slot.tone] if tone == EITHER else tone, slot.book)
    after = table.after(slot.line[slot.index - 2] if slot.index > 1 else "")
    across = slot.opposite[slot.index - 1 : slot.index] if slot.parallel else ""
    ends = _scores(table, slot, "")
    scores: dict[str, float] = {}
    for last in _best(ends, MOST_SUGGESTED):
        firsts = {
            first: table.usage[first].frequency
            + affinity
            + after.get(first, UNSEEN) / 2
            + table.opposition(across, first)
            for first, affinity in islice(table.before(last).items(), 20)
            if affinity >= WORD and first in fitting and first not in slot.used + present
        }
        scores |= {first + last: ends[last] + firsts[first] for first in _best(firsts, 1)}
    return _best(scores, MOST_WORDS)


def rhyme_words(table: Collocations, ends: Sequence[str], most: int) -> tuple[str, ...]:
    """The commonest words of two characters that end on these, at most two for each."""
    found = (word for last in ends[:most] for word in islice(_words_ending(table, last), 2))
    return tuple(islice(found, most))


def _words_ending(table: Collocations, last: str) -> Iterator[str]:
    # A character that mostly stands doubled, as in 悠悠, makes no word with the one before.
    least = max(WORD, table.after(last).get(last, 0))
    common = islice(table.before(last).items(), 20)
    return (first + last for first, affinity in common if affinity >= least)


def resized(table: Collocations, line: str, tones: str, book: str, used: str) -> list[str]:
    """The line with one character dropped or added, so that it has these tones. Its last
    character stays, since it may be a rhyme."""
    tried: Iterable[str] = ()
    if len(line) == len(tones) + 1:
        tried = (line[:index] + line[index + 1 :] for index in range(len(line) - 1))
    elif len(line) == len(tones) - 1:
        gaps = (
            Slot(f"{line[:i]}□{line[i:]}", i, tones[i], book, used=used) for i in range(len(line))
        )
        gaps = (slot for slot in gaps if _keeps(slot.line, tones, book))
        tried = (slot.line.replace("□", c) for slot in gaps for c in characters(table, slot)[:2])
    scores = {
        each: sum(table.after(a).get(b, UNSEEN) for a, b in pairwise(each))
        for each in tried
        if _keeps(each, tones, book)
    }
    return _best(scores, _MOST_LINES)


def _keeps(line: str, tones: str, book: str) -> bool:
    pairs = zip(line, tones, strict=True)
    return not any(
        tone_of(character, book) == OPPOSITE[tone] != EITHER for character, tone in pairs
    )
