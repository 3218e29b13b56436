"""The stored texts of a class: which of them count, whose they are, and their marks."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from pydantic import field_serializer
from sqlmodel import Session

from bot.catalogue import Words
from bot.core.changes import is_reworked
from bot.core.ending import why_no_answer
from bot.features.grading.marks import Decision, Earlier, Mark, Paper
from loop.records import Anchor, Brief, Reader, Round
from loop.rubric import Rubric
from storage import gradings, outcomes
from storage.tables import Turn

GRADE = "grade"
"""The kind of a graded text's turn."""

TYPED = "typed"
"""The kind of a typed message's turn, until it proves to be a text or a request."""

_FIELDS = ("name", "author", "label", "assignment", "decision", "earlier_id", "replaces", "since")
MAX_ANCHORS = 3
_MOST_COMPARED = 5


class GradeInput(Paper):
    rubric: Rubric | None = None
    """As it stood when the text was sent. None where it was still being read then."""
    alone: bool = False
    """It brought its own rubric, and did not switch grading on."""
    since: int | None = None
    """Names its class: the turn after which grading was switched on."""
    understood: Brief | None = None
    """What the assignment was read to ask for, when this text was last judged."""

    @field_serializer("rubric", "understood")
    def _whole(self, value: Rubric | Brief | None) -> object:
        """An input is stored without its defaults, and a check's `kind` is one."""
        return value and value.model_dump(mode="json")


@dataclass(frozen=True)
class Entry:
    """The last try at one text, without its words, its rubric or its verdict."""

    id: int
    first_id: int
    paper: GradeInput
    finished: bool
    has_verdict: bool

    @property
    def counts(self) -> bool:
        """Whether it has a mark that the teacher has not removed."""
        return self.has_verdict and not self.paper.decision.removed


def sent_by(turn: Turn) -> gradings.Grader:
    return turn.chat_id, turn.topic_id, turn.sender_id


def given_in(turn: Turn) -> GradeInput:
    return GradeInput.model_validate(turn.input)


def store(turn: Turn, **fields: Any) -> None:
    given = given_in(turn).model_copy(update=fields)
    turn.input = given.model_dump(mode="json", exclude_defaults=True)


def mark_in(turn: Turn, rounds: Sequence[Round], words: Words | None = None) -> Mark:
    """A corrected transcript is a further round, so the last one counts."""
    if turn.best_round is None or turn.rubric is None:
        why = why_no_answer(words or Words(turn.language), turn)
        return Mark(given_in(turn), turn.request, problem=why or "")
    return Mark(given_in(turn), turn.request, turn.rubric, rounds[-1].verdict)


def mark_of(db: Session, turn: Turn, words: Words | None = None) -> Mark:
    return mark_in(turn, outcomes.rounds_of(db, turn.id), words)


def entries(db: Session, grader: gradings.Grader, since: int) -> list[Entry]:
    """In the order in which they were first sent."""
    tries: dict[int, Entry] = {}
    for sent in gradings.sent(db, grader, GRADE, since, _FIELDS):
        paper, first = GradeInput.model_validate(sent.fields), sent.origin_id or sent.id
        # A try that failed does not take away the mark of the one before.
        failed_again = sent.finished and not sent.has_result and first in tries
        if first > since and paper.since in (None, since) and not failed_again:
            tries[first] = Entry(sent.id, first, paper, sent.finished, sent.has_result)
    return list(tries.values())


def unread(db: Session, grader: gradings.Grader, since: int, last: int) -> int:
    """How many typed messages may yet add a text to the class, or change a mark."""
    typed = gradings.sent(db, grader, TYPED, since, ())
    return sum(not each.finished and each.id <= last for each in typed)


def classmates(db: Session, turn: Turn) -> list[Entry]:
    """The texts of its class that answer the same assignment, itself among them."""
    given = given_in(turn)
    if given.since is None:
        return []
    found = entries(db, sent_by(turn), given.since)
    return [each for each in found if each.paper.assignment == given.assignment]


