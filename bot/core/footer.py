"""The footer of a reply: the verdict line, and whatever the user should know beside it."""

from collections.abc import Sequence

from bot.catalogue import Words
from bot.core.cards import shortened
from loop.outcome import Limit, Outcome
from loop.rubric import ASKED, is_plain
from loop.values import Fault
from loop.verdict import Rating, Status, Verdict

_MOST_FAULTS = 4


def name_of(words: Words, rating: Rating) -> str:
    return words("standing.asked") if rating.id == ASKED else rating.name


def names_of(words: Words, ratings: Sequence[Rating], most: int) -> str:
    names = [shortened(name_of(words, rating), 40) for rating in ratings[:most]]
    listed = words("standing.comma").join(names)
    more = len(ratings) - most
    return words("standing.and_more", listed=listed, count=more) if more > 0 else listed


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
    return words("standing.score", score=score.final, total=score.total) if score else ""


def is_unmarked(verdict: Verdict) -> bool:
    """It has a score but no pass mark, and so neither passes nor fails."""
    return verdict.score is not None and verdict.score.pass_mark is None


def verdict_line(words: Words, outcome: Outcome) -> str:
    parts = [_status(words, outcome)]
    if best := outcome.best:
        parts.append(_measure(words, outcome, best.verdict))
        if len(outcome.rounds) > 1:
            key = "standing.in_round" if outcome.status is Status.SATISFIED else "standing.best_of"
            parts.append(words(key, round=best.number, count=len(outcome.rounds)))
    return " · ".join(filter(None, parts))


def _status(words: Words, outcome: Outcome) -> str:
    graded = outcome.status in {Status.SATISFIED, Status.NEEDS_REVISION}
    if graded and outcome.best and is_unmarked(outcome.best.verdict):
        return words("standing.status.scored")
    return words(f"standing.status.{outcome.status}")


def _measure(words: Words, outcome: Outcome, verdict: Verdict) -> str:
    score = score_of(words, verdict)
    if verdict.score and verdict.score.pass_mark is not None:
        return words("standing.with_mark", score=score, mark=verdict.score.pass_mark)
    if score:
        return score
    if not verdict.judged:
        return "" if outcome.status is Status.UNJUDGED else words("standing.not_rated")
    if is_plain(outcome.rubric):
        return ""
    met = sum(rating.met for rating in verdict.ratings)
    return words("standing.met", met=met, count=len(verdict.ratings))


def footnote(words: Words, outcome: Outcome) -> list[str]:
    """The verdict line and the remarks under a reply. Plain chat that passed has none."""
    remarks = _remarks(words, outcome)
    if outcome.status is Status.SATISFIED and is_plain(outcome.rubric) and not remarks:
        return []
    return [verdict_line(words, outcome), *remarks]


def _remarks(words: Words, outcome: Outcome) -> list[str]:
    """What the reply still lacks, why the turn ended, and what was wrong with its rubric."""
    lines = []
    if best := outcome.best:
        if outcome.status is not Status.SATISFIED:
            lines += _still_short(words, outcome, best.verdict)
        if _barred_by_faults(best.verdict):
            lines.append(words("standing.barred"))
        lines += worst_faults(words, best.verdict.faults, "standing.more_faults")
        # A miscount that happens to fit some rare variant must not pass unremarked.
        lines += [words.fault(each) for each in best.verdict.advice if each.code == "rare_variant"]
    return lines + circumstances(words, outcome)


def circumstances(words: Words, outcome: Outcome) -> list[str]:
    lines = []
    reasons = [each.verdict.impossible for each in outcome.rounds if each.verdict.impossible]
    if outcome.status is Status.FAILED and reasons:
        lines.append(words("standing.impossible", reason=reasons[-1]))
    if outcome.limit not in {None, Limit.ROUNDS}:
        lines.append(words(f"standing.limit.{outcome.limit}"))
    failure = outcome.failure or (outcome.best.verdict.failure if outcome.best else None)
    if failure and outcome.limit is not Limit.TIME:
        lines.append(words.failure(failure))
    warnings = map(words.notice, outcome.rubric.warnings)
    return lines + [words("standing.warning", warning=warning) for warning in warnings]


def _still_short(words: Words, outcome: Outcome, verdict: Verdict) -> list[str]:
    short = shortfalls(verdict)
    if is_plain(outcome.rubric):  # The one criterion's name would say nothing.
        gaps = [shortened(rating.gap, 300) for rating in short if rating.gap]
        return [words("standing.short", what=gap) for gap in gaps]
    barring = [rating for rating in short if rating.must_pass and not rating.met]
    groups = {"standing.must_pass": barring, "standing.short": short[len(barring) :]}
    return [words(key, what=names_of(words, some, most=3)) for key, some in groups.items() if some]


def _barred_by_faults(verdict: Verdict) -> bool:
    """A failure beside a score above the mark needs its reason."""
    enough = verdict.score is not None and verdict.score.reaches_mark
    return enough and any(fault.bars_passing for fault in verdict.faults)


def worst_faults(words: Words, faults: Sequence[Fault], more_key: str) -> list[str]:
    """A few, and then a line that says how many more there are and where."""
    worst_first = sorted(faults, key=lambda fault: (not fault.hard, not fault.bars_passing))
    lines = [f"• {words.fault(fault)}" for fault in worst_first[:_MOST_FAULTS]]
    if len(faults) > _MOST_FAULTS:
        lines.append(words(more_key, count=len(faults) - _MOST_FAULTS))
    return lines
