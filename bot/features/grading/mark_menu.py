"""The cards on which a teacher changes a mark by button."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil, floor

from bot.catalogue import Words
from bot.core.cards import Button, Card, button, card_of, in_rows, italic, marked, quote, shortened
from bot.features.grading.marks import Decision, Mark, level_at, top_of
from bot.features.grading.report import heading, rating_label
from loop.rubric import Criterion, scale, two_places

_MOST_CHOICES = 24
_SMALL_TOTAL = 10


def menu_card(words: Words, turn_id: int, mark: Mark) -> Card:
    def action(name: str, *arguments: object) -> Button:
        return button(words(f"marking.button.{name}"), "mark", turn_id, name, *arguments)

    paper, decision, verdict = mark.paper, mark.paper.decision, mark.verdict
    places = {key: place for place, key in enumerate(mark.criteria)}
    rows = []
    for rating in mark.ratings:
        label = f"{shortened(rating.name, 24)} · {rating_label(words, mark, rating)}"
        rows.append([button(label, "mark", turn_id, "levels", places[rating.id])])
    rows.append([button(label, "mark", turn_id, "total", to) for label, to in _nudges(words, mark)])
    others = [action("comment"), action("name")]
    others += [action("transcript")] if paper.transcribed else []
    if verdict and verdict.judged:
        others += [] if decision.is_marked else [action("agree")]
        others += [action("unanchor" if decision.anchor else "anchor"), action("page")]
    others.append(action("restore" if decision.removed else "remove"))
    others += [action("undo")] if decision != Decision() else []
    return card_of(
        heading(words, mark),
        [quote(decision.comment)],
        [italic(words("marking.menu"))],
        buttons=rows + in_rows(others, 2),
    )


def levels_card(words: Words, turn_id: int, mark: Mark, place: int) -> Card:
    criterion = list(mark.criteria.values())[place]
    now = mark.percent(criterion.id)
    buttons = [
        button(marked(label, percent == now), "mark", turn_id, "rate", place, number)
        for number, (label, percent) in enumerate(choices(words, mark, criterion))
    ]
    back = button(words("marking.button.back"), "mark", turn_id, "menu")
    across = 3 if len(buttons) > 6 else 2
    return card_of(
        heading(words, mark),
        [words("marking.choose", name=criterion.name)],
        buttons=[*in_rows(buttons, across), [back]],
    )


def choices(words: Words, mark: Mark, criterion: Criterion) -> list[tuple[str, Decimal]]:
    """A label and a percent for each level, and for each whole point within the bands."""
    percents = set(scale(criterion, mark.rubric).values())
    top = top_of(criterion)
    if top:
        ends = {level.high * 100 / top for level in criterion.levels}
        within = {
            Decimal(points) * 100 / top
            for level in criterion.levels
            for points in range(ceil(level.low), floor(level.high) + 1)[: _MOST_CHOICES + 1]
        }
        percents |= ends | (within if len(percents | within) <= _MOST_CHOICES else set())
    in_order = sorted(percents, reverse=True)
    return [(_label(words, mark, criterion, percent), percent) for percent in in_order]


def _label(words: Words, mark: Mark, criterion: Criterion, percent: Decimal) -> str:
    name = words.format("{:@marking.answer}", level_at(mark.rubric, criterion, percent))
    points = words.format("{}", two_places(top_of(criterion) * percent / 100))
    has_points = criterion.points or any(level.low < level.high for level in criterion.levels)
    return f"{shortened(name, 16)} · {points}" if has_points and name != points else name


def _nudges(words: Words, mark: Mark) -> Iterator[tuple[str, str]]:
    """Each carries the mark that it leads to, so that a double tap counts once."""
    total, rounding = mark.rubric.total, mark.rubric.rounding
    if total and mark.final is not None:
        step = rounding.step if rounding else Decimal(1 if total > _SMALL_TOTAL else "0.5")
        for sign, to in (("−", mark.final - step), ("+", mark.final + step)):
            if (to := min(max(to, Decimal(0)), total)) != mark.final:
                label = words("marking.button.total", sign=sign, step=abs(to - mark.final))
                yield label, str(int(to * 100))
