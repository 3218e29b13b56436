"""The loop's one entry, for the bot, the shell, MCP and evaluation alike."""

import asyncio
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Self

from loop.agent import redraft
from loop.calls import Calls, StepRunner, run_plainly
from loop.evidence.settling import settle
from loop.judge.findings import Findings, inspect, inspect_paper
from loop.judge.judging import judge
from loop.model.base import Failure, Image, Message, ModelError
from loop.model.messages import read_history
from loop.options import Options
from loop.photos import with_photos
from loop.plan import Shelf, Situation, guess_plan, prosecute, read_plan
from loop.plan.prosecutor import amend, ask_prosecutor
from loop.plan.rubrics import with_assignment
from loop.plan.situation import history_without, without_rubric
from loop.plan.sources import numbered
from loop.preview import OnText
from loop.records import (
    Anchor,
    Brief,
    Grade,
    Injection,
    Intent,
    OnEvent,
    Outcome,
    Piece,
    Round,
    ShownSource,
    Source,
    Status,
    Understood,
    Unread,
)
from loop.rubric.model import PLAIN, Rubric
from loop.rubric.scoring import Metadata
from loop.rubric.validation import check_size
from loop.summary import summarise
from loop.turn import Draft, Plan, Prosecution, Turn
from loop.types import BadInputError, Fault, check_request, check_text, day_in

History = Iterable[Message | Mapping[str, object]]


