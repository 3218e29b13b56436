"""A class's marks as a model is shown them, for the teacher's questions and messages."""

import re
from collections.abc import Sequence

from sqlmodel import Session

from bot.features.grading import roster
from bot.features.grading.marks import Mark
from loop import Prompts
from loop.records import MARKS, Injection
from storage import gradings
from storage.tables import Turn

_MOST_IN_FULL = 8


def class_marks(db: Session, turn: Turn) -> dict[int, Mark]:
    """By turn, the marks of the class that its sender is grading, or graded last in its session."""
    grader = roster.sent_by(turn)
    if grading := gradings.find(db, grader):
        since: int | None = grading.after_turn
    else:
        last = gradings.last_in_session(db, turn, roster.GRADE)
        since = roster.given_in(last).since if last else None
    sent = [] if since is None else roster.current(roster.entries(db, grader, since))
    ended = [each.id for each in sent if each.finished]
    if not grading and len(ended) < 2:  # One text of the user's own is no class.
        return {}
    return {each: roster.mark_of(db, db.get_one(Turn, each)) for each in ended}


def class_record(db: Session, turn: Turn, prompts: Prompts) -> list[Injection]:
    """A line for every pupil, and in full the texts of those who are named, or else the latest."""
    marks = list(class_marks(db, turn).values())
    if not marks:
        return []
    is_grading = gradings.find(db, roster.sent_by(turn)) is not None
    in_full = named_in(turn.request, marks) or (marks if is_grading else [])
    content = prompts.render("class_record.md", marks=marks, in_full=in_full[-_MOST_IN_FULL:])
    return [Injection(source=MARKS, content=content)]


def named_in(message: str, marks: Sequence[Mark]) -> list[Mark]:
    """The marks of the pupils a part of whose name stands in the message."""

    def is_there(name: str) -> bool:
        return bool(re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", message.casefold()))

    names = (re.findall(r"[^\W\d_]{2,}", each.paper.pupil.casefold()) for each in marks)
    return [mark for mark, own in zip(marks, names, strict=True) if any(map(is_there, own))]
