"""One request through the loop, with its first draft and its reply held to the same measure."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from evaluation.generation.requests import RequestRow, RequestSet
from evaluation.generation.summary import (
    Assessment,
    GenerationResult,
    GenerationSummary,
    RatedBy,
    summarise,
)
from evaluation.results import Mark, Trouble
from loop import Loop
from loop.brief import route, without_rubric
from loop.checks import Form
from loop.direct import ask_bare, rate_text, turn_of
from loop.limits import check_request
from loop.model import ModelError
from loop.outcome import Grade, Outcome, Round
from loop.rubric import ASKED, Criterion, Rubric, with_checks
from loop.rubric.parse import Unsure
from loop.values import BadInputError, Fault
from loop.verdict import Status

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
    result_type = GenerationResult

    @property
    def ids(self) -> list[str]:
        return list(self.data.rows)

    async def run(self, row_id: str, earlier: GenerationResult | None) -> GenerationResult:
        row = self.data.rows[row_id]
        blank = GenerationResult(id=row_id, input=row.text, status=Mark.EVAL_FAILED)
        try:
            if not row.text:
                raise BadInputError("eval_empty_input")
            outcome = await self._answer(row)
        except BadInputError as error:
            if error.notice.code == "bad_prompt":  # Not this row's fault: every row would fail.
                raise
            return blank.model_copy(update={"problem": error.notice})
        except ModelError as error:
            return blank.model_copy(update={"failure": error.failure, "usage": error.failure.usage})
        return blank.model_copy(update=await self._assess(row, outcome))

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
        if result.loop_status is Status.SATISFIED and final.passed is False:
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
            limit = Trouble(kind="check", subject=fault.kind, file=writer)
            yield _FAULT_TROUBLES.get(fault.kind, limit), fault
        short = [each for each in final.criteria if not each.met and not each.by_code]
        for each in short:
            kind = "off_request" if each.name == ASKED else "criterion"
            file = self.task_file or ("prompts/feedback.md" if rounds > 1 else writer)
            yield Trouble(kind=kind, subject=each.name, file=file), each.gap
        if final.passed is False and not (short or final.faults or final.impossible):
            gaps = " ".join(each.gap for each in final.criteria).strip()
            yield Trouble(kind="under_the_mark", file=writer), gaps

    async def _answer(self, row: RequestRow) -> Outcome:
        check_request(row.request)
        rubric = self.rubrics[row.rubric] if isinstance(row.rubric, Unsure) else row.rubric
        if forms := [check for check in row.checks if isinstance(check, Form)]:
            rubric = with_checks(rubric or route(row.request, self.loop.prompts).rubric, forms)
        # As criteria, the row's checks hold under whichever rubric the request is given.
        checks = [
            Criterion(id=f"check{number}", name=self.loop.prompts.check(check), check=check)
            for number, check in enumerate(row.checks, 1)
            if check not in forms
        ]
        loop = replace(self.loop, criteria=checks)
        if self.bare:
            return await ask_bare(loop, row.request, row.history, rubric)
        return await loop.run(row.request, history=row.history, rubric=rubric)

    async def _assess(self, row: RequestRow, outcome: Outcome) -> dict[str, object]:
        opening, best = outcome.rounds[0], outcome.best
        assert best
        written = opening.first_written or opening.draft
        final = await self._grade(row, outcome.rubric, best, best.draft)
        same = written == best.draft
        first = final if same else await self._grade(row, outcome.rubric, opening, written)
        reply = Assessment.of(best.draft, outcome.rubric, final.verdict)
        marks = {True: Mark.PASS, False: Mark.FAIL, None: Mark.EVAL_FAILED}
        return {
            "status": marks[reply.passed],
            "measures": {"pass_rate": reply.passed, "checks_passed": reply.checks_passed},
            "score": reply.score,
            "first": Assessment.of(written, outcome.rubric, first.verdict),
            "final": reply,
            "rounds": 0 if self.bare else len(outcome.rounds),
            "loop_status": None if self.bare else outcome.status,
            "failure": final.verdict.failure or first.verdict.failure or outcome.failure,
            "usage": outcome.usage,
            "rating_usage": final.usage if same else final.usage + first.usage,
        }

    async def _grade(self, row: RequestRow, rubric: Rubric, made: Round, text: str) -> Grade:
        """The loop's own verdict serves where its judge was asked about this very text."""
        verdict = made.verdict
        if not self.independent and text == made.draft and (verdict.judged or verdict.failure):
            return Grade(rubric=rubric, verdict=verdict)
        task = without_rubric(row.request, rubric)
        turn = turn_of(self.independent or self.loop, task, rubric, row.history)
        cut_off = any(fault.kind == "cut_off" for fault in verdict.faults)
        return await rate_text(turn, text, cut_off=cut_off)
