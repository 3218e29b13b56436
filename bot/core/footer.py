"""The footer of a reply: the verdict line, and whatever the user should know beside it."""

from collections.abc import Sequence
from itertools import groupby

from bot.catalogue import Words, describe
from bot.core.cards import shortened
from bot.core.claims import evidence_line
from bot.core.markdown import unmarked
from loop.checks import can_count
from loop.records import Limit, Outcome, Rating, Status, Verdict
from loop.rubric import ASKED, is_gated, is_plain, limits_of
from loop.types import Fault

_MOST_FAULTS = 4
_MOST_GAPS = 2
_LONGEST_KEPT = 20
_TOLD = {"rare_variant", "borrowed", "borrowed_nearly"}
"""Advice that must not pass unremarked: a miscount that fits a rare variant, a borrowed line."""


def name_of(words: Words, rating: Rating) -> str:
    return words("standing.asked") if rating.id == ASKED else rating.name


def names_of(words: Words, ratings: Sequence[Rating], most: int) -> str:
    names = [shortened(name_of(words, rating), 40) for rating in ratings[:most]]
    listed = words.listed(names)
    more = len(ratings) - most
    return words("standing.and_more", listed=listed, count=more) if more > 0 else listed


def rated_again(words: Words, rating: Rating) -> str:
    """Both ratings, where the user objected to the first."""
    if not (before := rating.before_objection):
        return ""
    key = "last_word.upheld" if before.rating == rating.rating else "last_word.changed"
    return words(key, name=name_of(words, rating), before=before.rating, now=rating.rating)


def shortfalls(verdict: Verdict) -> list[Rating]:
    """The criteria that lost something: those that bar a pass first, then the weakest."""
    short = [
        rating for rating in verdict.ratings if not rating.met or _lost_points(verdict, rating)
    ]
    return sorted(short, key=lambda rating: (rating.met or not rating.must_pass, rating.percent))


def _lost_points(verdict: Verdict, rating: Rating) -> bool:
    return verdict.score is not None and rating.id != ASKED and rating.percent < 100


def score_of(words: Words, verdict: Verdict) -> str:
    """Empty where the draft has no score."""
    score = verdict.score
    return words("standing.score", score=score.shown, total=score.total) if score else ""


def is_unmarked(verdict: Verdict) -> bool:
    """It has a score but no pass mark, and so neither passes nor fails."""
    return verdict.score is not None and verdict.score.pass_mark is None


def verdict_line(words: Words, outcome: Outcome) -> str:
    best = outcome.best
    if best and outcome.status is Status.SATISFIED and not best.verdict.judged:
        return words("standing.not_judged")
    parts = [_status(words, outcome)]
    if best:
        # A small model's score stands on a line of its own, as an opinion.
        parts.append("" if best.verdict.small_judge else _measure(words, outcome, best.verdict))
        if (drafts := len(outcome.rounds) - bool(outcome.question)) > 1:
            in_order = outcome.status is Status.SATISFIED and not outcome.rounds[0].idea
            key = "standing.in_round" if in_order else "standing.best_of"
            parts.append(words(key, round=best.number, count=drafts))
    return " · ".join(filter(None, parts))


def _status(words: Words, outcome: Outcome) -> str:
    graded = outcome.status in {Status.SATISFIED, Status.NEEDS_REVISION}
    if graded and outcome.best and is_unmarked(outcome.best.verdict):
        return words("standing.status.scored")
    if outcome.status is Status.SATISFIED and outcome.best and outcome.best.verdict.small_judge:
        return words("standing.status.small_judge")
    return words(f"standing.status.{outcome.status}")


def _measure(words: Words, outcome: Outcome, verdict: Verdict) -> str:
    score = score_of(words, verdict)
    if (
        verdict.score
        and verdict.score.pass_mark is not None
        and not _failed_on_a_letter(outcome, verdict)
    ):
        return words("standing.with_mark", score=score, mark=verdict.score.pass_mark)
    if score:
        return score
    if not verdict.judged:
        return "" if outcome.status is Status.UNJUDGED else words("standing.not_rated")
    if is_plain(outcome.rubric):
        return ""
    met = sum(rating.met for rating in verdict.ratings)
    return words("standing.met", met=met, count=len(verdict.ratings))


