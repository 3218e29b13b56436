"""Keeps the proposed rules about the score that quote the user's words and use their figures."""

import re
from decimal import Decimal

from loop.plan.prosecutor.proposal import (
    Proposal,
    ProposedCap,
    ProposedDeduction,
    ProposedRounding,
    ProposedRuling,
)
from loop.rubric.figures import figures_in, rounded
from loop.rubric.model import Cap, Deduction, Effect, Letter, Rounding, Rubric, Ruling
from loop.rubric.scoring import HUNDRED, two_places
from loop.text.quotes import verified
from loop.types import Notice

NOT_APPLIED = "rubric_rule_not_applied"

_Rule = ProposedDeduction | ProposedCap | ProposedRuling | ProposedRounding
# "A point for each typo" spells out neither of its ones, nor "half bands" its step.
_UNSPOKEN = {Decimal(0), Decimal(1), Decimal("0.5")}


def with_rules(rubric: Rubric, proposal: Proposal, text: str, *, amending: bool = False) -> Rubric:
    """Add to the rubric's own. A rule in the text that cannot be kept becomes a warning.

    One that is not in the text was made up, and is dropped. When `amending`, it gets a warning too.
    """
    known, total = figures_in(text) | _UNSPOKEN, rubric.total
    unplaced = list(proposal.unplaced)

    def holds(rule: _Rule) -> bool:
        figures = {abs(value) for _, value in rule if isinstance(value, Decimal)}
        if total and verified(rule.quote, text) and figures <= known and not _lacks_limit(rule):
            return True
        unplaced.append(rule.quote)
        return False

    changes: dict[str, object] = {}
    deductions = [each for each in proposal.deductions if holds(each)]
    caps = [each for each in proposal.caps if holds(each)]
    rulings = [each for each in proposal.rulings if holds(each)]
    if (rounding := proposal.rounding) and holds(rounding):
        changes["rounding"] = Rounding(step=rounding.step, direction=rounding.direction)
    if total:
        changes |= _marks(proposal, total, known)
        changes["deductions"] = (*rubric.deductions, *(_deduction(d, total) for d in deductions))
        changes["caps"] = (*rubric.caps, *map(_cap, caps))
        changes["rulings"] = (*rubric.rulings, *(_ruling(each, total) for each in rulings))
    warnings = [
        Notice(code=NOT_APPLIED, values={"rule": quote})
        for quote in dict.fromkeys(unplaced)
        if verified(quote, text) or amending
    ]
    return rubric.model_copy(update=changes | {"warnings": (*rubric.warnings, *warnings)})


def _lacks_limit(rule: _Rule) -> bool:
    """Without one, "a point for each 50 words short" would count every word of the text."""
    if not isinstance(rule, ProposedDeduction):
        return False
    return _field(rule.field) == "word_count" and not (rule.min or rule.max)


def _marks(proposal: Proposal, total: Decimal, known: set[Decimal]) -> dict[str, object]:
    marks: dict[str, object] = {}
    if (mark := proposal.pass_mark) and mark in known:
        marks["pass_mark"] = (
            two_places(total * mark / HUNDRED) if proposal.pass_mark_is_percent else mark
        )
    if proposal.letters:
        unit = total / HUNDRED if proposal.letters_are_percent else 1
        marks["letters"] = tuple(
            Letter(name=each.name, least=rounded(each.least * unit)) for each in proposal.letters
        )
    return marks


def _deduction(given: ProposedDeduction, total: Decimal) -> Deduction:
    unit = total / HUNDRED if given.unit == "percent of total" else 1
    return Deduction(
        name=_name(given),
        field=_field(given.field),
        deduct=rounded(abs(given.deduct) * unit),
        per=given.per or None,
        min=given.min,
        max=given.max,
        max_deduction=rounded(abs(given.max_deduction) * unit) if given.max_deduction else None,
        of_score=given.unit == "percent of score" or None,
    )


def _cap(given: ProposedCap) -> Cap:
    field = _field(given.field)
    return Cap(name=_name(given), field=field, below=given.below, max_score=given.max_score)


def _ruling(given: ProposedRuling, total: Decimal) -> Ruling:
    """A penalty for each of something, with no stated limit, can take the whole score."""
    unit = total / HUNDRED if given.is_percent else 1
    most = total if given.points is None else min(rounded(abs(given.points) * unit), total)
    least = rounded(abs(given.least) * unit) if given.least else None
    is_range = given.effect is not Effect.CAP and given.least is not None and least != most
    return Ruling(
        name=_name(given),
        effect=given.effect,
        points=most,
        least=(least or min(most / 2, Decimal(1))) if is_range else None,
    )


def _name(rule: _Rule) -> str:
    return rule.quote.strip().rstrip("。.;；")


def _field(name: str) -> str:
    return "_".join(re.findall(r"\w+", name.lower()))
