"""Regulated shi and the English forms, on classic poems.

    python -m benchmarks.prosody_forms DATA [--sonnets FILE] [--blank-verse FILE]

DATA holds verse/tang300.json and the English poems, as verse/*.jsonl rows with "lines".
The two options measure poets besides Shakespeare: sonnets in such rows, and blank verse as plain
text, which is cut into passages of 14 lines.
"""

import argparse
import json
import random
import statistics
import time
from pathlib import Path

from benchmarks.prosody_ci import show
from prosody import Family, FaultKind, check
from prosody.chinese.sounds import HAN

REGULATED = ("五言絕句", "七言絕句", "五言律詩", "七言律詩")
OLD_STYLE = {"五言絕句": "古绝", "五言古詩": "五古", "七言古詩": "七古"}


def measure_shi(path: Path) -> None:
    sections = json.loads(path.read_text(encoding="utf-8"))["content"]
    poems = [
        ("\n".join(poem["paragraphs"]), section["type"])
        for section in sections
        if section["type"] in REGULATED
        for poem in section["content"]
    ]
    show("唐诗三百首, regulated poems: no fault", (check(*poem).passed for poem in poems))
    for form in REGULATED:
        show(f"  {form}", (check(*poem).passed for poem in poems if poem[1] == form))
    rng = random.Random(0)

    def shuffled(text: str) -> str:
        characters = HAN.findall(text)
        rng.shuffle(characters)
        return HAN.sub(lambda _: characters.pop(), text)

    show("  shuffled: accepted", (check(shuffled(text), form).passed for text, form in poems))
    for section in sections:
        if form := OLD_STYLE.get(section["type"]):
            texts = ["\n".join(poem["paragraphs"]) for poem in section["content"]]
            show(f"{section['type']} as {form}: no fault", (check(t, form).passed for t in texts))
            show("  shuffled: accepted", (check(shuffled(t), form).passed for t in texts))


def english(folder: Path, name: str) -> list[list[str]]:
    rows = (folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(row)["lines"] for row in rows]


def taken_for(family: Family, poems: list[list[str]]) -> list[bool]:
    return [check("\n".join(lines)).family is family for lines in poems]


def measure_metre(name: str, poems: list[list[str]], form: str) -> None:
    """Shuffling keeps each line's last word, and so its rhyme and its count of syllables."""
    rng, reports, times = random.Random(0), [], []
    for lines in poems:
        start = time.process_time()
        reports.append(check("\n".join(lines), form))
        times.append(1000 * (time.process_time() - start))

    def shuffled(lines: list[str]) -> str:
        rows = [line.split() for line in lines]
        return "\n".join(" ".join(rng.sample(row[:-1], len(row) - 1) + row[-1:]) for row in rows)

    show(f"{name}: no fault", (report.passed for report in reports))
    show("  no fault of metre", (all(f.kind != FaultKind.METRE for f in r.faults) for r in reports))
    show("  words shuffled: accepted", (check(shuffled(lines), form).passed for lines in poems))
    print(f"  time per check: median {statistics.median(times):.2f} ms")


def measure_english(folder: Path) -> None:
    sonnets, rng = english(folder, "shakespeare_sonnets"), random.Random(0)
    mixed = [rng.sample(lines, len(lines)) for lines in sonnets]
    measure_metre("Shakespeare's sonnets", sonnets, "sonnet")
    measure_metre("Lear's limericks", english(folder, "lear_limericks"), "limerick")
    show("Shakespeare's sonnets recognised", taken_for(Family.SONNET, sonnets))
    show("Line-shuffled sonnets taken for sonnets", taken_for(Family.SONNET, mixed))
    show("Rondels taken for sonnets", taken_for(Family.SONNET, english(folder, "rondels")))
    show(
        "Lear's limericks recognised", taken_for(Family.LIMERICK, english(folder, "lear_limericks"))
    )
    show("Villanelles recognised", taken_for(Family.VILLANELLE, english(folder, "villanelles")))


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the shi and English checkers.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--sonnets", type=Path)
    parser.add_argument("--blank-verse", type=Path)
    arguments = parser.parse_args()
    folder = arguments.data / "verse"
    measure_shi(folder / "tang300.json")
    measure_english(folder)
    if path := arguments.sonnets:
        measure_metre(path.name, english(path.parent, path.stem), "sonnet")
    if path := arguments.blank_verse:
        lines = [row for row in path.read_text(encoding="utf-8").splitlines() if len(row) > 25]
        measure_metre(
            path.name, [lines[i : i + 14] for i in range(0, len(lines) - 14, 14)], "blank verse"
        )


if __name__ == "__main__":
    main()
