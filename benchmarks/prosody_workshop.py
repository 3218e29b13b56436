"""对仗, suggestions and borrowed lines, on poets whom the tables have not seen.

    python -m benchmarks.prosody_workshop PACKAGE

PACKAGE is the unpacked npm package chinese-poetry. The collocations are derived without one poet
in ten, and measured on those poets' 律诗.
"""

import argparse
import random
import statistics
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.prosody_ci import show
from prosody import Code
from prosody.checking import Checker
from prosody.chinese import borrowing, tunes
from prosody.chinese.collocations import Collocations
from prosody.chinese.sounds import EITHER, LEVEL, OBLIQUE, PINGSHUI, groups_of, tone_of
from scripts import corpus
from scripts.corpus import Work
from scripts.derive_collocations import derive

SAMPLE = 1500
# What stands in for the poet's character: one of the other tone, or of another rhyme.
WRONG = {LEVEL: "仄", OBLIQUE: "平"}
OFF_RHYME = "咸", "江"


def check(checker: Checker, lines: list[str] | tuple[str, ...]):
    return checker.check("，".join(lines), "律诗")


def is_flagged(checker: Checker, lines: list[str] | tuple[str, ...], line: int) -> bool:
    return any(a.code is Code.PARALLELISM and a.line == line for a in check(checker, lines).advice)


def measure_parallelism(checker: Checker, poems: list[Work], rng: random.Random) -> None:
    """A mismatched couplet takes its second line from another poem. That line has the same
    length and tones, so the tones cannot give it away."""
    couplets = [(poem, line) for poem in poems for line in (4, 6)]
    show(
        "对仗: true middle couplets flagged", (is_flagged(checker, p.lines, n) for p, n in couplets)
    )
    for number, name in ((4, "颔联"), (6, "颈联")):
        show(f"  {name}", (is_flagged(checker, poem.lines, number) for poem in poems))
    alike = defaultdict(list)
    for poem, line in couplets:
        alike[len(poem.lines[0]), tone_of(poem.lines[line - 1][1])].append(poem.lines[line - 1])

    def mismatched(poem: Work, line: int) -> list[str]:
        lines = list(poem.lines)
        lines[line - 1] = rng.choice(alike[len(lines[0]), tone_of(lines[line - 1][1])])
        return lines

    flagged = (is_flagged(checker, mismatched(poem, line), line) for poem, line in couplets)
    show("对仗: mismatched couplets flagged", flagged)


def is_suggested(checker: Checker, poem: Work, line: int, index: int, wrong: str) -> bool | None:
    """Whether the poet's character is among the first ten; None if the change is no fault."""
    lines = list(poem.lines)
    lines[line] = lines[line][:index] + wrong + lines[line][index + 1 :]
    faults = check(checker, lines).faults
    here = [fault for fault in faults if (fault.line, fault.column) == (line + 1, index + 1)]
    return poem.lines[line][index] in here[0].suggestions[:10] if here else None


def measure_suggestions(checker: Checker, poems: list[Work], rng: random.Random) -> None:
    inside, at_rhyme = [], []
    for poem in (poem for poem in poems if check(checker, poem.lines).passed):
        last = len(poem.lines[0]) - 1
        line, index = rng.randrange(8), rng.randrange(1, last, 2)
        if (tone := tone_of(poem.lines[line][index])) != EITHER:
            inside.append(is_suggested(checker, poem, line, index, WRONG[tone]))
        line = rng.randrange(1, 8, 2)
        groups = groups_of(poem.lines[line][-1], PINGSHUI)
        wrong = next(c for c in OFF_RHYME if groups_of(c, PINGSHUI)[0] not in groups)
        at_rhyme.append(is_suggested(checker, poem, line, last, wrong))
    show(
        "The poet's character in the first ten: inside a line", (x for x in inside if x is not None)
    )
    show("  at the rhyme", (x for x in at_rhyme if x is not None))


def measure_borrowing(package: Path, rng: random.Random) -> None:
    lines = [line for w in corpus.tang_shi(package) for line in w.lines if len(line) in (5, 7)]
    lines = [line for line in rng.sample(lines, SAMPLE) if "□" not in line]

    def changed(line: str) -> str:
        index = rng.randrange(len(line))
        return line[:index] + rng.choice(rng.choice(lines)) + line[index + 1 :]

    show("Tang lines traced", (bool(borrowing.source_of(line)) for line in lines))
    show("  with one character changed", (bool(borrowing.source_of(changed(x))) for x in lines))
    mixed = ("".join(rng.sample(line, len(line))) for line in lines)
    show("  with their characters shuffled", (bool(borrowing.source_of(line)) for line in mixed))


def measure_time(checker: Checker, poems: list[Work]) -> None:
    """With one tone spoilt, and every suggestion asked for."""
    times = []
    borrowing.source_of.cache_clear()
    for poem in poems:
        lines = list(poem.lines)
        lines[2] = lines[2][0] + WRONG.get(tone_of(lines[2][1]), "平") + lines[2][2:]
        start = time.process_time()
        for fault in check(checker, lines).faults:
            _ = fault.suggestions
        times.append(1000 * (time.process_time() - start))
    mean, median = statistics.mean(times), statistics.median(times)
    print(f"Time per check of a 律诗, warm: mean {mean:.2f} ms, median {median:.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure 对仗, suggestions and borrowed lines.")
    parser.add_argument("package", type=Path)
    package, rng = parser.parse_args().package, random.Random(0)
    works = corpus.works(package)
    table = Collocations(derive([work for work in works if not work.held_out]))
    unseen = [w for w in works if w.held_out and w.middle_couplets and "□" not in "".join(w.lines)]
    print(f"Measured on {SAMPLE} of {len(unseen)} 律诗 by {len({w.author for w in unseen})} poets")
    poems, checker = rng.sample(unseen, SAMPLE), Checker(tunes.shipped(), lambda: table)
    measure_parallelism(checker, poems, rng)
    measure_suggestions(checker, poems, rng)
    measure_borrowing(package, rng)
    measure_time(checker, poems)


if __name__ == "__main__":
    main()