@dataclass(frozen=True)
class Loop(Options):
    """Drafts, checks, judges and revises. It keeps no state, so one serves many turns at once."""

    async def run(
        self,
        request: str,
        *,
        history: History = (),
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
        sources: Iterable[Source] = (),
        shelf: Shelf | None = None,
        unread: Iterable[Unread] = (),
    ) -> Outcome:
        """Answer one request. Raises `BadInputError`, or `ModelError` if there is no draft at all.

        `rubric` applies whatever the request says. `standing_rubric` yields to a pasted one and
        spares small talk; `previous_rubric` is kept if the request is a follow-up. `start_from` is
        a round to revise. Setting `stop` ends the turn as cancelled. `piece` is the last
        outcome's. `understood` is a brief that needs no reading, such as a button's. `images`
        are photos that come with the request. `on_text` is given each draft as it is written.
        `sources` are texts that the reply may rest on. `shelf` holds other pieces, which the
        request may take up. `unread` are its links that could not be read.
        """
        check_request(request)
        options, earlier = with_photos(
            await self._dated(step), tuple(images), read_history(history)
        )
        situation = Situation(
            request,
            history=earlier,
            rubric=rubric,
            standing=standing_rubric,
            previous=previous_rubric,
            assignment=assignment,
            piece=piece,
            injections=tuple(injections),
            start_from=start_from,
            understood=understood,
            shelf=shelf,
            sources=numbered(sources),
            unread=tuple(unread),
        )
        return await redraft(situation, Calls(options, step, on_event, on_text, stop))

    async def read(
        self,
        request: str,
        *,
        history: History = (),
        rubric: Rubric | None = None,
        assignment: str = "",
        piece: Piece | None = None,
    ) -> Understood:
        """The brief and the frozen rubric that `run` would work from. Nothing is written."""
        check_request(request)
        earlier, calls = read_history(history), Calls(self)
        situation = Situation(request, earlier, rubric, assignment=assignment, piece=piece)
        plan = await read_plan(situation, await guess_plan(situation, self), calls)
        plan = await prosecute(plan, calls)
        return Understood(rubric=plan.rubric, brief=plan.brief, calls=calls.made)

    async def rate(
        self,
        reply: str,
        rubric: Rubric,
        *,
        request: str = "",
        history: History = (),
        assignment: str = "",
        injections: Iterable[Injection] = (),
        understood: Brief | None = None,
        faults: Iterable[Fault] = (),
        sources: Iterable[Source] = (),
    ) -> Grade:
        """Judge a reply to `request` once, under exactly this rubric. Nothing is read.

        `faults` are known from elsewhere, such as that the reply was cut off. Given a `request`,
        the reply's claims are settled, against that and the `sources`.
        """
        plan = Plan(
            task=await asyncio.to_thread(without_rubric, request, rubric),
            rubric=rubric,
            brief=understood or Brief(intent=Intent.WRITE),
            assignment=assignment,
            history=history_without(read_history(history), rubric),
            sources=tuple(map(ShownSource.whole, numbered(sources))),
            injections=tuple(injections),
        )
        findings = await asyncio.to_thread(inspect, rubric, reply)
        findings = findings.plus(tuple(each for each in faults if each not in findings.faults))
        return await _judged_once(Turn(Calls(await self._dated()), plan), findings)

    async def grade(
        self,
        text: str,
        rubric: Rubric,
        *,
        task: str = "",
        understood: Brief | None = None,
        metadata: Metadata | None = None,
        anchors: Iterable[Anchor] = (),
        proofread: bool = False,
        on_event: OnEvent | None = None,
        step: StepRunner = run_plainly,
    ) -> Grade:
        """Judge someone's own text once, faults or not. `metadata` overrides what code measures.

        The limits and the form that `task` sets are checked. `understood` is the `brief` of an
        earlier grade with the same task, which saves reading it again. `anchors` are marked texts
        that show the standard. `proofread` has the typos listed.
        """
        check_text(text)
        calls = Calls(await self._dated(step), step, on_event)
        if task:
            check_request(task)
            situation = Situation(task, rubric=PLAIN, assignment=task, understood=understood)
            read = await read_plan(situation, await guess_plan(situation, self), calls)
            understood = read.brief
            rubric = await asyncio.to_thread(with_assignment, rubric, understood)
        plan = Plan("", rubric, assignment=task, anchors=tuple(anchors), proofread=proofread)
        findings = await asyncio.to_thread(inspect_paper, rubric, text, metadata or {})
        grade = await _judged_once(Turn(calls, plan), findings)
        verdict = grade.verdict
        if verdict.status is Status.FAILED:  # A text that exists is marked, whatever its rubric.
            status = Status.NEEDS_REVISION if verdict.judged else Status.UNJUDGED
            verdict = verdict.model_copy(update={"status": status})
        if understood and understood.failure:
            verdict = verdict.model_copy(update={"assignment_unread": True})
        return grade.model_copy(update={"verdict": verdict, "brief": understood})

    async def prosecute(
        self, text: str, *, on_event: OnEvent | None = None, step: StepRunner = run_plainly
    ) -> Understood:
        """Have the prosecutor read a rubric that code could not. Raises as `run` does."""
        check_size(text)
        if not text.strip():
            raise BadInputError("empty_request")
        calls = Calls(self, step, on_event)
        result = await ask_prosecutor(Plan(text, PLAIN, prosecution=Prosecution.READ), calls)
        if isinstance(result, Failure):
            raise ModelError(result)
        if not isinstance(result, Rubric):
            raise BadInputError.of(result)
        return Understood(rubric=result, calls=calls.made)

    async def amend(
        self,
        rubric: Rubric,
        words: str,
        *,
        on_event: OnEvent | None = None,
        step: StepRunner = run_plainly,
    ) -> Understood:
        """Change a rubric as its owner says in words. Raises as `run` does."""
        calls = Calls(self, step, on_event)
        return Understood(rubric=await amend(calls, rubric, words), calls=calls.made)

    async def summarise(
        self, history: History, summary: str = "", *, room: int, on_event: OnEvent | None = None
    ) -> str:
        """`summary` with the messages of `history` added. Raises `ModelError`.

        `room` is the tokens that a history may take. The summary is asked to stay well within it.
        """
        return await summarise(Calls(self, on_event=on_event), summary, read_history(history), room)

    async def _dated(self, step: StepRunner = run_plainly) -> Self:
        """With today's date, which is read in a step so that a replay keeps it."""

        async def today() -> date:
            return day_in(self.timezone, datetime.now(UTC))

        return self if self.today else replace(self, today=await step("today", today))


async def _judged_once(turn: Turn, findings: Findings) -> Grade:
    verdict = await judge(turn, 1, findings)
    if turn.plan.task:
        verdict = await settle(turn, 1, Draft(findings.text), verdict)
    return Grade(rubric=turn.plan.rubric, verdict=verdict, calls=turn.calls.made)
