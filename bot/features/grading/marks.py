"""A text's mark: the judge's verdict, and over it whatever the teacher has decided."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any, Self

from bot.core.cards import shortened
from bot.core.footer import is_unmarked
from bot.features.grading.rubric_cards import is_rated_only
from loop.records import Rating, Status, Verdict, passes
from loop.rubric import (
    Criterion,
    Metadata,
    Rubric,
    Score,
    is_met,
    letter_for,
    questions,
    scale,
    score,
    two_places,
    without,
)
from loop.types import Frozen, Notice

_NAMELESS = re.compile(
    r"(?i)(?:essay|doc(?:ument)?|homework|submission|(?:online)?text|p(?:age)?|photo|img|scan|作文)?"
    r"[\W\d_]*"
)
SWITCHES: dict[str, dict[str, bool]] = {
    "agree": {"agreed": True},
    "anchor": {"anchor": True, "agreed": True},
    "unanchor": {"anchor": False},
    "remove": {"removed": True},
    "restore": {"removed": False},
}
"""What each action, by button or in words, sets in a `Decision`."""


class Decision(Frozen):
    """The teacher's word on one text. It is kept beside the verdict, which is never changed."""

    percents: dict[str, Decimal] = {}
    """By the id of a criterion, or of a ruling's question."""
    mark: Decimal | None = None
    """The final score, whatever the parts add up to."""
    facts: Metadata = {}
    agreed: bool = False
    comment: str = ""
    pupil: str = ""
    removed: bool = False
    anchor: bool = False

    @property
    def is_marked(self) -> bool:
        return bool(self.percents or self.facts or self.agreed) or self.mark is not None

    def changed(self, **changes: Any) -> Self:
        """Ratings and facts add to the earlier ones, and reopen a final score that was set."""
        merged = {
            "percents": self.percents | changes.get("percents", {}),
            "facts": self.facts | changes.get("facts", {}),
        }
        reopened = {"mark": None} if changes.keys() & merged.keys() else {}
        return self.model_copy(update=reopened | changes | merged)


class Earlier(Frozen):
    """A text that came before under the same name, as it stood then."""

    text: str
    score: Decimal | None = None


class Paper(Frozen):
    """What is known of a text that was handed in, besides its words and its verdict."""

    name: str = ""
    """Of the file, if it came in one, with any caption."""
    author: str = ""
    """As the text, its form or its folder states."""
    label: str = ""
    """A caption, or whom it was forwarded from: often a pupil's name, but not always."""
    assignment: str = ""
    transcribed: bool = False
    notes: tuple[Notice, ...] = ()
    """What was left out of its file."""
    decision: Decision = Decision()
    earlier: Earlier | None = None
    earlier_id: int | None = None
    replaces: bool = False
    """Whether the earlier text no longer counts."""

    @property
    def stated_pupil(self) -> str:
        return self.decision.pupil or self.author

    @property
    def file_stem(self) -> str:
        """For ann/essay.docx, its folder. A sheet's row keeps its number. `-` names nobody."""
        path = PurePosixPath(self.name.partition(" · ")[0])
        stem = path.stem if path.suffix[1:].isalnum() else path.name
        if path.parent.name and _NAMELESS.fullmatch(stem):
            return path.parent.name
        return stem if any(map(str.isalnum, stem)) else ""

    @property
    def pupil(self) -> str:
        return self.stated_pupil or self.label or self.file_stem


