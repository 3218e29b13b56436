"""Tells a criterion's levels (one of which is earned) from its parts (which add up)."""

from collections.abc import Sequence
from itertools import pairwise

from loop.rubric.figures import length_in_words, rounded, shown
from loop.rubric.model import Criterion, Level
from loop.rubric.parse.sketch import DoubtError, Item, Worth
from loop.rubric.parse.vocabulary import LEVEL_NAME, STANDARD_LEVEL

_MAX_NAME_WORDS = 3


def is_named_level(item: Item) -> bool:
    return bool(item.worth and LEVEL_NAME.fullmatch(item.name))


def are_levels(items: Sequence[Item], parent: Worth | None = None) -> bool:
    worths = [item.worth for item in items if item.worth]
    points = [worth.points for worth in worths]
    if len(worths) < 2 or len(worths) < len(items) or not is_ladder(items):
        return False
    if all(map(is_named_level, items)) or (parent and max(points) == parent.points):
        return True
    ordered = sorted(worths, key=lambda worth: worth.points)
    return any(worth.low is not None for worth in worths) and all(
        (upper.points if upper.low is None else upper.low) >= lower.points
        for lower, upper in pairwise(ordered)
    )


def is_ladder(items: Sequence[Item]) -> bool:
    """Whether the points only rise, or only fall."""
    steps = [after.points - before.points for before, after in pairwise(items)]
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)


def counts_down(items: Sequence[Item]) -> bool:
    """Whether the first and the last are as far apart as in 4, 3, 2, 1, or the reverse."""
    return len(items) > 2 and abs(items[0].points - items[-1].points) == len(items) - 1


def give_levels(criterion: Item, rungs: Sequence[Item]) -> None:
    """Levels on another scale than the criterion's points (1 to 4, for 30%) are scaled to them."""
    top = max(rung.points for rung in rungs)
    if top <= 0:
        raise DoubtError(f"levels worth nothing: {criterion.name}")
    criterion.worth = criterion.worth or Worth(top)
    scale = criterion.points / top
    standard = min((r.points for r in rungs if STANDARD_LEVEL.fullmatch(r.name)), default=None)
    levels = []
    for rung in sorted(rungs, key=lambda rung: -rung.points):
        low = rung.points if rung.worth is None or rung.worth.low is None else rung.worth.low
        name, description = rung.name, "\n".join(rung.text.removeprefix(rung.name).splitlines())
        if not name or length_in_words(name) > _MAX_NAME_WORDS:
            name, description = shown(rung.points), rung.text
        levels.append(
            Level(
                name=name,
                description=description.strip(": \n"),
                low=rounded(low * scale),
                high=rounded(rung.points * scale),
                meets=None if standard is None else rung.points >= standard,
            )
        )
    criterion.levels = tuple(levels)


def with_shared_bands(criterion: Criterion, criteria: Sequence[Criterion]) -> Criterion:
    """Exams print their bands once or twice, and mean them for each part that is worth as much.

    Without them a part of 20 points could earn only 20, 15, 10 or 0.
    """
    if criterion.levels or criterion.check or criterion.aspects:
        return criterion
    scales = {
        tuple(level.model_copy(update={"description": ""}) for level in each.levels)
        for each in criteria
        if each.points == criterion.points and any(level.low < level.high for level in each.levels)
    }
    return criterion.model_copy(update={"levels": scales.pop()}) if len(scales) == 1 else criterion
