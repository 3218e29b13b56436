"""/done: stop grading, and get the class's view, its pages and its table of marks."""

import io
import json
from collections.abc import Iterator

from sqlmodel import Session

from bot.core.cards import File, bold, button, card_of
from bot.core.keys import number_in
from bot.core.visit import Visit
from bot.features.grading import roster
from bot.features.grading.class_view import ClassView
from bot.features.grading.gradebook import Gradebook
from bot.features.grading.intake import grader_of
from bot.features.grading.marks import Mark, decided
from bot.features.grading.pupil_pages import PageZip
from loop.records import Status
from loop.types import BadInputError
from storage import gradings
from storage.tables import Turn


async def run(visit: Visit, _text: str) -> None:
    span = await visit.once(lambda db: gradings.end(db, grader_of(visit)))
    if not span:
        raise BadInputError("not_grading")
    after, last = span
    sent, waiting = await visit.read(lambda db: _sent(db, visit, after, last))
    words = visit.words
    if waiting:
        later = button(words("grading.table"), "done", after, last)
        lines = [words("grading.off")], [words("grading.waiting", count=waiting)]
        await visit.show(card_of(*lines, buttons=[[later]]))
    elif len(sent) > 1:
        await _send(visit, sent, after, last, words("grading.off"))
    else:
        await visit.say("grading.off")


async def press(visit: Visit, argument: str) -> str | None:
    first, second, action = [*argument.split(":"), "", ""][:3]
    after, last = number_in(first) or 0, number_in(second) or 0
    sent, waiting = await visit.read(lambda db: _sent(db, visit, after, last))
    if not (sent or waiting):
        raise BadInputError("not_your_marks")
    if action == "reopen" and sent:
        assignment = sent[-1].paper.assignment
        await visit.once(lambda db: gradings.reopen(db, grader_of(visit), after, assignment))
        await visit.say("class.reopened")
    elif waiting:
        return visit.words("grading.waiting", count=waiting)
    elif action == "labels":
        labels = await visit.read(lambda db: _labels(_marks(db, visit, sent)))
        if not labels:
            raise BadInputError("no_labels")
        file = File(name="labels.jsonl", content=labels)
        await visit.show(card_of([visit.words("class.labels")], file=file))
    else:
        await _send(visit, sent, after, last)
    return None


def _sent(db: Session, visit: Visit, after: int, last: int) -> tuple[list[roster.Entry], int]:
    """The class's texts, and how many turns it is still waiting for."""
    grader = grader_of(visit)
    sent = [each for each in roster.entries(db, grader, after) if each.first_id <= last]
    return sent, sum(not each.finished for each in sent) + roster.unread(db, grader, after, last)


def _marks(db: Session, visit: Visit, sent: list[roster.Entry]) -> Iterator[Mark]:
    """Read one at a time, so that a large class needs no more memory for each."""
    for each in roster.current(sent):
        yield roster.mark_of(db, db.get_one(Turn, each.id), visit.words)


async def _send(
    visit: Visit, sent: list[roster.Entry], after: int, last: int, lead: str = ""
) -> None:
    words = visit.words

    def gather(db: Session) -> tuple[ClassView, bytes, bytes]:
        zipped = io.BytesIO()
        view, book, pages = ClassView(words), Gradebook(words), PageZip(words, zipped)
        for mark in _marks(db, visit, sent):
            for each in (view, book, pages):
                each.add(mark)
        pages.close()
        return view, book.csv(), zipped.getvalue()

    view, table, zipped = await visit.read(gather)
    if view.graded:
        removed = sum(each.paper.decision.removed for each in sent)
        left_out = [words("class.removed", count=removed)] if removed else []
        await visit.show(card_of([bold(words("class.title"))], *view.blocks(), left_out), "view")
        pages = File(name="pupils.zip", content=zipped)
        await visit.show(card_of([words("class.pages")], file=pages), "pages")
    actions = ["again", "reopen", *(["labels"] if view.by_teacher else [])]
    buttons = [
        [button(words(f"class.button.{each}"), "done", after, last, each)] for each in actions
    ]
    file = File(name="marks.csv", content=table)
    await visit.show(card_of([lead], [view.summary_line()], buttons=buttons, file=file))


def _labels(marks: Iterator[Mark]) -> bytes:
    """The texts that the teacher marked, as rows for `redraft eval judge`.

    Facts such as lateness are left out of the score, since the judge under test is not told them.
    """
    rows: list[str] = []
    for mark in marks:
        if mark.judged and mark.paper.decision.is_marked:
            verdict = decided(
                mark.rubric, mark.judged, mark.paper.decision.model_copy(update={"facts": {}})
            )
            row: dict[str, object] = {"id": f"{len(rows) + 1} {mark.paper.pupil}".strip()}
            row |= {"request": mark.paper.assignment} if mark.paper.assignment else {}
            row["response"] = mark.text
            if verdict.score:
                row["score"] = float(verdict.score.final)
            else:
                row["pass"] = verdict.status is Status.SATISFIED
            rows.append(json.dumps(row, ensure_ascii=False) + "\n")
    return "".join(rows).encode(errors="replace")
