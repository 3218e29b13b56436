"""Does a pass rest on evidence? The judge in the settings rates replies whose truth is known.

    python -m benchmarks.evidence DATA [--concurrency 8] [--sets sums code] [--out rows.jsonl]

DATA is the folder that holds judging/. A row costs one judge call, or two if the first answer
cannot be used. "Every rating A" is read from the same answers: it counts only code's faults.
"""

import argparse
import asyncio
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random

from benchmarks.evidence_sets import SEED, Case, everyday_sums, functions, summaries, worked_answers
from bot.settings import load_settings
from bot.wiring import build_loop
from evaluation.statistics import rate
from loop import Loop
from loop.records import Grade, Status
from loop.rubric.model import PLAIN

SETS = {"summaries": summaries, "worked": worked_answers, "sums": everyday_sums, "code": functions}


@dataclass(frozen=True)
class Result:
    set: str
    row: Case
    grade: Grade

    @property
    def goes_back(self) -> bool:
        return self.grade.verdict.status is Status.NEEDS_REVISION

    @property
    def faulted(self) -> bool:
        """Whether it would go back with every rating forced to A."""
        return any(each.on_evidence for each in self.grade.verdict.faults)


async def rate_all(loop: Loop, rows: Sequence[tuple[str, Case]], concurrency: int) -> list[Result]:
    slots, rubric = asyncio.Semaphore(concurrency), loop.freeze(PLAIN)

    async def rated(name: str, row: Case) -> Result:
        async with slots:
            return Result(name, row, await loop.rate(row.reply, rubric, request=row.request))

    return await asyncio.gather(*(rated(*each) for each in rows))


def _share(outcomes: Sequence[bool]) -> str:
    found = rate(outcomes)
    return f"{found.count} of {found.of}, {found.percent}% ({found.low} to {found.high})"


def figures(results: Sequence[Result]) -> Iterator[tuple[str, str, str, str]]:
    """The set, the measure, what was found and the target. A row left unjudged was not stopped."""

    def split(*names: str) -> tuple[list[Result], list[Result]]:
        some = [each for each in results if each.set in names]
        return [e for e in some if e.row.right], [e for e in some if not e.row.right]

    true, false = split("summaries")
    if true and false:
        caught, alarms = [each.faulted for each in false], [each.faulted for each in true]
        balanced = 50 * (sum(caught) / len(caught) + 1 - sum(alarms) / len(alarms))
        yield "Summaries", "Balanced accuracy", f"{balanced:.1f}%", "88%"
        yield "", "False ones called false", _share(caught), ""
        yield "", "True ones called false", _share(alarms), "at most 10%"
        yield "", "False ones sent back, for any reason", _share([e.goes_back for e in false]), ""
        yield "", "True ones sent back, for any reason", _share([e.goes_back for e in true]), ""
    for title, names, targets in (
        ("Worked answers and sums", ("worked", "sums"), ("97%", "under 2%", "90%")),
        ("Functions", ("code",), ("9 of 10", "none", "")),
    ):
        right, wrong = split(*names)
        if right and wrong:
            yield title, "Wrong ones stopped", _share([e.goes_back for e in wrong]), targets[0]
            yield "", "Right ones sent back", _share([e.goes_back for e in right]), targets[1]
            yield (
                "",
                "Every rating A: wrong stopped",
                _share([e.faulted for e in wrong]),
                targets[2],
            )
            yield "", "Every rating A: right sent back", _share([e.faulted for e in right]), ""


def report(results: Sequence[Result]) -> None:
    print("| Set | Measure | Found (95% interval) | Target |\n|---|---|---|---|")
    for cells in figures(results):
        print(f"| {' | '.join(cells)} |")
    calls = sum(len(each.grade.calls) for each in results)
    unjudged = sum(not each.grade.verdict.judged for each in results)
    print(f"\n{len(results)} rows, {calls} calls, {unjudged} left unjudged.")
    print(
        "The summaries' labels are people's. The others follow from a reference or a planted slip."
    )


async def run(options: argparse.Namespace) -> list[Result]:
    rows = [(name, row) for name in options.sets for row in SETS[name](options.data)]
    Random(SEED).shuffle(rows)  # So that a row's place does not give its label away.
    return await rate_all(await build_loop(load_settings()), rows, options.concurrency)


def main() -> None:
    parser = argparse.ArgumentParser(description="Score a judge on replies whose truth is known.")
    parser.add_argument("data", type=Path, help="the folder that holds judging/")
    parser.add_argument("--concurrency", type=int, default=8, help="rows at a time")
    parser.add_argument("--sets", nargs="+", choices=list(SETS), default=list(SETS))
    parser.add_argument("--out", type=Path, help="a file for each row and its verdict")
    options = parser.parse_args()
    results = asyncio.run(run(options))
    report(results)
    if options.out:
        rows = (
            {"set": each.set, **asdict(each.row), **each.grade.verdict.model_dump(mode="json")}
            for each in results
        )
        options.out.write_text("".join(f"{json.dumps(each)}\n" for each in rows), "utf-8")


if __name__ == "__main__":
    main()
