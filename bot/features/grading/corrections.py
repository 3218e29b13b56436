"""Reads a teacher's reply to a report: a model says what is meant, and code verifies it."""

from decimal import Decimal
from difflib import SequenceMatcher
from typing import Annotated, Any, Literal

from bot.features.grading.marks import SWITCHES, Mark, points_of, top_of
from loop import Loop
from loop.calls import Calls
from loop.model import Failure, ModelError, Reply, steer
from loop.rubric import Metadata, figures_in, scale, two_places
from loop.text import locate
from loop.types import BadInputError, Frozen

_Action = Literal["agree", "remove", "restore", "anchor", "undo"]


class _Rating(Reply):
    id: Annotated[str, steer(maxLength=40)]
    level: Annotated[str, steer(maxLength=60)] = ""
    points: Decimal | None = None


class _Fact(Reply):
    field: Annotated[str, steer(maxLength=40)]
    value: Decimal


class _Fix(Reply):
    wrong: Annotated[str, steer(maxLength=120)]
    right: Annotated[str, steer(maxLength=120)]


class _Reading(Reply, title="correction"):
    intent: Literal["change", "question", "transcript", "new_text"]
    ratings: Annotated[tuple[_Rating, ...], steer(maxItems=10)] = ()
    mark: Decimal | None = None
    facts: Annotated[tuple[_Fact, ...], steer(maxItems=4)] = ()
    comment: Annotated[str, steer(maxLength=2000)] = ""
    pupil: Annotated[str, steer(maxLength=60)] = ""
    fixes: Annotated[tuple[_Fix, ...], steer(maxItems=10)] = ()
    actions: Annotated[tuple[_Action, ...], steer(maxItems=3)] = ()
    answer: Annotated[str, steer(maxLength=600)] = ""


class Correction(Frozen):
    """What was verified of a reading."""

    changes: dict[str, Any] = {}
    """For `Decision.changed`."""
    undoes: bool = False
    text: str = ""
    """The text as it should have been read, where that differs."""
    answer: str = ""
    is_new_text: bool = False


async def read_correction(loop: Loop, calls: Calls, mark: Mark, said: str) -> Correction:
    """Raises `BadInputError` for a reading that the words do not bear out, or `ModelError`."""
    case = loop.prompts.render(
        "correction_case.md",
        mark=mark,
        verdict=mark.verdict,
        scales={key: scale(each, mark.rubric) for key, each in mark.criteria.items()},
        fields=sorted(mark.rubric.scored_fields),
        said=said,
    )
    instructions = loop.prompts.render("correction.md")
    reading = await calls.ask_for(_Reading, "correction", "prosecutor", instructions, case)
    if isinstance(reading, Failure):
        raise ModelError(reading)
    return _verified(reading, mark, said)


def _verified(reading: _Reading, mark: Mark, said: str) -> Correction:
    """Refuses the whole reading if any part fails, so that no mark is left half changed."""
    if reading.intent == "new_text":
        return Correction(is_new_text=True)
    if reading.intent == "transcript":
        return whole_transcript(mark, said)
    changes: dict[str, Any] = {}
    for action in reading.actions:
        changes |= SWITCHES.get(action, {})
    if reading.ratings:
        changes["percents"] = {each.id: _percent(each, mark, said) for each in reading.ratings}
    if reading.facts:
        changes["facts"] = _facts(reading.facts, mark, said)
    if reading.mark is not None:
        if not mark.rubric.total:
            raise BadInputError("no_points_to_change")
        changes["mark"] = _figure(reading.mark, mark.final, mark.rubric.total, said)
    if reading.comment:
        earlier = "" if "undo" in reading.actions else mark.paper.decision.comment
        changes["comment"] = f"{earlier}\n{_own_words(reading.comment, said)}".strip()
    if reading.pupil:
        changes["pupil"] = _own_words(reading.pupil, said)
    correction = Correction(
        changes=changes,
        undoes="undo" in reading.actions,
        text=_fixed(mark, reading.fixes, said),
        answer=reading.answer.strip() if reading.intent == "question" else "",
    )
    if correction == Correction():
        raise BadInputError("correction_unclear")
    return correction


