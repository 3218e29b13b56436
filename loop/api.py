"""The loop as its callers see it."""

import asyncio
from collections.abc import Coroutine, Iterable, Mapping
from dataclasses import dataclass, replace

from loop.agent import redraft
from loop.calls import Calls, StepRunner, run_plainly
from loop.checks.kinds import Count
from loop.judge.findings import inspect
from loop.judge.judging import judge
from loop.judge.review import judge_the_least_faulty
from loop.model.base import Failure, Image, Message, ModelError
from loop.model.history import read_history
from loop.options import Options
from loop.photos import with_photos
from loop.plan.prosecutor import start_prosecutor
from loop.plan.routing import Situation, follow, for_request
from loop.preview import OnText
from loop.records import (
    Anchor,
    Brief,
    Grade,
    Injection,
    OnEvent,
    Outcome,
    Piece,
    Round,
    Status,
    Understood,
)
from loop.rubric.model import PLAIN, Rubric
from loop.rubric.scoring import Metadata
from loop.rubric.validation import check_size
from loop.turn import Prosecution, Turn, conclude, outcome
from loop.types import BadInputError, check_request, check_text


@dataclass(frozen=True)
class Loop(Options):
    """Drafts, checks, judges and revises. It keeps no state, so one serves many turns at once."""

    async def run(
        self,
        request: str,
        *,
        history: Iterable[Message | Mapping[str, object]] = (),
        rubric: Rubric | None = None,
        standing_rubric: Rubric | None = None,
        previous_rubric: Rubric | None = None,
        assignment: str = "",
        start_from: Round | None = None,
        injections: Iterable[Injection] = (),
        on_event: OnEvent | None = None,
        step: StepRunner = run_plainly,
        stop: asyncio.Event | None = None,
        piece: Piece | None = None,
        understood: Brief | None = None,
        images: Iterable[Image] = (),
        on_text: OnText | None = None,
    ) -> Outcome:
        """Answer one request. Raises `BadInputError`, or `ModelError` if there is no draft at all.

        `rubric` applies whatever the request says. `standing_rubric` yields to a pasted one and
        spares small talk; `previous_rubric` is kept if the request is a follow-up. `start_from` is
        a round to revise. Setting `stop` ends the turn as cancelled. `piece` is the last
        outcome's. `understood` is a brief that needs no reading, such as a button's. `images`
        are photos that come with the request. `on_text` is given each draft as it is written.
        """
        check_request(request)
        options, earlier = with_photos(self, tuple(images), read_history(history))
        situation = Situation(
            request,
            earlier,
            rubric,
            standing_rubric,
            previous_rubric,
            assignment,
            piece,
            tuple(injections),
        )
        turn = Turn(options, Calls(options, step, on_event, on_text), request, PLAIN)
        turn.start_from = start_from
        await asyncio.to_thread(follow, turn, situation, understood)
        finishing = _finish(turn, situation if self.brief and not understood else None)
        return await (finishing if stop is None else _unless_stopped(finishing, turn, stop))

    async def grade(
        self,
        text: str,
        rubric: Rubric,
        *,
        task: str = "",
        metadata: Metadata | None = None,
        anchors: Iterable[Anchor] = (),
        proofread: bool = False,
        on_event: OnEvent | None = None,
        step: StepRunner = run_plainly,
    ) -> Grade:
        """Judge someone's own text once, faults or not. `metadata` overrides what code measures.

        `anchors` are marked texts that show the standard. `proofread` has the typos listed.
        """
        check_text(text)
        if task:
            check_request(task)
            rubric = await asyncio.to_thread(_with_assignment, rubric, task)
        turn = Turn(self, Calls(self, step, on_event), "", rubric, assignment=task)
        turn = replace(turn, anchors=tuple(anchors), proofread=proofread)
        findings = await asyncio.to_thread(inspect, rubric, text)
        findings = replace(findings, metadata=findings.metadata | (metadata or {}))
        verdict = await judge(turn, 1, findings)
        if verdict.status is Status.FAILED:
            status = Status.NEEDS_REVISION if verdict.judged else Status.UNJUDGED
            verdict = verdict.model_copy(update={"status": status})
        return Grade(rubric=rubric, verdict=verdict, calls=turn.calls.made)

    async def prosecute(
        self, text: str, *, on_event: OnEvent | None = None, step: StepRunner = run_plainly
    ) -> Understood:
        """Have the prosecutor read a rubric that code could not. Raises as `run` does."""
        check_size(text)
        if not text.strip():
            raise BadInputError("empty_request")
        turn = Turn(self, Calls(self, step, on_event), text, PLAIN, Prosecution.READ)
        result = await turn.calls.record(await start_prosecutor(turn))
        if isinstance(result, Failure):
            raise ModelError(result)
        if not isinstance(result, Rubric):
            raise BadInputError(result.code, **result.values)
        return Understood(rubric=result, calls=turn.calls.made)


def _with_assignment(rubric: Rubric, task: str) -> Rubric:
    checks = for_request(rubric, task).checks
    if any(rule.field == "word_count" for rule in rubric.deductions):
        # The rubric has set the price of a wrong length: it must not fail the text as well.
        checks = tuple(
            check
            for check in checks
            if not (isinstance(check, Count) and check.unit in {"words", "characters"})
        )
    return rubric.model_copy(update={"checks": checks})


async def _finish(turn: Turn, to_read: Situation | None) -> Outcome:
    stopped_by = await redraft(turn, to_read)
    await judge_the_least_faulty(turn)
    return conclude(turn, stopped_by)


async def _unless_stopped(
    finish: Coroutine[None, None, Outcome], turn: Turn, stop: asyncio.Event
) -> Outcome:
    if stop.is_set():
        finish.close()
        return outcome(turn, Status.CANCELLED)
    finishing, stopping = asyncio.create_task(finish), asyncio.create_task(stop.wait())
    try:
        await asyncio.wait([finishing, stopping], return_when=asyncio.FIRST_COMPLETED)
    finally:
        finishing.cancel()
        stopping.cancel()
        await asyncio.wait([finishing, stopping])
    return outcome(turn, Status.CANCELLED) if finishing.cancelled() else finishing.result()
