"""What was found in one draft: by code, by the judge, and the sum of both."""

from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum

from loop.checks.typos import Typo
from loop.model.base import Failure
from loop.records.claims import Claim
from loop.rubric.model import Rubric, is_gated
from loop.rubric.scoring import Metadata, Score
from loop.types import Fault, Frozen


class Status(StrEnum):
    SATISFIED = "satisfied"
    NEEDS_REVISION = "needs_revision"
    MAX_ROUNDS = "max_rounds"
    FAILED = "failed"
    UNJUDGED = "unjudged"
    CANCELLED = "cancelled"


class Rating(Frozen):
    """How a draft did on one criterion."""

    id: str
    name: str
    rating: str
    """A letter or the rubric's own level; for one that code scored, the letter it reaches."""
    percent: Decimal
    met: bool
    """Whether it reaches the standard, as `is_met` decides."""
    must_pass: bool = False
    by_code: bool = False
    evidence: tuple[str, ...] = ()
    """Only quotes that are in the draft."""
    reasoning: str = ""
    gap: str = ""
    faults: tuple[Fault, ...] = ()
    """What stands in for reasoning and gap where code scored it."""
    split: tuple[tuple[str, str], ...] = ()
    """Each judge's name and rating, where a panel disagreed."""
    objection: str = ""
    """The user's words, where they had it rated again."""
    before_objection: "Rating | None" = None
    """The rating that they objected to."""


class Verdict(Frozen):
    status: Status
    """satisfied, needs_revision, failed or unjudged."""
    judged: bool = False
    """False where hard faults sent the draft back first, or the judge failed."""
    ratings: tuple[Rating, ...] = ()
    rulings: tuple[Rating, ...] = ()
    """The judge's "yes" or "no" to each of the rubric's rulings."""
    score: Score | None = None
    """None where it was not judged, or the rubric has no points."""
    faults: tuple[Fault, ...] = ()
    advice: tuple[Fault, ...] = ()
    kept_faults: tuple[Fault, ...] = ()
    """Those that the poet means. They are not among `faults`, and cost nothing."""
    form: str | None = None
    metadata: Metadata = {}
    typos: tuple[Typo, ...] = ()
    impossible: str = ""
    failure: Failure | None = None
    quotes: int = 0
    """How many quotes the judge offered, invented ones included."""
    invented_quotes: int = 0
    weakest: str = ""
    """The line that the judge would change first, in the draft's own words."""
    absent: tuple[str, ...] = ()
    """The judges of a panel that failed, and were left out."""
    author: str = ""
    """The name at the top of a graded text, where only the judge could tell it from a title."""
    assignment_unread: bool = False
    """No model read the assignment, though one should have, so its limits may be unchecked."""
    small_judge: bool = False
    """The ratings are a small model's."""
    claims: tuple[Claim, ...] = ()
    corrected: tuple[str, ...] = ()
    """What the turn's earlier drafts had wrong, and this one has not. A subject may be empty."""
    has_code: bool = False
    """The draft holds a program. It was run only if one of the claims is a test with a value."""
    excerpts: tuple[int, ...] = ()
    """The blocks of code that the judge says are not meant to parse."""

    @property
    def gaps(self) -> tuple[str, ...]:
        return tuple(rating.gap for rating in self.ratings if rating.gap)

    @property
    def final_score(self) -> Decimal | None:
        return self.score.final if self.score else None


class Anchor(Frozen):
    """A text that the teacher has marked, which shows the judge their standard."""

    text: str
    ratings: tuple[Rating, ...] = ()
    score: Decimal | None = None


def passes(
    rubric: Rubric, faults: Sequence[Fault], ratings: Sequence[Rating], points: Score | None
) -> bool:
    if any(fault.bars_passing for fault in faults):
        return False
    # A text that is only being marked, with no pass mark, is not held to the gate.
    needs_all = points is None or (is_gated(rubric) and points.pass_mark is not None)
    enough = points is None or points.pass_mark is None or points.reaches_mark
    return enough and all(each.met for each in ratings if each.must_pass or needs_all)
