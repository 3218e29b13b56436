"""The report on a graded text: a bar for each dimension, the sum, and each rating's reason."""

from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal

from bot.catalogue import Words
from bot.core.cards import Block, Span, bold, folded, joined, quote, shortened, titled
from bot.core.changes import changes
from bot.core.footer import is_unmarked, names_of, score_of
from bot.features.grading.marks import Mark, points_of
from loop.records import Rating, Status, Verdict
from loop.rubric import JUDGED, Deducted, Score, two_places

_BAR_CELLS = 10
_MOST_CHANGED_SPANS = 45
_MOST_CHANGED_CHARACTERS = 1200


def report_blocks(words: Words, mark: Mark) -> list[Block]:
    paper, verdict = mark.paper, mark.verdict
    assert verdict is not None
    parts = verdict.score.dimensions if verdict.score else ()
    terms = {"grading.rubric": mark.rubric.name, "grading.assignment": paper.assignment}
    ratings = [*verdict.ratings, *(each for each in verdict.rulings if each.percent)]
    evidence = "\n\n".join(_rating(words, mark, each) for each in ratings)
    warnings = (*paper.notes, *mark.rubric.warnings)
    return [
        heading(words, mark),
        joined([bar(words, each.name, each.earned, each.points)] for each in parts),
        titled(words("verdicts.sum"), [[line] for line in sum_lines(words, mark)]),
        titled(words("marking.comment"), [[quote(c)] for c in [paper.decision.comment] if c]),
        titled(words("verdicts.faults"), [[f"• {words.fault(each)}"] for each in verdict.faults]),
        titled(words("grading.typos"), [[f"{t.quote} → {t.correction}"] for t in verdict.typos]),
        titled(words("grading.evidence"), [[folded(evidence)]] if evidence else []),
        _resubmission(words, mark),
        titled(words("marking.transcript"), [[folded(mark.text)]] if paper.transcribed else []),
        joined(
            [
                [length_line(words, verdict)],
                *([words(key, text=shortened(text, 80))] for key, text in terms.items() if text),
                *([words("standing.warning", warning=words.notice(w))] for w in warnings),
            ]
        ),
    ]


def heading(words: Words, mark: Mark) -> Block:
    """Whose text it is, its mark, and whose mark that is."""
    pupil, decision = mark.paper.stated_pupil, mark.paper.decision
    title = mark.title if pupil in mark.title else f"{mark.title} · {pupil}"
    lines = [grade_line(words, mark), *remarks(words, mark)]
    if decision.is_marked and mark.judged:
        changed = mark.verdict != mark.judged
        was = score_of(words, mark.judged)
        key = "agreed" if not changed else "yours_not" if was else "yours"
        lines.append(words(f"marking.{key}", judged=was))
    flags = {"removed": decision.removed, "anchor": decision.anchor, "read": mark.paper.transcribed}
    lines += [words(f"marking.is.{name}") for name, is_set in flags.items() if is_set]
    return joined([[bold(title)], *([line] for line in lines)])


def grade_line(words: Words, mark: Mark) -> str:
    """Without a pass mark there is a score, but neither a pass nor a fail."""
    verdict = mark.verdict
    if verdict is None:
        return words("grading.skipped")
    score, status = verdict.score, words(f"standing.status.{verdict.status}")
    points = " · ".join(filter(None, [score_of(words, verdict), score.letter if score else ""]))
    if is_unmarked(verdict):
        return words("grading.scored", score=points)
    if mark.status == "scored":
        return " · ".join(f"{shortened(each.name, 40)}: {each.rating}" for each in verdict.ratings)
    if score:
        measure = words("standing.with_mark", score=points, mark=score.pass_mark)
    elif verdict.judged:
        met = sum(each.met for each in verdict.ratings)
        measure = words("standing.met", met=met, count=len(verdict.ratings))
    else:
        return status
    return f"{status} · {measure}"


def remarks(words: Words, mark: Mark) -> Iterator[str]:
    """What the score alone does not explain."""
    verdict = mark.verdict
    if verdict is None or mark.paper.decision.mark is not None:
        return
    if verdict.assignment_unread:
        yield words("grading.assignment_unread")
    barring = [each for each in verdict.ratings if each.must_pass and not each.met]
    if barring and (verdict.score or mark.status != "scored"):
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


def bar(words: Words, name: str, earned: Decimal, points: Decimal) -> str:
    full = int((earned * _BAR_CELLS / points).quantize(Decimal(1), ROUND_HALF_UP)) if points else 0
    figures = words("standing.score", score=two_places(earned), total=points)
    return f"{'▰' * full}{'▱' * (_BAR_CELLS - full)} {shortened(name, 40)} {figures}"