@dataclass(frozen=True)
class Mark:
    paper: Paper
    text: str = ""
    rubric: Rubric = field(default_factory=Rubric)
    judged: Verdict | None = None
    """The judge's own."""
    problem: str = ""
    """Why there is no verdict."""

    @cached_property
    def verdict(self) -> Verdict | None:
        """The judge's verdict with the teacher's decision applied."""
        return self.judged and decided(self.rubric, self.judged, self.paper.decision)

    @property
    def title(self) -> str:
        return self.paper.name or opening_of(self.text)

    @property
    def status(self) -> str:
        if self.verdict is None:
            return "not_graded"
        unmarked = is_unmarked(self.verdict) or (self.verdict.judged and is_rated_only(self.rubric))
        return "scored" if unmarked else self.verdict.status.value

    @property
    def marked_by(self) -> str:
        return "teacher" if self.paper.decision.is_marked else "judge"

    @property
    def final(self) -> Decimal | None:
        return self.verdict.final_score if self.verdict else None

    @cached_property
    def criteria(self) -> dict[str, Criterion]:
        """All that the teacher can rate, by id: the criteria, and the questions of the rulings."""
        rated = {each.id for each in self.judged.ratings} if self.judged else set()
        own = [each for each in self.rubric.criteria if each.id in rated]
        return {each.id: each for each in (*own, *(questions(self.rubric) if own else ()))}

    @property
    def ratings(self) -> tuple[Rating, ...]:
        """Of the criteria and of the rulings, with the teacher's decision applied."""
        return (*self.verdict.ratings, *self.verdict.rulings) if self.verdict else ()

    def percent(self, key: str) -> Decimal:
        return next((each.percent for each in self.ratings if each.id == key), Decimal(0))


def opening_of(text: str) -> str:
    return shortened(text.lstrip("# \n").partition("\n")[0], 40)


def points_of(criterion: Criterion, percent: Decimal) -> Decimal:
    return two_places(criterion.points * percent / 100)


def top_of(criterion: Criterion) -> Decimal:
    """What 100% of it stands for. A ruling's question has no points but its levels'."""
    return criterion.points or max((level.high for level in criterion.levels), default=Decimal(0))


def level_at(rubric: Rubric, criterion: Criterion, percent: Decimal) -> str:
    """The best rating that the percent reaches, or else the lowest."""
    steps = sorted(scale(criterion, rubric).items(), key=lambda step: -step[1])
    return next((name for name, least in steps if least <= percent), steps[-1][0])


def decided(rubric: Rubric, verdict: Verdict, decision: Decision) -> Verdict:
    if verdict.judged and (decision.percents or decision.facts):
        verdict = _rescored(rubric, verdict, decision)
    if decision.mark is None or not rubric.total:
        return verdict
    percent = two_places(decision.mark * 100 / rubric.total)
    parts = verdict.score or Score(
        dimensions=(),
        weighted_percent=percent,
        quality=decision.mark,
        final=decision.mark,
        total=rubric.total,
        pass_mark=rubric.pass_mark,
    )
    final = {"final": two_places(decision.mark), "letter": letter_for(rubric, decision.mark)}
    points = parts.model_copy(update=final)
    # The teacher's own mark passes or fails by itself, whatever code or the judge held against it.
    status = _status(points.pass_mark is None or points.reaches_mark)
    return verdict.model_copy(
        update={"score": points, "status": status, "judged": True, "failure": None}
    )


def _rescored(rubric: Rubric, verdict: Verdict, decision: Decision) -> Verdict:
    rated = {each.id for each in verdict.ratings}
    rubric = without(rubric, lambda criterion: criterion.id not in rated)
    criteria = {each.id: each for each in (*rubric.criteria, *questions(rubric))}

    def rerated(rating: Rating) -> Rating:
        percent = decision.percents.get(rating.id, rating.percent)
        if percent == rating.percent:
            return rating
        name = level_at(rubric, criteria[rating.id], percent)
        # The judge's reasons were for another rating; its advice holds unless nothing is lacking.
        return Rating(
            id=rating.id,
            name=rating.name,
            rating=name,
            percent=percent,
            met=is_met(rubric, criteria[rating.id], name, percent),
            must_pass=rating.must_pass,
            gap=rating.gap if percent < 100 else "",
        )

    ratings, rulings = tuple(map(rerated, verdict.ratings)), tuple(map(rerated, verdict.rulings))
    metadata = verdict.metadata | decision.facts
    points = score(rubric, {each.id: each.percent for each in ratings + rulings}, metadata)
    excused = {
        fault
        for rating in verdict.ratings
        if decision.percents.get(rating.id, 0) > rating.percent
        for fault in rating.faults
    }
    faults = tuple(fault for fault in verdict.faults if fault not in excused)
    status = _status(passes(rubric, faults, ratings, points))
    changes = {"ratings": ratings, "rulings": rulings, "metadata": metadata, "faults": faults}
    return verdict.model_copy(update=changes | {"score": points, "status": status})


def _status(passed: bool) -> Status:
    return Status.SATISFIED if passed else Status.NEEDS_REVISION