def _failed_on_a_letter(outcome: Outcome, verdict: Verdict) -> bool:
    """Whether the score reaches the pass mark, and one criterion's low rating fails it."""
    enough = verdict.score is not None and verdict.score.reaches_mark
    return enough and is_gated(outcome.rubric) and not all(each.met for each in verdict.ratings)


def footnote(words: Words, outcome: Outcome) -> list[str]:
    """All that stands under a reply. Plain chat that passed has at most its grounds."""
    return verdict_lines(words, outcome) + grounds(words, outcome)


def verdict_lines(words: Words, outcome: Outcome) -> list[str]:
    """The verdict line and the remarks. Plain chat that passed has none."""
    if outcome.best and outcome.best.aside and outcome.status is Status.SATISFIED:
        return []
    remarks = _remarks(words, outcome)
    if outcome.status is Status.SATISFIED and is_plain(outcome.rubric) and not remarks:
        return []
    return [verdict_line(words, outcome), *_who_says(words, outcome), *remarks]


def _remarks(words: Words, outcome: Outcome) -> list[str]:
    """What the reply still lacks, why the turn ended, and what was wrong with its rubric."""
    lines = []
    if best := outcome.best:
        lines += _still_short(words, outcome, best.verdict)
        if _barred_by_faults(best.verdict):
            lines.append(words("standing.barred"))
        lines += worst_faults(words, best.verdict.faults, "standing.more_faults")
        lines += _kept(words, best.verdict.kept_faults)
        lines += [words.fault(each) for each in best.verdict.advice if each.code in _TOLD]
        if mended := sorted({each.line for each in best.repairs}):
            lines.append(words("standing.mended", lines=words.listed(mended), count=len(mended)))
    asked = [words("last_word.question", question=outcome.question)] if outcome.question else []
    return lines + circumstances(words, outcome) + asked


def _kept(words: Words, faults: Sequence[Fault]) -> list[str]:
    """The faults that the user chose to keep, each named only by its line and its words."""
    places: list[str] = []
    for line, group in groupby(faults, key=lambda each: each.line):
        some = list(group)
        texts = dict.fromkeys(each.text for each in some if 0 < len(each.text) <= _LONGEST_KEPT)
        key = "last_word.place" if texts else "last_word.line"
        places += (
            [words(key, line=line, text=words.listed(texts))] if line else map(words.fault, some)
        )
    return [words("last_word.kept", places=words.listed(places))] if places else []


def circumstances(words: Words, outcome: Outcome) -> list[str]:
    """Why the turn ended early, what went unchecked, and the rubric's warnings."""
    lines = []
    reasons = [each.verdict.impossible for each in outcome.rounds if each.verdict.impossible]
    if outcome.status is Status.FAILED and reasons:
        lines.append(words("standing.impossible", reason=reasons[-1]))
    if outcome.limit not in {None, Limit.ROUNDS}:
        lines.append(words(f"standing.limit.{outcome.limit}"))
    failure = outcome.failure or (outcome.best.verdict.failure if outcome.best else None)
    if failure and outcome.limit is not Limit.TIME:
        lines.append(words.failure(failure))
    if outcome.rubric.unchecked:
        lines.append(words("standing.unchecked", form=shortened(outcome.rubric.unchecked, 60)))
    elif outcome.best:
        lines += [words.fault(a) for a in outcome.best.verdict.advice if a.code == "japanese"]
    uncounted = [each for each in limits_of(outcome.rubric) if not can_count(each, outcome.reply)]
    lines += [words("standing.uncounted", check=describe(words, each)) for each in uncounted]
    if outcome.best and outcome.best.verdict.absent:
        lines.append(words("standing.absent", models=words.listed(outcome.best.verdict.absent)))
    warnings = map(words.notice, outcome.rubric.warnings)
    return lines + [words("standing.warning", warning=warning) for warning in warnings]