def assignment_brief(db: Session, turn: Turn) -> Brief | None:
    """A model's reading of the text's assignment, if it or another text of its class has one."""
    given, grader = given_in(turn), sent_by(turn)
    after = turn.id - 1 if given.since is None else given.since
    for sent in gradings.sent(db, grader, GRADE, after, ("assignment", "understood")):
        other = GradeInput.model_validate(sent.fields)
        brief = other.understood if other.assignment == given.assignment else None
        if brief and brief.reader is Reader.MODEL:
            return brief
    return None


def current(sent: Sequence[Entry]) -> list[Entry]:
    """The entries for the table: none that was removed, replaced, or refused and sent again."""
    by_first = {each.first_id: each for each in sent}
    replaced = set()
    for each in (each for each in sent if each.counts):
        while each.paper.replaces and each.paper.earlier_id in by_first:
            each = by_first[each.paper.earlier_id]
            replaced.add(each.first_id)
    last = {each.paper.name: each for each in sent}
    return [
        each
        for each in sent
        if each.first_id not in replaced and not each.paper.decision.removed
        if each.has_verdict
        or not (each.finished and each.paper.name)
        or last[each.paper.name] is each
    ]


def link_to_earlier(db: Session, turn: Turn) -> None:
    """Find the text that this one hands in again.

    A stated name decides. Thirty files can all be called essay.docx, so by a file's name or a
    caption alone, a text replaces only one that it resembles.
    """
    given, first = given_in(turn), turn.origin_id or turn.id
    before = [each for each in classmates(db, turn) if each.first_id < first and each.counts]
    namesakes = [each for each in reversed(before) if _same_name(each.paper, given)]
    link: dict[str, object] = {"earlier": None, "earlier_id": None, "replaces": False}
    for each in namesakes[:_MOST_COMPARED]:
        mark = mark_of(db, db.get_one(Turn, each.id))
        stated = bool(given.stated_pupil and each.paper.stated_pupil) or bool(given.decision.pupil)
        replaces = stated or is_reworked(mark.text, turn.request)
        if replaces or link["earlier"] is None:
            earlier = Earlier(text=mark.text, score=mark.final)
            link = {"earlier": earlier, "earlier_id": each.first_id, "replaces": replaces}
        if replaces:
            break
    store(turn, **link)


def anchors_for(db: Session, turn: Turn) -> tuple[Anchor, ...]:
    """The latest texts that the teacher has made examples, if they were marked by its rubric."""
    rubric, first = given_in(turn).rubric, turn.origin_id or turn.id
    chosen = [each for each in classmates(db, turn) if each.counts and each.paper.decision.anchor]
    anchors = []
    for each in [each for each in chosen if each.first_id != first][-MAX_ANCHORS:]:
        other = db.get_one(Turn, each.id)
        mark = mark_of(db, other)
        if mark.verdict and given_in(other).rubric == rubric:
            ratings = () if mark.paper.decision.mark is not None else mark.verdict.ratings
            anchors.append(Anchor(text=mark.text, ratings=ratings, score=mark.final))
    return tuple(anchors)


def decide(db: Session, turn: Turn, decision: Decision) -> None:
    """Store the decision. If it renames the pupil, link the resubmissions again."""
    was = given_in(turn)
    store(turn, decision=decision)
    if decision.pupil != was.decision.pupil:
        first, given = turn.origin_id or turn.id, given_in(turn)
        for each in classmates(db, turn):
            affected = each.paper.earlier_id == first or _same_name(each.paper, given)
            if each.first_id == first or (each.first_id > first and each.has_verdict and affected):
                link_to_earlier(db, db.get_one(Turn, each.id))


def _same_name(one: Paper, other: Paper) -> bool:
    if one.stated_pupil and other.stated_pupil:
        return _key(one.stated_pupil) == _key(other.stated_pupil)
    folders = {str(PurePosixPath(each.name).parent) for each in (one, other)} - {"."}
    return len(folders) < 2 and bool(_names(one) & _names(other))


def _names(paper: Paper) -> set[str]:
    return set(map(_key, (paper.stated_pupil, paper.label, paper.file_stem))) - {""}


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
