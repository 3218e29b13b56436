"""Whether a teacher's words change a rubric, or a mark, as they were meant to.

    python -m benchmarks.corrections

The cases and their right results are model-written. The model is the judge of the settings.
"""

import asyncio
from dataclasses import replace
from decimal import Decimal

from bot.cli.console import tell
from bot.features.grading.corrections import read_correction
from bot.features.grading.marks import Mark, Paper
from bot.settings import load_settings
from bot.wiring import build_loop
from loop import BadInputError, Loop, ModelError, Rubric, read_rubric
from loop.calls import Calls
from loop.rubric import score
from tests.fakes.scripted import ScriptedModel, verdict

BANDS = "Score\tFluency\tRange\n9\teasy\texact\n8\teven\twide\n7\tsteady\tapt\n6\tslow\tthin"
POINTS = """Argument: 30 points
Style: 20 points
Pass mark: 35
Deduct 2 points if there is no title.
Deduct 1 point for each typo, up to 5 points."""
ESSAY = """# Libraries

A library asks nothing of those who enter. It lends warrnth and books alike.

Towns that close theirs recieve little in return, and lose their readers."""

# Scored with the first criterion at 100% and the others at 50%, no title, and two days late.
AMENDMENTS = [
    (BANDS, "it's the mean, out of 9", "6.75/9"),
    (BANDS, "average them, and round down to the half band", "6.5/9"),
    (BANDS, "取平均分，满分9分，四舍五入到整数", "7/9"),
    (POINTS, "style should count double", "48/70"),
    (POINTS, "I don't care about titles", "40/50"),
    (POINTS, "you missed that late work loses 10% a day", "28/50"),
    (POINTS, "add Sources for 10 points", "43/60"),
    (POINTS, "A is 90% and up, B from 75%, otherwise C", "38/50 B"),
    (POINTS, "没有标题应该扣5分", "35/50"),
    (POINTS, "what's the weather like?", "rubric_unchanged"),
]
# The judge gave Argument a C and Style an A, and found one typo: 34 of 50.
REPLIES = [
    ("Argument is a B", "41.5"),
    ("make it 42", "42"),
    ("too harsh, give her 3 more", "37"),
    ("argument 24, style 18", "41"),
    ("bump the argument up one level", "41.5"),
    ("take 2 off style", "32"),
    ("full marks", "50"),
    ("I'd say 80%", "40"),
    ("论证给25分", "44"),
    ("改成四十分，告诉她：开头写得很好", "40 comment"),
    ("Lovely opening line, but back it up with an example.", "34 comment"),
    ("'recieve' was my typing, no typos there", "35"),
    ("this is Maria Chen's", "34 pupil"),
    ("wrong file, take it out", "34 removed"),
    ("agreed. mark the others like this one", "34 anchor"),
    ("why only a C for the argument?", "34 answer"),
    ("it says warmth, not warrnth", "34 text"),
    (ESSAY.replace("warrnth", "warmth"), "34 text"),
    (
        "Buses should be free. Everyone would take them, and the roads would clear.",
        "34 is_new_text",
    ),
    ("give it 60", "mark_out_of_range"),
]


def _rubric(text: str) -> Rubric:
    rubric = read_rubric(text)
    assert isinstance(rubric, Rubric)
    return rubric


async def amended(loop: Loop, text: str, words: str) -> str:
    rubric = (await loop.amend(_rubric(text), words)).rubric
    percents = {each.id: Decimal(50 if n else 100) for n, each in enumerate(rubric.criteria)}
    points = score(rubric, percents, {"has_title": False, "days_late": 2, "typo_count": 0})
    assert points is not None
    return f"{float(points.final):g}/{float(points.total):g} {points.letter}".strip()


async def corrected(loop: Loop, words: str) -> str:
    typo = {"quote": "recieve", "correction": "receive"}
    thin = {"rating": "C", "reasoning": "It asserts, and gives no example."}
    judge = ScriptedModel(verdict=verdict(c1=thin, typos=[typo]))
    grade = await Loop(judge).grade(ESSAY, _rubric(POINTS))
    mark = Mark(Paper(transcribed=True), ESSAY, grade.rubric, grade.verdict)
    correction = await read_correction(loop, Calls(loop), mark, words)
    decision = mark.paper.decision.changed(**correction.changes)
    final = replace(mark, paper=Paper(decision=decision)).final or 0
    others = [name for name in ("comment", "pupil", "removed", "anchor") if getattr(decision, name)]
    others += [name for name in ("answer", "text", "is_new_text") if getattr(correction, name)]
    return " ".join([f"{float(final):g}", *others])


async def main() -> None:
    loop = await build_loop(load_settings(), tell)
    cases = [*AMENDMENTS, *(("", *each) for each in REPLIES)]
    right = 0
    for rubric, words, expected in cases:
        try:
            found = await (amended(loop, rubric, words) if rubric else corrected(loop, words))
        except BadInputError as error:
            found = error.notice.code
        except ModelError as error:
            found = error.failure.kind
        right += found == expected
        print(f"✓ {words[:60]!r}" if found == expected else f"✗ {words[:60]!r}: {found}")
    print(f"{right} of {len(cases)} did what was meant")


if __name__ == "__main__":
    asyncio.run(main())
