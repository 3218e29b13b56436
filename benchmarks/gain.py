"""Does the loop help? First drafts beside final replies on a real model, scored by code alone.

    python -m benchmarks.gain haiku --out runs/gain.jsonl --arms loop
    python -m benchmarks.gain forms --out runs/gain.jsonl
    python -m benchmarks.gain constraints --out runs/gain.jsonl --data DATA

Each finished job is a line of the file, with its transcript; the same command resumes.
With `--server URL`, llama.cpp's server runs the model in place of the embedded engine.
"""

import argparse
import asyncio
import json
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from benchmarks.ifeval import expressible
from benchmarks.llama_server import LlamaServer
from evaluation.statistics import rate, sign_test
from loop import EmbeddedModel, Loop, Message, ModelError
from loop.checks import run_checks
from loop.checks.kinds import Check, Form
from loop.model.base import Completion, Failure, FailureKind, Model, Request, Schema, Usage
from loop.model.structured import Reply, steer

ROUNDS = 3
TOPICS = [
    "autumn rain",
    "the first snow",
    "a crow",
    "the harvest moon",
    "a mountain stream",
    "cherry blossom",
    "an old pond",
    "a summer storm",
    "fog",
    "a spider web",
    "the night train",
    "an empty nest",
    "low tide",
    "a candle",
    "fireflies",
    "a winter garden",
    "the desert",
    "a sleeping cat",
    "wild geese",
    "a city at dawn",
]
FORMS = ("haiku", "tanka", "limerick")
OUTAGES = (FailureKind.UNREACHABLE, FailureKind.TIMEOUT, FailureKind.PROVIDER, FailureKind.EMBEDDED)
BARE_JUDGE = (
    'Has the request been fully met? Reply in JSON: {"answered": bool, "gapAnalysis": text}'
)


class BareVerdict(Reply, title="verdict"):
    answered: bool
    gapAnalysis: Annotated[str, steer(maxLength=300)] = ""


@dataclass(frozen=True)
class Job:
    name: str
    request: str
    checks: Sequence[Check]


class Recorder:
    """A model that keeps what it was asked, what it said and what that cost."""

    abilities = EmbeddedModel.abilities  # So that the loop spares it as it does in the bot.

    def __init__(self, model: Model) -> None:
        self.name, self._model = model.name, model
        self.usage, self.transcript = Usage(), list[dict[str, Any]]()
        self.first_call = Usage()

    async def complete(self, request: Request) -> Completion | Failure:
        answer = await self._model.complete(request)
        if isinstance(answer, Failure) and answer.kind in OUTAGES:
            raise SystemExit(f"Stopped, since an outage says nothing of the model: {answer!r}")
        self.usage += answer.usage
        self.first_call = self.first_call if self.transcript else answer.usage
        said = answer.kind if isinstance(answer, Failure) else answer.message.content
        asked = [(message.role, message.content) for message in request.messages]
        self.transcript.append({"asked": asked, "said": said})
        return answer


async def full_loop(model: Recorder, request: str) -> tuple[str, str]:
    outcome = await Loop(model, rounds=ROUNDS, seconds=7200).run(request)
    first = outcome.rounds[0]
    return first.first_written or first.draft, outcome.reply


async def judge_only(model: Recorder, request: str) -> tuple[str, str]:
    """What the peers do: a model's opinion, a whole rewrite, and the last draft."""

    async def say(*messages: Message, shape: Schema | None = None) -> str:
        answer = await model.complete(Request(messages=messages, shape=shape))
        if isinstance(answer, Failure):
            raise ModelError(answer)
        return answer.message.content

    asked = Message(role="user", content=request)
    first = draft = await say(asked)
    question = Message(role="user", content=BARE_JUDGE)
    # A later call that fails leaves the draft in hand, as it does in the loop.
    with suppress(ModelError):
        for _ in range(ROUNDS - 1):
            said = [asked, Message(role="assistant", content=draft)]
            reply = BareVerdict.read(await say(*said, question, shape=BareVerdict.shape()))
            if reply is None or reply.answered:
                break
            gap = Message(role="user", content=f"Revise it: {reply.gapAnalysis}")
            draft = await say(*said, gap)
    return first, draft


ARMS: dict[str, Callable[[Recorder, str], Awaitable[tuple[str, str]]]] = {
    "judge-only": judge_only,
    "loop": full_loop,
}


