"""The turn that judges a user's own text once. It has one round, and stays out of the history."""

from dataclasses import dataclass, replace

from pydantic import InstanceOf
from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card, button, card_of, italic
from bot.core.turn_kind import Run, TurnKind
from bot.features.grading import roster
from bot.features.grading.marks import opening_of
from bot.features.grading.report import report_blocks
from loop import Loop
from loop.calls import Ask, Calls, StepRunner
from loop.model import ModelError, WrappedModel
from loop.records import Anchor, Brief, Call, Grade, OnEvent, Outcome, Round
from loop.rubric import Rubric
from loop.types import BadInputError
from redraft.documents import HandIn, picture_reader, transcribe
from storage import gradings, rubrics
from storage.tables import Turn


@dataclass(frozen=True)
class TextToGrade:
    found: HandIn
    rubric: Rubric | None
    assignment: str
    anchors: tuple[Anchor, ...]
    understood: Brief | None = None
    """The reading of the assignment. None where the class has none yet."""


class Graded(Outcome):
    found: InstanceOf[HandIn]
    """With its photos read."""
    understood: Brief | None


class GradeKind(TurnKind[TextToGrade]):
    name = roster.GRADE
    comes_in_batches = True
    most_calls = 2

    def needs_earlier(self, db: Session, turn: Turn, loop: Loop) -> bool:
        """The first text has the assignment read for the whole class."""
        _settle_rubric(db, turn)
        is_read = loop.brief_model and turn.input.get("assignment")
        return bool(is_read) and roster.assignment_brief(db, turn) is None

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> TextToGrade:
        _settle_rubric(db, turn)
        return text_to_grade(db, turn)

    async def run(self, run: Run, prepared: TextToGrade) -> Outcome:
        if prepared.rubric is None:
            raise BadInputError("grade_without_rubric")
        found, calls = await transcribed(prepared.found, run.loop, run.step, run.on_event)
        if found.failure:
            raise ModelError(found.failure)
        if found.refusal:
            raise BadInputError.of(found.refusal)
        grade = await judged(run, prepared, found.text)
        return Graded(
            status=grade.verdict.status,
            rubric=grade.rubric,
            rounds=(Round(number=1, draft=found.text, verdict=grade.verdict),),
            best_round=1,
            calls=calls + grade.calls,
            found=found,
            understood=grade.brief,
        )

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        """Nothing enters the history: one pupil's essay must not colour the next reply."""
        if not isinstance(outcome, Graded):
            return
        roster.store(turn, understood=outcome.understood)
        if (found := outcome.found).transcribed or found.text != turn.request:
            turn.request = found.text
            roster.store(
                turn, author=found.author, notes=found.notes, transcribed=found.transcribed
            )
        if not found.author and (author := outcome.rounds[0].verdict.author):
            roster.store(turn, author=author)
        gradings.drop_pages(db, turn.origin_id or turn.id)
        if turn.origin_id is None or roster.given_in(turn).earlier is None:
            roster.link_to_earlier(db, turn)

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        mark = roster.mark_in(turn, outcome.rounds)
        was_judged = bool(mark.judged and mark.judged.judged)
        onward = "revise" if was_judged else "retry"
        row = [
            button(words("button.verdicts"), "verdicts", turn.id),
            button(words("grading.revise" if was_judged else "button.retry"), onward, turn.id),
        ]
        actions = {"change": "open"}
        if mark.paper.earlier:
            actions |= {"both": "both"} if mark.paper.replaces else {"replace": "replace"}
        marking = [
            button(words(f"marking.button.{k}"), "mark", turn.id, v) for k, v in actions.items()
        ]
        hint = "" if turn.input.get("alone") else words("grading.next")
        return card_of(*report_blocks(words, mark), [italic(hint)], buttons=[marking, row])


def _settle_rubric(db: Session, turn: Turn) -> None:
    given = roster.given_in(turn)
    if given.rubric is None and (active := rubrics.active(db, turn.chat_id)):
        roster.store(turn, rubric=active.rubric, assignment=given.assignment or active.assignment)


def text_to_grade(db: Session, turn: Turn) -> TextToGrade:
    given = roster.given_in(turn)
    parts = gradings.pages_of(db, turn.origin_id or turn.id) or (turn.request,)
    found = HandIn(name=given.name, parts=parts, stated_author=given.author, notes=given.notes)
    anchors = roster.anchors_for(db, turn)
    understood = roster.assignment_brief(db, turn) if given.assignment else None
    return TextToGrade(found, given.rubric, given.assignment, anchors, understood)


async def judged(run: Run, terms: TextToGrade, text: str) -> Grade:
    assert terms.rubric is not None
    return await run.loop.grade(
        text,
        terms.rubric,
        task=terms.assignment,
        understood=terms.understood,
        anchors=terms.anchors,
        proofread=True,
        on_event=run.on_event,
        step=run.step,
    )


def title_of(turn: Turn) -> str:
    """The file's name, or else the text's opening words."""
    return turn.input.get("name") or opening_of(turn.request)


async def transcribed(
    found: HandIn, loop: Loop, step: StepRunner, on_event: OnEvent | None
) -> tuple[HandIn, tuple[Call, ...]]:
    """Read a hand-in's photos by the vision model, the writer or OCR, as one recorded step."""
    if not found.pictures:
        return found, ()
    model = loop.vision or loop.writer
    calls = Calls(replace(loop, writer=model), step, on_event)

    async def read(ask: Ask) -> HandIn:
        return await transcribe(
            found,
            picture_reader(WrappedModel(model, lambda _, request: ask(request)), loop.prompts),
        )

    return await calls.converse("transcribe", "writer", read), calls.made
