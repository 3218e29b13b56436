"""Song ci: how a table derived without every fifth poem judges those poems.

    python -m benchmarks.prosody_ci PACKAGE DATA [--tuning]

PACKAGE is the unpacked npm package chinese-poetry; DATA holds verse/qinding-reference.jsonl.
With --tuning the other four fifths are split again, and the held-out poems are never read:
use it when changing a threshold.
"""

import argparse
import json
import random
import statistics
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from prosody import Code, FaultKind, Report
from prosody.checking import Checker
from prosody.chinese.sounds import EITHER, HAN, OPPOSITE, simplify, tone_of
from prosody.chinese.tunes import TuneBook, Variant
from scripts import corpus
from scripts.corpus import Poem
from scripts.derive_tunes import derive

TOP_TUNES = 100


def show(measure: str, outcomes: Iterable[bool]) -> None:
    results = list(outcomes)
    print(f"{measure:<72}{sum(results) / len(results):7.1%}  ({sum(results)}/{len(results)})")


def well_built(report: Report) -> bool:
    return all(fault.kind in (FaultKind.TONE, FaultKind.RHYME) for fault in report.faults)


def shuffled(poem: Poem, rng: random.Random) -> str:
    characters = iter(rng.sample(poem.characters, len(poem.characters)))
    return HAN.sub(lambda _: next(characters), poem.text)


def slip_is_traced(checker: Checker, poem: Poem, text: str) -> bool:
    """Drop or add a character: the one line blamed for its length must be the one that has it."""
    # Seeded by the text, so that accepting one more poem does not change every later slip.
    rng = random.Random(text)
    place = rng.choice([match.start() for match in HAN.finditer(text)])
    added = rng.random() < 0.5
    slipped = text[:place] + (rng.choice(poem.characters) + text[place]) * added + text[place + 1 :]
    report = checker.check(slipped, poem.title)
    codes = (Code.LINE_TOO_LONG, Code.LINE_TOO_SHORT)
    blamed = [report.lines[f.line - 1] for f in report.faults if f.line and f.code in codes]
    return len(blamed) == 1 and blamed[0].start <= place <= blamed[0].end


def flip_is_faulted(checker: Checker, poem: Poem, report: Report, rng: random.Random) -> bool:
    """Put the opposite tone at one place that the pattern fixes, rhymes aside."""
    places = [
        (line.start + index, tone)
        for line in report.lines
        for index, tone in enumerate(line.need.tones[:-1])
        if tone != EITHER
    ]
    place, tone = rng.choice(places)
    wrong = rng.choice([c for c in poem.characters if tone_of(c) == OPPOSITE[tone]])
    flipped = checker.check(poem.text[:place] + wrong + poem.text[place + 1 :], poem.title)
    return any(fault.kind is FaultKind.TONE for fault in flipped.faults)


def measure_poems(checker: Checker, poems: list[Poem]) -> None:
    rng = random.Random(0)
    reports = {poem: checker.check(poem.text, poem.title) for poem in poems}
    sound = [poem for poem in poems if well_built(reports[poem])]
    show("Structure accepted", (well_built(report) for report in reports.values()))
    show("No fault at all", (report.passed for report in reports.values()))
    show("Shuffled: accepted", (checker.check(shuffled(p, rng), p.title).passed for p in poems))
    slip = "One character dropped or added: the right line named"
    show(slip, (slip_is_traced(checker, p, p.text) for p in sound))
    show("  without punctuation", (slip_is_traced(checker, p, p.characters) for p in sound))
    toned = (
        p for p in sound if any(line.need.tones[:-1].strip(EITHER) for line in reports[p].lines)
    )
    clean = [poem for poem in toned if reports[poem].passed]
    show("One tone flipped: a fault", (flip_is_faulted(checker, p, reports[p], rng) for p in clean))

    def identified(poem: Poem, text: str, form: str | None) -> bool:
        labels = (checker.book.names.get(name, ()) for name in (poem.title, poem.filed_under))
        found = checker.check(text, form).form
        return any(found in tunes for tunes in labels)

    show("Tune identified from the text", (identified(p, p.text, "ci") for p in poems))
    show("  not told it is a ci", (identified(p, p.text, None) for p in poems))
    show("  without punctuation", (identified(p, p.characters, "ci") for p in poems))


def measure_time(checker: Checker, poems: list[Poem]) -> None:
    """Processor time, which other programs on the machine disturb less than they do the clock."""
    times = []
    for poem in poems:
        start = time.process_time()
        checker.check(poem.text, poem.title)
        times.append(1000 * (time.process_time() - start))
    mean, median = statistics.mean(times), statistics.median(times)
    print(f"Time per check, warm, tune given: mean {mean:.2f} ms, median {median:.2f} ms")


def reference_pairs(book: TuneBook, path: Path) -> Iterator[tuple[Variant, dict]]:
    """Each top tune's usual variant, with the book's first of that length and closing tone."""
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for tune in list(book.aliases)[:TOP_TUNES]:
        ours, names = book.variants(tune)[0], {tune, *book.aliases[tune]}
        named = [row for row in rows if names.intersection(map(simplify, row["names"]))]
        named.sort(key=lambda row: simplify(row["names"][0]) != tune)
        for theirs in (variant for row in named for variant in row["variants"]):
            if len(theirs["tones"]) == ours.length and theirs["tones"][-1] == ours.tones[-1]:
                yield ours, theirs
                break


def measure_reference(book: TuneBook, path: Path) -> None:
    pairs = list(reference_pairs(book, path))
    tones = [t for ours, theirs in pairs for t in zip(ours.tones, theirs["tones"], strict=True)]
    opposite = (a != b for a, b in tones if EITHER not in (a, b))
    show(f"钦定词谱, {len(pairs)} of the top {TOP_TUNES} tunes: opposite tone", opposite)
    found = (
        any(place in places for places in ours.rhymes)
        for ours, theirs in pairs
        for group in theirs["rhyme_groups"]
        for place in group
    )
    show("  its rhyme positions found", found)
    stanzas = (
        list(ours.stanzas) == [last + 1 for last in theirs["stanza_ends"][:-1]]
        for ours, theirs in pairs
        if theirs["stanza_ends"]
    )
    show("  the same stanza breaks", stanzas)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the ci checker on held-out poems.")
    parser.add_argument("package", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    known, unseen = corpus.split(corpus.load(arguments.package))
    if arguments.tuning:
        known, unseen = corpus.split(known)
    print(f"Derived from {len(known)} poems, measured on {len(unseen)}")
    checker = Checker(TuneBook(derive(known)))
    measure_poems(checker, unseen)
    measure_time(checker, unseen)
    if not arguments.tuning:
        measure_reference(checker.book, arguments.data / "verse/qinding-reference.jsonl")


if __name__ == "__main__":
    main()
