"""The turn in which a teacher's reply to a report is read, and changes that text's mark."""

from dataclasses import dataclass

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Block, Card, button, card_of, joined
from bot.core.turn_kind import Run, TurnKind
from bot.features.grading import roster
from bot.features.grading.corrections import Correction, read_correction, whole_transcript
from bot.features.grading.grade_kind import TextToGrade, judged, text_to_grade
from bot.features.grading.marks import Decision, Mark
from bot.features.grading.report import difference, heading
from loop import Loop
from loop.calls import Calls
from loop.model import ModelError
from loop.records import Grade, Outcome, Round, Status
from loop.rubric import Rubric
from loop.types import BadInputError, Frozen
from storage import outcomes
from storage.tables import Turn


class CorrectionInput(Frozen):
    about: int
    """The graded text's turn."""
    is_transcript: bool = False
    """The request is the whole corrected transcript, and needs no reading."""
    result: Card | None = None


@dataclass(frozen=True)
class _Case:
    mark: Mark
    terms: TextToGrade
    said: str
    is_transcript: bool


class WithoutDraft(Outcome):
    """The outcome of a turn that only changes marks."""

    status: Status = Status.SATISFIED
    rubric: Rubric = Rubric()
    rounds: tuple[Round, ...] = ()
    best_round: int | None = None


class _Corrected(WithoutDraft):
    correction: Correction
    grade: Grade | None = None
    """Of the corrected text."""


class CorrectionKind(TurnKind[_Case | None]):
    name = "correction"

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> _Case | None:
        given = CorrectionInput.model_validate(turn.input)
        graded = db.get(Turn, given.about)
        if graded is None:
            return None
        mark = roster.mark_of(db, graded)
        return _Case(mark, text_to_grade(db, graded), turn.request, given.is_transcript)

    async def run(self, run: Run, prepared: _Case | None) -> Outcome:
        """The outcome lists no calls: they are stored from their events, as they are made."""
        if prepared is None:
            raise BadInputError("no_such_turn")
        mark, said = prepared.mark, prepared.said
        if prepared.is_transcript:
            correction = whole_transcript(mark, said)
        else:
            calls = Calls(run.loop, run.step, run.on_event)
            correction = await read_correction(run.loop, calls, mark, said)
        grade = await judged(run, prepared.terms, correction.text) if correction.text else None
        if grade and grade.verdict.failure:
            raise ModelError(grade.verdict.failure)
        return _Corrected(correction=correction, grade=grade)

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        given = CorrectionInput.model_validate(turn.input)
        graded = outcomes.lock(db, given.about)
        if graded is None or not isinstance(outcome, _Corrected):
            return
        correction, before = outcome.correction, roster.mark_of(db, graded)
        if outcome.grade:
            roster.store(graded, understood=outcome.grade.brief)
            verdict = outcome.grade.verdict
            number = (graded.best_round or 0) + 1
            outcomes.add_round(
                db, graded.id, Round(number=number, draft=correction.text, verdict=verdict)
            )
            graded.request, graded.status = correction.text, verdict.status
            graded.best_round = number
        apply(db, graded, correction)
        # Kept as it was shown, since the mark can change again.
        result = _result(Words(turn.language), turn, correction, before, roster.mark_of(db, graded))
        turn.input = turn.input | {"result": result.model_dump(mode="json", exclude_defaults=True)}

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        result = CorrectionInput.model_validate(turn.input).result
        return result or card_of([words("notice.no_such_turn")])

    def changed(self, turn: Turn) -> tuple[int, ...]:
        given = CorrectionInput.model_validate(turn.input)
        return (given.about,) if given.result else ()


def apply(db: Session, graded: Turn, correction: Correction) -> None:
    decision = Decision() if correction.undoes else roster.given_in(graded).decision
    roster.decide(db, graded, decision.changed(**correction.changes))


def result_blocks(words: Words, correction: Correction, before: Mark, after: Mark) -> list[Block]:
    lines = joined([line] for line in difference(words, before, after))
    return [heading(words, after), lines, [correction.answer]]


def _result(words: Words, turn: Turn, correction: Correction, before: Mark, after: Mark) -> Card:
    if correction.is_new_text:
        grade_it = button(words("marking.button.grade"), "mark", turn.id, "grade")
        return card_of([words("marking.new_text")], buttons=[[grade_it]])
    return card_of(
        *result_blocks(words, correction, before, after),
        buttons=[[button(words("marking.button.change"), "mark", turn.input["about"], "open")]],
    )
