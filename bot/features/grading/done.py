"""/done: stop grading, and get the marks as a table."""

from sqlmodel import Session

from bot.core.cards import File, button, card_of
from bot.core.ending import why_no_answer
from bot.core.keys import number_in
from bot.core.visit import Visit
from bot.features.grading.grade import grader_of
from bot.features.grading.gradebook import Mark, marks_csv, summary_line
from bot.features.grading.refused import without_replaced
from bot.features.grading.turn_kinds import GradeKind, title_of
from loop.values import BadInputError
from storage import gradings, outcomes, turns
from storage.tables import Turn


async def run(visit: Visit, _text: str) -> None:
    span = await visit.once(lambda db: gradings.end(db, grader_of(visit)))
    if not span:
        raise BadInputError("not_grading")
    marks, waiting = await visit.read(lambda db: _marks(db, visit, *span))
    words = visit.words
    if waiting:
        later = button(words("grading.table"), "done", *span)
        lines = [words("grading.off")], [words("grading.waiting", count=waiting)]
        await visit.show(card_of(*lines, buttons=[[later]]))
    elif len(marks) > 1:
        await _send(visit, marks, words("grading.off"))
    else:
        await visit.say("grading.off")


async def press(visit: Visit, argument: str) -> str | None:
    after, _, last = argument.partition(":")
    span = number_in(after) or 0, number_in(last) or 0
    marks, waiting = await visit.read(lambda db: _marks(db, visit, *span))
    if not marks:
        raise BadInputError("not_your_marks")
    if waiting:
        return visit.words("grading.waiting", count=waiting)
    await _send(visit, marks)
    return None


async def _send(visit: Visit, marks: list[Mark], lead: str = "") -> None:
    file = File(name="marks.csv", content=marks_csv(visit.words, marks))
    card = card_of([lead], [summary_line(visit.words, marks)])
    await visit.show(card.model_copy(update={"file": file}))


def _marks(db: Session, visit: Visit, after: int, last: int) -> tuple[list[Mark], int]:
    """And how many are not finished. Of a text that was tried again, the last try counts."""
    newest = turns.latest(db, visit.chat.id, visit.topic_id)
    sent = gradings.sent(db, grader_of(visit), GradeKind.name, after, newest.id if newest else 0)
    tries = {turn.origin_id or turn.id: turn for turn in sent}
    kept = without_replaced([turn for first, turn in tries.items() if after < first <= last])
    return [_mark(db, visit, turn) for turn in kept], sum(not t.finished_at for t in kept)


def _mark(db: Session, visit: Visit, turn: Turn) -> Mark:
    if why := why_no_answer(visit.words, turn):
        return Mark(title_of(turn), problem=why)
    return Mark(title_of(turn), outcomes.rounds_of(db, turn.id)[0].verdict)
