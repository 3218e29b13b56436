"""How well a model reads requests: intent, form, and the limits that become checks.

    python -m benchmarks.briefs CASES DATA --model NAME [--ifeval 60]

The endpoint is OPENAI_BASE_URL's. Without --model, the wording reads alone. Each row that is
counted as wrong is printed, and so is each check that IFEval's reference does not have.
"""

import argparse
import asyncio
import json
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import prosody
from benchmarks.ifeval import MAPPING
from loop import EmbeddedModel, Loop, Message, OpenAIModel, Prompts
from loop.checks import run_checks, scope_of, stated
from loop.checks.kinds import Check, Language
from loop.records import Brief, Intent, Offer, Piece, Status, Verdict, Version, lines_of
from loop.rubric.model import Origin, Rubric, form_of, limits_of

INTENTS = {"edit": {"revise", "restore"}, "workshop": {"review"}}
Row = dict[str, Any]


@dataclass(frozen=True)
class Read:
    brief: Brief
    rubric: Rubric

    @property
    def form(self) -> str:
        held = self.brief.form if self.brief.intent is Intent.REVIEW else form_of(self.rubric)
        return self.brief.unchecked if held == "free verse" and self.brief.unchecked else held or ""

    @property
    def on_the_whole(self) -> list[Check]:
        return [each for each in limits_of(self.rubric) if scope_of(each) is None]


async def read(loop: Loop, request: str, form: str = "") -> Read:
    """With `form`, a poem in it is in hand, in its second version and with options offered."""
    history, piece = await in_hand(loop, form) if form else ((), None)
    understood = await loop.read(request, history=history, piece=piece)
    return Read(understood.brief, understood.rubric)


async def in_hand(loop: Loop, form: str) -> tuple[tuple[Message, ...], Piece]:
    asked = f"Write a {form}" if form.isascii() else f"写一首{form}"
    rubric = (await replace(loop, brief=False).read(asked)).rubric
    text = Prompts().table("example")[form]
    lines = lines_of(text, rubric)
    verdict = Verdict(status=Status.SATISFIED, form=form)
    first = Version(text=text, rubric=rubric, verdict=verdict, request=asked)
    offer = Offer(lines=(len(lines),), options=tuple((each.text,) for each in lines[-3:]))
    piece = Piece(versions=(first,), number=1, offer=offer).plus(first)
    history = (Message(role="user", content=asked), Message(role="assistant", content=text))
    return history, piece


def is_the_form(expected: str | None, got: str) -> bool:
    """Under any of its names, and with any further terms."""
    if not expected or not got:
        return not expected and not got
    wanted, found = prosody.pattern(expected), prosody.pattern(got)
    if wanted is None or found is None:
        return expected == got

    def shape(pattern: prosody.Pattern) -> object:
        return pattern.family, [(line.length, line.tones, line.rhyme) for line in pattern.lines]

    named = set(wanted.name.split()) <= set(found.name.split())
    return named or (bool(wanted.stanzas) and shape(wanted) == shape(found))


class Tally:
    def __init__(self) -> None:
        self.right, self.seen = Counter[str](), Counter[str]()

    def add(self, measure: str, right: bool, about: str, got: object) -> None:
        self.seen[measure] += 1
        self.right[measure] += right
        if not right:
            print(f"  ✗ {measure}: {about[:90]!r} → {got}")


async def score_request(loop: Loop, row: Row, tally: Tally) -> None:
    usual = "sonnet" if row["input"].isascii() else "七律"
    got = await read(loop, row["input"], row.get("previous") or usual * (row["intent"] == "chat"))
    intent = Intent.REVIEW if got.brief.mends else got.brief.intent  # Both bring a text.
    intended = intent in INTENTS.get(row["intent"], {row["intent"]})
    right = intended and is_the_form(row["form"], got.form)
    tally.add("intent and form", right, row["input"], (got.brief.intent.value, got.form))


