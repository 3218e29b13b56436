"""The result of a labelled row, and the sum of many."""

from collections import Counter
from collections.abc import Sequence

from evaluation.results import Mark, Result, Totals, totals
from evaluation.statistics import Rate, rate
from loop.types import Frozen


class LabelledResult(Result):
    expected: str
    predicted: str | None = None
    reason: str = ""
    details: dict[str, bool] = {}
    analysis: str = ""
    reply: str = ""
    """As the writer gave it."""
    first_predicted: str | None = None
    """The first draft's label, where the loop ran."""
    review_cut_short: bool = False
    """A service failed inside the loop, so a resumed run asks for the answer again."""


class ClassRates(Frozen):
    precision: Rate
    recall: Rate


class LabelledSummary(Totals):
    correct: int
    accuracy: float | None
    strict_accuracy: float | None
    fp: int
    fn: int
    wrong: int
    """Wrong labels that are neither FP nor FN."""
    re: int
    reasons_unrated: int
    """Right labels that the evaluator did not rate, and that strict accuracy so leaves out."""
    positive: str | None
    rates: dict[str, Rate]
    classes: dict[str, ClassRates]
    dimensions: dict[str, Rate]
    confusion: dict[str, dict[str, int]]
    """By true label, then by the label given."""


def summarise(
    results: Sequence[LabelledResult], labels: Sequence[str], positive: str | None
) -> LabelledSummary:
    answered = [each for each in results if each.status is not Mark.EVAL_FAILED]
    marks = Counter(each.status for each in results)
    pairs = Counter((each.expected, each.predicted) for each in answered)
    dimensions = dict.fromkeys(name for each in answered for name in each.details)
    rates = _rates(answered, positive)
    return LabelledSummary.model_validate(
        totals(results)
        | {
            "correct": rates["accuracy"].count,
            "accuracy": rates["accuracy"].percent,
            "strict_accuracy": rates["strict_accuracy"].percent,
            "fp": marks[Mark.FP],
            "fn": marks[Mark.FN],
            "wrong": marks[Mark.WRONG],
            "classes": {label: _of_class(answered, label) for label in labels},
            "re": marks[Mark.RE],
            "reasons_unrated": len(answered) - rates["strict_accuracy"].of,
            "positive": positive,
            "rates": rates,
            "dimensions": {
                name: rate(each.details.get(name) for each in answered) for name in dimensions
            },
            "confusion": {true: {given: pairs[true, given] for given in labels} for true in labels},
        }
    )


def _rates(answered: Sequence[LabelledResult], positive: str | None) -> dict[str, Rate]:
    # Leaving out a wrong label that was not rated would lift the strict figure above the plain.
    is_rated = any(each.measures["strict_accuracy"] is not None for each in answered)
    rates = {
        "accuracy": rate(each.measures["accuracy"] for each in answered),
        "strict_accuracy": rate(
            each.measures["accuracy"] and each.measures["strict_accuracy"]
            for each in answered
            if is_rated
        ),
    }
    if any(each.first_predicted for each in answered):
        rates["first_accuracy"] = rate(
            each.first_predicted == each.expected for each in answered if each.first_predicted
        )
    if positive:
        rates |= dict(_of_class(answered, positive))
    commonest = [label for label, _ in Counter(each.expected for each in answered).most_common(1)]
    return rates | {"commonest_label": rate(each.expected in commonest for each in answered)}


def _of_class(answered: Sequence[LabelledResult], label: str) -> ClassRates:
    return ClassRates(
        precision=rate(each.expected == label for each in answered if each.predicted == label),
        recall=rate(each.predicted == label for each in answered if each.expected == label),
    )
