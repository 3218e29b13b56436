"""/grade: judge the user's own text, and each further one until /done."""

import asyncio

from sqlmodel import Session

from bot.core.cards import File, card_of, joined, shortened
from bot.core.queueing import Order, queue_turn
from bot.core.turn_kind import REPLY
from bot.core.visit import Visit
from bot.features.grading import chat_rubric, refused
from bot.features.grading.gradebook import check_named_text
from bot.features.grading.turn_kinds import GradeInput, GradeKind, opening_of, title_of
from loop.brief.wording import is_a_question, is_pleasantry
from loop.limits import check_request
from loop.rubric import Rubric
from loop.values import BadInputError
from redraft.documents import read_text
from storage import gradings, rubrics


def grader_of(visit: Visit) -> gradings.Grader:
    return visit.chat.id, visit.topic_id, visit.contact.sender.id


async def run(visit: Visit, typed: str) -> None:
    """Beside a file or a reply, the words are the assignment. On their own, they are the text."""
    pointed = await _pointed_at(visit)
    beside = typed if pointed and not is_pleasantry(typed) else ""
    if typed and await chat_rubric.by_name(visit, typed):
        raise BadInputError("grade_names_rubric", name=typed)
    found = await chat_rubric.pasted_in(typed)
    if found and pointed:
        return await _queue(visit, *pointed, rubric=found.rubric, assignment=found.task)
    if found and not found.task:
        return await chat_rubric.adopt(visit, found)
    if beside:
        check_request(beside)
    # Switched on first, so that one bad file of several leaves it on for the others.
    if not await visit.services.database.transact(lambda db: _begin(db, visit, beside)):
        # Only where the chat has no rubric: a pupil's essay must not bring its own.
        if found:
            return await _queue(visit, found.task, "", rubric=found.rubric)
        return await chat_rubric.offer_choice(visit, "grading.needs_rubric")
    if pointed or typed:
        return await _queue(visit, *(pointed or (typed, "")))
    return await _invite(visit)


async def claim(visit: Visit, text: str) -> bool:
    if not await visit.read(lambda db: gradings.find(db, grader_of(visit))):
        return False
    if file := visit.file:
        # A caption is mostly the author's name, and must not pass for a part of the text.
        await _queue(visit, file, " · ".join(filter(None, [file.name, shortened(text, 40)])))
        return True
    turn, found = await visit.quoted_turn(), await chat_rubric.pasted_in(text)
    if (turn and turn.kind == REPLY) or (found and not found.task):
        return False  # It asks for a change to a revision, or brings a new rubric.
    if is_pleasantry(text):
        await visit.say("grading.still_on")
    elif is_a_question(text):
        return False
    else:
        await _queue(visit, text, "")
    return True


async def _pointed_at(visit: Visit) -> tuple[File | str, str] | None:
    """The file or the text that the command comes with or replies to, and its name."""
    quoted = visit.quoted
    if file := visit.file or (quoted and quoted.file):
        return file, file.name
    if turn := await visit.quoted_turn():
        if turn.kind == GradeKind.name:
            return turn.request, title_of(turn)
        return (turn.reply, "") if turn.reply else None
    return (quoted.text, "") if quoted and quoted.text and not quoted.card_key else None


def _begin(db: Session, visit: Visit, assignment: str) -> bool:
    has_rubric = bool(rubrics.active(db, visit.chat.id)) or chat_rubric.is_being_read(db, visit)
    if has_rubric:
        gradings.begin(db, grader_of(visit), assignment)
    return has_rubric


def _terms(db: Session, visit: Visit) -> GradeInput:
    """Fixed when a text is sent, so that a later change does not reach those still waiting."""
    grading, active = gradings.find(db, grader_of(visit)), rubrics.active(db, visit.chat.id)
    assignment = grading.assignment if grading else ""
    if chat_rubric.is_being_read(db, visit):
        return GradeInput(assignment=assignment)
    if active is None:
        raise BadInputError("grade_without_rubric")
    return GradeInput(rubric=active.rubric, assignment=assignment or active.assignment)


async def _queue(
    visit: Visit, source: File | str, name: str, rubric: Rubric | None = None, assignment: str = ""
) -> None:
    try:
        await _submit(visit, source, name, rubric, assignment)
    except BadInputError as error:
        title, why = (
            name or (source.name if isinstance(source, File) else opening_of(source)),
            error.notice,
        )
        await visit.once(lambda db: refused.keep(db, visit, grader_of(visit), title, why))
        raise


async def _submit(
    visit: Visit, source: File | str, name: str, rubric: Rubric | None, assignment: str
) -> None:
    if isinstance(source, File):
        source = await asyncio.to_thread(read_text, source.name, source.content)
    check_named_text(name, source)
    terms = GradeInput(rubric=rubric, assignment=assignment, alone=True)
    if rubric is None:
        terms = await visit.read(lambda db: _terms(db, visit))
    await queue_turn(visit, Order(GradeKind.name, source, terms.model_copy(update={"name": name})))


async def _invite(visit: Visit) -> None:
    words, terms = visit.words, await visit.read(lambda db: _terms(db, visit))
    shown = {"rubric": terms.rubric.name if terms.rubric else "", "assignment": terms.assignment}
    lines = ([words(f"grading.{key}", text=shortened(v, 80))] for key, v in shown.items() if v)
    await visit.show(card_of([words("grading.on")], joined(lines)))
