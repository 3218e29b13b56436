"""Grading's two kinds of turn: a text judged once, and a rubric that the prosecutor reads.

A graded text is stored as a turn of one round, outside the history.
"""

from pydantic import field_serializer
from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card, button, card_of, italic, shortened
from bot.core.turn_kind import Run, TurnKind
from bot.features.grading.report import report_blocks
from bot.features.grading.rubric_cards import active_card, alternatives_card
from loop import Loop
from loop.brief.prosecutor import ALTERNATIVES, amend
from loop.calls import Calls
from loop.events import Judging
from loop.outcome import Outcome, Round
from loop.rubric import Rubric
from loop.values import BadInputError, Frozen, Notice
from loop.verdict import Status
from storage import rubrics
from storage.tables import Turn


class GradeInput(Frozen):
    name: str = ""
    """Of the file, if it came in one."""
    rubric: Rubric | None = None
    """As it stood when the text was sent. None where it was still being read then."""
    assignment: str = ""
    alone: bool = False
    """It brought its own rubric, and did not switch grading on."""

    @field_serializer("rubric")
    def _whole(self, rubric: Rubric | None) -> object:
        """An input is stored without its defaults, and a check's `kind` is one."""
        return rubric and rubric.model_dump(mode="json")


class TextToGrade(GradeInput):
    text: str


class GradeKind(TurnKind[TextToGrade]):
    name = "grade"

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> TextToGrade:
        given = GradeInput.model_validate(turn.input)
        if given.rubric is None and (active := rubrics.active(db, turn.chat_id)):
            assignment = given.assignment or active.assignment
            given = GradeInput(name=given.name, rubric=active.rubric, assignment=assignment)
            turn.input = given.model_dump(mode="json", exclude_defaults=True)
        return TextToGrade(text=turn.request, **dict(given))

    async def run(self, run: Run, prepared: TextToGrade) -> Outcome:
        if prepared.rubric is None:
            raise BadInputError("grade_without_rubric")
        if reported := run.on_event(Judging(round=1, rounds=1)):
            await reported
        grade = await run.loop.grade(
            prepared.text,
            prepared.rubric,
            task=prepared.assignment,
            on_event=run.on_event,
            step=run.step,
        )
        return Outcome(
            status=grade.verdict.status,
            rubric=grade.rubric,
            rounds=(Round(number=1, draft=prepared.text, verdict=grade.verdict),),
            best_round=1,
            calls=grade.calls,
        )

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        """Nothing: one pupil's essay must not colour the next reply."""

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        verdict, assignment = outcome.rounds[0].verdict, turn.input.get("assignment", "")
        onward = "revise" if verdict.judged else "retry"
        row = [
            button(words("button.verdicts"), "verdicts", turn.id),
            button(words("grading.revise" if verdict.judged else "button.retry"), onward, turn.id),
        ]
        blocks = report_blocks(words, title_of(turn), outcome.rubric, verdict, assignment)
        hint = "" if turn.input.get("alone") else words("grading.next")
        return card_of(*blocks, [italic(hint)], buttons=[row])


def title_of(turn: Turn) -> str:
    """The file's name, or else the text's opening words."""
    return turn.input.get("name") or opening_of(turn.request)


def opening_of(text: str) -> str:
    return shortened(text.lstrip("# \n").partition("\n")[0], 40)


class RubricInput(Frozen):
    assignment: str = ""
    amends: bool = False
    """The request corrects the chat's rubric, and is not a new one."""
    warnings: tuple[Notice, ...] = ()
    """About the file that it came in."""


class Amendment(Frozen):
    rubric: Rubric | None
    words: str


class RubricKind(TurnKind[str | Amendment]):
    name = "rubric"

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> str | Amendment:
        if not RubricInput.model_validate(turn.input).amends:
            return turn.request
        active = rubrics.active(db, turn.chat_id)
        if active:
            turn.input = turn.input | {"assignment": active.assignment}
        return Amendment(rubric=active.rubric if active else None, words=turn.request)

    async def run(self, run: Run, prepared: str | Amendment) -> Outcome:
        """Its calls are recorded as they are made."""
        try:
            rubric, status = await _read(run, prepared), Status.SATISFIED
        except BadInputError as error:
            if error.notice.code != ALTERNATIVES:
                raise
            rubric, status = Rubric(warnings=(error.notice,)), Status.NEEDS_REVISION
        return Outcome(status=status, rubric=rubric, rounds=(), best_round=None)

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        if outcome.status is Status.SATISFIED:
            given = RubricInput.model_validate(turn.input)
            turn.rubric = with_warnings(outcome.rubric, given.warnings)
            rubrics.activate(db, turn.chat_id, turn.rubric, given.assignment)

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        if names := alternatives_of(turn):
            return alternatives_card(words, turn.id, names)
        assignment = RubricInput.model_validate(turn.input).assignment
        return active_card(words, outcome.rubric, assignment, just_set=True)


async def _read(run: Run, given: str | Amendment) -> Rubric:
    if isinstance(given, str):
        return (await run.loop.prosecute(given, on_event=run.on_event, step=run.step)).rubric
    if given.rubric is None:
        raise BadInputError("no_active_rubric")
    return await amend(run.loop, Calls(run.loop, run.step, run.on_event), given.rubric, given.words)


def with_warnings(rubric: Rubric, warnings: tuple[Notice, ...]) -> Rubric:
    return rubric.model_copy(update={"warnings": (*warnings, *rubric.warnings)})


def alternatives_of(turn: Turn) -> list[str]:
    """The rubrics that its text turned out to hold, if the user has yet to choose one."""
    warnings = turn.rubric.warnings if turn.rubric else ()
    return [
        n for w in warnings if w.code == ALTERNATIVES for n in str(w.values["names"]).splitlines()
    ]
