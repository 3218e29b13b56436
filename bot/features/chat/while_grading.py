"""The turn of a message that is typed while grading is on.

A model says whether it is a pupil's text, a change to marks, or something to answer. A text
becomes a graded turn, and a question an ordinary reply, as if it had been queued as that.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Card, card_of
from bot.core.turn_kind import Run, TurnKind
from bot.features.chat.reply import Prepared, ReplyKind
from bot.features.grading import roster
from bot.features.grading.class_record import class_marks, named_in
from bot.features.grading.correction_kind import WithoutDraft, apply, result_blocks
from bot.features.grading.corrections import Correction, read_correction
from bot.features.grading.grade_kind import Graded, GradeKind, TextToGrade
from bot.features.grading.marks import Mark
from loop import Loop
from loop.calls import Calls
from loop.model import Failure, Reply, steer
from loop.plan import is_a_question
from loop.records import Outcome
from loop.text import locate
from loop.types import BadInputError, Frozen
from redraft.documents import has_few_words
from storage import outcomes
from storage.tables import Turn


class _Change(Reply):
    text: int = 0
    words: Annotated[str, steer(maxLength=600)] = ""


class _Reading(Reply, title="typed"):
    """`prompts/typed.md` explains the fields."""

    kind: Literal["text", "changes", "other"] = "text"
    changes: Annotated[tuple[_Change, ...], steer(maxItems=40)] = ()


@dataclass(frozen=True)
class _Case:
    said: str
    marks: dict[int, Mark]
    as_text: TextToGrade
    as_request: Prepared


class _Changed(WithoutDraft):
    corrections: dict[int, Correction]
    """By the graded text's turn."""


class _Result(Frozen):
    changed: tuple[int, ...] = ()
    result: Card | None = None


class TypedKind(TurnKind[_Case]):
    name = roster.TYPED

    def needs_earlier(self, db: Session, turn: Turn, loop: Loop) -> bool:
        return True

    def prepare(self, db: Session, turn: Turn, loop: Loop, history_tokens: int) -> _Case:
        as_text = GradeKind().prepare(db, turn, loop, history_tokens)
        terms = turn.input
        as_request = ReplyKind().prepare(db, turn, loop, history_tokens)
        turn.input = turn.input | terms
        marks = {key: mark for key, mark in class_marks(db, turn).items() if mark.verdict}
        return _Case(turn.request, marks, as_text, as_request)

    async def run(self, run: Run, prepared: _Case) -> Outcome:
        """The outcome need not list the calls: they are stored from their events."""
        calls = Calls(run.loop, run.step, run.on_event)
        reading = await _read(calls, prepared)
        if reading.kind == "text":
            return await GradeKind().run(run, prepared.as_text)
        if reading.kind == "other":
            return await ReplyKind().run(run, prepared.as_request)
        return _Changed(corrections=await _corrections(run.loop, calls, prepared, reading))

    def keep(self, db: Session, turn: Turn, outcome: Outcome) -> None:
        if isinstance(outcome, _Changed):
            _change_marks(db, turn, outcome)
        elif isinstance(outcome, Graded):
            turn.kind, turn.piece_id, turn.version = GradeKind.name, None, None
            GradeKind().keep(db, turn, outcome)
        elif outcome.best:
            turn.kind = ReplyKind.name
            ReplyKind().keep(db, turn, outcome)

    def card(self, words: Words, turn: Turn, outcome: Outcome) -> Card:
        return _Result.model_validate(turn.input).result or card_of([words("notice.no_such_turn")])

    async def follow_up(self, run: Run, turn_id: int, history_tokens: int) -> None:
        await ReplyKind().follow_up(run, turn_id, history_tokens)

    def changed(self, turn: Turn) -> tuple[int, ...]:
        return _Result.model_validate(turn.input).changed


async def _read(calls: Calls, case: _Case) -> _Reading:
    """What the message is. Without a model's answer, code tells by its wording and length."""
    marks, prompts = list(case.marks.values()), calls.options.prompts
    if calls.options.brief_model:
        shown = prompts.render("typed_case.md", marks=marks, terms=case.as_text, said=case.said)
        reading = await calls.ask_for(_Reading, "typed", "brief", prompts.render("typed.md"), shown)
        if not isinstance(reading, Failure):
            return reading
    if is_a_question(case.said):
        return _Reading(kind="other")
    is_a_line = "\n" not in case.said.strip() and has_few_words(case.said)
    return _Reading(kind="changes" if is_a_line and named_in(case.said, marks) else "text")


async def _corrections(
    loop: Loop, calls: Calls, case: _Case, reading: _Reading
) -> dict[int, Correction]:
    """Refuses them all if one fails, so that the teacher need not find out which were made."""
    turn_ids = dict(enumerate(case.marks, 1))
    passages: dict[int, list[str]] = {}
    for change in reading.changes:
        if change.text not in turn_ids or not (span := locate(change.words, case.said)):
            raise BadInputError("whose_mark")
        key, words = turn_ids[change.text], case.said[slice(*span)]
        named = named_in(words, list(case.marks.values()))
        if named and case.marks[key] not in named:  # The model has miscounted.
            raise BadInputError("whose_mark")
        passages.setdefault(key, []).append(words)
    corrections = {
        key: await read_correction(loop, calls.branch(f"text{n}"), case.marks[key], "\n".join(said))
        for n, (key, said) in enumerate(passages.items(), 1)
    }
    if not corrections or any(each.text or each.is_new_text for each in corrections.values()):
        raise BadInputError("whose_mark")
    return corrections


def _change_marks(db: Session, turn: Turn, outcome: _Changed) -> None:
    words, blocks = Words(turn.language), []
    for turn_id, correction in outcome.corrections.items():
        if graded := outcomes.lock(db, turn_id):
            before = roster.mark_of(db, graded)
            apply(db, graded, correction)
            blocks += result_blocks(words, correction, before, roster.mark_of(db, graded))
    result = _Result(changed=tuple(outcome.corrections), result=card_of(*blocks))
    turn.input = turn.input | result.model_dump(mode="json", exclude_defaults=True)
