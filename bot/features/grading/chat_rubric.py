"""Sets the chat's rubric, from wherever a user points to it."""

import asyncio
from contextlib import suppress

from sqlmodel import Session

from bot.core.access import Access
from bot.core.cards import File
from bot.core.queueing import Order, queue_turn
from bot.core.visit import Visit
from bot.features.grading.rubric_cards import PART, active_card, choice_card
from bot.features.grading.rubric_kind import RubricInput, RubricKind
from loop.plan import with_choice
from loop.rubric import Rubric
from loop.rubric.parse import Found, Unsure, find_rubric, read_rubric, rubric_in
from loop.types import MAX_REQUEST_CHARACTERS, BadInputError, check_request
from redraft.documents import read_rubric_file
from storage import rubrics, turns
from storage.tables import Turn


def is_being_read(db: Session, visit: Visit) -> bool:
    queue = turns.unfinished_in(db, visit.chat.id, visit.topic_id)
    return any(turn.kind == RubricKind.name for turn in queue)


def require_admin(visit: Visit) -> None:
    if Access.GROUP_ADMIN not in visit.access:
        raise BadInputError("rubric_for_admins")


def require_settled(db: Session, visit: Visit) -> None:
    """A rubric that is still being read would undo the change once it is."""
    if is_being_read(db, visit):
        raise BadInputError("rubric_being_read")


async def by_name(visit: Visit, name: str) -> Found | None:
    """One that the chat has saved, with its assignment, or else a built-in one."""
    if saved := await visit.read(lambda db: rubrics.named(db, visit.chat.id, name)):
        return Found(rubric=saved.rubric, task=saved.assignment)
    rubric = visit.services.loop.prompts.rubric(name, visit.words.language)
    return Found(rubric=rubric, task="") if rubric else None


async def from_text(text: str) -> Found | Unsure:
    """Words around the rubric are the assignment."""
    if found := await asyncio.to_thread(find_rubric, text):
        return found
    return _without_task(await asyncio.to_thread(read_rubric, text))


async def from_file(file: File) -> Found | Unsure:
    return _without_task(await asyncio.to_thread(read_rubric_file, file.name, file.content))


async def pasted_in(text: str, *, whole: bool = True) -> Found | None:
    """The rubric that code finds in a message, if that is not too long to be a request.

    Without `whole`, it may have figures that only a model can read.
    """
    if len(text) > MAX_REQUEST_CHARACTERS:
        return None
    with suppress(BadInputError):  # Whoever reads the message as a request names the cause.
        return await asyncio.to_thread(find_rubric if whole else rubric_in, text)
    return None


def _without_task(read: Rubric | Unsure) -> Found | Unsure:
    return read if isinstance(read, Unsure) else Found(rubric=read, task="")


async def adopt(visit: Visit, read: Found | Unsure, assignment: str = "") -> None:
    """Make it the chat's rubric, and show how it was understood."""
    require_admin(visit)
    found = read if isinstance(read, Found) else await pasted_in(read.text, whole=False)
    assignment = assignment or (found.task if found else "")
    if assignment:
        check_request(assignment)
    if isinstance(read, Unsure):
        given = RubricInput(assignment=assignment, warnings=read.warnings)
        return await queue_turn(visit, Order(RubricKind.name, read.text, given))

    def activate(db: Session) -> None:
        require_settled(db, visit)
        rubrics.activate(db, visit.chat.id, read.rubric, assignment)

    await visit.once(activate)
    card = active_card(visit.words, read.rubric, assignment, just_set=True)
    return await (visit.show(card, PART) if visit.message else visit.replace(card))


async def correct(visit: Visit, words: str) -> None:
    """Have a model change the chat's rubric as the words say."""
    require_admin(visit)
    check_request(words)
    await queue_turn(visit, Order(RubricKind.name, words, RubricInput(amends=True)))


async def choose(visit: Visit, asked: Turn, choice: str) -> None:
    """Read again the text of several rubrics that `asked` held, now with the one to use."""
    require_admin(visit)
    text = with_choice(visit.services.loop.prompts, asked.request, choice)
    await queue_turn(visit, Order(RubricKind.name, text, again=asked))


async def offer_choice(visit: Visit, lead: str) -> None:
    saved = await visit.read(lambda db: rubrics.saved(db, visit.chat.id))
    names = {each.id: each.name for each in saved}
    await visit.show(
        choice_card(visit.words, visit.words(lead), names, visit.services.loop.prompts), PART
    )
