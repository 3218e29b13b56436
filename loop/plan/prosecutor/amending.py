"""Changes a rubric as its owner says in words: "it's the mean, out of 9".

The model names only what changes, so that all else stays word for word.
"""

from collections.abc import Iterator
from decimal import Decimal

from loop.calls import Calls
from loop.model.base import Failure, ModelError
from loop.plan.prosecutor.figures import invented, listed
from loop.plan.prosecutor.levels import assumption, levels_for, top_of
from loop.plan.prosecutor.proposal import (
    Amendment,
    Proposal,
    ProposedCriterion,
    ProposedLevel,
)
from loop.plan.prosecutor.rules import NOT_APPLIED, with_rules
from loop.plan.prosecutor.vetting import criterion_of, distinct
from loop.rubric import validated
from loop.rubric.figures import figures_in, rounded, shown
from loop.rubric.model import Cap, Criterion, Deduction, Dimension, Rubric, Ruling
from loop.types import BadInputError, Notice

# These are worked out again, or were about a reading that the user has now seen.
_OUTDATED = {
    "rubric_total_disagrees",
    "rubric_parts_disagree",
    "rubric_mean_rescaled",
    "rubric_points_assumed",
    "figures_not_kept",
}


async def amend(calls: Calls, rubric: Rubric, words: str) -> Rubric:
    """Raises `BadInputError` if the words change nothing that can be verified, or `ModelError`."""
    prompts = calls.options.prompts
    case = prompts.render(
        "prosecutor_amend_case.md",
        rubric=rubric,
        rules=_rules(rubric),
        unapplied=_unapplied(rubric),
        words=words,
    )
    instructions = prompts.render("prosecutor_amend.md")
    changes = await calls.ask_for(Amendment, "amend", "prosecutor", instructions, case)
    if isinstance(changes, Failure):
        raise ModelError(changes)
    return amended(rubric, changes, words)


def amended(rubric: Rubric, changes: Proposal, words: str) -> Rubric:
    _check_figures(rubric, changes, words)
    mean = rubric.mean if changes.mean is None else changes.mean
    dimensions = tuple(_dimensions(rubric, changes, words, mean))
    total = changes.total or _total(rubric, dimensions, mean)
    warnings = [each for each in rubric.warnings if each.code not in _OUTDATED]
    dropped = [each for key, each in _unapplied(rubric).items() if key in changes.remove]
    warnings = [each for each in warnings if each not in dropped]
    worth = {each.id: each.points for dimension in dimensions for each in dimension.criteria}
    warnings += filter(
        None,
        (
            assumption(worth.get(c.id, c.points or top_of(c.levels)), c.levels)
            for c in changes.criteria
        ),
    )
    kept = [rule for key, rule in _rules(rubric).items() if key not in changes.remove]
    fields: dict[str, object] = {
        "dimensions": dimensions,
        "total": total,
        "mean": mean,
        "deductions": tuple(each for each in kept if isinstance(each, Deduction)),
        "caps": tuple(each for each in kept if isinstance(each, Cap)),
        "rulings": tuple(each for each in kept if isinstance(each, Ruling)),
    }
    if total and rubric.total and total != rubric.total and (rubric.pass_mark or rubric.letters):
        fields |= _marks_in_proportion(rubric, total / rubric.total)
        if (rubric.pass_mark and not changes.pass_mark) or (rubric.letters and not changes.letters):
            warnings.append(Notice(code="rubric_marks_rescaled", values={"total": shown(total)}))
    nothing = {"pass_mark": None, "rounding": None, "letters": ()}
    fields |= {name: value for name, value in nothing.items() if name in changes.remove}
    changed = rubric.model_copy(update=fields | {"warnings": distinct(warnings)})
    # A rule that is changed keeps those of its figures and words that the user does not repeat.
    earlier = [rule.name for key, rule in _rules(rubric).items() if key in changes.remove]
    said = "\n".join([words, *earlier, *(str(each.values["rule"]) for each in dropped)])
    changed = validated(with_rules(changed, changes, said, amending=True))
    if refused := [w for w in changed.warnings if w.code == NOT_APPLIED and w not in warnings]:
        raise BadInputError("rubric_rule_not_added", **refused[0].values)
    if not dropped and changed.model_copy(update={"warnings": rubric.warnings}) == rubric:
        raise BadInputError("rubric_unchanged")
    return changed


