"""How far the checks agree with IFEval's reference checker, and what `stated_limits` finds.

    python -m benchmarks.ifeval DATA_FOLDER [--list]

The folder holds judging/ifeval-gpt4.jsonl: prompts, responses, and the reference's verdicts.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from timeit import timeit
from typing import Any

from loop.checks import run_checks
from loop.checks.kinds import (
    Case,
    Check,
    Contains,
    Count,
    Edge,
    Json,
    Language,
    Title,
)
from loop.checks.reading import stated_limits

TARGET = 0.97
Arguments = dict[str, Any]


def _bounds(relation: str, number: int) -> dict[str, int]:
    return {"min": number} if relation == "at least" else {"max": number - 1}


def _exactly(unit: Any, number: int) -> list[Check]:
    return [Count(unit=unit, min=number, max=number)]


MAPPING: dict[str, Callable[[Arguments], list[Check]]] = {
    "change_case:english_capital": lambda _: [Case(case="upper"), Language(language="en")],
    "change_case:english_lowercase": lambda _: [Case(case="lower"), Language(language="en")],
    "combination:repeat_prompt": lambda a: [Edge(kind="starts_with", text=a["prompt_to_repeat"])],
    "detectable_content:postscript": lambda a: [Contains(text=a["postscript_marker"])],
    "detectable_format:json_format": lambda _: [Json()],
    "detectable_format:number_bullet_lists": lambda a: _exactly("bullets", a["num_bullets"]),
    "detectable_format:title": lambda _: [Title()],
    "keywords:existence": lambda a: [Contains(text=word) for word in a["keywords"]],
    "keywords:forbidden_words": lambda a: [Contains(text=w, max=0) for w in a["forbidden_words"]],
    "keywords:frequency": lambda a: [
        Contains(text=a["keyword"], **_bounds(a["relation"], a["frequency"]))
    ],
    "language:response_language": lambda a: [Language(language=a["language"])],
    "length_constraints:number_paragraphs": lambda a: _exactly("paragraphs", a["num_paragraphs"]),
    "length_constraints:number_sentences": lambda a: [
        Count(unit="sentences", **_bounds(a["relation"], a["num_sentences"]))
    ],
    "length_constraints:number_words": lambda a: [
        Count(unit="words", **_bounds(a["relation"], a["num_words"]))
    ],
    "punctuation:no_comma": lambda _: [Contains(text=",", max=0)],
    "startend:end_checker": lambda a: [Edge(kind="ends_with", text=a["end_phrase"])],
    "startend:quotation": lambda _: [
        Edge(kind="starts_with", text='"'),
        Edge(kind="ends_with", text='"'),
    ],
}


@dataclass(frozen=True)
class Instruction:
    kind: str
    checks: list[Check] | None
    """None where the closed set cannot express it."""
    followed: bool


def _instructions(row: dict[str, Any]) -> Iterator[Instruction]:
    listed = zip(row["instruction_id_list"], row["kwargs"], row["strict"], strict=True)
    for kind, arguments, followed in listed:
        yield Instruction(kind, MAPPING[kind](arguments) if kind in MAPPING else None, followed)


def expressible(row: dict[str, Any]) -> list[Check]:
    """The checks for a prompt; none unless they express every one of its instructions."""
    each = [instruction.checks for instruction in _instructions(row)]
    return [check for checks in each for check in checks or ()] if all(each) else []


def report_agreement(rows: list[dict[str, Any]], *, listing: bool) -> float:
    seen, agreed, beyond, failures, caught = (Counter[str]() for _ in range(5))
    for row in rows:
        for each in _instructions(row):
            if each.checks is None:
                beyond[each.kind] += 1
                continue
            faults = run_checks(each.checks, row["response"])
            agrees = each.followed != bool(faults)
            seen[each.kind] += 1
            agreed[each.kind] += agrees
            failures[each.kind] += not each.followed
            caught[each.kind] += agrees and not each.followed
            if listing and not agrees:
                print(f"  differs on {row['key']}, {each.kind}: {faults or 'no fault'}")
    for kind in sorted(seen):
        print(f"{kind:42} {agreed[kind]:3}/{seen[kind]}")
    share = agreed.total() / seen.total()
    print(f"Agreement: {agreed.total()}/{seen.total()} = {share:.1%} (target {TARGET:.0%})")
    print(f"The reference's failures that are caught: {caught.total()}/{failures.total()}")
    print(f"\nCannot be expressed ({beyond.total()} instructions):")
    for kind in sorted(beyond):
        print(f"{kind:48} {beyond[kind]:3}")
    return share


def _bounds_of(checks: Iterable[Check]) -> set[tuple[str, str, int]]:
    """Each least and each most apart, since the reference states a range as two instructions."""
    counts = (each for each in checks if isinstance(each, Count))
    return {
        (each.unit, side, bound)
        for each in counts
        for side, bound in (("min", each.min), ("max", each.max))
        if bound is not None
    }


def report_stated_limits(rows: list[dict[str, Any]], *, listing: bool) -> None:
    with_counts = read = wrong = 0
    for row in rows:
        reference = _bounds_of(check for each in _instructions(row) for check in each.checks or ())
        found = _bounds_of(stated_limits(row["prompt"]))
        with_counts += bool(reference)
        read += bool(found & reference)
        wrong += bool(found - reference)
        if listing and found - reference:
            print(f"  not in the reference for {row['key']}: {found} in {row['prompt']!r}")
    print(f"\nWithout a model, a count is read in {read} of the {with_counts} prompts with one.")
    print(f"Prompts given a check that the reference does not have: {wrong} of {len(rows)}")


def report_growth(rows: list[dict[str, Any]]) -> None:
    """Linear time shows as a ratio near 10."""
    checks = [
        check for row in rows[:10] for each in _instructions(row) for check in each.checks or ()
    ]
    text = "\n\n".join(row["response"] for row in rows)[:10_000]
    usual, tenfold = _seconds(checks, text), _seconds(checks, text * 10)
    print(f"\nChecking ten times the text takes {tenfold / usual:.1f} times as long")


def _seconds(checks: list[Check], text: str) -> float:
    return min(timeit(lambda: run_checks(checks, text), number=1) for _ in range(5))


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare the checks with IFEval's reference.")
    parser.add_argument("data", type=Path, help="the folder that holds judging/ifeval-gpt4.jsonl")
    parser.add_argument("--list", action="store_true", help="print every difference")
    options = parser.parse_args()
    path = options.data / "judging" / "ifeval-gpt4.jsonl"
    if not path.is_file():
        parser.error(f"{path} is not there")
    with path.open(encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    share = report_agreement(rows, listing=options.list)
    report_stated_limits(rows, listing=options.list)
    report_growth(rows)
    return int(share < TARGET)


if __name__ == "__main__":
    raise SystemExit(main())
