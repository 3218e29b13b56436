"""Takes in what is handed in, and queues a turn for each text that it holds.

A text that is refused while grading is on still gets its row in the table of marks.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TypeVar

from sqlmodel import Session

from bot.core.cards import File, plain_card, shortened
from bot.core.ports import Incoming, is_picture
from bot.core.queueing import Order, queue_turn
from bot.core.visit import Visit
from bot.features.grading import chat_rubric
from bot.features.grading.marks import opening_of
from bot.features.grading.roster import GRADE, GradeInput
from loop.types import BadInputError, Notice, check_text
from redraft.documents import HandIn, check_not_link, hand_ins, joined
from storage import chats, gradings, rubrics, turns
from storage.tables import Lane, Turn, TurnState

T = TypeVar("T")
HandedIn = Sequence[File] | str
"""One file, the photos of one text, or a pasted text."""

MAX_TEXTS_IN_A_FILE = 500
"""They all pass the limit on the queue, and each costs a call and a message."""
_LABEL_CHARACTERS = 40


def grader_of(visit: Visit) -> gradings.Grader:
    return visit.chat.id, visit.topic_id, visit.contact.sender.id


def terms_for(db: Session, visit: Visit) -> GradeInput:
    """Fixed when a text is sent, so that a later change does not reach those still waiting."""
    grading, active = gradings.find(db, grader_of(visit)), rubrics.active(db, visit.chat.id)
    assignment, since = (grading.assignment, grading.after_turn) if grading else ("", None)
    if chat_rubric.is_being_read(db, visit):
        return GradeInput(assignment=assignment, since=since)
    if active is None:
        raise BadInputError("grade_without_rubric")
    return GradeInput(rubric=active.rubric, assignment=assignment or active.assignment, since=since)


async def take(
    visit: Visit,
    handed_in: HandedIn,
    *,
    name: str = "",
    caption: str = "",
    own: GradeInput | None = None,
    kind: str = GRADE,
) -> None:
    """`name` is for a text that is no file, and `own` for one that brings its own rubric."""
    origin = visit.message.origin if visit.message else ""
    caption, texts, queued = shortened(caption, _LABEL_CHARACTERS), _texts(handed_in, name), False
    lane = await visit.read(lambda db: _lane(db, visit, kind))
    for number in count():
        found = await asyncio.to_thread(next, texts, None)
        if found is None:
            return
        # Each further text answers under a key of its own, so that a repeat doubles none.
        key = f"{visit.contact.key}#{number}" if number else visit.contact.key
        alone = replace(visit, contact=visit.contact.model_copy(update={"key": key}))
        title = " · ".join(filter(None, [found.name, caption]))
        try:
            check_hand_in(found)
        except BadInputError as error:
            await _refuse(alone, title or opening_of(found.text), error.notice)
            continue
        try:
            terms = own or await visit.read(partial(terms_for, visit=visit))
            facts = {"name": title, "author": found.author, "label": caption or origin}
            given = terms.model_copy(update=facts | {"notes": found.notes})
            await queue_turn(alone, _order(kind, lane, found, given, follows=queued))
        except BadInputError as error:  # Whatever stops this text would stop the rest of its file.
            await _refuse(alone, title or opening_of(found.text), error.notice)
            return
        queued = True


def check_hand_in(found: HandIn) -> None:
    """Raises `BadInputError`, naming the file, if the text cannot be graded."""
    if found.refusal:
        raise BadInputError.of(found.refusal)
    if found.pictures:
        return
    check_not_link(found.name or opening_of(found.text), found.text)
    try:
        check_text(found.text)
    except BadInputError as error:
        if found.name and error.notice.code == "text_too_long":
            raise BadInputError(
                "file_text_too_long", name=found.name, **error.notice.values
            ) from None
        raise


def _texts(handed_in: HandedIn, name: str) -> Iterator[HandIn]:
    if isinstance(handed_in, str):
        yield HandIn(name=name, parts=(handed_in,))
    elif len(handed_in) == 1:
        yield from hand_ins(handed_in[0].name, handed_in[0].content, MAX_TEXTS_IN_A_FILE)
    else:
        yield joined([page for file in handed_in for page in hand_ins(file.name, file.content)])


def _lane(db: Session, visit: Visit, kind: str) -> Lane:
    """A typed message may ask about marks, so it follows the class, without holding up others."""
    joins_class = kind == GRADE or Lane.BACKGROUND in turns.lanes_in_chat(db, visit.chat.id)
    return Lane.BACKGROUND if joins_class else Lane.AFTER_ALL


def _order(kind: str, lane: Lane, found: HandIn, given: GradeInput, *, follows: bool) -> Order:
    def keep_pages(db: Session, turn: Turn) -> None:
        gradings.keep_pages(db, turn.id, found.parts if found.pictures else ())

    return Order(kind, found.text, given, follows=follows, lane=lane, also_store=keep_pages)


async def _refuse(visit: Visit, name: str, why: Notice) -> None:
    def keep_row(db: Session) -> None:
        """As a turn that ended before it began, without the text."""
        if grading := gradings.find(db, grader_of(visit)):
            now = visit.services.now()
            db.add(
                Turn(
                    chat_id=visit.chat.id,
                    session_id=chats.open_session(db, visit.chat.id, visit.topic_id).id,
                    topic_id=visit.topic_id,
                    kind=GRADE,
                    request="",
                    input={"name": name, "since": grading.after_turn},
                    sender_id=visit.contact.sender.id,
                    language=visit.words.language,
                    state=TurnState.BROKEN,
                    notice=why,
                    created_at=now,
                    finished_at=now,
                )
            )

    await visit.once(keep_row)
    await visit.show(plain_card(visit.words.notice(why)))


def files_of(visit: Visit) -> list[File]:
    return [each.file for each in visit.parts if each.file]


def by_essay(handler: Callable[[Visit, str], Awaitable[T]]) -> Callable[[Visit, str], Awaitable[T]]:
    """Make the photos of one text into one part of the message, before the parts are handled."""

    async def handle(visit: Visit, text: str) -> T:
        if visit.message and visit.message.parts:
            essays = tuple(
                pages[0].model_copy(update={"parts": tuple(pages), "text": _caption(pages)})
                for pages in _essays(visit.message.parts)
            )
            visit = replace(visit, contact=visit.message.model_copy(update={"parts": essays}))
        return await handler(visit, text)

    return handle


def _essays(parts: Sequence[Incoming]) -> list[list[Incoming]]:
    """Photos in a row are pages, until one has a second caption or comes from someone else."""
    essays: list[list[Incoming]] = []
    for part in parts:
        pages = essays[-1] if essays else []
        photos = all(each.file and is_picture(each.file) for each in (*pages, part))
        if (
            pages
            and photos
            and part.origin == pages[0].origin
            and not (part.text and _caption(pages))
        ):
            pages.append(part)
        else:
            essays.append([part])
    return essays


def _caption(pages: Sequence[Incoming]) -> str:
    return next((page.text for page in pages if page.text), "")
