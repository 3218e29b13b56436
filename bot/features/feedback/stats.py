"""/stats: the owner's figures, over all chats."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Block, Card, bold, button, card_of, joined, marked, titled
from bot.core.keys import number_in
from bot.core.visit import Visit
from bot.features.chat.reply import ReplyKind
from loop.records import Status
from loop.types import BadInputError
from storage.feedback.stats import Activity, Audited, Tally, activity, audited, tallies

_PERIODS = (1, 7, 30)
_MOST_RUBRICS = 5
_OTHER_ENDINGS = (Status.MAX_ROUNDS, Status.FAILED, Status.UNJUDGED, Status.CANCELLED, None)

_USUAL_DAYS = 7
_MOST_DAYS = 3650
_WEEKS_OF_TREND = 4
_WEEK = timedelta(weeks=1)


@dataclass(frozen=True)
class Stats:
    days: int
    activity: Activity
    tallies: Sequence[Tally]
    audited: Audited
    weeks: Sequence[Audited]
    """Latest first, whatever the period."""


def stats_card(words: Words, stats: Stats) -> Card:
    activity = stats.activity
    summary = words("stats.turns", count=activity.turns, chats=activity.chats)
    periods = [
        button(marked(words("stats.days", count=days), days == stats.days), "stats", days)
        for days in _PERIODS
    ]
    return card_of(
        joined([[bold(words("stats.title", count=stats.days))], [summary]]),
        _section(words("stats.replies"), _replies(words, activity)),
        _section(words("stats.cost"), _cost(words, activity, stats.audited)),
        _section(words("stats.votes"), _votes(words, stats.tallies)),
        _section(words("stats.audit"), _trend(words, stats.weeks)),
        buttons=[periods],
    )


def _section(title: str, lines: Sequence[str]) -> Block:
    return titled(title, [[line] for line in lines])


def _share(part: int, whole: int) -> str:
    """Rounding never makes it look like all or none."""
    percent = round(100 * part / whole)
    return f"{min(max(percent, 1), 99) if 0 < part < whole else percent}%"


def _replies(words: Words, activity: Activity) -> list[str]:
    counts, lines = activity.statuses, []
    passed = counts[Status.SATISFIED]
    if decided := passed + counts[Status.MAX_ROUNDS]:
        lines += [
            words("stats.passed", share=_share(passed, decided), passed=passed, of=decided),
            words("stats.at_once", share=_share(activity.passed_at_once, decided)),
        ]
    if activity.corrected:
        lines.append(words("stats.corrected", count=activity.corrected))
    lines += [
        words(f"stats.ending.{status or 'broken'}", count=counts[status])
        for status in _OTHER_ENDINGS
        if counts[status]
    ]
    if activity.mean_rounds is not None:
        lines += [
            words("stats.rounds", mean=activity.mean_rounds),
            words("stats.wait", median=activity.median_seconds, p95=activity.p95_seconds),
        ]
    return lines


def _cost(words: Words, activity: Activity, audited: Audited) -> list[str]:
    usage, lines = activity.usage, []
    if usage.calls:
        lines.append(words("stats.tokens", **usage.model_dump()))
    if usage.calls and activity.turns:
        each = {"tokens": usage.tokens / activity.turns, "calls": usage.calls / activity.turns}
        lines.append(words("stats.each_turn", **each))
    if audited.tokens:
        lines.append(words("stats.audit_tokens", tokens=audited.tokens))
    return lines


def _votes(words: Words, tallies: Sequence[Tally]) -> list[str]:
    if not tallies:
        return []
    likes, dislikes = sum(each.likes for each in tallies), sum(each.dislikes for each in tallies)
    disputed = [each for each in tallies if each.disagreements]
    disputed.sort(key=lambda each: (-each.disagreements, each.origin, each.name))
    return [
        words("stats.thumbs", likes=likes, dislikes=dislikes),
        words("stats.disagree", count=sum(each.disagreements for each in tallies)),
        *(_dispute(words, each) for each in disputed[:_MOST_RUBRICS]),
    ]


def _dispute(words: Words, tally: Tally) -> str:
    counts = {"stats.lenient": tally.passed_but_disliked, "stats.harsh": tally.short_but_liked}
    ways = [words(key, count=count) for key, count in counts.items() if count]
    return words(
        "stats.dispute",
        rubric=tally.name or words(f"stats.origin.{tally.origin}"),
        ways=words("stats.and").join(ways),
        count=tally.likes + tally.dislikes,
    )


def _trend(words: Words, weeks: Sequence[Audited]) -> list[str]:
    return [
        words("stats.earlier_week" if ago else "stats.this_week", count=ago, found=found)
        for ago, week in enumerate(weeks)
        if (found := _found(words, week))
    ]


def _found(words: Words, week: Audited) -> str:
    parts = []
    if week.rated:
        again, sent = (_share(n, week.rated) for n in (week.passed_again, week.passed_when_sent))
        parts.append(words("stats.again", again=again, sent=sent, count=week.rated))
    if week.mean_percent is not None:
        parts.append(words("stats.mean_score", percent=week.mean_percent))
    if week.overturned:
        parts.append(words("stats.overturned", count=week.overturned))
    if week.unrated:
        parts.append(words("stats.unrated", count=week.unrated))
    return " · ".join(parts)


async def run(visit: Visit, text: str) -> None:
    await visit.show(await _card(visit, text.strip() or str(_USUAL_DAYS)))


async def press(visit: Visit, days: str) -> None:
    await visit.replace(await _card(visit, days))


async def _card(visit: Visit, typed: str) -> Card:
    days = number_in(typed)
    if not days or days > _MOST_DAYS:
        raise BadInputError("stats_days", limit=_MOST_DAYS)
    now = visit.services.now()
    since = now - timedelta(days=days)
    ends = [now - back * _WEEK for back in range(_WEEKS_OF_TREND)]

    def read(db: Session) -> Stats:
        return Stats(
            days=days,
            activity=activity(db, ReplyKind.name, since),
            tallies=tallies(db, ReplyKind.name, since),
            audited=audited(db, since, now),
            weeks=[audited(db, end - _WEEK, end) for end in ends],
        )

    return stats_card(visit.words, await visit.read(read))
