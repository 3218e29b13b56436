"""How far the judge agrees with the truth, beside what can be had with no judge at all."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from evaluation.judging.dataset import FAIL, FIRST, PASS, SECOND, TIE
from evaluation.manifest import Kind
from evaluation.results import Mark, Result, Totals, totals
from evaluation.statistics import (
    Coefficient,
    Rate,
    kappa,
    mean_with_interval,
    pearson,
    rate,
    spearman,
    weighted_kappa,
)
from loop.types import Fault


class JudgingResult(Result):
    texts: tuple[str, ...]
    expected: str
    predicted: str | None = None
    scores: tuple[float | None, ...] = ()
    reasoning: tuple[str, ...] = ()
    faults: tuple[Fault, ...] = ()
    """What code found, which can fail a text that the judge rated well."""
    quotes: int = 0
    invented_quotes: int = 0
    out_of: float | None = None
    """The top of the true score's scale, where it is known. `predicted` is then on that scale."""

    @property
    def closeness(self) -> float | None:
        """100, less the distance between the two scores in percent of the scale."""
        if self.out_of is None or self.score is None:
            return None
        return max(100 - abs(self.score - 100 * float(self.expected) / self.out_of), 0)

    @property
    def merit(self) -> float:
        return super().merit if self.closeness is None else self.closeness


class JudgingSummary(Totals):
    accuracy: float | None
    rates: dict[str, Rate]
    baselines: dict[str, Rate]
    coefficients: dict[str, Coefficient | None]
    """None where it is not defined, as for a judge who gives every text the same score."""
    confusion: dict[str, dict[str, int]] = {}
    out_of: float | None = None
    """The scale of the mean error and the harshness: 100 where the rows' scales differ."""


def summarise(results: Sequence[JudgingResult], kind: Kind) -> JudgingSummary:
    judged = [each for each in results if each.status is not Mark.EVAL_FAILED]
    pairs = [(each.expected, each.predicted or "") for each in judged]
    quotes = (place < each.invented_quotes for each in results for place in range(each.quotes))
    invented = {"invented_quotes": rate(quotes)}
    if kind == "scores":
        figures = {"accuracy": None, "rates": invented, "baselines": {}}
        scales = {each.out_of for each in judged}
        out_of = (
            None if None in scales or not scales else 100.0 if len(scales) > 1 else scales.pop()
        )
        found = (_distances(judged, out_of) if out_of else {}) | _correlations(judged)
        return JudgingSummary.model_validate(
            totals(results) | figures | {"coefficients": found, "out_of": out_of}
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


def _distances(judged: Sequence[JudgingResult], out_of: float) -> dict[str, Coefficient | None]:
    """A correlation is perfect for a judge who is always ten marks low. These are not."""
    true = [float(each.expected) * out_of / (each.out_of or out_of) for each in judged]
    given = [float(each.predicted or 0) * out_of / (each.out_of or out_of) for each in judged]
    under = [mark - judges for mark, judges in zip(true, given, strict=True)]
    return {
        "weighted_kappa": weighted_kappa(true, given),
        "mean_error": Coefficient(value=fmean(map(abs, under))),
        "harshness": mean_with_interval(under),
    }
