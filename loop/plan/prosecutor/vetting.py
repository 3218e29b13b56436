"""Builds a rubric from what can be trusted of the prosecutor's proposal."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from loop.checks.kinds import Check
from loop.checks.reading import as_check
from loop.plan.limits import OMITS, ReadLimit, vetted_check
from loop.plan.prosecutor.figures import points_in
from loop.plan.prosecutor.levels import assumption, levels_for, top_of
from loop.plan.prosecutor.proposal import Proposal, ProposedCheck, ProposedCriterion
from loop.plan.prosecutor.rules import with_rules
from loop.rubric import validated
from loop.rubric.figures import figures_in, shown
from loop.rubric.model import Criterion, Dimension, Origin, Rubric
from loop.rubric.parse import aspects_of
from loop.rubric.parse.levels import with_shared_bands
from loop.rubric.scoring import HUNDRED, two_places
from loop.text.quotes import locate
from loop.types import Notice


def vetted_rubric(proposal: Proposal, request: str, *, reading: bool, unkept: str) -> Rubric:
    """Raises `BadInputError` as any unusable rubric does."""
    known = figures_in(request) if reading else set()
    total = proposal.total if proposal.total in known else None
    given = [_on_its_own_scale(each) if proposal.mean else each for each in proposal.criteria]
    points = [each.points or top_of(each.levels) for each in given]
    warnings = [Notice(code="figures_not_kept", values={"figures": unkept})] if unkept else []

    if not reading:
        total, points = HUNDRED, _shares_of(HUNDRED, points)
    elif _needs_points(proposal, points, request):
        total = total or HUNDRED
        points = [total] * len(points) if proposal.mean else _shares_of(total, points)
        figures = ", ".join(shown(each) for each in points if each)
        warnings = warnings or [Notice(code="rubric_points_assumed", values={"points": figures})]
    mean = bool(reading and proposal.mean and any(points))
    pairs = list(zip(given, points, strict=True))
    warnings += filter(None, (assumption(worth, each.levels) for each, worth in pairs))
    own = [criterion_of(each, worth, request, reading) for each, worth in pairs]
    criteria = [(each, with_shared_bands(made, own)) for each, made in zip(given, own, strict=True)]

    rubric = Rubric(
        name=proposal.name.strip(),
        description=proposal.description.strip(),
        total=total or (max(points) if mean else sum(points, Decimal(0))) or None,
        mean=mean,
        dimensions=_dimensions(criteria, mean),
        checks=tuple(filter(None, (_check(each, request) for each in proposal.checks))),
        warnings=distinct(warnings),
        origin=Origin.PROSECUTOR,
    )
    return validated(with_rules(rubric, proposal, request) if reading else rubric)


def distinct(warnings: Iterable[Notice]) -> tuple[Notice, ...]:
    return tuple({each.model_dump_json(): each for each in warnings}.values())


def _check(proposed: ProposedCheck, request: str) -> Check | None:
    forbids = proposed.kind == "contains" and proposed.max == 0
    fields = proposed.model_dump(exclude_none=True) | ({"kind": OMITS} if forbids else {})
    return vetted_check(ReadLimit.model_validate(fields), request)


def _on_its_own_scale(given: ProposedCriterion) -> ProposedCriterion:
    """In a mean, "50%" beside bands 0 to 9 is a weight, and the criterion is out of 9."""
    top = top_of(given.levels)
    if not top or given.points in (None, top):
        return given
    return given.model_copy(update={"points": top, "weight": given.weight or given.points})


def _needs_points(proposal: Proposal, points: Sequence[Decimal], text: str) -> bool:
    """Whether the text gives only proportions, or rules about a score but no points."""
    known = figures_in(text)
    if any(points):
        has_scale = any(top_of(each.levels) for each in proposal.criteria)
        return not (has_scale or set(points) & (points_in(text) | known - {1}))
    quotes = [
        rule.quote
        for rules in (proposal.deductions, proposal.caps, proposal.rulings)
        for rule in rules
    ]
    marks = {proposal.total, proposal.pass_mark, *(letter.least for letter in proposal.letters)}
    return bool(marks & known - {0}) or any(locate(quote, text) for quote in quotes)


def _shares_of(total: Decimal, weights: Sequence[Decimal]) -> list[Decimal]:
    weights = weights if any(weights) else [Decimal(1)] * len(weights)
    whole = sum(map(abs, weights), Decimal(0))
    return [two_places(total * weight / whole) for weight in weights]


def criterion_of(
    given: ProposedCriterion, points: Decimal, request: str, reading: bool
) -> Criterion:
    name, description = given.name.strip(), given.description.strip()
    restates = given.restates if given.restates and locate(given.restates, request) else ""
    levels = levels_for(points, given.levels)
    # Only the user's own words may become a check.
    own_words = description if locate(description, request) and not levels else ""
    return Criterion(
        id="",
        name=name,
        description=description,
        points=points,
        levels=levels,
        must_pass=(reading and bool(given.must_pass)) or not points,
        check=as_check(own_words) if own_words else None,
        aspects=() if levels else aspects_of(name, description),
        restates=restates,
    )


def _dimensions(
    criteria: Sequence[tuple[ProposedCriterion, Criterion]], mean: bool
) -> tuple[Dimension, ...]:
    """In a mean each criterion stands alone, since a group's points would be a sum."""
    if mean:
        weighted = all(given.weight for given, each in criteria if each.points)
        return tuple(
            Dimension(
                name=each.name,
                points=each.points,
                weight=given.weight if weighted else None,
                criteria=(each,),
            )
            for given, each in criteria
        )
    groups: dict[str, list[Criterion]] = {}
    for given, criterion in criteria:
        groups.setdefault(given.dimension or criterion.name, []).append(criterion)
    return tuple(
        Dimension(
            name=name,
            points=sum((each.points for each in group), Decimal(0)),
            criteria=tuple(group),
        )
        for name, group in groups.items()
    )
