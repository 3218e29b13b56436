"""Entries as the loop would store them, scored by the real arithmetic."""

from datetime import UTC, datetime
from decimal import Decimal

from bot.features.export.entries import AnsweredTurn, GradedText
from loop.records import Grade, Outcome, Rating, Round, Status, Verdict
from loop.rubric.model import DEFAULT_RATINGS, Criterion, Dimension, Rubric
from loop.rubric.scoring import score

TIME = datetime(2026, 3, 14, 9, 30, tzinfo=UTC)


def rubric_of(points, **fields):
    dimensions = [
        Dimension(name=name, points=worth, criteria=[Criterion(id=name, name=name, points=worth)])
        for name, worth in points.items()
    ]
    return Rubric(total=sum(points.values()), dimensions=dimensions, **fields)


RUBRIC = rubric_of({"Imagery": 60, "Sound": 40}, pass_mark=80)


def rated(name, letter, **fields):
    percent = DEFAULT_RATINGS[letter]
    return Rating(id=name, name=name, rating=letter, percent=percent, met=letter in "AB", **fields)


def judged(*ratings, rubric=RUBRIC, metadata=None, **fields):
    percents = {each.id: Decimal(100) for each in rubric.criteria}
    result = score(rubric, percents | {r.id: r.percent for r in ratings}, metadata or {})
    short = result and result.final < (rubric.pass_mark or 0)
    status = Status.NEEDS_REVISION if short else Status.SATISFIED
    return Verdict(status=status, judged=True, ratings=ratings, score=result, **fields)


def turn(*rounds, request="A poem, please", **outcome):
    """Each round is a dict of its fields. The last is the best unless `outcome` says otherwise."""
    defaults = {"status": Status.SATISFIED, "rubric": RUBRIC, "best_round": len(rounds) or None}
    numbered = [
        Round(**{"number": number, "verdict": judged()} | fields)
        for number, fields in enumerate(rounds, 1)
    ]
    return AnsweredTurn(
        request=request,
        time=TIME,
        writer_model="quill-1",
        judge_model="gavel-2",
        outcome=Outcome(rounds=numbered, **defaults | outcome),
    )


def graded(text, verdict, rubric=RUBRIC, **fields):
    return GradedText(text=text, time=TIME, grade=Grade(rubric=rubric, verdict=verdict), **fields)
