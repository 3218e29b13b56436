"""The one model that every shape of rubric is read into, and the checks that a rubric holds."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import StrEnum
from itertools import count
from string import digits
from typing import Literal

from loop.checks.kinds import Check, Count, Form
from loop.types import Fault, Frozen, Notice

ASKED = "asked"
"""The id of the unscored must-pass criterion "does what was asked"; catalogues word its name."""


DEMAND = "demand"
"""Begins the id of a criterion that is one of the request's own demands."""
ONCE = "once"
"""Begins the id of a demand on one change, such as "shorter", which later versions are free of."""
FREE_VERSE = "free verse"
"""The form of a poem that code does not scan."""
ALL_B_PERCENT = 75
DEFAULT_PASS_PERCENT = 80


class Level(Frozen):
    """A rating that a criterion can get, worth `high` points, or `low` to `high` as a band.

    For a criterion without points, the figures only rank its levels.
    """

    name: str
    description: str = ""
    low: Decimal
    high: Decimal
    meets: bool | None = None
    """Whether it reaches the standard. None where the rubric does not say."""


class Criterion(Frozen):
    id: str
    name: str
    description: str = ""
    points: Decimal = Decimal(0)
    """Its weight within its dimension; 0 for an unscored one."""
    must_pass: bool = False
    levels: tuple[Level, ...] = ()
    """Its own levels, best first, in its own points. Empty: the rubric's `ratings` apply."""
    check: Check | None = None
    """Set where this check says all that the criterion says, so that code scores it."""
    aspects: tuple[str, ...] = ()
    """The sides of verse form (structure, tone, rhyme, metre) that it is wholly about.

    Code scores it whenever the draft is in a fixed form that has them; otherwise the judge does.
    """
    restates: str = ""
    """The user's vague words, where the prosecutor made them concrete."""
    guide: str = ""
    """For the judge: what A, B, C and D look like."""


class Dimension(Frozen):
    """A group of criteria. An item of a flat rubric is a dimension with one criterion."""

    name: str
    description: str = ""
    points: Decimal = Decimal(0)
    weight: Decimal | None = None
    """Its share of a weighted mean, where that is not its points."""
    criteria: tuple[Criterion, ...]


class Deduction(Frozen):
    """Points taken off for a metadata field: `word_count`, `has_title`, `typo_count` or another.

    A true-or-false field loses `deduct` when false. A number loses `deduct` for each full `per`
    below `min` or above `max`; with neither, above zero. Without `per` it is lost once.
    """

    name: str
    field: str
    deduct: Decimal
    per: Decimal | None = None
    min: Decimal | None = None
    max: Decimal | None = None
    max_deduction: Decimal | None = None
    of_score: bool | None = None
    """Set where `deduct` and `max_deduction` are percentages of the points earned."""


class Cap(Frozen):
    """The score is at most `max_score` while the field is under `below` (false counts as 0)."""

    name: str
    field: str
    below: Decimal
    max_score: Decimal


class Effect(StrEnum):
    PENALTY = "penalty"
    BONUS = "bonus"
    CAP = "cap"


class Ruling(Frozen):
    """A rule that only a reader can apply, and so the judge decides: 套作, or extra credit.

    A penalty or a bonus is worth `points`, or from `least` up to that. A cap allows `points`.
    """

    name: str
    effect: Effect
    points: Decimal
    least: Decimal | None = None


class Rounding(Frozen):
    step: Decimal
    direction: Literal["nearest", "down", "up"] = "nearest"


class Letter(Frozen):
    """A name for the scores from `least` points up to the next letter's."""

    name: str
    least: Decimal


class Origin(StrEnum):
    CODE = "code"
    PROSECUTOR = "prosecutor"
    BUILT_IN = "built_in"


# A judge who shrugs B at everything must not clear the default mark of 80%.
DEFAULT_RATINGS = {"A": Decimal(100), "B": Decimal(75), "C": Decimal(50), "D": Decimal(0)}


