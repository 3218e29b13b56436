"""A text that is refused while grading is on still gets its row in the table of marks."""

from sqlmodel import Session

from bot.core.visit import Visit
from bot.features.grading.turn_kinds import GradeKind, title_of
from loop.values import Notice
from storage import chats, gradings
from storage.tables import Turn, TurnState


def keep(db: Session, visit: Visit, grader: gradings.Grader, name: str, why: Notice) -> None:
    """As a turn that ended before it began, without the text."""
    if gradings.find(db, grader) is None:
        return
    now = visit.services.now()
    db.add(
        Turn(
            chat_id=visit.chat.id,
            session_id=chats.open_session(db, visit.chat.id, visit.topic_id).id,
            topic_id=visit.topic_id,
            kind=GradeKind.name,
            request="",
            input={"name": name},
            sender_id=visit.contact.sender.id,
            language=visit.words.language,
            state=TurnState.BROKEN,
            notice=why,
            created_at=now,
            finished_at=now,
        )
    )


def without_replaced(sent: list[Turn]) -> list[Turn]:
    """A refusal no longer counts once a text of the same name has followed it."""
    last = {title_of(turn): turn for turn in sent}
    return [turn for turn in sent if turn.request or last[title_of(turn)] is turn]
