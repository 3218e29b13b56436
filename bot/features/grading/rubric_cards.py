"""A rubric as it was understood, and the cards of /rubric."""

from collections.abc import Mapping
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
)

_BUTTONS_IN_A_ROW = 2


def outline_card(words: Words, rubric: Rubric) -> Card:
    kind = "unmarked" if rubric.pass_mark is None else "scored"
    marks = words(
        f"outline.{kind if rubric.total else 'checklist'}",
        total=rubric.total,
        mark=rubric.pass_mark,
    )
    rules: tuple[Deduction | Cap, ...] = (*rubric.deductions, *rubric.caps)
    return card_of(
        titled(rubric.name or words("outline.title"), [[marks], [rubric.description]]),
        *(_dimension(words, each) for each in rubric.dimensions),
        titled(words("outline.checks"), [[f"• {describe(words, c)}"] for c in rubric.checks]),
        titled(words("outline.deductions"), [[f"• {rule_line(words, rule)}"] for rule in rules]),
        joined([words("standing.warning", warning=words.notice(w))] for w in rubric.warnings),
        [words("rubrics.by_model")] if rubric.origin is Origin.PROSECUTOR else [],
    )


def deduction_reason(words: Words, deducted: Deducted) -> str:
    key = "outline.not_applied" if deducted.found is None else "outline.found"
    return words(key, field=deducted.rule.field, value=deducted.found)


def rule_line(words: Words, rule: Deduction | Cap) -> str:
    # A name with figures in it is the user's own sentence, which would only say it all twice.
    table = "rubrics" if any(map(str.isdigit, rule.name)) else "outline"
    if isinstance(rule, Cap):
        return words(f"{table}.cap", **rule.model_dump())
    line = words(f"{table}.deduction", name=rule.name, deduct=rule.deduct, when=_when(words, rule))
    most = rule.max_deduction
    return line if most is None else words("outline.at_most", rule=line, most=most)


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
    title = bold(_worth(words, dimension.name, dimension.points))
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
    tags = [
        words("verdicts.must_pass") if criterion.must_pass else "",
        words("verdicts.by_code") if criterion.check else "",
        words("outline.by_form") if criterion.aspects and not criterion.check else "",
    ]
    levels = words("standing.comma").join(_level(words, each) for each in criterion.levels)
    lines = [
        criterion.description,
        criterion.restates and words("outline.restates", text=criterion.restates),
        levels and words("outline.levels", levels=levels),
    ]
    return "".join([*(f" · {tag}" for tag in tags if tag), *(f"\n  {n}" for n in lines if n)])


def _level(words: Words, level: Level) -> str:
    shape = "{0} {2}" if level.low == level.high else "{0} {1}–{2}"
    return words.format(shape, level.name, level.low, level.high)


def active_card(words: Words, rubric: Rubric, assignment: str, *, just_set: bool = False) -> Card:
    actions = ("list", "export", "off")
    return card_of(
        [words("rubrics.set")] if just_set else [],
        outline_card(words, rubric).spans,
        titled(words("rubrics.assignment"), [[folded(assignment)]] if assignment else []),
        [words("rubrics.next")],
        buttons=[[button(words(f"rubrics.button.{each}"), "rubric", each) for each in actions]],
    )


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