def _rules(rubric: Rubric) -> dict[str, Deduction | Cap | Ruling]:
    rules: tuple[Deduction | Cap | Ruling, ...] = (
        *rubric.deductions,
        *rubric.caps,
        *rubric.rulings,
    )
    return {f"rule.{number}": rule for number, rule in enumerate(rules, 1)}


def _unapplied(rubric: Rubric) -> dict[str, Notice]:
    found = [each for each in rubric.warnings if each.code == NOT_APPLIED]
    return {f"unapplied.{number}": each for number, each in enumerate(found, 1)}


def _check_figures(rubric: Rubric, changes: Proposal, words: str) -> None:
    """Each stands in the words or in the rubric, or is twice or half of one that does."""
    own = {each.points for each in rubric.criteria} | {rubric.total or Decimal(0)}
    known = figures_in(words) | own | {each * 2 for each in own} | {each / 2 for each in own}
    known |= {Decimal(1), Decimal(2), *(each.weight or Decimal(1) for each in rubric.dimensions)}
    known |= {end for c in rubric.criteria for level in c.levels for end in (level.low, level.high)}
    points = {each.points for each in changes.criteria if each.points}
    if unknown := invented(changes, known) | (points - known):
        raise BadInputError("figures_not_said", figures=listed(unknown))


def _dimensions(rubric: Rubric, changes: Proposal, words: str, mean: bool) -> Iterator[Dimension]:
    ids = {each.id for each in rubric.criteria}
    by_id = {each.id: each for each in changes.criteria}
    for dimension in rubric.dimensions:
        criteria = tuple(
            _changed(each, by_id[each.id], words) if each.id in by_id else each
            for each in dimension.criteria
            if each.id not in changes.remove
        )
        weights = [by_id[each.id].weight for each in criteria if each.id in by_id]
        weight = next(filter(None, weights), dimension.weight) if mean else None
        fields: dict[str, object] = {"criteria": criteria, "weight": weight}
        if [each.points for each in criteria] != [each.points for each in dimension.criteria]:
            fields["points"] = sum((each.points for each in criteria), Decimal(0))
        if criteria and [each.name for each in dimension.criteria] == [dimension.name]:
            fields["name"] = criteria[0].name
        if criteria:
            yield dimension.model_copy(update=fields)
    for given in changes.criteria:
        if given.id not in ids:
            added = criterion_of(given, given.points or top_of(given.levels), words, reading=True)
            weight = given.weight if mean else None
            yield Dimension(name=added.name, points=added.points, weight=weight, criteria=(added,))


def _changed(criterion: Criterion, given: ProposedCriterion, words: str) -> Criterion:
    points = given.points or top_of(given.levels) or criterion.points
    levels = given.levels or [
        ProposedLevel(**level.model_dump(exclude_none=True)) for level in criterion.levels
    ]
    # One without points was must-pass only for want of them.
    must_pass = criterion.must_pass and (bool(criterion.points) or not points)
    fields: dict[str, object] = {
        "name": given.name.strip() or criterion.name,
        "points": points,
        "levels": levels_for(points, levels),
        "must_pass": must_pass if given.must_pass is None else given.must_pass or not points,
    }
    if given.description and given.description != criterion.description:
        anew = criterion_of(given, points, words, reading=True)
        fields |= {"description": anew.description, "check": anew.check, "restates": ""}
    return criterion.model_copy(update=fields)


def _total(rubric: Rubric, dimensions: tuple[Dimension, ...], mean: bool) -> Decimal | None:
    points = [each.points for each in dimensions if each.points]
    if mean == rubric.mean and points == [each.points for each in rubric.dimensions if each.points]:
        return rubric.total
    return (max(points) if mean else sum(points, Decimal(0))) if points else None


def _marks_in_proportion(rubric: Rubric, ratio: Decimal) -> dict[str, object]:
    letters = [
        each.model_copy(update={"least": rounded(each.least * ratio)}) for each in rubric.letters
    ]
    return {
        "pass_mark": rubric.pass_mark and rounded(rubric.pass_mark * ratio),
        "letters": tuple(letters),
    }
