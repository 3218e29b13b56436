"""The record of a turn: its rounds, which of them is best, its model calls, and how it ended."""

from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from statistics import fmean
from typing import Literal

from loop.model.base import Failure, Role, Usage
from loop.records.brief import Brief, Intent
from loop.records.lines import dictated_lines
from loop.records.piece import Offer, Piece, Version
from loop.records.verdict import Status, Verdict
from loop.rubric.model import Rubric, demands_of
from loop.types import Fault, Frozen

Purpose = Literal["brief", "summary", "prosecutor", "notes", "writer", "repair", "choice", "judge"]


class Call(Frozen):
    """One model call. Within a turn, `step` names it, and names it the same on replay."""

    step: str
    purpose: Purpose
    model: str
    usage: Usage
    seconds: float
    left_out: int = 0
    """How many of the oldest exchanges of the history did not fit the model's context."""


class Repair(Frozen):
    line: int
    before: str
    """Empty for a line that was added."""
    after: str
    """Empty for a line that was dropped."""
    faults: tuple[Fault, ...] = ()
    """Why it was needed. None for a line that changed along with its partner."""


MARKS = "marks"
"""The source of an injection that holds the marks of a class."""


class Injection(Frozen):
    """A message put into the writer's conversation by something other than the user."""

    source: str
    """`memory`, `example`, `verdict`, `marks`, or the name of the tool."""
    role: Role = "system"
    content: str


class Round(Frozen):
    number: int
    draft: str
    """After any repairs."""
    first_written: str | None = None
    """The text as the writer gave it, where code has changed it since."""
    verdict: Verdict
    repairs: tuple[Repair, ...] = ()
    tools_used: tuple[str, ...] = ()
    injections: tuple[Injection, ...] = ()
    idea: int = 0
    """From 1, for one of several drafts that were written at once."""
    lost_to: int | None = None
    """The round that was preferred to it in a comparison, whatever their scores."""
    why_lost: str = ""
    """The judge's reason. Empty where the score decided."""
    aside: bool = False
    """It is not the piece, but the writer's question or refusal."""
    offer: Offer | None = None
    """The options that were asked for, or mended lines beside dictated ones that break the form."""


class Limit(StrEnum):
    """Why a turn ended as `max_rounds`."""

    ROUNDS = "rounds"
    TIME = "time"
    REPEATED = "repeated"
    WRITER_FAILED = "writer_failed"
    JUDGE_FAILED = "judge_failed"


class Spending(Frozen):
    calls: tuple[Call, ...] = ()

    @property
    def usage(self) -> Usage:
        return sum((call.usage for call in self.calls), Usage())


class Outcome(Spending):
    status: Status
    rubric: Rubric
    """As frozen for this turn, with its pass mark, its checks and its warnings."""
    rounds: tuple[Round, ...]
    best_round: int | None
    """From 1. None only where the turn was cancelled before it had a draft."""
    limit: Limit | None = None
    failure: Failure | None = None
    """What ended the turn early, if a model did."""
    brief: Brief | None = None
    """What was understood, and by which reader."""
    piece: Piece | None = None
    """As this turn leaves it. Give it to the next."""

    @property
    def best(self) -> Round | None:
        return self.rounds[self.best_round - 1] if self.best_round else None

    @property
    def reply(self) -> str:
        return self.best.draft if self.best else ""

    @property
    def question(self) -> str:
        """What the writer asked the user in a later round, in place of a further draft."""
        asked = self.best and not self.best.aside and self.rounds[-1].aside
        return self.rounds[-1].draft if asked else ""

    @property
    def score(self) -> Decimal | None:
        return self.best.verdict.final_score if self.best else None


class Grade(Spending):
    """A user's own text, judged once."""

    rubric: Rubric
    verdict: Verdict
    brief: Brief | None = None
    """What its task was understood to ask for."""


