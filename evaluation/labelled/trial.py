"""One labelled row: the writer answers, code compares, and the evaluator rates the reason."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from evaluation.labelled.dataset import LabelledRow, LabelledSet
from evaluation.labelled.summary import LabelledResult, LabelledSummary, summarise
from evaluation.labels import as_pass, folded
from evaluation.results import Mark, Trouble
from loop import Loop
from loop.checks import language_of
from loop.model import Failure, FailureKind, Message, ModelError, Request, Usage, read_json
from loop.records import Brief, Intent, Reader
from loop.rubric import PLAIN, Criterion, Dimension, Rubric
from loop.types import BadInputError, Frozen, check_request

ANSWER_PROMPT = "evaluation/answer.md"
_NAME_KEYS = ("dimension", "name")
_RESULT_KEYS = ("pass", "passed", "result", "status")


@dataclass(frozen=True)
class LabelledTrial:
    data: LabelledSet
    loop: Loop
    evaluator: Loop | None
    """Its judge rates the reasons. None: only the labels are compared."""
    bare: bool = False
    rubric: Rubric | None = None
    task_file: str = ""
    errors_only: bool = False
    """The evaluator explains the wrong labels, and leaves the right ones unrated."""
    result_type = LabelledResult

    @property
    def ids(self) -> list[str]:
        return list(self.data.rows)

    async def run(self, row_id: str, earlier: LabelledResult | None) -> LabelledResult:
        row = self.data.rows[row_id]
        # Where only the evaluator failed, the answer stands.
        stands = earlier and earlier.predicted and not earlier.review_cut_short
        result = earlier if earlier and stands else await self._answer(row_id, row)
        if result.predicted is None or result.review_cut_short or self.evaluator is None:
            return result
        if self.errors_only and result.predicted == row.label:
            return result
        # Its analysis is for whoever wrote the task, and proposes a rule to add to it.
        language = language_of(self.data.task.text or row.text)
        return await _evaluate(replace(self.evaluator, language=language), row, result)

    def summarise(self, results: Sequence[LabelledResult]) -> LabelledSummary:
        return summarise(results, list(self.data.labels.values()), self.data.positive)

    def troubles(self, result: LabelledResult) -> Iterator[tuple[Trouble, str]]:
        task, comment = self.task_file, result.analysis or result.reason
        cause = "" if task else "no_task"
        if result.status is Mark.RE:
            yield Trouble(kind="wrong_reason", file=task, cause=cause), comment
        elif result.status in {Mark.FP, Mark.FN, Mark.WRONG}:
            kind = result.status.lower() if len(self.data.labels) == 2 else "confused"
            subject = f"{result.expected} → {result.predicted}"
            yield Trouble(kind=kind, subject=subject, file=task, cause=cause), comment
        elif result.predicted is None and result.failure and not result.worth_retrying:
            yield Trouble(kind="no_answer", file=task or f"prompts/{ANSWER_PROMPT}"), result.reply

    async def _answer(self, row_id: str, row: LabelledRow) -> LabelledResult:
        blank = LabelledResult(
            id=row_id, input=row.text, expected=row.label, status=Mark.EVAL_FAILED
        )
        try:
            if not row.text:
                raise BadInputError("eval_empty_input")
            check_request(row.question)
        except BadInputError as error:
            return blank.model_copy(update={"problem": error.notice})

        first, reply, usage, failure = await self._ask(row)
        answer, draft = (read_answer(each, self.data.labels, row.text) for each in (reply, first))
        known = {"reply": reply, "usage": usage, "failure": failure}
        if answer is None:
            unreadable = Failure(kind=FailureKind.UNREADABLE, model=self.loop.writer.name)
            return blank.model_copy(update=known | {"failure": failure or unreadable})
        right = answer.label == row.label
        errors = {answer.label: Mark.FP, row.label: Mark.FN}
        wrong = errors.get(self.data.positive or "", Mark.WRONG)
        # A wrong label is wrong whatever the evaluator then says, or fails to.
        strict = False if self.evaluator and not right else None
        result = blank.model_copy(
            update=known
            | {
                "status": Mark.OK if right else wrong,
                "measures": {"accuracy": right, "strict_accuracy": strict},
                "predicted": answer.label,
                "reason": answer.reason,
                "details": answer.details,
                "first_predicted": draft.label if draft else None,
            }
        )
        return result.model_copy(update={"review_cut_short": result.worth_retrying})

    async def _ask(self, row: LabelledRow) -> tuple[str, str, Usage, Failure | None]:
        """The first draft, the best one, what they cost, and what failed on the way."""
        prompts, labels = self.loop.prompts, list(self.data.labels.values())

        def in_shape(draft: str) -> str | None:
            if read_answer(draft, self.data.labels):
                return None
            return prompts.render("evaluation/unreadable.md", labels=labels)

        loop = replace(self.loop, evaluators=(in_shape,))
        request = prompts.render(
            ANSWER_PROMPT,
            question=row.question,
            labels=labels,
            may_want_details="details" in self.data.task.text.casefold(),
        )
        if self.bare:
            answer = await loop.writer.complete(
                Request(messages=(Message(role="user", content=request),))
            )
            if isinstance(answer, Failure):
                return "", "", answer.usage, answer
            return "", answer.message.content, answer.usage, None
        try:
            # Not read, since a limit or a rubric in the row's text is no demand on the answer.
            unread = Brief(intent=Intent.WRITE, reader=Reader.BUTTON)
            outcome = await loop.run(request, rubric=self.rubric or PLAIN, understood=unread)
        except ModelError as error:
            return "", "", error.failure.usage, error.failure
        return outcome.rounds[0].draft, outcome.reply, outcome.usage, outcome.failure


async def _evaluate(evaluator: Loop, row: LabelledRow, result: LabelledResult) -> LabelledResult:
    right = result.predicted == row.label
    if right and not result.reason:
        return _rated(result, supported=False)
    render = evaluator.prompts.render
    criterion = Criterion(id="reason", name=render("evaluation/criterion.md"), must_pass=True)
    evaluator = replace(
        evaluator, judge_instructions=render("evaluation/evaluator.md", right=right)
    )
    rubric = Rubric(dimensions=(Dimension(name=criterion.name, criteria=(criterion,)),))
    # The text is part of what is rated, so that the evaluator may quote from it too.
    case = render("evaluation/case.md", row=row, answer=result)
    grade = await evaluator.rate(case, rubric)
    spent = result.rating_usage + grade.usage
    result = result.model_copy(update={"rating_usage": spent, "failure": grade.verdict.failure})
    if not grade.verdict.judged:
        return result
    [rating] = grade.verdict.ratings
    analysis = "" if right and rating.met else f"{rating.reasoning} {rating.gap}".strip()
    return _rated(result.model_copy(update={"analysis": analysis}), supported=rating.met)


def _rated(result: LabelledResult, *, supported: bool) -> LabelledResult:
    right = result.status is Mark.OK
    return result.model_copy(
        update={
            "status": Mark.RE if right and not supported else result.status,
            "measures": result.measures | {"strict_accuracy": right and supported},
        }
    )


class Answer(Frozen):
    label: str
    reason: str
    details: dict[str, bool]


def read_answer(reply: str, labels: Mapping[str, str], shown: str = "") -> Answer | None:
    """Read the writer's `{"label", "reason", "details"}`. None unless it has one of the labels."""
    fields = read_json(reply, shown)
    if not isinstance(fields, dict) or folded(fields.get("label", "")) not in labels:
        return None
    reason = fields.get("reason")
    return Answer(
        label=labels[folded(fields["label"])],
        reason=reason.strip() if isinstance(reason, str) else "",
        details=_details(fields.get("details")),
    )


def _details(given: object) -> dict[str, bool]:
    if isinstance(given, list):
        given = {_first(each, _NAME_KEYS): each for each in given if isinstance(each, dict)}
    if not isinstance(given, dict):
        return {}
    results = {
        str(name): as_pass(_first(value, _RESULT_KEYS) if isinstance(value, dict) else value)
        for name, value in given.items()
    }
    return {name: passed for name, passed in results.items() if name and passed is not None}


def _first(fields: Mapping[str, object], keys: tuple[str, ...]) -> str:
    return next((str(fields[key]) for key in keys if key in fields), "")
