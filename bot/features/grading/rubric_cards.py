"""A rubric as it was understood, and the cards of /rubric."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from bot.catalogue import Words, describe
from bot.core.cards import (
    Block,
    Card,
    bold,
    button,
    card_of,
    folded,
    in_rows,
    joined,
    shortened,
    titled,
)
from loop import Prompts
from loop.rubric import (
    BUILT_IN_NAMES,
    Cap,
    Criterion,
    Deducted,
    Deduction,
    Dimension,
    Level,
    Origin,
    Rubric,
    Ruling,
)

PART = "rubric"
"""Ends the key of a card that shows the chat's rubric, so that a reply to it is known as one."""

_BUTTONS_IN_A_ROW = 2


def outline_card(words: Words, rubric: Rubric) -> Card:
    kind = "unmarked" if rubric.pass_mark is None else "scored"
    marks = words(
        f"outline.{kind if rubric.total else 'checklist'}",
        total=rubric.total,
        mark=rubric.pass_mark,
    )
    if is_rated_only(rubric):
        marks = words("rubrics.rated_only")
    heading = [[marks], *([line] for line in scale_lines(words, rubric)), [rubric.description]]
    rules = [
        *(rule_line(words, rule) for rule in rubric.deductions),
        *(rule_line(words, rule) for rule in rubric.caps),
    ]
    rulings = [[f"• {ruling_line(words, each)}"] for each in rubric.rulings]
    return card_of(
        titled(rubric.name or words("outline.title"), heading),
        *(_dimension(words, each) for each in rubric.dimensions),
        titled(words("outline.checks"), [[f"• {describe(words, c)}"] for c in rubric.checks]),
        titled(words("outline.deductions"), [[f"• {rule}"] for rule in rules]),
        titled(words("rubrics.rulings"), rulings),
        joined([words("standing.warning", warning=words.notice(w))] for w in rubric.warnings),
        [words("rubrics.by_model")] if rubric.origin is Origin.PROSECUTOR else [],
    )


def is_rated_only(rubric: Rubric) -> bool:
    """It has levels but no points: a text gets its levels, and neither a pass nor a fail."""
    return rubric.total is None and any(each.levels for each in rubric.criteria)


def scale_lines(words: Words, rubric: Rubric) -> Iterator[str]:
    """How the parts become the mark, where that is more than their sum."""
    if rubric.mean:
        yield words("rubrics.mean")
    if rounding := rubric.rounding:
        yield words(f"rubrics.rounding.{rounding.direction}", step=rounding.step)
    if rubric.letters:
        letters = (words.format("{} ≥ {}", each.name, each.least) for each in rubric.letters)
        yield words("rubrics.letters", letters=words.listed(letters))


def ruling_line(words: Words, ruling: Ruling) -> str:
    shape = "{1}" if ruling.least is None else "{0}–{1}"
    points = words.format(shape, ruling.least, ruling.points)
    return words(f"rubrics.ruling.{ruling.effect}", name=ruling.name, points=points)


def deduction_reason(words: Words, deducted: Deducted) -> str:
    key = "outline.not_applied" if deducted.found is None else "outline.found"
    return words(key, field=deducted.rule.field, value=deducted.found)


def rule_line(words: Words, rule: Deduction | Cap) -> str:
    # A name with figures in it is the user's own sentence, which would only say it all twice.
    table = "rubrics" if any(map(str.isdigit, rule.name)) else "outline"
    if isinstance(rule, Cap):
        return words(f"{table}.cap", **rule.model_dump())
    deduct, when = _amount(words, rule, rule.deduct), _when(words, rule)
    line = words(f"{table}.deduction", name=rule.name, deduct=deduct, when=when)
    most = rule.max_deduction
    return (
        line
        if most is None
        else words("outline.at_most", rule=line, most=_amount(words, rule, most))
    )


def _amount(words: Words, rule: Deduction, figure: Decimal) -> str:
    return words("rubrics.of_score", figure=figure) if rule.of_score else words.format("{}", figure)


