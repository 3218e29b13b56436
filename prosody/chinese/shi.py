"""Regulated shi: 粘对, 孤平, 三平尾 and 拗救."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from prosody.chinese import alignment
from prosody.chinese.alignment import Fit
from prosody.chinese.scansion import Scansion
from prosody.chinese.sounds import (
    CILIN,
    EITHER,
    LEVEL,
    OPPOSITE,
    PINGSHUI,
    groups_of,
    members,
    readings,
)
from prosody.chinese.tunes import Variant
from prosody.chinese.verse import Verse
from prosody.report import Aspect, Code, Family, Fault, FaultKind, Report, Value

# Name: characters a line, and lines.
FORMS = {"五绝": (5, 4), "七绝": (7, 4), "五律": (5, 8), "七律": (7, 8)}
PAILU = "排律"
SHORTEST_PAILU = 10

# The four kinds of line, by their last five characters, in the order in which they follow.
OPEN, LONE, TURN, CLOSE = "中仄平平仄", "平平仄仄平", "中平平仄仄", "中仄仄平平"
RESCUING = "中平平仄平"
# What else each may be: 小拗, 孤平 rescued in its own line, 三仄尾, and the 平平仄平仄 turn.
LICENSED = {
    OPEN: ("中仄中平仄",),
    LONE: ("平平中仄平", RESCUING),
    TURN: ("中平中仄仄", "中平仄平仄"),
    CLOSE: (CLOSE,),
}
# 大拗, which the next line must rescue with a level third-last character.
NEEDS_RESCUE = "中仄中仄仄"
_ANTITHESIS = {OPEN: TURN, TURN: OPEN, LONE: CLOSE, CLOSE: LONE}


def _widen(core: str, width: int) -> str:
    return core if width == 5 else EITHER + OPPOSITE[core[1]] + core


@cache
def variants(form: str, width: int, count: int) -> tuple[Variant, ...]:
    """Level or oblique start, first line rhymed or not; the commonest first."""
    found = []
    for rhymed in (width == 7, width != 7):
        for cycle in ((OPEN, LONE, TURN, CLOSE), (TURN, CLOSE, OPEN, LONE)):
            cores = [cycle[line % 4] for line in range(count)]
            cores[0] = cycle[3] if rhymed else cores[0]
            tones = "".join(_widen(core, width) for core in cores)
            ends = range(width, width * count + 1, width)
            found.append(
                Variant(
                    tune=form,
                    name=f"{tones[1]}起首句{'' if rhymed else '不'}入韵",
                    tones=tones,
                    marks={end: "，。"[line % 2] for line, end in enumerate(ends)},
                    rhymes=(tuple(end - 1 for end in ends if tones[end - 1] == LEVEL),),
                    parallel=tuple(zip(ends[2:-2:2], ends[3:-2:2], strict=True)),
                )
            )
    return tuple(found)


def shaped(verse: Verse, forms: tuple[str, ...]) -> str | None:
    """The form whose lines the poem has exactly."""
    return next((form for form in forms if _exact(verse, variants(form, *FORMS[form])[0])), None)


def has_shape(verse: Verse, allowed: Sequence[Variant]) -> bool:
    return any(_exact(verse, variant) for variant in allowed)


def _exact(verse: Verse, variant: Variant) -> Fit | None:
    """Whole lines, even where the writer marked a pause inside one."""
    if not alignment.exact(verse, variant):
        return None
    return Fit(variant, tuple(alignment.Segment(*clause, *clause) for clause in variant.clauses))


def check(verse: Verse, allowed: Sequence[Variant]) -> Report:
    """Against whichever of the variants the poem keeps best."""
    fits = [
        found._replace(variant=variant)
        for found in _fits(verse, allowed)
        for variant in allowed
        if variant.marks == found.variant.marks
    ]
    # A variant is not worth scanning if its tones alone blame more lines than another has faulty.
    bounds = [_off_tone_lines(verse, found) for found in fits]
    likeliest = bounds.index(min(bounds))
    first = _scan(verse, fits[likeliest])
    tried = [
        first if index == likeliest else _scan(verse, found)
        for index, found in enumerate(fits)
        if index == likeliest or bounds[index] <= len({fault.line for fault in first.faults})
    ]
    best = min(tried, key=lambda s: (len({f.line for f in s.faults}), len(s.faults)))
    return best.report(Family.SHI)


def _off_tone_lines(verse: Verse, found: Fit) -> int:
    """How many lines are wrong in their second tone, which no licence excuses."""
    width, wanted = found.variant.clauses[0][1], found.variant.tones
    return sum(
        verse.tones[segment.start + 1] == OPPOSITE[wanted[segment.first + 1]]
        for segment in found.segments
        if segment.found == segment.expected == width
    )


def _fits(verse: Verse, allowed: Sequence[Variant]) -> list[Fit]:
    for variant in allowed:
        if found := _exact(verse, variant):
            return [found]
    near = alignment.nearest(verse, allowed)
    # Every line has one length, so only the sounds can tell which of them is the extra one.
    return [near] if verse.unmarked else [near, alignment.clause_by_clause(verse, near.variant)]


def _scan(verse: Verse, found: Fit) -> Scansion:
    scansion = Scansion(verse, found, PINGSHUI)
    scansion.check_structure()
    _check_tones(scansion)
    _check_rhymes(scansion)
    return scansion


def _clashes(tones: str, pattern: str) -> list[int]:
    pairs = enumerate(zip(tones, pattern, strict=True))
    return [index for index, (found, wanted) in pairs if found == OPPOSITE[wanted] != EITHER]


@cache
def _wrong_places(tones: str, core: str) -> list[int]:
    """The fewest characters to change to make a licensed line of this kind."""
    return min((_clashes(tones, _widen(p, len(tones))) for p in LICENSED[core]), key=len)


def _check_tones(scansion: Scansion) -> None:
    lines = {
        line: scansion.verse.tones[scansion.segments[line].start : scansion.segments[line].end]
        for line in scansion.sound_lines()
        if len(scansion.tones[line]) == scansion.variant.clauses[0][1]
    }
    cores = {line: scansion.tones[line][-5:] for line in lines}
    wrong = {line: _wrong_places(tones, cores[line]) for line, tones in lines.items()}
    for line, tones in lines.items():
        if wrong[line] and _rescued(tones, cores[line], lines.get(line + 1, "")):
            wrong[line] = []
            scansion.tones[line + 1] = _widen(RESCUING, len(tones))
    flipped = {i for i in lines if wrong[i] and not _wrong_places(lines[i], _ANTITHESIS[cores[i]])}
    # A line whose own second tone is wrong is no model for its neighbours.
    models = {i for i in lines.keys() - flipped if 1 not in wrong[i]}
    for line, places in wrong.items():
        sound = [other for other in (line ^ 1, line - 1, line + 1) if other in models]
        if line in flipped and sound:
            code = Code.NOT_OPPOSED if sound[0] == line ^ 1 else Code.NOT_ADHERING
            scansion.faults.append(_fault(scansion, code, line, 1, source=sound[0] + 1))
            continue
        for index in places:
            code = _name(lines[line], cores[line], index)
            evidence = scansion.evidence({}, index) if code is Code.WRONG_TONE else {}
            scansion.faults.append(_fault(scansion, code, line, index, **evidence))
    fixed = sum(len(scansion.tones[line].replace(EITHER, "")) for line in lines)
    if fixed:
        scansion.shares[Aspect.TONE] = 1 - sum(map(len, wrong.values())) / fixed


def _rescued(tones: str, core: str, following: str) -> bool:
    bent = core == OPEN and not _clashes(tones, _widen(NEEDS_RESCUE, len(tones)))
    return bent and following[-3:-2] in (LEVEL, EITHER)


def _name(tones: str, core: str, index: int) -> Code:
    """The fault's name in the handbooks, where it is the line's only one."""
    if len(_wrong_places(tones, core)) > 1:
        return Code.WRONG_TONE
    named = {(LONE, -5): Code.LONE_LEVEL, (CLOSE, -3): Code.THREE_LEVEL, (OPEN, -2): Code.UNRESCUED}
    return named.get((core, index - len(tones)), Code.WRONG_TONE)


def _fault(scansion: Scansion, code: Code, line: int, index: int, **values: Value) -> Fault:
    found = scansion.verse.tones[scansion.segments[line].start + index]
    expected = scansion.tones[line][index] if found == EITHER else OPPOSITE[found]
    values.update(expected=expected, found=OPPOSITE[expected])
    return scansion.at(FaultKind.TONE, code, line, index, **values)


def _check_rhymes(scansion: Scansion) -> None:
    """The even lines set the rhyme. A first line may borrow a neighbouring one (孤雁出群)."""
    (places,) = scansion.variant.rhymes
    opening, book = scansion.segments[0], scansion.book
    rhymed_opening = opening.last - 1 == places[0] < scansion.variant.clauses[0][1]
    if rhymed_opening:
        scansion.check_rhymes([places[1:]], groups_of(scansion.words(0)[-1], book, LEVEL))
    else:
        scansion.check_rhymes([places])
    held, partners = scansion.rhyme_of(len(scansion.segments) - 1)
    if rhymed_opening and held:
        end, last = scansion.words(0)[-1], scansion.words(len(scansion.segments) - 1)[-1]
        partners += (last,) if held in groups_of(last, book) else ()
        scansion.require_rhyme(0, held, partners)
        if readings(end, book) and held not in groups_of(end, book):
            if book == PINGSHUI and _neighbours(held).intersection(groups_of(end, CILIN, LEVEL)):
                near = scansion.at(FaultKind.RHYME, Code.NEAR_RHYME, 0, -1)
                scansion.advice.append(replace(near, values={"partners": ", ".join(partners)}))
            else:
                scansion.blame_rhyme(0)
    scansion.faults += scansion.repeated_rhymes()
    blamed = sum(fault.kind is FaultKind.RHYME for fault in scansion.faults)
    if Aspect.RHYME in scansion.shares:
        scansion.shares[Aspect.RHYME] = 1 - blamed / len(places)


@cache
def _neighbours(rhyme: str) -> set[str]:
    """The 词林正韵 groups that a rhyme falls in: its neighbours fall there too."""
    found = (reading for word in members(PINGSHUI, rhyme, LEVEL) for reading in readings(word))
    return {reading.group for reading in found if reading.rhyme == rhyme}
