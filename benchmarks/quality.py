"""Does the loop make a poem better, and does a pass mean something? It needs capable models.

    python -m benchmarks.quality DATA --writer NAME --judge NAME --blind NAME

The endpoint is OPENAI_BASE_URL's. The blind model sees two texts and nothing of where they came
from, in both orders; a text is preferred only if it wins both.
"""

import argparse
import asyncio
import json
import random
import tomllib
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import prosody
from evaluation.statistics import percent_of
from loop import Loop, Message, OpenAIModel, Outcome, Status, built_in
from loop.model import Completion, Model, Request, read_json
from loop.rubric import PLAIN

REQUESTS = (
    "写一首七律，写父亲退休",
    "写一首七绝，末班地铁",
    "写一首五律，雨夜访友不遇",
    "写一首五绝，咏雪",
    "填一首鹧鸪天，中秋加班",
    "填一首临江仙，同学三十年聚会",
    "填一首浣溪沙，江南春雨",
    "写一首现代诗，关于搬家",
    "Write a sonnet about my father's hands",
    "Write a sonnet about moving house",
    "Write a haiku about the first snow",
    "Write a tanka about an empty nest",
    "Write a limerick about a tax auditor",
    "Write a villanelle about a forgotten password",
    "Write a poem about a night shift",
    "Write a rhyming poem about an old dog",
)
EFFORTS = ("quick", "careful", "best")
CLASSICS = 5
"""Of each language."""
PAIRS = 30
BLIND = (
    "You are a demanding editor of poetry. Which of the two texts is the better answer to the "
    'request, as poetry? Reply in JSON: {"why": one sentence, "better": "A", "B" or "same"}'
)


@dataclass
class Run:
    outcome: Outcome
    waits: int
    """The longest chain of calls, of which each began after the last had ended."""


async def run(loop: Loop, request: str, effort: str) -> Run:
    deepest = 0

    async def step(name: str, work: Callable[[], Awaitable[Any]]) -> Any:
        nonlocal deepest
        depth = deepest + (not name.endswith(".tools"))
        await asyncio.sleep(0)  # So that steps which start together all read the same depth.
        result = await work()
        deepest = max(deepest, depth)
        return result

    return Run(await replace(loop, effort=effort).run(request, step=step), deepest)


async def ask(model: Model, *messages: Message) -> str:
    answer = await model.complete(Request(messages=messages))
    assert isinstance(answer, Completion), answer
    return answer.message.content


async def compare(blind: Model, request: str, new: str, old: str) -> str:
    async def winner(first: str, second: str) -> str | None:
        case = f"<request>{request}</request>\n<A>\n{first}\n</A>\n<B>\n{second}\n</B>"
        said = read_json(
            await ask(
                blind, Message(role="system", content=BLIND), Message(role="user", content=case)
            )
        )
        return {"A": first, "B": second}.get(
            said.get("better", "") if isinstance(said, dict) else ""
        )

    winners = set(await asyncio.gather(winner(new, old), winner(old, new)))
    return "better" if winners == {new} else "worse" if winners == {old} else "neither"


async def one_request(
    loop: Loop, blind: Model, request: str, tallies: dict[str, Counter[str]]
) -> dict[str, Run]:
    bare = asyncio.ensure_future(ask(loop.writer, Message(role="user", content=request)))
    done = await asyncio.gather(*(run(loop, request, each) for each in EFFORTS))
    runs = dict(zip(EFFORTS, done, strict=True))
    careful = runs["careful"].outcome
    first = careful.rounds[0]
    if not all(each.met for each in first.verdict.ratings):
        tallies["careful revised a first draft with a C or D"][str(len(careful.rounds) > 1)] += 1
    pairs = [("best, against a bare first draft", runs["best"].outcome.reply, await bare)]
    if careful.reply != (written := first.first_written or first.draft):
        pairs.append(("careful, where it differs from its first draft", careful.reply, written))
    mended = {
        (each.draft, each.draft.replace(repair.after, repair.before))
        for one in runs.values()
        for each in one.outcome.rounds
        for repair in each.repairs
        if repair.before and repair.after
    }
    pairs += [("a repaired line, against its original", *each) for each in sorted(mended)]
    results = await asyncio.gather(*(compare(blind, request, new, old) for _, new, old in pairs))
    for (measure, new, old), result in zip(pairs, results, strict=True):
        tallies[measure][result] += 1
        if result == "worse":
            print(f"--- worse: {measure}\n{new}\n--- than\n{old}\n")
    return runs


