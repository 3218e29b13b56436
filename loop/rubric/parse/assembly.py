"""Turns a reader's sketch into a rubric: weights, ids, and what code can measure."""

from collections.abc import Iterator
from decimal import Decimal

from loop.checks.kinds import Check
from loop.checks.reading import as_check, stated_limits
from loop.rubric.figures import rounded
from loop.rubric.model import DEFAULT_RATINGS, Criterion, Dimension, Level, Rubric
from loop.rubric.parse.aspects import aspects_of
from loop.rubric.parse.levels import with_shared_bands
from loop.rubric.parse.sketch import DoubtError, Item, Sketch
from loop.rubric.parse.vocabulary import NOTE, pattern
from loop.rubric.scoring import HUNDRED
from loop.rubric.validation import check_count, validated

# "Length: at most 50 words" limits the text. "Opening: at most 50 words" limits only a part.
_WHOLE_TEXT = pattern(
    r"(?:length|word (?:count|limit)|format(?:ting)?|form|brevity|concis\w+|title|language"
    r"|requirements?|字[数數]|篇幅|[长長]度|格式|[标標][题題]|[简簡][洁潔])(?:要求)?"
)
_PART = pattern(
    r"\b(?:intro\w*|opening|conclusion|ending|summary|abstract|dialogue|quot\w+|each|every)\b"
    r"|[开開][头頭]|[结結]尾|每|摘要|引[言用]"
)


def assemble(sketch: Sketch) -> Rubric:
    check_count(sum(len(list(_leaves(item))) for item in sketch.items))
    total = _total(sketch)
    if total is None and (sketch.pass_mark or sketch.deductions or sketch.caps or sketch.total):
        raise DoubtError("rules about points, but no points")
    in_percent = total is not None and _in_percent(sketch.items)
    scale = total / HUNDRED if total and in_percent else Decimal(1)
    dimensions = _sharing_bands([_dimension(item, scale) for item in sketch.items])
    pass_mark = None
    if sketch.pass_mark and total is not None:
        stated = sketch.pass_mark.points
        pass_mark = rounded(stated * total / HUNDRED if sketch.pass_mark.percent else stated)
    rubric = Rubric(
        name=sketch.name,
        description=sketch.description,
        total=total,
        pass_mark=pass_mark,
        dimensions=dimensions,
        ratings=sketch.ratings or DEFAULT_RATINGS,
        deductions=tuple(sketch.deductions),
        caps=tuple(sketch.caps),
        checks=tuple(dict.fromkeys(_limits(sketch.description, dimensions))),
        warnings=tuple(sketch.warnings),
    )
    return validated(rubric)


def _in_percent(items: list[Item]) -> bool:
    return any(item.worth.percent if item.worth else _in_percent(item.children) for item in items)


def _total(sketch: Sketch) -> Decimal | None:
    if not any(item.scored for item in sketch.items):
        return None
    if sketch.total is not None:
        return sketch.total
    return (
        HUNDRED if _in_percent(sketch.items) else sum((i.points for i in sketch.items), Decimal(0))
    )


def _leaves(item: Item) -> Iterator[Item]:
    if not item.children:
        yield item
    for child in item.children:
        yield from _leaves(child)


def _dimension(item: Item, scale: Decimal) -> Dimension:
    return Dimension(
        name=item.name,
        description=item.description if item.children else "",
        points=rounded(item.points * scale),
        criteria=tuple(_criteria(item, scale, top=True)),
    )


def _sharing_bands(dimensions: list[Dimension]) -> tuple[Dimension, ...]:
    every = [each for dimension in dimensions for each in dimension.criteria]
    return tuple(
        dimension.model_copy(
            update={"criteria": tuple(with_shared_bands(c, every) for c in dimension.criteria)}
        )
        for dimension in dimensions
    )


def _criteria(item: Item, scale: Decimal, *, top: bool = False) -> Iterator[Criterion]:
    """Groups within a dimension are flattened, and their words go to each of their criteria."""
    if not item.children:
        yield _criterion(item, scale)
        return
    parts = sum(child.points for child in item.children)
    shares_of_parent = parts == HUNDRED and _in_percent(item.children)
    if parts > 0 and (shares_of_parent or not top):
        scale = scale * item.points / parts
    for child in item.children:
        child.must_pass |= item.must_pass
        if not top:
            child.describe(": ".join(filter(None, (item.name, item.description))))
        yield from _criteria(child, scale)


def _criterion(item: Item, scale: Decimal) -> Criterion:
    words = "" if item.levels else _about_the_whole(item.name, item.description)
    return Criterion(
        id=item.id,
        name=item.name,
        description=item.description,
        points=rounded(item.points * scale),
        must_pass=item.must_pass,
        levels=tuple(_scaled(level, scale) for level in item.levels),
        check=as_check(words) if words else None,
        aspects=() if item.levels else aspects_of(item.name, item.description),
    )


def _scaled(level: Level, scale: Decimal) -> Level:
    return level.model_copy(
        update={"low": rounded(level.low * scale), "high": rounded(level.high * scale)}
    )


def _about_the_whole(name: str, description: str) -> str:
    """A criterion's words, if a limit in them would be a limit on the whole text."""
    if description and not _WHOLE_TEXT.fullmatch(name):
        return ""
    return "" if _PART.search(description or name) else description or name


def _limits(description: str, dimensions: tuple[Dimension, ...]) -> Iterator[Check]:
    for note in description.splitlines():
        yield from stated_limits(NOTE.sub("", note))
    for dimension in dimensions:
        for criterion in dimension.criteria:
            if criterion.check is None and not _PART.search(dimension.name):
                yield from stated_limits(_about_the_whole(criterion.name, criterion.description))
