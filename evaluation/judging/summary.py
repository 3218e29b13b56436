"""How far the judge agrees with the truth, beside what can be had with no judge at all."""

from collections import Counter
from collections.abc import Sequence

from evaluation.judging.truths import FAIL, FIRST, PASS, SECOND, TIE
from evaluation.manifest import Kind
from evaluation.results import Mark, Result, Totals, totals
from evaluation.statistics import Coefficient, Rate, kappa, pearson, rate, spearman


class JudgingResult(Result):
    texts: tuple[str, ...]
    expected: str
    predicted: str | None = None
    scores: tuple[float | None, ...] = ()
    reasoning: tuple[str, ...] = ()
    quotes: int = 0
    invented_quotes: int = 0


class JudgingSummary(Totals):
    accuracy: float | None
    rates: dict[str, Rate]
    baselines: dict[str, Rate]
    coefficients: dict[str, Coefficient | None]
    """None where it is not defined, as for a judge who gives every text the same score."""
    confusion: dict[str, dict[str, int]] = {}


def summarise(results: Sequence[JudgingResult], kind: Kind) -> JudgingSummary:
    judged = [each for each in results if each.status is not Mark.EVAL_FAILED]
    pairs = [(each.expected, each.predicted or "") for each in judged]
    quotes = (place < each.invented_quotes for each in results for place in range(each.quotes))
    invented = {"invented_quotes": rate(quotes)}
    if kind == "scores":
        figures = {"accuracy": None, "rates": invented, "baselines": {}}
        return JudgingSummary.model_validate(
            totals(results) | figures | {"coefficients": _correlations(judged)}
        )
    accuracy, counts = rate(true == given for true, given in pairs), Counter(pairs)
    rates, baselines = _of_pairs(judged) if kind == "pairs" else _of_verdicts(judged)
    names = (FIRST, SECOND, TIE) if kind == "pairs" else (PASS, FAIL)
    return JudgingSummary.model_validate(
        totals(results)
        | {
            "accuracy": accuracy.percent,
            "rates": {"accuracy": accuracy} | rates | invented,
            "baselines": baselines,
            "coefficients": {"kappa": kappa(pairs)},
            "confusion": {true: {given: counts[true, given] for given in names} for true in names},
        }
    )


def _of_verdicts(judged: Sequence[JudgingResult]) -> tuple[dict[str, Rate], dict[str, Rate]]:
    bad = [each for each in judged if each.expected == FAIL]
    rates = {
        "false_pass_rate": rate(each.predicted == PASS for each in bad),
        "failure_recall": rate(each.predicted == FAIL for each in bad),
        "false_fail_rate": rate(each.predicted == FAIL for each in judged if each.expected == PASS),
    }
    constant = FAIL if 2 * len(bad) > len(judged) else PASS
    return rates, {f"always_{constant}": rate(each.expected == constant for each in judged)}


def _of_pairs(judged: Sequence[JudgingResult]) -> tuple[dict[str, Rate], dict[str, Rate]]:
    rates = {
        "ties": rate(each.predicted == TIE for each in judged),
        "accuracy_when_decided": rate(
            each.predicted == each.expected for each in judged if each.predicted != TIE
        ),
    }
    return rates, {"longer_wins": rate(each.expected == _longer(*each.texts) for each in judged)}


def _longer(first: str, second: str) -> str:
    return FIRST if len(first) > len(second) else SECOND


def _correlations(judged: Sequence[JudgingResult]) -> dict[str, Coefficient | None]:
    true, given = [float(each.expected) for each in judged], [each.score or 0 for each in judged]
    return {
        "spearman": spearman(true, given),
        "pearson": pearson(true, given),
        "length_spearman": spearman(true, [len(each.texts[0]) for each in judged]),
    }
