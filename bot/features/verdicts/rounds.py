"""A round's own page in /verdicts: its draft, what changed in it, and all of its verdict."""

from collections.abc import Iterator, Sequence

from bot.catalogue import Words
from bot.core.cards import (
    Block,
    Span,
    bold,
    card_of,
    folded,
    italic,
    joined,
    quote,
    shortened,
    titled,
)
from bot.core.changes import changes
from bot.core.claims import claims_block
from bot.core.footer import name_of, score_of
from bot.features.grading.report import additions
from bot.features.verdicts.lines import checked_as, kept, repaired
from bot.features.verdicts.story import Stage
from loop.records import Rating, Round, Status, Verdict, name_of_text
from loop.rubric import Score
from loop.types import Fault

_LONGEST_UNFOLDED = 800
"""Characters: a sonnet fits."""


def name_of_round(words: Words, each: Round) -> str:
    return words("verdicts.idea" if each.idea else "verdicts.round", round=each.number)


def heading(words: Words, each: Round, sent: bool) -> Span:
    """One of several drafts has its title too, by which the user can ask for it."""
    title = words("verdicts.title", request=shortened(name_of_text(each.draft), 16))
    name = name_of_round(words, each) + (f" {title}" if each.idea else "")
    standing = with_standing(words, name, each.verdict)
    standing = f"{name} · {words('verdicts.aside')}" if each.aside else standing
    return bold(f"{standing} · {words('verdicts.sent')}" if sent else standing)


def with_standing(words: Words, name: str, verdict: Verdict) -> str:
    sent_back = verdict.status is Status.NEEDS_REVISION and not verdict.judged
    unrated = verdict.status is Status.SATISFIED and not verdict.judged
    status = "sent_back" if sent_back else "not_judged" if unrated else verdict.status
    parts = [name, score_of(words, verdict), words(f"verdicts.status.{status}")]
    return " · ".join(filter(None, parts))


def why_lost(words: Words, each: Round) -> str:
    if each.lost_to is None:
        return ""
    key = "verdicts.lost" if each.why_lost else "verdicts.lost_on_score"
    return words(key, round=each.lost_to, why=each.why_lost)


def in_full(words: Words, stage: Stage) -> Iterator[Block]:
    verdict = stage.verdict
    shown = quote if len(stage.text) <= _LONGEST_UNFOLDED else folded
    yield joined([[stage.heading or ""], [shown(stage.text)]])
    yield [words("standing.impossible", reason=verdict.impossible)] if verdict.impossible else []
    yield [words.failure(verdict.failure)] if verdict.failure else []
    yield [stage.remark] if stage.remark != stage.text else []
    yield _changed(words, stage.made_from.text, stage.text) if stage.made_from else []
    yield titled(words("verdicts.repairs"), [repaired(words, each) for each in stage.repairs])
    under_ratings = [fault for rating in verdict.ratings for fault in rating.faults]
    apart = [fault for fault in verdict.faults if fault not in under_ratings]
    yield titled(words("verdicts.faults"), _listed(words, apart))
    yield claims_block(words, verdict)
    yield joined([line] for line in kept(words, verdict))
    disputed = [each for each in verdict.rulings if each.before_objection]
    yield from _ratings(words, [*verdict.ratings, *disputed])
    yield titled(words("verdicts.weakest"), [[quote(verdict.weakest)]] if verdict.weakest else [])
    yield titled(words("verdicts.advice"), _listed(words, verdict.advice))
    yield titled(words("verdicts.sum"), _arithmetic(words, verdict.score) if verdict.score else [])
    yield _measured(words, verdict)


def _ratings(words: Words, ratings: Sequence[Rating]) -> Iterator[Block]:
    """Those that fell short, worst first. The rest are folded together, if they are several."""
    sound = [
        each
        for each in ratings
        if each.met and not (each.gap or each.faults or each.split or each.before_objection)
    ]
    sound = sound if len(sound) > 1 else []
    for each in sorted(ratings, key=lambda each: (each.met, each.percent)):
        yield [] if each in sound else _rating(words, each)
    text = card_of(*(_rating(words, each) for each in sound)).text
    yield titled(words("verdicts.sound", count=len(sound)), [[folded(text)]] if sound else [])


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
            _objected_to(words, rating),
        ]
    )


def _objected_to(words: Words, rating: Rating) -> Block:
    if not (before := rating.before_objection):
        return []
    said = {"rating": before.rating, "why": before.gap or before.reasoning}
    return [italic(words("verdicts.objected", objection=shortened(rating.objection, 300), **said))]


def _arithmetic(words: Words, score: Score) -> list[Block]:
    lines = [
        words("verdicts.dimension", name=each.name, earned=each.earned, points=each.points)
        for each in score.dimensions
        if each.points and not score.whole
    ]
    for each in score.deductions:
        key = "verdicts.not_deducted" if each.found is None else "verdicts.deducted"
        if each.value or each.found is None:
            lines.append(words(key, name=each.rule.name, value=each.value))
    lines += additions(words, score)
    if score.cap:
        lines.append(words("verdicts.capped", name=score.cap.name, most=score.cap.max_score))
    if lines:  # Else the heading has said it.
        lines.append(words("verdicts.total", score=score.shown, total=score.total))
    return [[line] for line in lines]


def _measured(words: Words, verdict: Verdict) -> Block:
    return joined(
        [
            [checked_as(words, verdict)],
            *([words("verdicts.typo", **typo.model_dump())] for typo in verdict.typos),
            [words("verdicts.invented", count=verdict.invented_quotes)]
            if verdict.invented_quotes
            else [],
        ]
    )


def _changed(words: Words, before: str, after: str) -> Block:
    marked = changes(before, after)
    said = words("verdicts.rewritten" if marked is None else "verdicts.unchanged")
    return titled(words("verdicts.changes"), [marked or [said]])
