"""Runs one job through Redraft, a bare loop and three peers, on one scripted model.

python -m benchmarks.peers CASES_FOLDER [--cache FOLDER] [--passes N] [--waits N]
"""

import argparse
import random
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from platformdirs import user_cache_path

from benchmarks.peers import report
from benchmarks.peers.cases import CASES, NEVER_SATISFIED, REQUEST_FILE, SOUND, Case
from benchmarks.peers.environments import CONTENDERS, OURS, REDRAFT_AS_BOT, Contender
from benchmarks.peers.model import Stage, Trouble
from benchmarks.peers.running import Result, Run, started

WARM_UP = 5


def measure(
    runs: Mapping[Contender, Run], case: Case, passes: int, *, waiting: bool = False
) -> report.Measured:
    """Every pass runs each contender once, in a new order, so that all meet the same load."""
    results: dict[Contender, list[Result]] = {contender: [] for contender in runs}
    order = random.Random(0)
    warm_up = 1 if waiting else WARM_UP
    for _ in range(warm_up + passes):
        for contender in order.sample(list(runs), len(runs)):
            result = runs[contender](case, waiting=waiting)
            if (result.reply, result.drafts) != (case[-1].text, len(case)):
                raise SystemExit(f"{contender.name} left the script: {report.ending(case, result)}")
            results[contender].append(result)
    return {contender: each[warm_up:] for contender, each in results.items()}


def failures(runs: Mapping[Contender, Run]) -> str:
    # The script knows a brief or a choice only by its schema, which a refused client leaves out.
    runs = {each: run for each, run in runs.items() if each is not REDRAFT_AS_BOT}
    trials = {str(trouble): (SOUND, trouble) for trouble in Trouble}
    trials["Never satisfied"] = (NEVER_SATISFIED, None)
    rows = (
        [name, *(report.ending(case, run(case, trouble, afresh=True)) for run in runs.values())]
        for name, (case, trouble) in trials.items()
    )
    return report.table(["The judge", *(contender.name for contender in runs)], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help=f"the folder that holds {REQUEST_FILE}")
    parser.add_argument("--cache", type=Path, default=user_cache_path("redraft") / "peers")
    parser.add_argument("--passes", type=int, default=30, help="for the processor time")
    parser.add_argument("--waits", type=int, default=3, help="passes with the slow model")
    given = parser.parse_args()
    if not (given.cases / REQUEST_FILE).is_file():
        parser.error(f"{given.cases} has no {REQUEST_FILE}")
    if given.passes < 2:
        parser.error("--passes must be at least 2")
    if given.waits < 1:
        parser.error("--waits must be at least 1")
    request = (given.cases / REQUEST_FILE).read_text("utf-8")
    cache = given.cache.absolute()
    cache.mkdir(parents=True, exist_ok=True)

    with Stage() as stage, ExitStack() as stack:
        runs = {
            each: stack.enter_context(started(each, cache, stage, request)) for each in CONTENDERS
        }
        for name, case in CASES.items():
            measured = measure(runs, case, given.passes)
            targets = [line for each in OURS for line in report.targets(case, measured, each)]
            parts = (
                report.costs(measured),
                report.waits(measure(runs, case, given.waits, waiting=True)),
                "\n".join(targets) or "No target.",
                report.breakdown(measured[REDRAFT_AS_BOT][-1]),
            )
            print(f"## {name}", *parts, "", sep="\n\n", flush=True)
        print("## When the judge fails (calls)", failures(runs), sep="\n\n")


if __name__ == "__main__":
    main()
