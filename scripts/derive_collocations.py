"""Derive which characters stand beside and opposite each other in Tang and Song verse.

    python -m scripts.derive_collocations PACKAGE

PACKAGE is the unpacked npm package chinese-poetry 2.0.1.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log
from operator import add, mul
from pathlib import Path

from prosody.chinese.collocations import STEP, ZERO
from prosody.chinese.senses import SENSES
from prosody.chinese.sounds import EITHER, LEVEL, OBLIQUE, OPPOSITE, tone_of
from prosody.data import DATA
from scripts import corpus
from scripts.corpus import LAST_DRAWN, Work

FEWEST_USES = 40
FEWEST_NEIGHBOURS = 7
FEWEST_OPPOSITES = 3
CLASSES, ROUNDS = 80, 10
# How many meetings the classes' affinity is worth, against a pair's own.
PRIOR = 2.0
# A word settles a reading if so many uses tell of it, and this share of them agree.
FEWEST_VOTES, AGREEMENT = 4, 0.9
FEWEST_TONE_VOTES = 50

Table = dict[str, dict[str, int]]


def derive(works: Sequence[Work]) -> list[str]:
    """The rows that `prosody.chinese.collocations` reads."""
    text = " ".join(line for work in works for line in work.lines)
    uses = Counter(text)
    known = [c for c, n in uses.most_common() if n >= FEWEST_USES and "□" < c <= LAST_DRAWN]
    neighbours = Counter(map(add, text, text[1:]))
    after = _table(neighbours.items(), known, FEWEST_NEIGHBOURS)
    before = _table(((pair[::-1], n) for pair, n in neighbours.items()), known, FEWEST_NEIGHBOURS)
    facing: Counter[str] = Counter()
    for first, second in (couplet for work in works for couplet in work.middle_couplets):
        facing.update(map(add, first + second, second + first))
    opposite = _table(facing.items(), known, 1)
    kinds, ratios = _classes(opposite)
    faced = {c: sum(opposite[c].values()) for c in known}
    pairs = sum(faced.values())
    at_rhyme = Counter(character for work in works for character in work.rhyme_words)
    level, settled = _readings(works)

    def beside(one: str, others: dict[str, int]) -> list[str]:
        ratio = (n * len(text) / (uses[one] * uses[other]) for other, n in others.items())
        return ["".join(others), "".join(map(_mark, ratio))]

    def across(one: str) -> list[str]:
        kept = {other: n for other, n in opposite[one].items() if n >= FEWEST_OPPOSITES}
        ratio = (
            (n + PRIOR)
            / (faced[one] * faced[other] / pairs + PRIOR / ratios[kinds[one]][kinds[other]])
            for other, n in kept.items()
        )
        return ["".join(kept), "".join(map(_mark, ratio))]

    rows = ["\t".join("".join(map(_mark, row)) for row in ratios), " ".join(settled)]
    for c in known:
        usage = f"{uses[c]} {at_rhyme[c]} {level.get(c, -1)} {kinds[c]}"
        rows.append("\t".join([c, usage, *beside(c, after[c]), *beside(c, before[c]), *across(c)]))
    return rows


def _mark(ratio: float) -> str:
    return chr(min(max(ZERO + round(log(ratio) / STEP), 33), 126))


def _table(counts: Iterable[tuple[str, int]], known: list[str], fewest: int) -> Table:
    """Each character's partners, the commonest first."""
    table: Table = {character: {} for character in known}
    kept = [
        (-n, pair) for pair, n in counts if n >= fewest and pair[0] in table and pair[1] in table
    ]
    for count, pair in sorted(kept):
        table[pair[0]][pair[1]] = -count
    return table


def _classes(opposite: Table) -> tuple[dict[str, int], list[list[float]]]:
    """Sort the characters so that those of a class face the same classes. Gives each one's class,
    and how much oftener than by chance each two classes meet."""
    kinds = {character: rank % CLASSES for rank, character in enumerate(opposite)}
    seeds = set(list(opposite)[:CLASSES])  # The commonest characters each begin a class.
    for round_number in range(ROUNDS + 1):
        profiles = {character: [0.0] * CLASSES for character in opposite}
        met = [[0.5] * CLASSES for _ in range(CLASSES)]
        for character, others in opposite.items():
            for other in others if round_number else seeds.intersection(others):
                profiles[character][kinds[other]] += others[other]
            if round_number or character in seeds:
                met[kinds[character]] = list(map(add, met[kinds[character]], profiles[character]))
        totals = list(map(sum, met))
        if round_number < ROUNDS:
            logs = [[log(n / total) for n in row] for row, total in zip(met, totals, strict=True)]
            for character, profile in profiles.items():
                fits = [sum(map(mul, profile, row)) for row in logs]
                kinds[character] = fits.index(max(fits))
    whole = sum(totals)
    return kinds, [
        [n * whole / (a * b) for n, b in zip(row, totals, strict=True)]
        for row, a in zip(met, totals, strict=True)
    ]


def _tones_wanted(works: Sequence[Work]) -> Iterator[tuple[str, int, str]]:
    """Each place in a regulated poem whose tone is known from the rhyme or the opposite line."""
    for work in (work for work in works if work.is_regulated):
        for first, second in zip(work.lines[::2], work.lines[1::2], strict=True):
            yield second, len(second) - 1, LEVEL
            # The last beat but one is too often turned round to tell anything.
            for index in range(1, len(first) - 2, 2):
                yield first, index, OPPOSITE[tone_of(second[index])]
                yield second, index, OPPOSITE[tone_of(first[index])]


def _readings(works: Sequence[Work]) -> tuple[dict[str, float], list[str]]:
    """For characters of two tones: how often each is level, and the words that settle it."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for line, index, tone in _tones_wanted(works):
        character = line[index]
        if tone != EITHER and tone_of(character) == EITHER:
            votes[character][tone] += 1
            if character in SENSES:
                votes[f"{line[index - 1]}+{character}"][tone] += 1
                votes[f"{character}-{line[index + 1 : index + 2]}"][tone] += 1
    level = {
        key: round(count[LEVEL] / count.total(), 3)
        for key, count in votes.items()
        if len(key) == 1 and count.total() >= FEWEST_TONE_VOTES
    }
    settled = [
        key + tone
        for key, count in sorted(votes.items())
        for tone in (LEVEL, OBLIQUE)
        if len(key) == 3 and count[tone] >= max(FEWEST_VOTES, AGREEMENT * count.total())
    ]
    return level, settled


def main() -> None:
    parser = argparse.ArgumentParser(description="Derive the table of collocations.")
    parser.add_argument("package", type=Path, help="the unpacked chinese-poetry package")
    works = corpus.works(parser.parse_args().package)
    rows = derive(works)
    (DATA / "collocations.tsv").write_text("\n".join(rows) + "\n", encoding="utf-8")
    print(f"collocations.tsv: {len(rows)} rows from {len(works)} poems")


if __name__ == "__main__":
    main()