class Rubric(Frozen):
    name: str = ""
    description: str = ""
    """What it says of the whole text, outside any criterion. Writer and judge are shown it."""
    total: Decimal | None = None
    """None for a checklist without points, where every criterion is must-pass."""
    pass_mark: Decimal | None = None
    """In points, and only if stated: the loop supplies its own default."""
    dimensions: tuple[Dimension, ...] = ()
    ratings: dict[str, Decimal] = DEFAULT_RATINGS
    """Percent for each rating, best first, for criteria without levels of their own."""
    deductions: tuple[Deduction, ...] = ()
    caps: tuple[Cap, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    mean: bool = False
    """Whether the score is the mean of the dimensions, each on its own scale, and not their sum."""
    rounding: Rounding | None = None
    letters: tuple[Letter, ...] = ()
    """Best first."""
    checks: tuple[Check, ...] = ()
    """Limits on the whole text, besides those that belong to a criterion."""
    warnings: tuple[Notice, ...] = ()
    origin: Origin = Origin.CODE
    unchecked: str = ""
    """A form that was asked for, or a part of one, that code cannot scan."""
    kept_faults: tuple[Fault, ...] = ()
    """Departures from the form that the poet means."""
    own_poem: bool = False
    """The piece is the user's own, so its loose rhymes are advice."""

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(each for dimension in self.dimensions for each in dimension.criteria)

    @property
    def scored_fields(self) -> set[str]:
        """The metadata that its deductions and caps depend on."""
        return {rule.field for rule in self.deductions} | {cap.field for cap in self.caps}


PLAIN = Rubric(origin=Origin.BUILT_IN)
"""Ordinary chat's: once frozen, its one criterion is "does what was asked"."""


def with_warnings(rubric: Rubric, warnings: tuple[Notice, ...]) -> Rubric:
    return rubric.model_copy(update={"warnings": (*warnings, *rubric.warnings)})


def with_checks(rubric: Rubric, checks: Sequence[Check]) -> Rubric:
    """Add a request's checks. Its form, and its limit on a unit, replace the rubric's own."""
    own = {criterion.check for criterion in rubric.criteria}
    added = [check for check in checks if check not in own]
    replaced = {_subject(check) for check in added}
    kept = [check for check in rubric.checks if _subject(check) not in replaced]
    return rubric.model_copy(update={"checks": tuple(dict.fromkeys([*kept, *added]))})


def _subject(check: Check) -> object:
    if isinstance(check, Count):
        return check.unit, check.each, check.part
    return check.kind if check.kind in {"form", "language", "case", "acrostic"} else check


def is_plain(rubric: Rubric) -> bool:
    """Whether it holds the reply to nothing but what the request itself says."""
    return all(each.id == ASKED or is_demand(each) for each in rubric.criteria)


def is_demand(criterion: Criterion) -> bool:
    kind = criterion.id.rstrip(digits)
    return kind in {DEMAND, ONCE} and kind != criterion.id


def demands_of(rubric: Rubric) -> tuple[Criterion, ...]:
    """The demands that last as long as their piece, unless the user lifts them."""
    return tuple(each for each in rubric.criteria if is_demand(each) and each.id.startswith(DEMAND))


def with_demands(rubric: Rubric, demands: Iterable[Criterion]) -> Rubric:
    """Add those of the demands that it lacks, each under a free id."""
    for demand in demands:
        if (demand.name, demand.check) not in {(each.name, each.check) for each in rubric.criteria}:
            ids = (f"{demand.id.rstrip(digits)}{number}" for number in count(1))
            taken = {each.id for each in rubric.criteria}
            added = demand.model_copy(update={"id": next(n for n in ids if n not in taken)})
            dimensions = (*rubric.dimensions, Dimension(name=added.name, criteria=(added,)))
            rubric = rubric.model_copy(update={"dimensions": dimensions})
    return rubric


def is_gated(rubric: Rubric) -> bool:
    """Whether it is a built-in one rated A to D, which passes only with a B on every criterion."""
    lettered = not any(each.levels for each in rubric.criteria)
    return rubric.origin is Origin.BUILT_IN and bool(rubric.total) and lettered


def without(rubric: Rubric, unwanted: Callable[[Criterion], bool]) -> Rubric:
    """Leaves out each dimension that holds only such criteria."""
    kept = tuple(each for each in rubric.dimensions if not all(map(unwanted, each.criteria)))
    return rubric.model_copy(update={"dimensions": kept})


def form_check(rubric: Rubric) -> Form | None:
    return next((check for check in _checks(rubric) if isinstance(check, Form)), None)


def form_of(rubric: Rubric) -> str | None:
    return form.name if (form := form_check(rubric)) else None


def limits_of(rubric: Rubric) -> tuple[Check, ...]:
    """Every check but the form."""
    return tuple(dict.fromkeys(check for check in _checks(rubric) if not isinstance(check, Form)))


def _checks(rubric: Rubric) -> Iterable[Check]:
    return [*rubric.checks, *(each.check for each in rubric.criteria if each.check)]


def without_aspect(rubric: Rubric, aspect: str) -> Rubric:
    """For a form that does not want it. The criteria of craft share its points."""
    rest = without(rubric, lambda criterion: criterion.aspects == (aspect,))
    freed = sum(each.points for each in rubric.dimensions if each not in rest.dimensions)
    craft = [each for each in rest.dimensions if each.points and not each.criteria[0].aspects]
    if not freed or not craft:
        return rest

    def raised(dimension: Dimension) -> Dimension:
        points = {"points": dimension.points + Decimal(freed) / len(craft)}
        only = tuple(each.model_copy(update=points) for each in dimension.criteria)
        return dimension.model_copy(update=points | {"criteria": only})

    dimensions = tuple(raised(each) if each in craft else each for each in rest.dimensions)
    return rest.model_copy(update={"dimensions": dimensions})
