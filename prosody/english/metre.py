"""An English poem against its metre: each line's length, and the beat of the whole."""

from collections.abc import Sequence
from functools import lru_cache

from prosody.english import scansion, syllables
from prosody.english.scansion import Scan
from prosody.report import Code, Fault, FaultKind, Line, Value

# A line that costs more than this to scan is rough, and the poet is told.
ROUGH = 3.0
# A poem keeps its metre if its syllables cost no more than this on average, with this allowance
# for the whole. So a short poem may have a rough line, as a long one may have several.
MEAN_COST, ALLOWANCE = 0.21, 4.5
# The share of its lines that may have a syllable too many or too few.
MISCOUNTED = 0.4
# One broken line is faulted alone, and does not count for more than this against the rest.
_DEAREST_LINE = 9.0
# A line with a syllable too many or too few is let pass only if it otherwise scans this well.
_DEAREST_MISCOUNT = 7.5


@lru_cache(maxsize=1024)
def _scan(text: str, metre: str, feet: int, archaic: bool) -> Scan | None:
    found = scansion.scan(syllables.words(text), metre, feet, archaic)
    if found and found.miscounts and (found.miscounts > 1 or found.cost > _DEAREST_MISCOUNT):
        return found._replace(miscounts=2)
    return found


def scan(line: Line, metre: str, archaic: bool) -> Scan | None:
    feet = line.need.stress.count("/") if line.need.length else 0
    return _scan(line.text, metre, feet, archaic)


def check(lines: Sequence[Line], metre: str, archaic: bool) -> tuple[list[Fault], list[Fault]]:
    """Faults, and advice. Rough lines are advice while the poem as a whole keeps its metre."""
    advice = [fault for line in lines for fault in _guesses(line)]
    if not metre:
        return [_miscount(line) for line in lines if not _has_length(line)], advice
    faults, scans = [], []
    for line in lines:
        found = scan(line, metre, archaic)
        if found and (found.miscounts < 2 or _has_length(line)):
            scans.append((line, found))
        elif line.need.length:
            faults.append(_miscount(line))
    scans.sort(key=lambda pair: -pair[1].cost)
    excess = sum(min(s.cost, _DEAREST_LINE) - MEAN_COST * len(s.marks) for _, s in scans)
    miscounted = sum(found.miscounts > 0 for _, found in scans)
    broken = excess > ALLOWANCE or miscounted > max(1, MISCOUNTED * len(lines))
    if metre == "iambic" and (galloping := _galloping(scans, archaic)):
        return faults + [_rough(line, found) for line, found in galloping], advice
    for place, (line, found) in enumerate(scans):
        if found.cost > ROUGH or found.miscounts or (broken and not place):
            (faults if broken else advice).append(_rough(line, found))
    return faults, advice


def _galloping(scans: list[tuple[Line, Scan]], archaic: bool) -> list[tuple[Line, Scan]]:
    """The irregular lines of a poem that goes better in threes. Each alone could pass as iambic
    with a foot or two turned round."""
    irregular = [(line, found) for line, found in scans if "xx" in found.marks]
    if len(irregular) < max(3, 2 * len(scans) / 3):
        return []
    for rival in ("dactylic", "anapaestic"):
        rivals = [(_scan(line.text, rival, 0, archaic), found) for line, found in scans]
        if 2 * sum(bool(other and other.cost < found.cost) for other, found in rivals) > len(scans):
            return irregular
    return []


def _has_length(line: Line) -> bool:
    words = syllables.words(line.text)
    fewest, most = syllables.count(words)
    return line.need.length is None or fewest <= line.need.length <= most


def _miscount(line: Line) -> Fault:
    words = syllables.words(line.text)
    values: dict[str, Value] = {
        "expected": line.need.length or 0,
        "found": sum(word.syllables for word in words),
        "words": " ".join(f"{word.text}({word.syllables})" for word in words),
    }
    return Fault(FaultKind.METRE, Code.SYLLABLES, line.number, None, line.text, values)


def _rough(line: Line, found: Scan) -> Fault:
    """At the word that departs most from the beat."""
    words = syllables.words(line.text)
    word = words[found.worst[1]]
    expected = line.need.stress * (1 if line.need.length else found.marks.count("/"))
    values = {"expected": expected, "found": syllables.stresses(words, found.marks)}
    return Fault(FaultKind.METRE, Code.STRESS, line.number, word.start + 1, word.text, values)


def _guesses(line: Line) -> list[Fault]:
    return [
        Fault(
            FaultKind.METRE,
            Code.UNKNOWN_WORD,
            line.number,
            word.start + 1,
            word.text,
            {"syllables": word.syllables},
        )
        for word in syllables.words(line.text)
        if word.guessed
    ]
