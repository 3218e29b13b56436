"""The arithmetic: from ratings and metadata to a score. Pure, and in Decimal throughout."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal, InvalidOperation

from loop.rubric.model import (
    Cap,
    Criterion,
    Deduction,
    Dimension,
    Effect,
    Level,
    Rounding,
    Rubric,
    Ruling,
)
from loop.types import Frozen

Metadata = dict[str, bool | int | float | str]


HUNDRED = Decimal(100)
MET_PERCENT = Decimal(75)
JUDGED = "judged"
"""Stands for the field of a rule that the judge decided."""

_DIRECTIONS = {"nearest": ROUND_HALF_UP, "down": ROUND_FLOOR, "up": ROUND_CEILING}


class DimensionScore(Frozen):
    name: str
    percent: Decimal
    earned: Decimal
    points: Decimal
    """Its part of the rubric's total; in a mean, its own scale."""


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
    bonuses: tuple[Deducted, ...] = ()
    """Their values are added, up to the total."""
    mean: bool = False
    unrounded: Decimal | None = None
    """The score before the rubric's own rounding, where that changed it."""
    cap: Cap | None = None
    """The cap that lowered the score."""
    final: Decimal
    letter: str = ""
    total: Decimal
    pass_mark: Decimal | None = None
    whole: bool = False
    """Its fractions would claim a precision that nobody asked for."""

    @property
    def shown(self) -> Decimal:
        """Whole points are rounded down, so that a score under its mark never reads as the mark."""
        return self.final // 1 if self.whole and not (self.pass_mark or 0) % 1 else self.final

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


def is_met(rubric: Rubric, criterion: Criterion, rating: str, percent: Decimal) -> bool:
    """Whether a rating reaches the standard: as its level says, or else as A and B do.

    A level that does not say, and bars no pass, is also enough if it would earn the pass mark.
    """
    level = next((each for each in criterion.levels if each.name == rating), None)
    if level and level.meets is not None:
        return level.meets
    enough = MET_PERCENT
    if level and rubric.pass_mark and rubric.total and not criterion.must_pass:
        enough = min(enough, rubric.pass_mark * HUNDRED / rubric.total)
    return rating in {"A", "B"} or percent >= enough


def questions(rubric: Rubric) -> tuple[Criterion, ...]:
    """Each ruling as a criterion to put to the judge: "no", or "yes" with its points."""
    return tuple(_question(f"rule.{n}", each) for n, each in enumerate(rubric.rulings, 1))


def _question(key: str, ruling: Ruling) -> Criterion:
    high = Decimal(1) if ruling.effect is Effect.CAP else ruling.points
    levels = (
        Level(name="no", low=Decimal(0), high=Decimal(0)),
        Level(name="yes", low=ruling.least or high, high=high),
    )
    return Criterion(id=key, name=ruling.name, levels=levels)


def score(rubric: Rubric, percents: Mapping[str, Decimal], metadata: Metadata) -> Score | None:
    """Score a draft from the percent of each criterion and question. None without points.

    A ruling that has no answer is not applied, and says so.
    """
    scored = [dimension for dimension in rubric.dimensions if dimension.points]
    if not rubric.total or not scored:
        return None
    total = rubric.total
    means = [(dimension, _dimension_percent(dimension, percents)) for dimension in scored]
    weighted = _weighted_mean((percent, each.weight or each.points) for each, percent in means)
    quality = two_places(weighted * total / HUNDRED)
    share = Decimal(1) if rubric.mean else total / sum(each.points for each in scored)

    ruled = _ruled(rubric, percents)
    measured = [_deducted(rule, metadata, quality) for rule in rubric.deductions]
    deductions = (*measured, *ruled[Effect.PENALTY])
    lost = sum((each.value for each in deductions), Decimal(0))
    gained = sum((each.value for each in ruled[Effect.BONUS]), Decimal(0))
    left = min(max(quality + gained - lost, Decimal(0)), total)
    rounded = min(_rounded(left, rubric.rounding), total)
    cap = _lowest_cap(_caps_in_force(rubric, metadata, ruled[Effect.CAP]), rounded)
    final = two_places(cap.max_score if cap else rounded)
    return Score(
        dimensions=tuple(
            DimensionScore(
                name=dimension.name,
                percent=two_places(percent),
                earned=two_places(percent * dimension.points * share / HUNDRED),
                points=two_places(dimension.points * share),
            )
            for dimension, percent in means
        ),
        weighted_percent=two_places(weighted),
        quality=quality,
        deductions=(*deductions, *(each for each in ruled[Effect.CAP] if each.found is None)),
        total_deduction=two_places(lost),
        bonuses=tuple(ruled[Effect.BONUS]),
        mean=rubric.mean,
        unrounded=None if rounded == left else left,
        cap=cap,
        final=final,
        letter=letter_for(rubric, final),
        total=total,
        pass_mark=rubric.pass_mark,
    )


def letter_for(rubric: Rubric, points: Decimal) -> str:
    return next((letter.name for letter in rubric.letters if points >= letter.least), "")


def _rounded(points: Decimal, rounding: Rounding | None) -> Decimal:
    if rounding is None:
        return points
    steps = (points / rounding.step).to_integral_value(_DIRECTIONS[rounding.direction])
    return steps * rounding.step


def _ruled(rubric: Rubric, percents: Mapping[str, Decimal]) -> dict[Effect, list[Deducted]]:
    ruled: dict[Effect, list[Deducted]] = {effect: [] for effect in Effect}
    for ruling, question in zip(rubric.rulings, questions(rubric), strict=True):
        percent = percents.get(question.id)
        ruled[ruling.effect].append(
            Deducted(
                rule=Deduction(name=ruling.name, field=JUDGED, deduct=ruling.points),
                found=None if percent is None else percent > 0,
                value=two_places(ruling.points * (percent or 0) / HUNDRED),
            )
        )
    return ruled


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


def _deducted(rule: Deduction, metadata: Metadata, earned: Decimal) -> Deducted:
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
    if rule.of_score:
        value = value * earned / HUNDRED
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


def _caps_in_force(rubric: Rubric, metadata: Metadata, ruled: Iterable[Deducted]) -> Iterator[Cap]:
    for cap in rubric.caps:
        if (number := _number(metadata, cap.field)) is not None and number < cap.below:
            yield cap
    for rule in (each.rule for each in ruled if each.found):
        yield Cap(name=rule.name, field=JUDGED, below=Decimal(0), max_score=rule.deduct)


def _lowest_cap(caps: Iterable[Cap], points: Decimal) -> Cap | None:
    binding = [cap for cap in caps if cap.max_score < points]
    return min(binding, key=lambda cap: cap.max_score, default=None)