async def score_misread(loop: Loop, row: Row, tally: Tally) -> None:
    got, kind, expected = await read(loop, row["input"]), row["kind"], row["expected"]
    if kind in {"form_missed", "wrong_form"}:
        name = {"8 syllables": "sonnet 8"}.get(expected, expected.partition(",")[0])
        right = bool(got.form) if name == "a verse rubric" else is_the_form(name, got.form)
        tally.add("intent and form", right, row["input"], got.form)
    elif kind in {"limit_missed", "word_constraint"}:
        wanted = int(expected[0]) if expected[0].isdecimal() else 1
        for place in range(wanted):
            checks = limits_of(got.rubric)
            tally.add("limits that became checks", place < len(checks), row["input"], checks)
    shown = {
        " ".join(f"{name}={value}" for name, value in each.model_dump(exclude_none=True).items())
        for each in got.on_the_whole
    }
    wrong = shown & set(row["got"]) if kind == "wrong_check" else set()
    if kind == "wrong_rubric" and "plain" in expected:
        wrong = {got.rubric.name} if got.rubric.origin is Origin.CODE or got.form else set()
    tally.add("prompts with no wrong check", not wrong, row["input"], wrong)


async def score_ifeval(loop: Loop, row: Row, tally: Tally) -> None:
    got = (await read(loop, row["prompt"])).on_the_whole
    listed = zip(row["instruction_id_list"], row["kwargs"], strict=True)
    reference = [
        check
        for kind, arguments in listed
        for check in (MAPPING[kind](arguments) if kind in MAPPING else ())
        # The reference's case checks imply English, which their prompts need not ask for.
        if not (isinstance(check, Language) and kind.startswith("change_case"))
    ]
    for check in reference:
        tally.add(
            "limits that became checks",
            any(covers(each, check) for each in got),
            row["prompt"],
            check,
        )
    further = [each for each in got if not any(covers(each, check) for check in reference)]
    for check in further:
        print(f"  ? beyond the reference, {row['key']}: {stated(check)}")
    # A further check is taken for wrong where it fails a response that the reference passes.
    wrong = run_checks(further, row["response"]) if all(row["strict"]) else ()
    tally.add(
        "prompts with no wrong check", not wrong, row["prompt"], [each.code for each in wrong]
    )


def covers(check: Check, wanted: Check) -> bool:
    """It demands what `wanted` does. One range may stand for a least and a most."""
    mine, theirs = stated(check), stated(wanted)
    if check.kind == wanted.kind == "count":
        fields = wanted.model_dump(exclude_none=True).items()
        return fields <= check.model_dump().items()
    said = [
        {k: str(v).casefold().strip(" .") for k, v in each.values.items()}
        for each in (mine, theirs)
    ]
    return (check.kind == wanted.kind == "title") or (
        mine.code == theirs.code and said[0] == said[1]
    )


def rows_of(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def single_messages(rows: list[Row]) -> Iterator[Row]:
    """The other rows are conversations, or are about a given reply."""
    kinds = {
        "form_missed",
        "wrong_form",
        "wrong_check",
        "limit_missed",
        "wrong_rubric",
        "word_constraint",
    }
    for row in rows:
        if row["kind"] in kinds and isinstance(row["input"], str):
            several = (
                row["input"].split(" | ") if row["kind"] == "word_constraint" else [row["input"]]
            )
            yield from (row | {"input": each} for each in several)


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="Its name at the endpoint, or embedded:NAME.")
    parser.add_argument("--ifeval", type=int, default=60, help="How many prompts to sample.")
    parser.add_argument("--every", type=int, default=1, help="Take only each nth row of the cases.")
    parser.add_argument("--at-once", type=int, default=8)
    given = parser.parse_args()
    name = given.model or ""
    embedded = name.startswith("embedded:")
    model = (
        EmbeddedModel(name.partition(":")[2])
        if embedded
        else OpenAIModel(name, api_key=None if name else "", timeout=3000)
    )
    loop, tally = Loop(model, brief=bool(name), seconds=10_000), Tally()
    prompts = rows_of(given.data / "judging/ifeval-gpt4.jsonl")
    folder = given.cases / "conversation"
    jobs = [
        *((score_request, row) for row in rows_of(folder / "requests.jsonl")[:: given.every]),
        *(
            (score_misread, row)
            for row in list(single_messages(rows_of(folder / "misread.jsonl")))[:: given.every]
        ),
        *((score_ifeval, row) for row in random.Random(1).sample(prompts, given.ifeval)),
    ]
    slots = asyncio.Semaphore(1 if embedded else given.at_once)

    async def score(job: Any, row: Row) -> None:
        async with slots:
            await job(loop, row, tally)

    await asyncio.gather(*(score(*each) for each in jobs))
    for measure, seen in tally.seen.items():
        print(f"{measure}: {tally.right[measure]} of {seen} ({tally.right[measure] / seen:.1%})")


if __name__ == "__main__":
    asyncio.run(main())
