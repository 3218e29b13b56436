"""Compares the figures of a proposal with those of the user's text, in both directions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal

from loop.plan.prosecutor.proposal import Proposal, ProposedCriterion
from loop.rubric.figures import DIGITS, HAN, PERCENT, POINTS, figures_in, half_width, number, shown
from loop.types import Frozen

# Not 十分 before an adjective, which means "very".
_POINTS = re.compile(rf"({DIGITS}) ?(?:{POINTS}|{PERCENT})|({HAN})分(?![一-鿿])", re.IGNORECASE)


def points_in(text: str) -> set[Decimal]:
    return {number(digits or han) for digits, han in _POINTS.findall(half_width(text))}


def unkept_figures(proposal: Proposal, text: str) -> str:
    """The user's points that the proposal lost, and any that it put in their place."""
    stated = points_in(text)
    # The figures of a rubric that was not chosen are rightly left out.
    kept = {*_figures(proposal), *_sums(proposal), *_in_level_names(proposal)}
    lost = set() if proposal.alternatives else stated - kept
    made_up = invented(proposal, figures_in(text))
    points = [each.points for each in proposal.criteria if each.points]
    # Points that add up to the total may be the user's proportions, or "the rest", worked out.
    if stated and sum(points) != (proposal.total or 100):
        made_up |= set(points) - figures_in(text) - {_top(each) for each in proposal.criteria}
    return listed(lost | made_up)


def invented(proposal: Proposal, known: set[Decimal]) -> set[Decimal]:
    """The marks, weights, levels and letters that neither stand in the text nor follow from it."""
    marks = {proposal.pass_mark, proposal.total} - {Decimal(100), *_sums(proposal)}
    figures = marks | {letter.least for letter in proposal.letters}
    for criterion in proposal.criteria:
        figures.add(criterion.weight)
        for level in criterion.levels:
            # A scale of 0 to 9 has a step 8, even where only 9 and 7 are described.
            if level.description or level.high == _top(criterion):
                figures |= {level.low, level.high}
    return {each for each in figures if each and each not in known}


def listed(figures: set[Decimal]) -> str:
    return ", ".join(shown(each) for each in sorted(figures))


def _in_level_names(proposal: Proposal) -> set[Decimal]:
    """A column "tier 1 points" gives no single point."""
    return figures_in(" ".join(level.name for c in proposal.criteria for level in c.levels))


def _top(criterion: ProposedCriterion) -> Decimal:
    return max((level.high or Decimal(0) for level in criterion.levels), default=Decimal(0))


def _sums(proposal: Proposal) -> list[Decimal]:
    sums: defaultdict[str | None, Decimal] = defaultdict(Decimal)
    for criterion in proposal.criteria:
        sums[criterion.dimension] += criterion.points or _top(criterion)
    return [*sums.values(), sum(sums.values(), Decimal(0))]


def _figures(part: Frozen) -> Iterator[Decimal]:
    """All that it holds at any depth, and those in the words that the judge or the user sees."""
    for name, value in part:
        for each in value if isinstance(value, tuple) else (value,):
            if isinstance(each, Decimal):
                yield abs(each)
            elif isinstance(each, Frozen):
                yield from _figures(each)
            elif each and name in {"description", "unplaced"}:
                yield from figures_in(each)