class Understood(Spending):
    """A rubric, and the calls that it took to read."""

    rubric: Rubric
    brief: Brief | None = None
    """Where the rubric is that of a request."""


def best_round(rounds: Sequence[Round]) -> Round | None:
    """The best of these rounds; the later wins a tie."""
    return next(iter(ranked(rounds)), None)


def ranked(rounds: Sequence[Round]) -> list[Round]:
    """Best first, without those that lost a comparison. Asides yield to any draft."""
    drafts = [each for each in rounds if not each.aside] or rounds
    standing = [each for each in reversed(drafts) if each.lost_to is None]
    return sorted(standing, key=lambda each: _rank(each.verdict), reverse=True)


def _rank(verdict: Verdict) -> tuple[int, int, Decimal, float]:
    score = verdict.final_score or Decimal(0)
    if hard := [fault for fault in verdict.faults if fault.hard]:
        return 0, -len(hard), score, sum(map(_nearness, hard))
    if false := [fault for fault in verdict.faults if fault.on_evidence]:
        return 1, -sum(fault.code != "figure_disputed" for fault in false), score, 0
    if not verdict.judged:
        return 2, -len(verdict.faults), score, 0
    must_pass_met = sum(rating.met for rating in verdict.ratings if rating.must_pass)
    return (
        (4 if verdict.status is Status.SATISFIED else 3),
        must_pass_met,
        score,
        mean_rating(verdict),
    )


def _nearness(fault: Fault) -> float:
    """From 0 to 1: four lines of five are nearer than one, though each is a single fault."""
    for found, wanted in (("found", "expected"), ("count", "limit")):
        have, need = fault.values.get(found), fault.values.get(wanted)
        if isinstance(have, int) and isinstance(need, int):
            return (min(have, need) + 1) / (max(have, need) + 1)
    return 0


def mean_rating(verdict: Verdict) -> float:
    """The mean percent, which ranks drafts under a rubric without points. Otherwise 0."""
    return (
        fmean(each.percent for each in verdict.ratings)
        if verdict.ratings and not verdict.score
        else 0
    )


def piece_after(piece: Piece | None, request: str, outcome: Outcome) -> Piece | None:
    """A new piece, a further version, an earlier one, or the piece as it was."""
    best, brief = outcome.best, outcome.brief
    if best is None or brief is None or best.aside:
        return piece
    made = Version(
        text=best.draft,
        rubric=outcome.rubric,
        verdict=best.verdict,
        request=request,
        sources=brief.sources,
    )
    match brief.intent:
        case Intent.KEEP | Intent.OBJECT if piece:
            same = {"own": piece.current.own, "dictated": piece.current.dictated}
            return piece.plus(made.model_copy(update=same))
        case Intent.REVISE if piece:
            same_demands = demands_of(made.rubric) == demands_of(piece.current.rubric)
            if made.text == piece.current.text and same_demands:
                return piece.model_copy(update={"offer": best.offer}) if best.offer else piece
            theirs = dictated_lines(made.text, made.rubric, brief, request).values()
            dictated = [each for each in (*piece.current.dictated, *theirs) if each in made.text]
            after = piece.plus(made.model_copy(update={"dictated": tuple(dictated)}))
            return after.model_copy(update={"offer": piece.offer if brief.option else best.offer})
        case Intent.WRITE if piece and brief.is_another:  # Its message alone names no subject.
            both = {"request": f"{piece.current.request}\n\n{request}"}
            return Piece(versions=(made.model_copy(update=both),), number=1)
        case Intent.WRITE | Intent.REVISE:
            return Piece(versions=(made,), number=1)
        case Intent.RESTORE if piece and brief.draft:
            return piece if made.text == piece.current.text else piece.plus(made)
        case Intent.RESTORE if piece and piece.version(brief.version):
            return piece.model_copy(update={"number": brief.version, "offer": None})
        case Intent.OPTIONS if piece:
            return piece.model_copy(update={"offer": best.offer})
    return piece