def whole_transcript(mark: Mark, text: str) -> Correction:
    if not mark.paper.transcribed:
        return Correction(is_new_text=True)
    return Correction(text=text)


def _percent(given: _Rating, mark: Mark, said: str) -> Decimal:
    criterion = mark.criteria.get(given.id)
    if criterion is None:
        raise BadInputError("correction_unclear")
    steps = {name.casefold(): least for name, least in scale(criterion, mark.rubric).items()}
    level, top = steps.get(given.level.casefold()), top_of(criterion)
    if given.points is None or not top:
        if level is None:
            raise BadInputError("correction_unclear")
        return level
    if level is not None and two_places(top * level / 100) == given.points:
        return level
    now = points_of(criterion, mark.percent(given.id))
    return _figure(given.points, now, top, said, criterion.name) * 100 / top


def _figure(
    value: Decimal, now: Decimal | None, most: Decimal, said: str, name: str = ""
) -> Decimal:
    """It must be all, none, or in the words: as such, as a step, or as a percentage."""
    if not 0 <= value <= most:
        code = "points_out_of_range" if name else "mark_out_of_range"
        raise BadInputError(code, name=name, found=f"{value:f}", most=f"{most.normalize():f}")
    # "A point more" and "half a band lower" spell out no figure.
    stated = figures_in(said)
    steps = stated | {Decimal(1), Decimal("0.5")}
    by_step = now is not None and abs(value - now) in steps
    if not (by_step or value in {0, most, *stated} or two_places(value * 100 / most) in stated):
        raise BadInputError("figures_not_said", figures=f"{value:f}")
    return value


def _facts(given: tuple[_Fact, ...], mark: Mark, said: str) -> Metadata:
    facts: Metadata = {}
    for fact in given:
        if fact.field not in mark.rubric.scored_fields:
            raise BadInputError("no_rule_for_fact")
        if fact.value not in figures_in(said) | {Decimal(0), Decimal(1)} | _one_fewer(mark, fact):
            raise BadInputError("figures_not_said", figures=f"{fact.value:f}")
        number = int(fact.value) if fact.value == int(fact.value) else float(fact.value)
        facts[fact.field] = bool(number) if fact.field.startswith("has_") else number
    return facts


def _one_fewer(mark: Mark, fact: _Fact) -> set[Decimal]:
    """The fact's count less one, which "that one is no typo" states without a figure."""
    now = mark.verdict.metadata.get(fact.field) if mark.verdict else None
    return {Decimal(now - 1)} if isinstance(now, int) else set()


def _own_words(quote: str, said: str) -> str:
    """The quote as the teacher typed it, so that no model's words pass for theirs."""
    span = locate(quote, said)
    if span is None:
        raise BadInputError("correction_unclear")
    return said[slice(*span)]


def _fixed(mark: Mark, fixes: tuple[_Fix, ...], said: str) -> str:
    text = mark.text
    for fix in fixes:
        if not mark.paper.transcribed:
            raise BadInputError("not_a_transcript")
        if not fix.wrong or text.count(fix.wrong) != 1:
            raise BadInputError("fix_not_found", text=fix.wrong[:60])
        old, new = fix.wrong, fix.right
        # Only what differs must be the teacher's: the model adds context to mark the place.
        steps = SequenceMatcher(None, old, new).get_opcodes()
        added = [new[start:end] for tag, _, _, start, end in steps if tag != "equal"]
        if any(any(map(str.isalnum, each)) and not locate(each, said) for each in added):
            raise BadInputError("correction_unclear")
        text = text.replace(old, new)
    return "" if text == mark.text else text
