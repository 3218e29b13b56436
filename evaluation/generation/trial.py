"""One request through the loop, with its first draft and its reply held to the same measure."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from evaluation.generation.dataset import Expected, RequestRow, RequestSet
from evaluation.generation.summary import (
    REFERENCE,
    Assessment,
    GenerationResult,
    GenerationSummary,
    RatedBy,
    summarise,
)
from evaluation.results import Mark, Trouble, lost_brief
from loop import Loop
from loop.calls import Calls
from loop.checks import Form
from loop.model import Failure, Message, ModelError, Request, Usage
from loop.records import Brief, Grade, Outcome, Round, Status, Understood, Verdict
from loop.rubric import ASKED, PLAIN, Criterion, Rubric, with_checks
from loop.rubric.parse import Unsure
from loop.types import BadInputError, Fault, check_request

Fields = dict[str, object]
"""Some fields of a `GenerationResult`."""

_FAULT_TROUBLES = {
    "structure": Trouble(kind="structure", file="prompts/form.md"),
    "rhyme": Trouble(kind="rhyme", file="prompts/repair.md"),
    "metre": Trouble(kind="metre", file="prompts/repair.md"),
    "tone": Trouble(kind="tone", file="prompts/repair.md"),
    "cut_off": Trouble(kind="cut_off"),
}


@dataclass(frozen=True)
class GenerationTrial:
    data: RequestSet
    loop: Loop
    rubrics: Mapping[Unsure, Rubric]
    """What the prosecutor made of the rubrics that code could not read."""
    independent: Loop | None = None
    """Its judge rates both texts afresh, in place of the one that steered the loop."""
    bare: bool = False
    task_file: str = ""
    yardstick: Callable[[str, Outcome], Awaitable[Fields]] | None = None
    """Rates a row's reply in this trial's place, so that a reworded prompt cannot lower the bar."""
    result_type = GenerationResult

    @property
    def ids(self) -> list[str]:
        return list(self.data.rows)

    async def run(self, row_id: str, earlier: GenerationResult | None) -> GenerationResult:
        row = self.data.rows[row_id]
        expected = row.expected
        blank = GenerationResult(
            id=row_id,
            input=row.text,
            status=Mark.EVAL_FAILED,
            references=tuple(expected.references),
            unchecked=tuple(expected.unsupported),
        )
        try:
            if not row.text:
                raise BadInputError("eval_empty_input")
            if expected.unsupported and not (expected or row.checks or row.rubric):
                raise BadInputError("eval_nothing_to_check", kinds=", ".join(expected.unsupported))
            outcome, reading = await self._answer(row)
            rated = (
                self.yardstick(row_id, outcome) if self.yardstick else self._assess(row, outcome)
            )
            result = blank.model_copy(update=await rated)
        except BadInputError as error:
            if error.notice.code == "bad_prompt":  # Not this row's fault: every row would fail.
                raise
            return blank.model_copy(update={"problem": error.notice})
        except ModelError as error:
            return blank.model_copy(update={"failure": error.failure, "usage": error.failure.usage})
        return result.model_copy(update={"rating_usage": result.rating_usage + reading})

    async def read(self, row: RequestRow) -> Understood:
        """The brief and the frozen rubric that a row's reply is held to.

        Raises `ModelError` if a service lost the brief, as the fallback sets another standard.
        """
        loop, rubric = self._terms(row)
        read = await loop.read(row.request, history=row.history, rubric=rubric)
        if lost := lost_brief(read.brief):
            raise ModelError(lost)
        if forms := _forms(row):
            return read.model_copy(update={"rubric": with_checks(read.rubric, forms)})
        return read

    async def measure(self, row_id: str, read: Understood, outcome: Outcome) -> Fields:
        """Rate another trial's reply to a row, under what `read` gave for this trial's request."""
        best = outcome.best
        assert best
        final = await self._rate(self.data.rows[row_id], read.rubric, best, best.draft, read.brief)
        return self._fields(outcome, final) | {"rating_usage": read.usage + final.usage}

    def summarise(self, results: Sequence[GenerationResult]) -> GenerationSummary:
        own: RatedBy = "judge" if self.bare else "steering_judge"
        return summarise(results, "independent_judge" if self.independent else own)

    def troubles(self, result: GenerationResult) -> Iterator[tuple[Trouble, str | Fault]]:
        final = result.final
        if result.status is Mark.EVAL_FAILED and result.failure and not result.worth_retrying:
            unrated = Trouble(kind="no_verdict", file="prompts/judge.md")
            yield unrated if final else Trouble(kind="no_reply"), ""
        if final is None or final.passed:
            return
        if self.independent and result.loop_status is Status.SATISFIED and final.passed is False:
            yield Trouble(kind="judges_disagree", file="prompts/judge.md"), ""
        if final.impossible:
            yield Trouble(kind="impossible"), final.impossible
        for trouble, comment in self._shortfalls(final, result.rounds):
            # The bare model was sent no prompt of ours, so none of them is to blame.
            unaided = (
                {"file": self.task_file, "cause": "bare"} if self.bare and trouble.file else {}
            )
            yield trouble.model_copy(update=unaided), comment

    def _shortfalls(self, final: Assessment, rounds: int) -> Iterator[tuple[Trouble, str | Fault]]:
        writer = self.task_file or "prompts/writer.md"
        for fault in final.faults:
            if fault.on_evidence:
                yield Trouble(kind="evidence", file=writer), fault
            else:
                limit = Trouble(kind="check", subject=fault.kind, file=writer)
                yield _FAULT_TROUBLES.get(fault.kind, limit), fault
        short = [each for each in final.criteria if not each.met and not each.by_code]
        for each in short:
            kind = {ASKED: "off_request", REFERENCE: "off_reference"}.get(each.name, "criterion")
            file = self.task_file or ("prompts/feedback.md" if rounds > 1 else writer)
            yield Trouble(kind=kind, subject=each.name, file=file), each.gap
        if final.passed is False and not (short or final.faults or final.impossible):
            gaps = " ".join(each.gap for each in final.criteria).strip()
            yield Trouble(kind="under_the_mark", file=writer), gaps

    async def _answer(self, row: RequestRow) -> tuple[Outcome, Usage]:
        """The reply, and the cost of any reading that serves only to rate it."""
        check_request(row.request)
        loop, rubric = self._terms(row)
        if self.bare and self.yardstick:  # It brings the rubric, so there is nothing to read.
            return await _ask_bare(loop, row, Understood(rubric=PLAIN)), Usage()
        if not (self.bare or _forms(row)):
            return await loop.run(row.request, history=row.history, rubric=rubric), Usage()
        read = await self.read(row)
        if self.bare:
            return await _ask_bare(loop, row, read), read.usage
        outcome = await loop.run(
            row.request, history=row.history, rubric=read.rubric, understood=read.brief
        )
        return outcome.model_copy(update={"calls": read.calls + outcome.calls}), Usage()

    def _terms(self, row: RequestRow) -> tuple[Loop, Rubric | None]:
        """The loop with the row's checks other than forms, and the row's rubric."""
        rubric = self.rubrics[row.rubric] if isinstance(row.rubric, Unsure) else row.rubric
        # As criteria, the row's checks hold under whichever rubric the request is given.
        checks = [
            Criterion(id=f"check{number}", name=self.loop.prompts.check(check), check=check)
            for number, check in enumerate(row.checks, 1)
            if not isinstance(check, Form)
        ]
        return replace(self.loop, criteria=checks), rubric

    async def _assess(self, row: RequestRow, outcome: Outcome) -> Fields:
        opening, best = outcome.rounds[0], outcome.best
        assert best
        written = opening.first_written or opening.draft
        final = await self._grade(row, outcome, best, best.draft)
        same = written == best.draft
        first = final if same else await self._grade(row, outcome, opening, written)
        return self._fields(outcome, final) | {
            "first": Assessment.of(written, first.rubric, first.verdict),
            "failure": final.verdict.failure or first.verdict.failure or _failure(outcome),
            "rating_usage": final.usage if same else final.usage + first.usage,
        }

    def _fields(self, outcome: Outcome, final: Grade) -> Fields:
        reply = Assessment.of(outcome.reply, final.rubric, final.verdict)
        marks = {True: Mark.PASS, False: Mark.FAIL, None: Mark.EVAL_FAILED}
        return {
            "status": marks[reply.passed],
            "measures": {"pass_rate": reply.passed, "checks_passed": reply.checks_passed},
            "score": reply.score,
            "first": reply,
            "final": reply,
            "rounds": 0 if self.bare else len(outcome.rounds),
            "loop_status": None if self.bare else outcome.status,
            "brief": outcome.brief,
            "failure": final.verdict.failure or _failure(outcome),
            "usage": outcome.usage,
        }

    async def _grade(self, row: RequestRow, outcome: Outcome, made: Round, text: str) -> Grade:
        """Rate a text, or reuse the loop's verdict if its judge was asked about this very text."""
        verdict = made.verdict
        serves = not (self.independent or row.expected) and text == made.draft
        if serves and (verdict.judged or verdict.failure):
            return Grade(rubric=outcome.rubric, verdict=verdict)
        return await self._rate(row, outcome.rubric, made, text, outcome.brief)

    async def _rate(
        self, row: RequestRow, rubric: Rubric, made: Round, text: str, brief: Brief | None = None
    ) -> Grade:
        rater = replace(self.independent or self.loop, criteria=self._held_back(row.expected))
        return await rater.rate(
            text,
            rater.freeze(rubric),
            request=row.request,
            history=row.history,
            understood=brief,
            faults=[fault for fault in made.verdict.faults if fault.kind == "cut_off"],
        )

    def _held_back(self, expected: Expected) -> list[Criterion]:
        """References and assertions as criteria. The loop's judge would leak them in its gaps."""
        prompts = self.loop.prompts
        criteria = [
            Criterion(id=f"expected{number}", name=prompts.check(check), check=check)
            for number, check in enumerate(expected.checks, 1)
        ]
        criteria += [
            Criterion(id=f"demand{number}", name=demand)
            for number, demand in enumerate(expected.demands, 1)
        ]
        if expected.references:
            asked = prompts.render("evaluation/reference.md", references=expected.references)
            name, _, description = asked.partition("\n")
            criteria.append(Criterion(id=REFERENCE, name=name, description=description))
        return criteria


def _forms(row: RequestRow) -> list[Form]:
    return [check for check in row.checks if isinstance(check, Form)]


async def _ask_bare(loop: Loop, row: RequestRow, read: Understood) -> Outcome:
    """Ask the model alone: it is sent the conversation, and none of our prompts."""
    calls, messages = Calls(loop), (*row.history, Message(role="user", content=row.request))
    answer = await calls.ask("write", "writer", Request(messages=messages))
    if isinstance(answer, Failure):
        raise ModelError(answer)
    cut_off = (Fault(kind="cut_off", code="cut_off"),) if answer.cut_off else ()
    verdict = Verdict(status=Status.UNJUDGED, faults=cut_off)
    return Outcome(
        status=verdict.status,
        rubric=read.rubric,
        rounds=(Round(number=1, draft=answer.message.content, verdict=verdict),),
        best_round=1,
        brief=read.brief,
        calls=calls.made,
    )


def _failure(outcome: Outcome) -> Failure | None:
    return outcome.failure or lost_brief(outcome.brief)
