"""Song ci: choose the tune and the variant that a poem comes nearest to, and check it."""

from collections.abc import Sequence
from math import log
from string import ascii_uppercase

from prosody.chinese import alignment
from prosody.chinese.alignment import Fit
from prosody.chinese.scansion import Scansion, held_rhyme
from prosody.chinese.sounds import CILIN, groups_of
from prosody.chinese.tunes import TuneBook, Variant, mask
from prosody.chinese.verse import Verse
from prosody.report import Aspect, Code, Family, Fault, FaultKind, LinePattern, Report

# What tells against a variant of the right length, beside one wrong tone.
OFF_RHYME = 1.5
ODD_BREAK = 1.0
RARITY = 1.0
# How far from its length, and among how many variants, an unnamed poem's tune is looked for.
LENGTH_SLACK = 8
SHORTLIST = 12
# The share of a thin variant's tones that a poem must have, to be held to it and no commoner one.
THIN_TONES = 0.8
# A variant is pointed out as rare if the usual one has this many times its poems.
RARE_RATIO = 20


def fit(verse: Verse, variants: Sequence[Variant]) -> Fit:
    """The best variant of the right structure; failing that, the nearest."""
    variants = _open_to(verse, variants) or variants
    found = _exact(verse, variants) or alignment.nearest(verse, variants)
    attested = [variant for variant in variants if not variant.thin]
    if not (found.variant.thin and attested):
        return found
    if _sounds_like(verse, found):
        return _as_slip(verse, found, attested) or found
    return fit(verse, attested)


def identify(verse: Verse, book: TuneBook) -> Fit:
    """The tune that the text alone suggests, however far off it is."""
    found = _exact(verse, _open_to(verse, book.of_length(len(verse))))
    if found and not found.variant.very_rare and _sounds_like(verse, found):
        return found
    lengths = sorted(book.lengths, key=lambda length: abs(length - len(verse)))
    variants = [v for length in lengths[: 2 * LENGTH_SLACK + 1] for v in book.of_length(length)]
    variants = sorted(_open_to(verse, variants), key=lambda variant: _distance(verse, variant))
    attested = [variant for variant in variants if not variant.thin][:SHORTLIST]
    best = found
    if not best or not _sounds_like(verse, best):
        best = alignment.nearest(verse, variants[:SHORTLIST])
    if _sounds_like(verse, best):
        return _as_slip(verse, best, attested) or best
    return fit(verse, attested) if attested else found or best


def _open_to(verse: Verse, variants: Sequence[Variant]) -> list[Variant]:
    """Without the exceptional shapes that would excuse a miscount: a poem that comes to the
    length of one must also have all of its tones."""

    def is_chance(variant: Variant) -> bool:
        clashes = _wrong_tones(verse, variant)
        return len(verse) == variant.length and bool(clashes & ~mask(variant.optional))

    return [variant for variant in variants if not (variant.exceptional and is_chance(variant))]


def _wrong_tones(verse: Verse, variant: Variant) -> int:
    """As bits, for a poem of the variant's length."""
    return verse.level & variant.oblique | verse.oblique & variant.level


def _as_slip(verse: Verse, found: Fit, attested: Sequence[Variant]) -> Fit | None:
    """Read a very rare variant as a common one with a character too many or too few."""
    close = [variant for variant in attested if abs(variant.length - len(verse)) == 1]
    if found.variant.known or not (found.variant.very_rare and close):
        return None
    near = alignment.nearest(verse, close)
    return near if near.wrong_lines == 1 and _sounds_like(verse, near) else None


def _sounds_like(verse: Verse, found: Fit) -> bool:
    """Whether the poem has the tones and rhymes of the variant, even if they are only advice."""
    enough = not found.variant.thin or _tone_share(verse, found) >= THIN_TONES
    return enough and convincing(verse, found)


def _tone_share(verse: Verse, found: Fit) -> float:
    fixed = (found.variant.level | found.variant.oblique).bit_count()
    clashes = sum(alignment.clashes(verse, found.variant, segment) for segment in found.segments)
    return 1 - clashes / max(fixed, 1)


