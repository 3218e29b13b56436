"""One row before the judge. Each text of a pair is rated alone, so their order cannot matter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from evaluation.judging.summary import JudgingResult, JudgingSummary, summarise
from evaluation.judging.truths import FAIL, FIRST, PASS, SECOND, TIE, JudgingRow, JudgingSet
from evaluation.results import Mark, Trouble
from evaluation.statistics import percent_of
from loop import Loop
from loop.brief import for_request
from loop.direct import rate_text, turn_of
from loop.limits import check_request, check_text
from loop.model import Usage
from loop.options import freeze
from loop.rubric import PLAIN, Rubric
from loop.rubric.parse import Unsure
from loop.values import BadInputError
from loop.verdict import Status, Verdict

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
    result_type = JudgingResult

    @property
    def ids(self) -> list[str]:
        return list(self.data.rows)

    async def run(self, row_id: str, earlier: JudgingResult | None) -> JudgingResult:
        row = self.data.rows[row_id]
        shown = row.request or row.texts[0]
        blank = JudgingResult(
            id=row_id, input=shown, texts=row.texts, expected=row.truth, status=Mark.EVAL_FAILED
        )
        try:
            _check(row)
        except BadInputError as error:
            return blank.model_copy(update={"problem": error.notice})
        rubric = self._rubric(row)
        grades = [await rate_text(turn_of(self.loop, row.request, rubric), t) for t in row.texts]
        verdicts = [grade.verdict for grade in grades]
        heard = {
            "usage": sum((grade.usage for grade in grades), Usage()),
            "quotes": sum(each.quotes for each in verdicts),
            "invented_quotes": sum(each.invented_quotes for each in verdicts),
            "failure": next(filter(None, (each.failure for each in verdicts)), None),
            "scores": tuple(map(percent_of, verdicts)),
            "reasoning": tuple(map(_reasoning, verdicts)),
        }
        decided = {} if heard["failure"] else self._decide(row.truth, verdicts)
        return blank.model_copy(update=heard | decided)

    def summarise(self, results: Sequence[JudgingResult]) -> JudgingSummary:
        return summarise(results, self.data.kind)

    def troubles(self, result: JudgingResult) -> Iterator[tuple[Trouble, str]]:
        if kind := _TROUBLES.get(result.status):
            yield Trouble(kind=kind, file="prompts/judge.md"), " / ".join(result.reasoning)
        if result.invented_quotes:
            yield Trouble(kind="invented_quotes", file="prompts/judge.md"), ""
        elif result.failure and not result.worth_retrying:
            yield Trouble(kind="no_verdict", file="prompts/judge.md"), ""

    def _rubric(self, row: JudgingRow) -> Rubric:
        given = self.rubrics[row.rubric] if isinstance(row.rubric, Unsure) else row.rubric
        rubric = for_request(given or PLAIN, row.request if self.with_checks else "")
        # With no request, there is nothing for "does what was asked" to go by.
        frozen = freeze(rubric, self.loop)
        return frozen if row.request else rubric.model_copy(update={"pass_mark": frozen.pass_mark})

    def _decide(self, truth: str, verdicts: Sequence[Verdict]) -> dict[str, object]:
        if self.data.kind == "scores":
            return {"status": Mark.RATED, "score": percent_of(verdicts[0])}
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
