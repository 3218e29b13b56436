"""Rates with intervals, an exact paired test, and measures of agreement. Intervals are 95%."""

import math
import statistics
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import ROUND_HALF_UP, Decimal

from loop.records import Verdict
from loop.types import Frozen

_Z = statistics.NormalDist().inv_cdf(0.975)


class Rate(Frozen):
    """In percent, to one decimal; None where there was nothing to count."""

    count: int
    of: int
    percent: float | None = None
    low: float | None = None
    high: float | None = None


class Coefficient(Frozen):
    value: float
    low: float | None = None
    high: float | None = None


def rate(outcomes: Iterable[bool | None]) -> Rate:
    """The share that is true. None is unknown, and counts neither way."""
    known = [each for each in outcomes if each is not None]
    return rate_of(sum(known), len(known))


def rate_of(count: int, of: int, repeats: int = 1) -> Rate:
    """Repeats of a row are no new evidence about other rows, so they do not narrow the interval."""
    if not of:
        return Rate(count=0, of=0)
    low, high = (_one_place(Decimal(100 * end)) for end in wilson(count / repeats, of / repeats))
    percent = _one_place(Decimal(100 * count) / of)
    return Rate(count=count, of=of, percent=percent, low=low, high=high)


def reaches(found: Rate, percent: float) -> bool:
    """By the figure that is reported, except that only a perfect rate reaches 100."""
    return (found.percent or 0) >= percent and (percent < 100 or found.count == found.of)


def mean(values: Iterable[float | None]) -> float | None:
    known = [each for each in values if each is not None]
    return round(statistics.fmean(known), 2) if known else None


def wilson(count: float, of: float) -> tuple[float, float]:
    """The score interval, which stays sound for few rows and for rates near 0 or 1."""
    centre = count + _Z**2 / 2
    spread = _Z * math.sqrt(count * (of - count) / of + _Z**2 / 4)
    return max(0.0, (centre - spread) / (of + _Z**2)), min(1.0, (centre + spread) / (of + _Z**2))


def sign_test(better: int, worse: int) -> float:
    """The exact two-sided p-value. On paired passes and fails, this is McNemar's exact test."""
    changed = better + worse
    ways = tail = 1
    for taken in range(min(better, worse)):
        ways = ways * (changed - taken) // (taken + 1)
        tail += ways
    return min(1.0, 2 * tail / (1 << changed))


def paired_difference(changes: Sequence[float], *, binary: bool) -> Coefficient:
    """The mean change of the same rows, in points of 100.

    Passes and fails get Agresti and Min's interval, which stays sound where few rows changed.
    Other figures get Student's.
    """
    if not binary:
        return mean_with_interval(changes)
    rose, fell = sum(each > 0 for each in changes), sum(each < 0 for each in changes)
    rows = len(changes) + 2
    centre = (rose - fell) / rows
    spread = _Z * math.sqrt(rose + fell + 1 - (rose - fell) ** 2 / rows) / rows
    low, high = 100 * max(centre - spread, -1), 100 * min(centre + spread, 1)
    return Coefficient(value=statistics.fmean(changes), low=low, high=high)


def mean_with_interval(values: Sequence[float]) -> Coefficient:
    centre = statistics.fmean(values)
    if len(values) < 4:
        return Coefficient(value=centre)
    spread = _student(len(values) - 1) * statistics.stdev(values) / math.sqrt(len(values))
    return Coefficient(value=centre, low=centre - spread, high=centre + spread)


def _student(freedom: int) -> float:
    """The 97.5% point of t, by the Cornish-Fisher series: within 0.005 from 3 degrees up."""
    terms = (
        _Z,
        (_Z**3 + _Z) / 4,
        (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96,
        (3 * _Z**7 + 19 * _Z**5 + 17 * _Z**3 - 15 * _Z) / 384,
        (79 * _Z**9 + 776 * _Z**7 + 1482 * _Z**5 - 1920 * _Z**3 - 945 * _Z) / 92160,
    )
    return sum(term / math.pow(freedom, power) for power, term in enumerate(terms))


def weighted_kappa(xs: Sequence[float], ys: Sequence[float]) -> Coefficient | None:
    """Cohen's kappa with quadratic weights, in the form that needs no table of whole marks."""
    if len({*xs, *ys}) < 2:
        return None
    apart = statistics.fmean(xs) - statistics.fmean(ys)
    by_chance = statistics.pvariance(xs) + statistics.pvariance(ys) + apart**2
    found = statistics.fmean((x - y) ** 2 for x, y in zip(xs, ys, strict=True))
    return Coefficient(value=1 - found / by_chance)


def kappa(pairs: Sequence[tuple[str, str]]) -> Coefficient | None:
    """Cohen's kappa, with the large-sample interval. None if chance alone gives full agreement."""
    count = len(pairs)
    left, right = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    if len(left | right) < 2:
        return None
    chance = sum(left[name] * right[name] for name in left) / count**2
    value = (sum(a == b for a, b in pairs) / count - chance) / (1 - chance)
    influence = [(a == b) - (right[a] + left[b]) / count * (1 - value) for a, b in pairs]
    spread = _Z * statistics.pstdev(influence) / math.sqrt(count) / (1 - chance)
    if spread < 1e-9:  # A sample with no variation says nothing of the error.
        return Coefficient(value=value)
    return Coefficient(value=value, low=max(value - spread, -1), high=min(value + spread, 1))


def pearson(xs: Sequence[float], ys: Sequence[float]) -> Coefficient | None:
    """With Fisher's interval. None if either side never varies."""
    if len(set(xs)) < 2 or len(set(ys)) < 2:
        return None
    value = statistics.correlation(xs, ys)
    if len(xs) <= 3 or abs(value) >= 1:
        return Coefficient(value=value)
    centre, spread = math.atanh(value), _Z / math.sqrt(len(xs) - 3)
    return Coefficient(value=value, low=math.tanh(centre - spread), high=math.tanh(centre + spread))


def spearman(xs: Sequence[float], ys: Sequence[float]) -> Coefficient | None:
    """Without an interval: Fisher's is too narrow for ranks."""
    of_ranks = pearson(_ranks(xs), _ranks(ys))
    return Coefficient(value=of_ranks.value) if of_ranks else None


def _ranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [(bisect_left(ordered, each) + bisect_right(ordered, each) + 1) / 2 for each in values]


def _one_place(value: Decimal) -> float:
    return float(value.quantize(Decimal("0.1"), ROUND_HALF_UP))


def percent_of(verdict: Verdict) -> float | None:
    """The score in percent; under a rubric without points, the mean of the ratings."""
    if verdict.score:
        return round(float(100 * verdict.score.final / verdict.score.total), 2)
    return mean(float(rating.percent) for rating in verdict.ratings)