def convincing(verse: Verse, found: Fit) -> bool:
    """Whether the poem is close enough to be called this tune when nobody said it was."""
    lines = len(found.segments)
    odd_breaks = len({segment.end for segment in found.segments}.symmetric_difference(verse.ends))
    odd_breaks += (
        0 if found.wrong_lines else (verse.breaks & ~found.variant.known_breaks).bit_count()
    )
    if 6 * found.wrong_lines > lines or (not verse.unmarked and 4 * odd_breaks > lines):
        return False
    scansion = Scansion(verse, found)
    scansion.check_rhymes(found.variant.rhymes)
    tones, rhymes = _tone_share(verse, found), scansion.shares.get(Aspect.RHYME, 0.0)
    # Punctuation that matches is evidence too; without it the sounds must do more.
    return 2 * tones + rhymes >= (2.4 if verse.unmarked or found.wrong_lines else 2.0)


def _exact(verse: Verse, variants: Sequence[Variant]) -> Fit | None:
    fits = [found for variant in variants if (found := alignment.exact(verse, variant))]
    if len(fits) > 1:
        return min(fits, key=lambda found: _misfit(verse, found.variant))
    return fits[0] if fits else None


def _misfit(verse: Verse, variant: Variant) -> float:
    clashes = _wrong_tones(verse, variant).bit_count()
    odd = verse.breaks & ~variant.known_breaks | variant.firm_breaks & ~verse.breaks
    cost = clashes + ODD_BREAK * (odd & ~verse.unmarked).bit_count()
    for places in variant.rhymes:
        groups = [
            groups_of(verse.characters[p], verse.book or CILIN, variant.tones[p]) for p in places
        ]
        held = held_rhyme(groups)
        cost += OFF_RHYME * sum(held not in found for found in groups)
    return cost - RARITY * log(variant.poems or 1)


def _distance(verse: Verse, variant: Variant) -> float:
    """A quick guess at the cost of aligning: what matches counting from neither end."""
    shift = len(verse) - variant.length

    def unmatched(typed: int, wanted: int) -> int:
        moved = wanted << shift if shift >= 0 else wanted >> -shift
        return (typed & ~wanted & ~moved).bit_count()

    breaks = unmatched(verse.breaks, variant.known_breaks)
    breaks += 0 if verse.unmarked else abs(len(verse.ends) - len(variant.marks))
    tones = unmatched(verse.level, ~variant.oblique) + unmatched(verse.oblique, ~variant.level)
    return 2 * breaks + abs(shift) + tones / 2 - log(variant.poems)


def check(verse: Verse, found: Fit, family: Family, siblings: Sequence[Variant] = ()) -> Report:
    """`siblings` are all the variants of the tune, commonest first; none for a user's pattern."""
    scansion = Scansion(verse, found)
    scansion.check_structure()
    scansion.check_tones()
    scansion.check_rhymes(found.variant.rhymes)
    scansion.check_repeats()
    scansion.check_stanzas()
    scansion.advice += scansion.repeated_rhymes()
    if not siblings:
        return scansion.report(family)
    scansion.advice += _rarity(found.variant, siblings[0])
    share = found.variant.poems / sum(variant.poems for variant in siblings)
    return scansion.report(family, round(share, 3))


def _rarity(variant: Variant, usual: Variant) -> list[Fault]:
    """A miscount can land on a rare variant by luck, so the writer is told."""
    if usual.thin or not (variant.very_rare or usual.poems >= RARE_RATIO * variant.poems):
        return []
    values = {"expected": usual.length, "found": variant.length}
    values |= {"usual": usual.poems, "rare": variant.poems}
    return [Fault(FaultKind.STRUCTURE, Code.RARE_VARIANT, values=values)]


def stanzas(variant: Variant) -> tuple[tuple[LinePattern, ...], ...]:
    """The variant as a writer is shown it."""
    letters = {
        place + 1: ascii_uppercase[index % len(ascii_uppercase)]
        for index, places in enumerate(variant.rhymes)
        for place in places
    }
    numbers = {end: number for number, end in enumerate(variant.marks, 1)}
    repeats = {end: numbers[start] for start, end, _ in variant.repeats}
    shown: list[list[LinePattern]] = [[]]
    for start, end in variant.clauses:
        if start in variant.stanzas:
            shown.append([])
        shown[-1].append(
            LinePattern(
                length=end - start,
                tones=variant.tones[start:end],
                rhyme=letters.get(end, ""),
                repeats=repeats.get(end),
                mark=variant.marks[end],
            )
        )
    return tuple(map(tuple, shown))
