"""Whether rubrics keep their figures and levels, read by code or else by a model.

    python -m benchmarks.rubrics FOLDER [--all-by-model]

The folder holds rubrics and an expected.json with any of {total, points, criteria} for each. The
model is the judge of the settings.
"""

import argparse
import asyncio
import json
from pathlib import Path
from typing import Any

from bot.cli.console import tell
from bot.settings import load_settings
from bot.wiring import build_loop
from loop import BadInputError, Loop, ModelError, Rubric, Unsure
from loop.plan import ALTERNATIVES, with_choice
from redraft.documents import read_rubric_file, read_text


def differences(rubric: Rubric, expected: dict[str, Any]) -> dict[str, object]:
    """An item with negative points is a criterion in its file, and a ruling in the rubric."""
    points = [each.points for each in rubric.dimensions if each.points]
    counts = len(rubric.criteria), len(rubric.criteria) + len(rubric.rulings)
    found: dict[str, object] = {"total": rubric.total, "points": points}
    found["criteria"] = counts[1] if expected.get("criteria") == counts[1] else counts[0]
    return {key: value for key, value in found.items() if value != expected.get(key, value)}


def outline(rubric: Rubric) -> str:
    parts = [f"{each.name} {each.points} ({len(each.levels)} levels)" for each in rubric.criteria]
    parts += [
        rule.name for rules in (rubric.deductions, rubric.caps, rubric.rulings) for rule in rules
    ]
    parts += [letter.name for letter in rubric.letters]
    return "; ".join(parts + [f"!{warning.code}" for warning in rubric.warnings])


async def by_model(loop: Loop, text: str) -> Rubric:
    """Asked which of several rubrics to use, it takes the first."""
    try:
        return (await loop.prosecute(text)).rubric
    except BadInputError as error:
        if error.notice.code != ALTERNATIVES:
            raise
        first = str(error.notice.values["names"]).splitlines()[0]
        return (await loop.prosecute(with_choice(loop.prompts, text, first))).rubric


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--all-by-model", action="store_true")
    given = parser.parse_args()
    cases = json.loads((given.folder / "expected.json").read_text("utf-8"))
    loop, right = await build_loop(load_settings(), tell), 0
    for name, expected in cases.items():
        content, reader = (given.folder / name).read_bytes(), "code"
        try:
            rubric = read_rubric_file(name, content)
            if isinstance(rubric, Unsure) or given.all_by_model:
                reader = "model"
                rubric = await by_model(loop, read_text(name, content))
        except (BadInputError, ModelError) as error:
            print(f"✗ {name} ({reader}): {error}")
            continue
        wrong = differences(rubric, expected)
        right += not wrong
        print(f"{'✗' if wrong else '✓'} {name} ({reader}) {wrong or ''}\n    {outline(rubric)}")
    print(f"{right} of {len(cases)} give their expected figures")


if __name__ == "__main__":
    asyncio.run(main())
