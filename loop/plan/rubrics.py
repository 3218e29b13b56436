"""Makes a rubric fit a brief: the built-in one for its form, its limits and its demands."""

from functools import partial

import prosody
from loop.checks.kinds import Check, Count, Form, scope_of
from loop.prompting import Prompts
from loop.records import Brief, Intent
from loop.rubric.model import (
    DEMAND,
    FREE_VERSE,
    ONCE,
    PLAIN,
    Criterion,
    Origin,
    Rubric,
    demands_of,
    form_check,
    form_of,
    is_demand,
    is_plain,
    with_checks,
    with_demands,
    without,
    without_aspect,
)
from loop.text.scripts import language_of
from prosody import Family, Pattern

_RUBRIC_NAMES = {
    Family.CI: "ci",
    Family.SHI: "shi",
    Family.SONNET: "sonnet",
    Family.FREE: "free-verse",
    Family.DUILIAN: "duilian",
    Family.OLD_STYLE: "old-style",
    Family.QU: "old-style",
}


def built_in_for(brief: Brief, request: str, prompts: Prompts) -> Rubric:
    """The built-in rubric for the brief's form, or else the plain one of ordinary chat."""
    pattern = prosody.pattern(brief.form) if brief.form else None
    if pattern is None:
        return PLAIN
    rubric = prompts.rubric(_rubric_name(pattern, brief.unchecked), language_of(request)) or PLAIN
    if pattern.stanzas and not pattern.parallel:
        rubric = without_aspect(rubric, "parallel")
    if pattern.family is Family.SONNET and not any(line.rhyme for line in pattern.lines):
        rubric = without_aspect(rubric, "rhyme")
    # The request names the form; a built-in rubric's own would be the whole family's.
    return rubric.model_copy(update={"checks": ()})


def _rubric_name(pattern: Pattern, unchecked: str) -> str:
    # The haiku's family holds the tanka, whose lines and aims are others.
    if pattern.family is Family.HAIKU:
        return {3: "haiku", 5: "tanka"}.get(len(pattern.lines), "verse")
    if pattern.name == FREE_VERSE and unchecked:
        named = prosody.pattern(unchecked)
        return "free-verse" if named and named.family is Family.FREE else "verse"
    if pattern.family is Family.SONNET and len(pattern.lines) != 14:
        return "verse"
    return _RUBRIC_NAMES.get(pattern.family, "verse")


def with_brief(rubric: Rubric, brief: Brief, prompts: Prompts) -> Rubric:
    """Add the brief's form, its limits, and a criterion for each thing that needs the judge."""
    scoped = [each for each in brief.limits if scope_of(each.check)]
    checks: list[Check] = [each.check for each in brief.limits if each not in scoped]
    recasts = brief.intent is Intent.REVISE or bool(brief.unchecked)
    if brief.form and (recasts or not is_vaguer(brief.form, form_of(rubric))):
        # Nothing shows where one poem in free verse ends, so the judge counts those.
        several = brief.count != 1 and brief.form != FREE_VERSE
        checks.append(Form(name=brief.form, poems=brief.count if several else None))
        rubric = rubric.model_copy(update={"unchecked": brief.unchecked})
    demand = partial(Criterion, must_pass=True, guide=prompts.phrase("criterion", "demand_guide"))
    demands = [
        *(demand(id=DEMAND, name=each.quote, check=each.check) for each in scoped),
        *(demand(id=DEMAND, name=each) for each in brief.demands),
        *(demand(id=ONCE, name=each) for each in brief.once),
    ]
    return with_demands(with_checks(rubric, checks), demands)


def still_demanded(previous: Rubric, brief: Brief) -> list[Criterion]:
    """The piece's demands, without those that the message lifts."""
    return [
        each
        for each in demands_of(previous)
        if each.check not in brief.lifted and each.name not in brief.lifted_demands
    ]


def carried_over(previous: Rubric, brief: Brief, request: str, prompts: Prompts) -> Rubric:
    """The piece's rubric, with the limits and demands that still hold, for a change to it."""
    old = form_check(previous)
    is_new_form = bool(brief.form) and (
        old is None or brief.form != old.name or brief.unchecked != previous.unchecked
    )
    rubric = without(previous, is_demand)
    # A length went with the old form.
    checks = tuple(
        each
        for each in rubric.checks
        if each not in brief.lifted and not (is_new_form and isinstance(each, Count))
    )
    if not is_new_form:
        same = {"form": old.name if old else "", "unchecked": previous.unchecked}
        poems = old.poems if old and old.poems is not None else 1
        brief = brief.model_copy(update=same | {"count": brief.count if brief.recounts else poems})
    if previous.origin is Origin.BUILT_IN and (is_new_form or (old and is_plain(previous))):
        rubric = built_in_for(brief, request, prompts)
    rubric = with_demands(rubric, still_demanded(previous, brief))
    return with_brief(rubric.model_copy(update={"checks": checks, "warnings": ()}), brief, prompts)


def with_assignment(rubric: Rubric, assignment: Brief) -> Rubric:
    """Add the form that an assignment sets, and its limits on the whole text."""
    checks: list[Check] = [each.check for each in assignment.limits if not scope_of(each.check)]
    if assignment.form and not is_vaguer(assignment.form, form_of(rubric)):
        checks.append(Form(name=assignment.form))
    rubric = with_checks(rubric, checks)
    if not any(rule.field == "word_count" for rule in rubric.deductions):
        return rubric
    # The rubric has set the price of a wrong length, which must not fail the text as well.
    kept = tuple(
        each
        for each in rubric.checks
        if not (isinstance(each, Count) and each.unit in {"words", "characters"})
    )
    return rubric.model_copy(update={"checks": kept})


def is_vaguer(form: str, known: str | None) -> bool:
    """Whether `form` says less than `known`: "a poem" than a sonnet, or "a ci" than a tune."""
    new, old = prosody.pattern(form), prosody.pattern(known) if known else None
    if new is None or old is None or new.stanzas:
        return False
    return new.family in {Family.FREE, old.family}