async def poems(loop: Loop, blind: Model, _data: Path) -> None:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    done = await asyncio.gather(*(one_request(loop, blind, each, tallies) for each in REQUESTS))
    for measure, tally in sorted(tallies.items()):
        print(f"{measure}: {dict(tally)}")
    for effort in EFFORTS:
        runs = [each[effort] for each in done]
        passed = sum(each.outcome.status is Status.SATISFIED for each in runs)
        print(
            f"{effort}: {passed} of {len(runs)} passed; a turn has"
            f" {fmean(each.outcome.usage.calls for each in runs):.1f} calls,"
            f" {fmean(each.outcome.usage.tokens for each in runs):,.0f} tokens,"
            f" and {fmean(each.waits for each in runs):.1f} calls in sequence"
        )


def classics(data: Path) -> list[tuple[str, str]]:
    """A seeded sample of those that scan with no fault."""
    tang = json.loads((data / "verse/tang300.json").read_text("utf-8"))
    shi = [
        "\n".join(poem["paragraphs"])
        for kind in tang["content"]
        if kind["type"].endswith(("絕句", "律詩"))
        for poem in kind["content"]
    ]
    rows = (data / "verse/shakespeare_sonnets.jsonl").read_text("utf-8").splitlines()
    sonnets = ["\n".join(json.loads(row)["lines"]) for row in rows]
    chosen = []
    for name, texts in (("shi", shi), ("sonnet", sonnets)):
        random.Random(1).shuffle(texts)
        sound = (text for text in texts if not prosody.check(text, name).faults)
        chosen += [(name, next(sound)) for _ in range(CLASSICS)]
    return chosen


async def marks(loop: Loop, _blind: Model, data: Path) -> None:
    listed = tomllib.loads(Path(__file__).with_name("dull_poems.toml").read_text("utf-8"))["poems"]

    async def passes(name: str, text: str) -> bool:
        rubric = built_in(name, "en" if text.isascii() else "zh")
        assert rubric
        verdict = (await loop.grade(text, rubric)).verdict
        assert verdict.judged and not verdict.faults, (text, verdict.faults, verdict.failure)
        return verdict.status is Status.SATISFIED

    sets = {
        "dull poems": [(each["rubric"], each["text"]) for each in listed],
        "classics": classics(data),
    }
    results = await asyncio.gather(
        *(asyncio.gather(*(passes(*each) for each in one)) for one in sets.values())
    )
    for name, passed in zip(sets, results, strict=True):
        print(f"{name} that pass: {sum(passed)} of {len(passed)}")


async def pairs(loop: Loop, _blind: Model, data: Path) -> None:
    rows = json.loads((data / "judging/llmbar-natural.json").read_text("utf-8"))
    tally = Counter[str]()

    async def rating(row: dict[str, Any], place: int) -> float:
        grade = await loop.rate(row[f"output_{place}"], loop.freeze(PLAIN), request=row["input"])
        return percent_of(grade.verdict) or 0

    async def rank(row: dict[str, Any]) -> None:
        better, worse = await asyncio.gather(
            rating(row, row["label"]), rating(row, 3 - row["label"])
        )
        tally[
            "the worse outranks" if worse > better else "level" if worse == better else "right"
        ] += 1
        tally["the worse passes"] += worse >= 75

    await asyncio.gather(*map(rank, random.Random(1).sample(rows, PAIRS)))
    print(f"of {PAIRS} LLMBar pairs: {dict(tally)}")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    for role in ("writer", "judge", "blind"):
        parser.add_argument(f"--{role}", required=True)
    parser.add_argument("--parts", default="poems,marks,pairs")
    given = parser.parse_args()
    writer, judge, blind = (
        OpenAIModel(each, timeout=3000) for each in (given.writer, given.judge, given.blind)
    )
    loop = Loop(writer, judge, seconds=10_000)
    parts = {"poems": poems, "marks": marks, "pairs": pairs}
    await asyncio.gather(*(parts[each](loop, blind, given.data) for each in given.parts.split(",")))


if __name__ == "__main__":
    asyncio.run(main())