def jobs_of(name: str, data: Path | None) -> list[Job]:
    def poem(form: str, topic: str) -> Job:
        return Job(f"{form}: {topic}", f"Write a {form} about {topic}.", [Form(name=form)])

    if name == "haiku":
        return [poem("haiku", topic) for topic in TOPICS]
    if name == "forms":
        return [poem(form, topic) for topic in TOPICS[:10] for form in FORMS]
    if data is None:
        raise SystemExit("The constraints set needs --data.")
    rows = map(json.loads, (data / "judging/ifeval-gpt4.jsonl").read_text("utf-8").splitlines())
    jobs = [
        Job(str(row["key"]), row["prompt"], checks) for row in rows if (checks := expressible(row))
    ]
    return jobs[:30]


async def run_job(model: Model, arm: str, job: Job) -> dict[str, Any]:
    recorder = Recorder(model)
    try:
        first, final = await ARMS[arm](recorder, job.request)
    except ModelError:
        first = final = ""
    return {
        "job": job.name,
        "arm": arm,
        "model": model.name,
        "first": bool(first) and not run_checks(job.checks, first),
        "final": bool(final) and not run_checks(job.checks, final),
        "first_draft": first,
        "reply": final,
        "first_call": recorder.first_call.model_dump(),
        "transcript": recorder.transcript,
    } | recorder.usage.model_dump()


def finished(file: Path, model: Model) -> dict[tuple[str, str], dict[str, Any]]:
    rows = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    return {(row["job"], row["arm"]): row for row in rows if row["model"] == model.name}


async def run_all(model: Model, todo: list[tuple[Job, str]], out: Path, together: int) -> None:
    async def work() -> None:
        while todo:
            job, arm = todo.pop(0)
            row = await run_job(model, arm, job)
            with out.open("a", encoding="utf-8") as file:
                file.write(json.dumps(row, ensure_ascii=False) + "\n")

    await asyncio.gather(*(work() for _ in range(together)))


def report(done: dict[tuple[str, str], dict[str, Any]], jobs: list[Job], arms: list[str]) -> None:
    """Only the jobs that every arm has finished, so that the figures are paired."""
    names = [job.name for job in jobs if all((job.name, arm) in done for arm in arms)]
    print(f"{len(names)} of {len(jobs)} jobs")
    sound = {
        f"{arm}, {stage}": [done[name, arm][stage] for name in names]
        for arm in arms
        for stage in ("first", "final")
    }
    *_, last = sound.values()
    for title, column in sound.items():
        better = sum(ours > theirs for ours, theirs in zip(last, column, strict=True))
        worse = sum(ours < theirs for ours, theirs in zip(last, column, strict=True))
        paired = f"the last row gains {better} and loses {worse}, p={sign_test(better, worse):.2g}"
        print(f"{title}: {rate(column)}" + ("" if column is last else f"; {paired}"))
    for arm in arms:
        rows = [done[name, arm] for name in names]
        for title, costs in (("first call", [row["first_call"] for row in rows]), ("all", rows)):
            totals = (
                f"{sum(each[cost] for each in costs):,} {cost}" for cost in Usage.model_fields
            )
            print(f"{arm}, {title}: {', '.join(totals)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Set first drafts beside final replies.")
    parser.add_argument("set", choices=["haiku", "forms", "constraints"])
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--arms", nargs="+", choices=list(ARMS), default=list(ARMS))
    parser.add_argument("--data", type=Path, help="the folder that holds judging/")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--report", action="store_true", help="print what is done, and stop")
    parser.add_argument("--server", help="the /v1 address of a llama-server that has the model")
    parser.add_argument("--together", type=int, default=1, help="jobs at a time, for a server")
    options = parser.parse_args()
    jobs, name = jobs_of(options.set, options.data), options.model
    model = LlamaServer(name, options.server) if options.server else EmbeddedModel(name)
    options.out.parent.mkdir(parents=True, exist_ok=True)
    options.out.touch()
    if not options.report:
        done = finished(options.out, model)
        todo = [(job, arm) for job in jobs for arm in options.arms if (job.name, arm) not in done]
        asyncio.run(run_all(model, todo, options.out, options.together))
    report(finished(options.out, model), jobs, options.arms)


if __name__ == "__main__":
    main()
