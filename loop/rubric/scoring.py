"""The arithmetic: from ratings and metadata to a score. Pure, and in Decimal throughout."""

from collections.abc import Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation

from loop.rubric.model import Cap, Criterion, Deduction, Dimension, Level, Rubric
from loop.values import Frozen

Metadata = dict[str, bool | int | float | str]


HUNDRED = Decimal(100)
_MET_PERCENT = Decimal(75)


class DimensionScore(Frozen):
    name: str
    percent: Decimal
    earned: Decimal
    points: Decimal
    """Its part of the rubric's total."""


class Deducted(Frozen):
    rule: Deduction
    found: bool | int | float | None
    """The field's value; None where it was missing, and the deduction so not applied."""
    value: Decimal


class Score(Frozen):
    """The arithmetic, step by step, each figure rounded half up to two places."""

    dimensions: tuple[DimensionScore, ...]
    weighted_percent: Decimal
    quality: Decimal
    deductions: tuple[Deducted, ...] = ()
    total_deduction: Decimal = Decimal(0)
    cap: Cap | None = None
    """The cap that lowered the score."""
    final: Decimal
    total: Decimal
    pass_mark: Decimal | None = None

    @property
    def reaches_mark(self) -> bool:
        """False where there is no mark to reach."""
        return self.pass_mark is not None and self.final >= self.pass_mark


def two_places(value: Decimal) -> Decimal:
    # Thirds leave dust in the last digits, which must not tip an exact half downwards.
    return round(value, 12).quantize(Decimal("0.01"), ROUND_HALF_UP)


def level_percent(criterion: Criterion, points: Decimal) -> Decimal:
    most = max(level.high for level in criterion.levels)
    return points * HUNDRED / most if most else Decimal(0)


def scale(criterion: Criterion, rubric: Rubric) -> dict[str, Decimal]:
    """Each rating that the criterion can get, best first, with the least percent it stands for."""
    own = {level.name: level_percent(criterion, level.low) for level in criterion.levels}
    return own or rubric.ratings


def is_band(level: Level) -> bool:
    return level.low != level.high


def is_met(rating: str, percent: Decimal) -> bool:
    return rating in {"A", "B"} or percent >= _MET_PERCENT


def score(rubric: Rubric, percents: Mapping[str, Decimal], metadata: Metadata) -> Score | None:
    """Score a draft from each criterion's percent. None for a rubric without points."""
    scored = [dimension for dimension in rubric.dimensions if dimension.points]
    if not rubric.total or not scored:
        return None
    total, weights = rubric.total, sum(dimension.points for dimension in scored)
    means = [(dimension, _dimension_percent(dimension, percents)) for dimension in scored]
    weighted = _weighted_mean((percent, dimension.points) for dimension, percent in means)
    quality = two_places(weighted * total / HUNDRED)
    deductions = tuple(_deducted(rule, metadata) for rule in rubric.deductions)
    lost = sum((each.value for each in deductions), Decimal(0))
    left = max(quality - lost, Decimal(0))
    cap = _lowest_cap(rubric, metadata, left)
    return Score(
        dimensions=tuple(
            DimensionScore(
                name=dimension.name,
                percent=two_places(percent),
                earned=two_places(percent * dimension.points * total / weights / HUNDRED),
                points=two_places(dimension.points * total / weights),
            )
            for dimension, percent in means
        ),
        weighted_percent=two_places(weighted),
        quality=quality,
        deductions=deductions,
        total_deduction=two_places(lost),
        cap=cap,
        final=two_places(cap.max_score if cap else left),
        total=total,
        pass_mark=rubric.pass_mark,
    )


def _dimension_percent(dimension: Dimension, percents: Mapping[str, Decimal]) -> Decimal:
    if any(criterion.points for criterion in dimension.criteria):
        return _weighted_mean((percents[each.id], each.points) for each in dimension.criteria)
    return _weighted_mean((percents[each.id], Decimal(1)) for each in dimension.criteria)


def _weighted_mean(pairs: Iterable[tuple[Decimal, Decimal]]) -> Decimal:
    total = weights = Decimal(0)
    for value, weight in pairs:
        total += value * weight
        weights += weight
    return total / weights


def _number(metadata: Metadata, field: str) -> Decimal | None:
    value = metadata.get(field)
    try:
        number = Decimal(value) if isinstance(value, bool) else Decimal(str(value))
    except InvalidOperation:
        return None
    return number if number.is_finite() else None


def _deducted(rule: Deduction, metadata: Metadata) -> Deducted:
    number = _number(metadata, rule.field)
    if number is None:
        return Deducted(rule=rule, found=None, value=Decimal(0))
    found = metadata[rule.field]
    if isinstance(found, bool):
        times = Decimal(not found)
    else:
        excess = _excess(rule, number)
        times = excess // rule.per if rule.per else Decimal(excess > 0)
    value = times * rule.deduct
    if rule.max_deduction is not None:
        value = min(value, rule.max_deduction)
    shown = float(number) if isinstance(found, str) else found
    return Deducted(rule=rule, found=shown, value=two_places(value))


def _excess(rule: Deduction, number: Decimal) -> Decimal:
    if rule.min is None and rule.max is None:
        return max(number, Decimal(0))
    if rule.min is not None and number < rule.min:
        return rule.min - number
    if rule.max is not None and number > rule.max:
        return number - rule.max
    return Decimal(0)


def _lowest_cap(rubric: Rubric, metadata: Metadata, points: Decimal) -> Cap | None:
    binding = [
        cap
        for cap in rubric.caps
        if (number := _number(metadata, cap.field)) is not None
        and number < cap.below
        and cap.max_score < points
    ]
    return min(binding, key=lambda cap: cap.max_score, default=None)