def grounds(words: Words, outcome: Outcome) -> list[str]:
    """What the reply rests on: the evidence for it, and what was not read, or only in part."""
    names = outcome.brief.partly_read if outcome.brief else ()
    in_part = (
        words("sources.partly_read", names=shortened(words.listed(names), 200)) if names else ""
    )
    unread = outcome.brief.unread if outcome.brief else ()
    warnings = [f"⚠️ {words.notice(each.cause)}" for each in unread]
    return list(filter(None, [*warnings, evidence_line(words, outcome), in_part, *_links(outcome)]))


def _links(outcome: Outcome) -> list[str]:
    """The search results in which its claims were found, or else those that the writer read."""
    claims = outcome.best.verdict.claims if outcome.best else ()
    cited = dict.fromkeys(each.url for each in claims if each.url)
    return [f"🔗 {url}" for url in cited or (outcome.brief.pages if outcome.brief else ())]


def _who_says(words: Words, outcome: Outcome) -> list[str]:
    """Sets what code verified apart from a small model's opinion, and names a panel's splits."""
    verdict = outcome.best.verdict if outcome.best else None
    if verdict is None:
        return []
    lines = []
    if verdict.small_judge:
        verified = [each.name for each in verdict.ratings if each.by_code and not each.faults]
        verified += (
            [] if verdict.faults else [describe(words, each) for each in limits_of(outcome.rubric)]
        )
        listed = words.listed(dict.fromkeys(verified))
        lines.append(
            words("standing.verified", what=listed)
            if listed
            else words("standing.nothing_verified")
        )
        lines.append(
            words(
                "standing.opinion",
                opinion=_measure(words, outcome, verdict)
                or words(f"verdicts.status.{verdict.status}"),
            )
        )
    if split := [each for each in verdict.ratings if each.split]:
        lines.append(words("standing.split", what=names_of(words, split, most=3)))
    return lines


def _still_short(words: Words, outcome: Outcome, verdict: Verdict) -> list[str]:
    """The criteria that fell short, and what the judge missed in the worst of them."""
    short = shortfalls(verdict)
    unmet = [rating for rating in short if not rating.met]
    if outcome.status is Status.SATISFIED or (unmet and is_gated(outcome.rubric)):
        short = unmet
    judged = [each for each in unmet or short if not each.by_code and (each.gap or each.reasoning)]
    if is_plain(outcome.rubric) and all(each.id == ASKED for each in short):
        # The one criterion's name would say nothing.
        return [
            words("standing.short", what=shortened(each.gap or each.reasoning, 300))
            for each in judged
        ]
    barring = [rating for rating in short if rating.must_pass and not rating.met]
    rest = (
        "standing.weak"
        if outcome.status is Status.SATISFIED
        else "standing.below_b"
        if unmet and is_gated(outcome.rubric)
        else "standing.short"
    )
    groups = {"standing.must_pass": barring, rest: short[len(barring) :]}
    return [
        *(words(key, what=names_of(words, some, most=3)) for key, some in groups.items() if some),
        *(f"▸ {shortened(each.gap or each.reasoning, 200)}" for each in judged[:_MOST_GAPS]),
    ]


def _barred_by_faults(verdict: Verdict) -> bool:
    """Whether the score reaches the pass mark, and a fault still prevents a pass."""
    enough = verdict.score is not None and verdict.score.reaches_mark
    return enough and any(fault.bars_passing for fault in verdict.faults)


def worst_faults(words: Words, faults: Sequence[Fault], more_key: str) -> list[str]:
    """A few, and then a line that says how many more there are and where."""
    worst_first = sorted(faults, key=lambda fault: (not fault.hard, not fault.bars_passing))
    lines = [f"• {unmarked(words.fault(fault))}" for fault in worst_first[:_MOST_FAULTS]]
    if len(faults) > _MOST_FAULTS:
        lines.append(words(more_key, count=len(faults) - _MOST_FAULTS))
    return lines
