"""Grading's two kinds of turn: a text judged once, and a rubric that the prosecutor reads.

A graded text is stored as a turn of one round, outside the history.
"""

from pydantic import field_serializer
from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card, button, card_of, italic, shortened
from bot.core.turn_kind import Run, TurnKind
from bot.features.grading.report import report_blocks
from bot.features.grading.rubric_cards import active_card
from loop import Loop
from loop.events import Judging
from loop.outcome import Outcome, Round
from loop.rubric import Rubric
from loop.values import BadInputError, Frozen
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


class RubricKind(TurnKind[str]):
    name = "rubric"

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> str:
        return turn.request

    async def run(self, run: Run, prepared: str) -> Outcome:
        read = await run.loop.prosecute(prepared, on_event=run.on_event, step=run.step)
        return Outcome(
            status=Status.SATISFIED,
            rubric=read.rubric,
            rounds=(),
            best_round=None,
            calls=read.calls,
        )

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        if outcome.status is not Status.CANCELLED:
            rubrics.activate(db, turn.chat_id, outcome.rubric, _assignment(turn))

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        return active_card(words, outcome.rubric, _assignment(turn), just_set=True)


def _assignment(turn: Turn) -> str:
    return RubricInput.model_validate(turn.input).assignment
