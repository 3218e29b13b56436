"""One round in /verdicts: in brief for the summary, and in full for a page of its own."""

from collections.abc import Iterator, Sequence

from bot.catalogue import Words
from bot.core.cards import Block, Span, Style, bold, folded, joined, quote, shortened, titled
from bot.core.changes import changes
from bot.core.footer import name_of, score_of, worst_faults
from bot.features.grading.report import additions
from loop.records import Rating, Round, Status, Verdict
from loop.rubric import FREE_VERSE, Score
from loop.types import Fault


def heading(words: Words, each: Round, sent: bool) -> Span:
    verdict = each.verdict
    sent_back = verdict.status is Status.NEEDS_REVISION and not verdict.judged
    unrated = verdict.status is Status.SATISFIED and not verdict.judged
    status = "sent_back" if sent_back else "not_judged" if unrated else verdict.status
    parts = [
        words("verdicts.idea" if each.idea else "verdicts.round", round=each.number),
        score_of(words, verdict),
        words(f"verdicts.status.{status}"),
        words("verdicts.sent") if sent else "",
    ]
    return bold(" · ".join(filter(None, parts)))


def in_brief(words: Words, each: Round, sent: bool) -> Block:
    """The faults and the gaps, and the other criteria by their rating."""
    verdict = each.verdict
    gaps = [rating for rating in verdict.ratings if rating.gap]
    others: dict[str, list[str]] = {}
    for rating in sorted(verdict.ratings, key=lambda rating: rating.percent):
        if not rating.gap:
            others.setdefault(rating.rating, []).append(shortened(name_of(words, rating), 30))
    return joined(
        [
            [heading(words, each, sent)],
            *([line] for line in worst_faults(words, verdict.faults, "verdicts.more_faults")),
            *([words("verdicts.gap_of", label=_label(words, r), gap=r.gap)] for r in gaps),
            *(
                [words("verdicts.rated", rating=r, names=words.listed(n))]
                for r, n in others.items()
            ),
            [words("verdicts.repaired", count=len(each.repairs))] if each.repairs else [],
            [_why_lost(words, each)],
        ]
    )


def in_full(words: Words, each: Round, before: str | None) -> Iterator[Block]:
    verdict = each.verdict
    yield [words("standing.impossible", reason=verdict.impossible)] if verdict.impossible else []
    yield [words.failure(verdict.failure)] if verdict.failure else []
    yield [_why_lost(words, each)]
    under_ratings = [fault for rating in verdict.ratings for fault in rating.faults]
    apart = [fault for fault in verdict.faults if fault not in under_ratings]
    yield titled(words("verdicts.faults"), _listed(words, apart))
    yield from (_rating(words, rating) for rating in verdict.ratings)
    yield titled(words("verdicts.weakest"), [[quote(verdict.weakest)]] if verdict.weakest else [])
    yield titled(words("verdicts.sum"), _arithmetic(words, verdict.score) if verdict.score else [])
    yield titled(words("verdicts.advice"), _listed(words, verdict.advice))
    yield _measured(words, verdict)
    yield titled(words("verdicts.draft"), [[folded(each.draft)]])
    yield _changed(words, before, each) if before else []
    yield from _workings(words, each)


def _why_lost(words: Words, each: Round) -> str:
    if each.lost_to is None:
        return ""
    return words(
        "verdicts.lost" if each.why_lost else "verdicts.lost_on_score",
        round=each.lost_to,
        why=each.why_lost,
    )


def _label(words: Words, rating: Rating) -> str:
    return f"{shortened(name_of(words, rating), 60)} {rating.rating}"


def _listed(words: Words, faults: Sequence[Fault]) -> list[Block]:
    return [[f"• {words.fault(fault)}"] for fault in faults]


def _rating(words: Words, rating: Rating) -> Block:
    notes = {"verdicts.must_pass": rating.must_pass, "verdicts.by_code": rating.by_code}
    votes = words.listed(map(" ".join, rating.split))
    title = f"{'✓' if rating.met else '✗'} {name_of(words, rating)} · {rating.rating}"
    return joined(
        [
            [bold(title), *(f" · {words(key)}" for key, applies in notes.items() if applies)],
            [quote("\n".join(rating.evidence))],
            [rating.reasoning],
            [words("verdicts.split", votes=votes)] if votes else [],
            *_listed(words, rating.faults),
            [words("verdicts.gap", gap=rating.gap)] if rating.gap else [],
        ]
    )


def _arithmetic(words: Words, score: Score) -> list[Block]:
    lines = [
        words("verdicts.dimension", name=each.name, earned=each.earned, points=each.points)
        for each in score.dimensions
        if each.points
    ]
    for each in score.deductions:
        key = "verdicts.not_deducted" if each.found is None else "verdicts.deducted"
        if each.value or each.found is None:
            lines.append(words(key, name=each.rule.name, value=each.value))
    lines += additions(words, score)
    if score.cap:
        lines.append(words("verdicts.capped", name=score.cap.name, most=score.cap.max_score))
    lines.append(words("verdicts.total", score=score.final, total=score.total))
    return [[line] for line in lines]


def _measured(words: Words, verdict: Verdict) -> Block:
    is_scanned = verdict.form not in {None, FREE_VERSE}
    return joined(
        [
            [words("verdicts.form", form=verdict.form)] if is_scanned else [],
            *([words("verdicts.typo", **typo.model_dump())] for typo in verdict.typos),
            [words("verdicts.invented", count=verdict.invented_quotes)]
            if verdict.invented_quotes
            else [],
        ]
    )


def _changed(words: Words, before: str, each: Round) -> Block:
    marked = changes(before, each.draft)
    said = words("verdicts.rewritten" if marked is None else "verdicts.unchanged")
    return titled(words("verdicts.changes"), [marked or [said]])


def _workings(words: Words, each: Round) -> Iterator[Block]:
    repairs: list[Block] = [
        [
            words("verdicts.line", line=repair.line),
            Span(text=repair.before, style=Style.STRUCK),
            f" → {repair.after}",
        ]
        for repair in each.repairs
    ]
    yield titled(words("verdicts.repairs"), repairs)
    tools = words.listed(each.tools_used)
    yield titled(words("verdicts.tools"), [[tools]] if tools else [])
    for injection in each.injections:
        title = words("verdicts.injected", source=injection.source)
        yield titled(title, [[folded(injection.content)]])
