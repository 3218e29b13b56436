"""Gives a criterion the levels that the prosecutor read, in the criterion's own points."""

from collections.abc import Sequence
from decimal import Decimal

from loop.plan.prosecutor.proposal import ProposedLevel
from loop.rubric.figures import rounded, shown
from loop.rubric.model import DEFAULT_RATINGS, Level
from loop.rubric.scoring import HUNDRED, MET_PERCENT
from loop.types import Notice


def top_of(levels: Sequence[ProposedLevel]) -> Decimal:
    return max((_band(level)[1] for level in levels), default=Decimal(0))


def levels_for(points: Decimal, given: Sequence[ProposedLevel]) -> tuple[Level, ...]:
    """Best first. Those on another scale are scaled, and those without figures are spaced."""
    if not _is_scale(given):
        return ()
    top = top_of(given)
    bands = [_band(level) for level in given] if top else [(each, each) for each in _spaced(given)]
    scale = points / (top or HUNDRED) if points else Decimal(1)
    levels = [
        Level(
            name=level.name.strip() or "–".join(map(shown, sorted({low, high}))),
            description=level.description.strip(),
            low=rounded(low * scale),
            high=rounded(high * scale),
            meets=level.meets if any(each.meets for each in given) else None,
        )
        for level, (low, high) in zip(given, bands, strict=True)
    ]
    return tuple(sorted(levels, key=lambda level: -level.high))


def assumption(points: Decimal, given: Sequence[ProposedLevel]) -> Notice | None:
    """What `levels_for` had to supply, for the user to be told."""
    if not _is_scale(given) or not points or top_of(given) == points:
        return None
    return Notice(code="rubric_levels_scaled" if top_of(given) else "rubric_levels_spaced")


def _is_scale(given: Sequence[ProposedLevel]) -> bool:
    """One level is enough if it is a range, within which the judge picks the points."""
    return len(given) > 1 or any(low < high for low, high in map(_band, given))


def _band(level: ProposedLevel) -> tuple[Decimal, Decimal]:
    figures = [each for each in (level.low, level.high) if each is not None] or [Decimal(0)]
    return min(figures), max(figures)


def _spaced(given: Sequence[ProposedLevel]) -> list[Decimal]:
    """As A to D are: levels that meet the standard from 100% to 75%, the others from 50% to 0."""
    meeting = min(max(sum(bool(level.meets) for level in given), 1), len(given) - 1)
    above = _steps(HUNDRED, MET_PERCENT, meeting)
    return above + _steps(Decimal(0), DEFAULT_RATINGS["C"], len(given) - meeting)[::-1]


def _steps(first: Decimal, last: Decimal, count: int) -> list[Decimal]:
    return [first + (last - first) * step / max(count - 1, 1) for step in range(count)]
