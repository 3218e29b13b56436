"""One row before the judge. Each text of a pair is rated alone, so their order cannot matter."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from evaluation.judging.dataset import FAIL, FIRST, PASS, SECOND, TIE, JudgingRow, JudgingSet
from evaluation.judging.summary import JudgingResult, JudgingSummary, summarise
from evaluation.results import Mark, Trouble, lost_brief
from evaluation.statistics import percent_of
from loop import Loop
from loop.records import Brief, Grade, Status, Understood, Verdict
from loop.rubric import PLAIN, Rubric
from loop.rubric.parse import Unsure
from loop.types import BadInputError, Fault, check_request, check_text

_OF_A_SMALLER_SCALE = 0.2
"""Scores that stay under this share of the total, as 1 to 10 do of 100, are not its points."""
_TROUBLES = {
    Mark.FP: "false_pass",
    Mark.FN: "false_fail",
    Mark.WRONG: "wrong_pick",
    Mark.TIE: "tie",
}


@dataclass(frozen=True)
class JudgingTrial:
    data: JudgingSet
    loop: Loop
    rubrics: Mapping[Unsure, Rubric]
    with_checks: bool = False
    """Also check in code the limits that the request states, as the loop does."""
    out_of: float | None = None
    _briefs: dict[str, Brief] = field(default_factory=dict)
    _reading: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))
    result_type = JudgingResult

    @cached_property
    def scales(self) -> dict[str, float]:
        """The top of each true score's scale: as stated, or the rubric's total if the scores fit.

        Empty where it is not known.
        """
        rows = self.data.rows
        if self.data.kind != "scores" or self.out_of:
            return dict.fromkeys(rows, self.out_of) if self.out_of else {}
        totals = {name: float(self._given(row).total or 0) for name, row in rows.items()}
        if not all(totals.values()):
            return {}
        shares = [float(rows[name].truth) / total for name, total in totals.items()]
        return totals if min(shares) >= 0 and _OF_A_SMALLER_SCALE < max(shares) <= 1 else {}

    @property
    def ids(self) -> list[str]:
        return list(self.data.rows)

    async def run(self, row_id: str, earlier: JudgingResult | None) -> JudgingResult:
        row = self.data.rows[row_id]
        shown = row.request or row.texts[0]
        out_of = self.scales.get(row_id)
        blank = JudgingResult(
            id=row_id,
            input=shown,
            texts=row.texts,
            expected=row.truth,
            status=Mark.EVAL_FAILED,
            out_of=out_of,
        )
        try:
            _check(row)
        except BadInputError as error:
            return blank.model_copy(update={"problem": error.notice})
        read = await self._read(row)
        if lost := lost_brief(read.brief):
            return blank.model_copy(update={"failure": lost, "usage": read.usage})
        grades = [await self._grade(row, text, read) for text in row.texts]
        verdicts = [grade.verdict for grade in grades]
        judged = {
            "usage": sum((grade.usage for grade in grades), read.usage),
            "quotes": sum(each.quotes for each in verdicts),
            "invented_quotes": sum(each.invented_quotes for each in verdicts),
            "failure": next(filter(None, (each.failure for each in verdicts)), None),
            "scores": tuple(map(percent_of, verdicts)),
            "reasoning": tuple(map(_reasoning, verdicts)),
            "faults": tuple(fault for each in verdicts for fault in each.faults),
        }
        decided = {} if judged["failure"] else self._decide(row.truth, verdicts, out_of)
        return blank.model_copy(update=judged | decided)

    def summarise(self, results: Sequence[JudgingResult]) -> JudgingSummary:
        return summarise(results, self.data.kind)

    def troubles(self, result: JudgingResult) -> Iterator[tuple[Trouble, str | Fault]]:
        if kind := _TROUBLES.get(result.status):
            by_code = result.faults if result.status is Mark.FN else ()
            comment = by_code[0] if by_code else " / ".join(result.reasoning)
            yield Trouble(kind=kind, file="prompts/judge.md"), comment
        if result.invented_quotes:
            yield Trouble(kind="invented_quotes", file="prompts/judge.md"), ""
        elif result.failure and not result.worth_retrying:
            yield Trouble(kind="no_verdict", file="prompts/judge.md"), ""

    def _given(self, row: JudgingRow) -> Rubric:
        return self.rubrics[row.rubric] if isinstance(row.rubric, Unsure) else row.rubric or PLAIN

    def _is_marking(self, row: JudgingRow) -> bool:
        """One text under a rubric is put to the judge exactly as `redraft grade` puts it."""
        return bool(row.rubric) and self.data.kind != "pairs"

    async def _grade(self, row: JudgingRow, text: str, read: Understood) -> Grade:
        if not self._is_marking(row):
            return await self.loop.rate(text, read.rubric, request=row.request)
        return await self.loop.grade(
            text, read.rubric, task=row.request, understood=read.brief, proofread=True
        )

    async def _read_assignment(self, task: str) -> Understood:
        """Once for all the rows that have it, as for a class."""
        async with self._reading[task]:
            if not task or task in self._briefs:
                return Understood(rubric=PLAIN, brief=self._briefs.get(task))
            read = await self.loop.read(task, rubric=PLAIN, assignment=task)
            if read.brief and not read.brief.failure:
                self._briefs[task] = read.brief
            return read

    async def _read(self, row: JudgingRow) -> Understood:
        given = self._given(row)
        if self._is_marking(row):
            marked = given.model_copy(update={"pass_mark": self.loop.freeze(given).pass_mark})
            return (await self._read_assignment(row.request)).model_copy(update={"rubric": marked})
        if self.with_checks and row.request:
            return await self.loop.read(row.request, rubric=given)
        # With no request, there is nothing for "does what was asked" to go by.
        frozen = self.loop.freeze(given)
        unasked = given.model_copy(update={"pass_mark": frozen.pass_mark})
        return Understood(rubric=frozen if row.request else unasked)

    def _decide(
        self, truth: str, verdicts: Sequence[Verdict], out_of: float | None
    ) -> dict[str, object]:
        if self.data.kind == "scores":
            percent = percent_of(verdicts[0]) or 0
            mark = out_of and f"{round(percent * out_of / 100, 2):g}"
            return {"status": Mark.RATED, "score": percent, "predicted": mark}
        if self.data.kind == "pairs":
            first, second = map(_standing, verdicts)
            given = TIE if first == second else FIRST if first > second else SECOND
            wrong = Mark.TIE if given == TIE else Mark.WRONG
        else:
            given = PASS if verdicts[0].status is Status.SATISFIED else FAIL
            wrong = Mark.FP if given == PASS else Mark.FN
        right = given == truth
        status = Mark.OK if right else wrong
        return {"status": status, "predicted": given, "measures": {"accuracy": right}}


def _check(row: JudgingRow) -> None:
    if not all(row.texts) or not (row.request or row.rubric):
        raise BadInputError("eval_empty_input")
    if row.request:
        check_request(row.request)
    for text in row.texts:
        check_text(text)


def _standing(verdict: Verdict) -> tuple[bool, float]:
    return verdict.status is Status.SATISFIED, percent_of(verdict) or 0


def _reasoning(verdict: Verdict) -> str:
    """What the judge said of the criteria that fell short, or of all if none did."""
    telling = [each for each in verdict.ratings if not each.met] or verdict.ratings
    return " ".join(each.reasoning or each.gap for each in telling).strip()
