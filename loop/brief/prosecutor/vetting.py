"""Builds a rubric from what can be trusted of the prosecutor's proposal."""

from collections.abc import Sequence
from decimal import Decimal

from loop.brief.prosecutor.proposal import (
    FIELDS,
    Proposal,
    ProposedCap,
    ProposedCriterion,
    ProposedDeduction,
    numbers_in,
    points_in,
)
from loop.brief.quoted_checks import grounded_checks
from loop.checks.reading import as_check
from loop.rubric import validated
from loop.rubric.model import Cap, Criterion, Deduction, Dimension, Origin, Rubric
from loop.rubric.parse import aspects_of
from loop.rubric.scoring import HUNDRED, two_places
from loop.text.quotes import locate
from loop.values import Notice


def vetted_rubric(proposal: Proposal, request: str, *, reading: bool, unkept: str) -> Rubric:
    """Raises `BadInputError` as any unusable rubric does."""
    known = numbers_in(request) if reading else set()
    total = proposal.total if proposal.total in known else None
    mark = proposal.pass_mark if proposal.pass_mark in known else None
    deductions = [each for each in proposal.deductions if reading and _is_stated(each, request)]
    caps = [each for each in proposal.caps if reading and _is_stated(each, request)]

    points = [each.points or Decimal(0) for each in proposal.criteria]
    if not any(points) and (total or mark or deductions or caps or not reading):
        points = [Decimal(1)] * len(points)
    if any(points) and not (reading and set(points) & (points_in(request) | known - {1})):
        total = total or HUNDRED
        points = _shares_of(total, points)
    total = total or sum(points, Decimal(0)) or None
    if mark and total and proposal.pass_mark_is_percent:
        mark = two_places(total * mark / HUNDRED)

    criteria = [
        (each.dimension or each.name, _criterion(each, worth, request, reading=reading))
        for each, worth in zip(proposal.criteria, points, strict=True)
    ]
    rubric = Rubric(
        total=total,
        pass_mark=mark,
        dimensions=_dimensions(criteria),
        deductions=tuple(
            Deduction(name=each.quote, **each.model_dump(exclude={"quote"}))
            for each in deductions
            if each.field in FIELDS
        ),
        caps=tuple(
            Cap(name=each.quote, field="word_count", below=each.below, max_score=each.max_score)
            for each in caps
        ),
        checks=grounded_checks(proposal.checks, request),
        warnings=(Notice(code="figures_not_kept", values={"figures": unkept}),) if unkept else (),
        origin=Origin.PROSECUTOR,
    )
    return validated(rubric)


def _is_stated(rule: ProposedDeduction | ProposedCap, request: str) -> bool:
    # "A point for each typo" spells out neither of its ones.
    known = numbers_in(request) | {Decimal(0), Decimal(1)}
    figures = {value for _, value in rule if isinstance(value, Decimal)}
    return locate(rule.quote, request) is not None and figures <= known


def _shares_of(total: Decimal, weights: Sequence[Decimal]) -> list[Decimal]:
    whole = sum(map(abs, weights), Decimal(0))
    return [two_places(total * weight / whole) for weight in weights]


def _criterion(
    given: ProposedCriterion, points: Decimal, request: str, *, reading: bool
) -> Criterion:
    name, description = given.name.strip(), (given.description or "").strip()
    restates = given.restates if given.restates and locate(given.restates, request) else ""
    # Only the user's own words may become a check.
    own_words = description if locate(description, request) else ""
    return Criterion(
        id="",
        name=name,
        description=description,
        points=points,
        must_pass=(reading and bool(given.must_pass)) or not points,
        check=as_check(own_words) if own_words else None,
        aspects=aspects_of(name, description),
        restates=restates,
    )


def _dimensions(criteria: Sequence[tuple[str, Criterion]]) -> tuple[Dimension, ...]:
    groups: dict[str, list[Criterion]] = {}
    for name, criterion in criteria:
        groups.setdefault(name, []).append(criterion)
    return tuple(
        Dimension(
            name=name,
            points=sum((each.points for each in group), Decimal(0)),
            criteria=tuple(group),
        )
        for name, group in groups.items()
    )
