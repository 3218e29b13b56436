"""What every rubric must be before it is used, whoever wrote it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count

from loop.rubric.figures import shown
from loop.rubric.model import ASKED, Criterion, Dimension, Effect, Rubric
from loop.types import BadInputError, Notice

MAX_CRITERIA = 50
MAX_LEVELS = 12
MAX_POINTS = 100_000
MAX_RUBRIC_CHARACTERS = 50_000

_SAFE_ID = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,31}")
_ROUNDING = Decimal("0.005")


def check_size(text: str) -> None:
    if len(text) > MAX_RUBRIC_CHARACTERS:
        raise BadInputError("rubric_too_long", found=len(text), limit=MAX_RUBRIC_CHARACTERS)


def check_count(criteria: int) -> None:
    if criteria > MAX_CRITERIA:
        raise BadInputError("rubric_too_many_criteria", found=criteria, limit=MAX_CRITERIA)


def validated(rubric: Rubric) -> Rubric:
    """The rubric with usable ids and with warnings added; `BadInputError` if it cannot be used.

    Validating twice changes nothing more.
    """
    check_count(len(rubric.criteria) + len(rubric.rulings))
    if not rubric.criteria or not all(dimension.criteria for dimension in rubric.dimensions):
        raise BadInputError("rubric_empty")
    if not all(criterion.name.strip() for criterion in rubric.criteria):
        raise BadInputError("rubric_unnamed_criterion")
    total = rubric.total
    if total is None and any(dimension.points for dimension in rubric.dimensions):
        points = [dimension.points for dimension in rubric.dimensions]
        total = max(points) if rubric.mean else sum(points, Decimal(0))
    warnings = list(rubric.warnings)
    if total is not None:
        _check_points(rubric, total)
        _check_rules(rubric, total)
        _check_rulings_and_grades(rubric, total)
        warnings += [each for each in _disagreements(rubric, total) if each not in warnings]
    ids = iter(_ids(rubric.criteria))
    dimensions = tuple(_completed(each, ids, checklist=total is None) for each in rubric.dimensions)
    return rubric.model_copy(
        update={
            "total": total,
            "pass_mark": None if total is None else rubric.pass_mark,
            "dimensions": dimensions,
            "ratings": dict(sorted(rubric.ratings.items(), key=lambda rating: -rating[1])),
            "letters": tuple(sorted(rubric.letters, key=lambda letter: -letter.least)),
            "warnings": tuple(warnings),
        }
    )


def _completed(dimension: Dimension, ids: Iterator[str], *, checklist: bool) -> Dimension:
    criteria = tuple(
        each.model_copy(update={"id": next(ids), "must_pass": each.must_pass or checklist})
        for each in dimension.criteria
    )
    return dimension.model_copy(update={"criteria": criteria})


def _ids(criteria: Sequence[Criterion]) -> list[str]:
    own = [each.id if _SAFE_ID.fullmatch(each.id) else "" for each in criteria]
    ids: list[str] = []
    for position, wanted in enumerate(own, 1):
        if not wanted or wanted.lower() == ASKED or wanted in ids:
            wanted = next(f"c{n}" for n in count(position) if f"c{n}" not in own + ids)
        ids.append(wanted)
    return ids


def _positive(name: str, points: Decimal) -> None:
    if abs(points) > MAX_POINTS:
        raise BadInputError("rubric_points_too_large", name=name[:60], limit=MAX_POINTS)
    if points <= 0:
        raise BadInputError("rubric_points_not_positive", name=name[:60], points=shown(points))


def _check_points(rubric: Rubric, total: Decimal) -> None:
    for dimension in rubric.dimensions:
        for criterion in dimension.criteria:
            if criterion.points or not criterion.must_pass:
                _positive(criterion.name, criterion.points)
            _check_levels(criterion)
        weights = sum((criterion.points for criterion in dimension.criteria), Decimal(0))
        if dimension.points or weights:
            _positive(dimension.name, dimension.points)
            _positive(dimension.name, weights)
        if dimension.weight is not None:
            _positive(dimension.name, dimension.weight)
    if not 0 < total <= MAX_POINTS or not any(each.points for each in rubric.dimensions):
        raise BadInputError("rubric_bad_total", limit=MAX_POINTS)


def _check_levels(criterion: Criterion) -> None:
    levels = criterion.levels
    if len(levels) > MAX_LEVELS:
        raise BadInputError("rubric_too_many_levels", name=criterion.name, limit=MAX_LEVELS)
    top = criterion.points or MAX_POINTS
    distinct = len({level.name for level in levels}) == len(levels)
    if not distinct or not all(0 <= level.low <= level.high <= top for level in levels):
        raise BadInputError("rubric_bad_levels", name=criterion.name)


def _check_rules(rubric: Rubric, total: Decimal) -> None:
    if rubric.pass_mark is not None and not 0 <= rubric.pass_mark <= total:
        mark = shown(rubric.pass_mark) if abs(rubric.pass_mark) <= MAX_POINTS else "…"
        raise BadInputError("rubric_bad_pass_mark", pass_mark=mark, total=shown(total))
    if len(rubric.ratings) < 2 or not all(0 <= each <= 100 for each in rubric.ratings.values()):
        raise BadInputError("rubric_bad_ratings")
    for deduction in rubric.deductions:
        for figure in (deduction.deduct, deduction.per, deduction.max_deduction):
            if figure is not None:
                _positive(deduction.name, figure)
    for cap in rubric.caps:
        if not 0 <= cap.max_score <= total:
            raise BadInputError("rubric_bad_cap", name=cap.name, total=shown(total))


def _check_rulings_and_grades(rubric: Rubric, total: Decimal) -> None:
    for ruling in rubric.rulings:
        if ruling.effect is not Effect.CAP:
            _positive(ruling.name, ruling.points)
        if not 0 <= (ruling.least or 0) <= ruling.points <= total:
            raise BadInputError("rubric_bad_rule", name=ruling.name, total=shown(total))
    for letter in rubric.letters:
        if not 0 <= letter.least <= total:
            raise BadInputError("rubric_bad_rule", name=letter.name, total=shown(total))
    if rubric.rounding and not 0 < rubric.rounding.step <= total:
        raise BadInputError("rubric_bad_rounding", total=shown(total))


def _disagreements(rubric: Rubric, total: Decimal) -> Iterator[Notice]:
    points = [each.points for each in rubric.dimensions]
    if rubric.mean and set(points) - {0, total}:
        yield Notice(code="rubric_mean_rescaled", values={"total": shown(total)})
    if not rubric.mean and (figures := _mismatch(points, total)):
        yield Notice(code="rubric_total_disagrees", values=dict(figures))
    for dimension in rubric.dimensions:
        if figures := _mismatch([each.points for each in dimension.criteria], dimension.points):
            yield Notice(code="rubric_parts_disagree", values={"name": dimension.name, **figures})


def _mismatch(parts: list[Decimal], stated: Decimal) -> dict[str, str]:
    found = sum(parts, Decimal(0))
    if abs(found - stated) <= _ROUNDING * len(parts):
        return {}
    addends = " + ".join(shown(part) for part in parts if part)
    return {"parts": addends, "found": shown(found), "stated": shown(stated)}