def _when(words: Words, rule: Deduction) -> str:
    if rule.field == "has_title":
        return words("outline.when.no_title")
    limits = {"outline.under": rule.min, "outline.over": rule.max}
    bounds = words("outline.or").join(
        words(key, bound=bound) for key, bound in limits.items() if bound is not None
    )
    if rule.per:
        each = words("outline.when.each", field=rule.field, count=rule.per, bounds=bounds)
        return each.strip()
    return words(f"outline.when.{'beyond' if bounds else 'any'}", field=rule.field, bounds=bounds)


def _dimension(words: Words, dimension: Dimension) -> Block:
    weight = f" · {words('rubrics.weight', weight=dimension.weight)}" if dimension.weight else ""
    title = bold(_worth(words, dimension.name, dimension.points) + weight)
    if [each.name for each in dimension.criteria] == [dimension.name]:
        return [title, _particulars(words, dimension.criteria[0])]
    criteria = [
        [f"• {_worth(words, each.name, each.points)}{_particulars(words, each)}"]
        for each in dimension.criteria
    ]
    return joined([[title], [dimension.description], *criteria])


def _worth(words: Words, name: str, points: Decimal) -> str:
    return words("outline.points", name=name, count=points) if points else name


def _particulars(words: Words, criterion: Criterion) -> str:
    unscored_levels = criterion.levels and not criterion.points
    tags = [
        words("verdicts.must_pass") if criterion.must_pass and not unscored_levels else "",
        words("verdicts.by_code") if criterion.check else "",
        words("outline.by_form") if criterion.aspects and not criterion.check else "",
    ]
    levels = words.listed(level_label(words, criterion, each) for each in criterion.levels)
    lines = [
        criterion.description,
        criterion.restates and words("outline.restates", text=criterion.restates),
        levels and words("outline.levels", levels=levels),
    ]
    return "".join([*(f" · {tag}" for tag in tags if tag), *(f"\n  {n}" for n in lines if n)])


def level_label(words: Words, criterion: Criterion, level: Level) -> str:
    """Its name, with its points unless it has none or the name ends in that figure."""
    points = words.format("{1}" if level.low == level.high else "{0}–{1}", level.low, level.high)
    if not criterion.points or level.name.rpartition(" ")[2] == points:
        return level.name
    return words("rubrics.level", name=level.name, points=points)


def active_card(words: Words, rubric: Rubric, assignment: str, *, just_set: bool = False) -> Card:
    actions = ("list", "export", "off")
    return card_of(
        [words("rubrics.set")] if just_set else [],
        outline_card(words, rubric).spans,
        titled(words("rubrics.assignment"), [[folded(assignment)]] if assignment else []),
        [words("rubrics.correct")],
        [words("rubrics.next")],
        buttons=[[button(words(f"rubrics.button.{each}"), "rubric", each) for each in actions]],
    )


def alternatives_card(words: Words, turn_id: int, names: Sequence[str]) -> Card:
    choices = [[button(name, "rubric", "option", turn_id, n)] for n, name in enumerate(names)]
    return card_of([words("rubrics.which", count=len(names))], buttons=choices)


def choice_card(words: Words, lead: str, saved: Mapping[int, str], prompts: Prompts) -> Card:
    """`saved` gives the chat's own rubrics by their id."""
    built = {name: prompts.rubric(name, words.language) for name in BUILT_IN_NAMES}
    choices = [
        *(button(f"★ {shortened(name, 24)}", "rubric", "saved", n) for n, name in saved.items()),
        *(button(each.name, "rubric", "built", name) for name, each in built.items() if each),
    ]
    return card_of(
        [lead],
        titled(words("rubrics.saved_title"), [[f"★ {name}"] for name in saved.values()]),
        [words("rubrics.how")],
        buttons=in_rows(choices, _BUTTONS_IN_A_ROW),
    )