def sum_lines(words: Words, mark: Mark, *, only_applied: bool = False) -> Iterator[str]:
    score = mark.verdict.score if mark.verdict else None
    if score is None:
        return
    deductions = [each for each in score.deductions if each.value or not only_applied]
    added = list(additions(words, score))
    if score.mean:
        yield words("grading.mean_of", quality=score.quality)
    elif deductions or added or score.cap:
        figures = {"quality": score.quality, "percent": score.weighted_percent}
        yield words("grading.quality", **figures, total=score.total)
    yield from (_deduction(words, each) for each in deductions)
    left = score.quality - score.total_deduction
    if score.total_deduction:
        yield words.format("{} − {} = {}", score.quality, score.total_deduction, left)
    yield from added
    if score.cap:
        yield words("verdicts.capped", name=score.cap.name, most=score.cap.max_score)
    if mark.paper.decision.mark is not None:
        yield words("marking.set_mark")
    yield words("verdicts.total", score=score.final, total=score.total)


def additions(words: Words, score: Score) -> Iterator[str]:
    """The steps between the deductions and the cap."""
    for bonus in score.bonuses:
        if bonus.value:
            yield words("grading.bonus", name=bonus.rule.name, value=bonus.value, total=score.total)
    if score.unrounded is not None:
        yield words("grading.rounded", score=score.unrounded)


def rating_label(words: Words, mark: Mark, rating: Rating) -> str:
    """Its level and its points: `B · 22.5/30`."""
    criterion = mark.criteria.get(rating.id)
    if criterion is None or not criterion.points:
        return words.format("{:@marking.answer}", rating.rating)
    earned = points_of(criterion, rating.percent)
    points = words("standing.score", score=earned, total=criterion.points)
    return points if rating.rating == words.format("{}", earned) else f"{rating.rating} · {points}"


def _deduction(words: Words, deducted: Deducted) -> str:
    if deducted.rule.field == JUDGED and deducted.found is not None:
        key = "ruled" if deducted.value else "not_ruled"
        return words(f"grading.{key}", name=deducted.rule.name, value=deducted.value)
    key = "not_applied" if deducted.found is None else "deducted" if deducted.value else "kept"
    values = {"name": deducted.rule.name, "value": deducted.value, "field": deducted.rule.field}
    return words(f"grading.{key}", **values, found=deducted.found)


def _rating(words: Words, mark: Mark, rating: Rating) -> str:
    by_teacher = rating.id in mark.paper.decision.percents
    whose = "marking.by_teacher" if by_teacher else "verdicts.by_code" if rating.by_code else ""
    sign = "•" if mark.verdict and rating in mark.verdict.rulings else "✓" if rating.met else "✗"
    labels = [rating.name, rating_label(words, mark, rating), whose and words(whose)]
    lines = [
        f"{sign} {' · '.join(filter(None, labels))}",
        *(f"“{each}”" for each in rating.evidence),
        rating.reasoning,
        rating.gap and words("verdicts.gap", gap=rating.gap),
    ]
    return "\n".join(filter(None, lines))


def _resubmission(words: Words, mark: Mark) -> Block:
    earlier = mark.paper.earlier
    if earlier is None:
        return []
    if not mark.paper.replaces:
        return [words("marking.namesake")]
    changed = changes(earlier.text, mark.text)
    scored = earlier.score is not None and mark.final is not None
    lead = words(
        "marking.replaces_score" if scored else "marking.replaces",
        was=earlier.score,
        now=mark.final,
    )
    said = words("marking.rewritten" if changed is None else "marking.same_text")
    return titled(
        words("marking.resubmission"), [[lead], _abridged(changed) if changed else [said]]
    )


def _abridged(spans: list[Span]) -> Block:
    """What fits beside the report in one message. The pupil's page has it all."""
    length = 0
    for place, span in enumerate(spans):
        length += len(span.text)
        if place >= _MOST_CHANGED_SPANS or length > _MOST_CHANGED_CHARACTERS:
            return [*spans[:place], "…"]
    return spans


def difference(words: Words, before: Mark, after: Mark) -> Iterator[str]:
    """Each thing that a correction changed, so that a misreading of it shows."""
    was, now = before.paper.decision, after.paper.decision
    if before.text != after.text:
        yield words("marking.judged_again")
    old = {each.id: each for each in before.ratings}
    for rating in after.ratings:
        if rating.id in old and old[rating.id].percent != rating.percent:
            labels = (rating_label(words, after, each) for each in (old[rating.id], rating))
            yield f"{shortened(rating.name, 60)}: {' → '.join(labels)}"
    for field, value in sorted(now.facts.items() - was.facts.items()):
        yield words("marking.fact", field=field, value=value)
    if before.final is not None and after.final not in (None, before.final):
        yield words("marking.moved", was=before.final, now=after.final)
    if now.comment and now.comment != was.comment:
        yield words("marking.commented", comment=now.comment)
    if after.paper.replaces and not before.paper.replaces:
        yield words("marking.replaces")
