"""/grade: judge the user's own text, and each further one until /done."""

from sqlmodel import Session

from bot.core.cards import card_of, joined, shortened
from bot.core.turn_kind import REPLY
from bot.core.visit import Visit
from bot.features.grading import chat_rubric
from bot.features.grading.grade_kind import GradeKind, title_of
from bot.features.grading.intake import HandedIn, files_of, grader_of, take, terms_for
from bot.features.grading.roster import TYPED, GradeInput
from loop.plan import is_pleasantry
from loop.rubric.parse import Unsure
from loop.types import BadInputError, check_request
from storage import gradings, rubrics

_LONGEST_REMARK = 2000
"""Characters. A longer message is a text, and needs no reading."""


async def run(visit: Visit, typed: str) -> None:
    """Beside a file or a reply, the words are the assignment. On their own, they are the text."""
    pointed = await _pointed_at(visit)
    beside = typed if pointed and not is_pleasantry(typed) else ""
    if typed and await chat_rubric.by_name(visit, typed):
        raise BadInputError("grade_names_rubric", name=typed)
    found = await chat_rubric.pasted_in(typed)
    if found and pointed:
        own = GradeInput(rubric=found.rubric, assignment=found.task, alone=True)
        return await take(visit, pointed[0], name=pointed[1], own=own)
    if found and not found.task:
        return await chat_rubric.adopt(visit, found)
    if unread := await chat_rubric.pasted_in(typed, whole=False):
        if pointed:
            raise BadInputError("grade_rubric_unread")
        if not unread.task:
            return await chat_rubric.adopt(visit, Unsure(text=typed))
    if beside:
        check_request(beside)
    # Switched on first, so that one bad file of several leaves it on for the others.
    if not await visit.services.database.transact(lambda db: _begin(db, visit, beside)):
        # Only where the chat has no rubric: a pupil's essay must not bring its own.
        if found:
            return await take(visit, found.task, own=GradeInput(rubric=found.rubric, alone=True))
        return await chat_rubric.offer_choice(visit, "grading.needs_rubric")
    if pointed or typed:
        handed_in, name = pointed or (typed, "")
        return await take(visit, handed_in, name=name)
    return await _invite(visit)


async def claim(visit: Visit, text: str) -> bool:
    if not await visit.read(lambda db: gradings.find(db, grader_of(visit))):
        return False
    if files := files_of(visit):
        # A caption is mostly the author's name, and must not pass for a part of the text.
        await take(visit, files, caption=text)
        return True
    turn, found = await visit.quoted_turn(), await chat_rubric.pasted_in(text)
    if (turn and turn.kind == REPLY) or (found and not found.task):
        return False  # It asks for a change to a revision, or brings a new rubric.
    if is_pleasantry(text):
        await visit.say("grading.still_on")
    elif len(text) > _LONGEST_REMARK or (visit.message and visit.message.origin):
        await take(visit, text)
    else:
        await take(visit, text, kind=TYPED)
    return True


async def _pointed_at(visit: Visit) -> tuple[HandedIn, str] | None:
    """The file or the text that the command comes with or replies to, and its name."""
    quoted = visit.quoted
    if files := files_of(visit) or ([quoted.file] if quoted and quoted.file else []):
        return files, ""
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


async def _invite(visit: Visit) -> None:
    words, terms = visit.words, await visit.read(lambda db: terms_for(db, visit))
    shown = {"rubric": terms.rubric.name if terms.rubric else "", "assignment": terms.assignment}
    lines = ([words(f"grading.{key}", text=shortened(v, 80))] for key, v in shown.items() if v)
    await visit.show(card_of([words("grading.on")], joined(lines)))
