"""The report on a graded text: a bar for each dimension, the sum, and the evidence."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from bot.catalogue import Words
from bot.core.cards import Block, bold, folded, joined, shortened, titled
from bot.core.footer import is_unmarked, names_of, score_of
from loop.rubric import JUDGED, Deducted, DimensionScore, Rubric, Score
from loop.verdict import Rating, Status, Verdict

_BAR_CELLS = 10


def report_blocks(
    words: Words, title: str, rubric: Rubric, verdict: Verdict, assignment: str = ""
) -> list[Block]:
    score = verdict.score
    terms = {"grading.rubric": rubric.name, "grading.assignment": assignment}
    evidence = "\n\n".join(_rating(words, each) for each in verdict.ratings)
    return [
        joined(
            [
                [bold(title)],
                [grade_line(words, verdict)],
                *([line] for line in remarks(words, verdict)),
            ]
        ),
        joined([_bar(words, each)] for each in score.dimensions) if score else [],
        titled(words("verdicts.sum"), [[line] for line in _sum(words, score)]) if score else [],
        titled(words("verdicts.faults"), [[f"• {words.fault(each)}"] for each in verdict.faults]),
        titled(words("grading.typos"), [[f"{t.quote} → {t.correction}"] for t in verdict.typos]),
        titled(words("grading.evidence"), [[folded(evidence)]] if evidence else []),
        joined(
            [
                [length_line(words, verdict)],
                *([words(key, text=shortened(text, 80))] for key, text in terms.items() if text),
                *([words("standing.warning", warning=words.notice(w))] for w in rubric.warnings),
            ]
        ),
    ]


def grade_line(words: Words, verdict: Verdict) -> str:
    """Without a pass mark there is a score, but neither a pass nor a fail."""
    score, status = verdict.score, words(f"standing.status.{verdict.status}")
    mark = " · ".join(filter(None, [score_of(words, verdict), score.letter if score else ""]))
    if is_unmarked(verdict):
        return words("grading.scored", score=mark)
    if score:
        measure = words("standing.with_mark", score=mark, mark=score.pass_mark)
    elif verdict.judged:
        met = sum(each.met for each in verdict.ratings)
        measure = words("standing.met", met=met, count=len(verdict.ratings))
    else:
        return status
    return f"{status} · {measure}"


def remarks(words: Words, verdict: Verdict) -> Iterator[str]:
    """What the score alone does not explain."""
    if barring := [each for each in verdict.ratings if each.must_pass and not each.met]:
        yield words("standing.must_pass", what=names_of(words, barring, most=3))
    enough = verdict.score and verdict.score.reaches_mark
    if enough and not barring and verdict.status is Status.NEEDS_REVISION:
        yield words("grading.barred")
    if verdict.impossible:
        yield words("grading.impossible", reason=verdict.impossible)
    if verdict.failure:
        yield words.failure(verdict.failure)


def length_line(words: Words, verdict: Verdict) -> str:
    length, method = verdict.metadata.get("word_count"), verdict.metadata.get("counted_as")
    return words("grading.length", length=length, method=method) if method else ""


def _bar(words: Words, dimension: DimensionScore) -> str:
    full = int((dimension.percent * _BAR_CELLS / 100).quantize(Decimal(1), ROUND_HALF_UP))
    figures = words("standing.score", score=dimension.earned, total=dimension.points)
    return f"{'▰' * full}{'▱' * (_BAR_CELLS - full)} {shortened(dimension.name, 40)} {figures}"


def _sum(words: Words, score: Score) -> Iterator[str]:
    if score.mean:
        yield words("grading.mean_of", quality=score.quality)
    elif score.deductions or score.bonuses or score.cap or score.unrounded is not None:
        figures = {"quality": score.quality, "percent": score.weighted_percent}
        yield words("grading.quality", **figures, total=score.total)
    yield from (_deduction(words, each) for each in score.deductions)
    left = score.quality - score.total_deduction
    if score.total_deduction:
        yield words.format("{} − {} = {}", score.quality, score.total_deduction, left)
    yield from additions(words, score)
    if score.cap:
        yield words("verdicts.capped", name=score.cap.name, most=score.cap.max_score)
    yield words("verdicts.total", score=score.final, total=score.total)


def additions(words: Words, score: Score) -> Iterator[str]:
    """The steps between the deductions and the cap."""
    for bonus in score.bonuses:
        if bonus.value:
            yield words("grading.bonus", name=bonus.rule.name, value=bonus.value, total=score.total)
    if score.unrounded is not None:
        yield words("grading.rounded", score=score.unrounded)


def _deduction(words: Words, deducted: Deducted) -> str:
    if deducted.rule.field == JUDGED and deducted.found is not None:
        key = "ruled" if deducted.value else "not_ruled"
        return words(f"grading.{key}", name=deducted.rule.name, value=deducted.value)
    key = "not_applied" if deducted.found is None else "deducted" if deducted.value else "kept"
    values = {"name": deducted.rule.name, "value": deducted.value, "field": deducted.rule.field}
    return words(f"grading.{key}", **values, found=deducted.found)


def _rating(words: Words, rating: Rating) -> str:
    by_code = f" · {words('verdicts.by_code')}" if rating.by_code else ""
    lines = [
        f"{'✓' if rating.met else '✗'} {rating.name} · {rating.rating}{by_code}",
        *(f"“{each}”" for each in rating.evidence),
        words("verdicts.gap", gap=rating.gap) if rating.gap else rating.reasoning,
    ]
    return "\n".join(filter(None, lines))
