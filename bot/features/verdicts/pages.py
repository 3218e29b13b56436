"""The pages of /verdicts: a summary of the turn, and then each round in full."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bot.catalogue import Words, describe
from bot.core.cards import (
    Block,
    Button,
    Card,
    Span,
    Style,
    bold,
    button,
    card_of,
    in_rows,
    italic,
    joined,
    marked,
    shortened,
    spans_of,
)
from bot.core.footer import circumstances, verdict_line
from bot.features.grading.report import length_line
from bot.features.grading.rubric_cards import outline_card
from bot.features.verdicts import rounds
from loop.records import Brief, Outcome, Round, Status, best_round
from loop.rubric import FREE_VERSE, Rubric, demands_of

_SUMMARY = 0
_BUTTONS_IN_A_ROW = 4


# Telegram allows 4,096 UTF-16 units and 100 entities; the rest is room for a heading.
_MOST_UNITS = 3600
_MOST_STYLED = 90


@dataclass(frozen=True)
class Report:
    turn_id: int
    request: str
    outcome: Outcome
    why_no_answer: str | None
    started_from: str | None
    """The draft of an earlier turn that this one revised."""
    older: int | None
    newer: int | None
    graded: bool = False
    """Its one round is the user's own text, which was not sent as a reply."""


def verdicts_card(words: Words, report: Report, section: int, page: int) -> Card:
    """Section 0 is the summary, and any other a round. Places that don't exist give the last."""
    outcome = report.outcome
    section = min(section, len(outcome.rounds))
    pages = paginate(_round(words, report, section) if section else _summary(words, report))
    page = min(page, len(pages) - 1)
    first_line = report.request.partition("\n")[0]
    title = bold(words("verdicts.title", request=shortened(first_line, 60)))
    position = words("verdicts.page", page=page + 1, pages=len(pages)) if len(pages) > 1 else ""
    rows = [
        _page_buttons(words, report, section, page, len(pages)),
        *_round_buttons(words, report, section),
        _turn_buttons(words, report),
    ]
    return card_of(joined([[title], [position]]), pages[page], buttons=rows)


def _summary(words: Words, report: Report) -> Iterator[Block]:
    outcome = report.outcome
    if report.why_no_answer:
        lines = [report.why_no_answer, _trend(words, outcome)]
    elif not outcome.rounds:  # It only read a rubric.
        lines = [outline_card(words, outcome.rubric).text]
    else:
        lines = [verdict_line(words, outcome), _trend(words, outcome)]
        lines += circumstances(words, outcome)
    yield joined([line] for line in lines)
    yield _brief(words, outcome.brief, outcome.rubric) if outcome.brief else []
    if len(outcome.rounds) == 1:
        said = [[line] for line in lines]
        yield from (block for block in _round(words, report, 1) if block not in said)
    else:
        for each in outcome.rounds:
            yield rounds.in_brief(words, each, sent=each == outcome.best)
    yield [italic(_spending(words, outcome))]


def _brief(words: Words, brief: Brief, rubric: Rubric) -> Block:
    new = {*brief.demands, *(each.quote for each in brief.limits)}
    earlier = [each.name for each in demands_of(rubric) if each.name not in new]
    form = brief.unchecked if brief.form == FREE_VERSE and brief.unchecked else brief.form
    lines = words.listed(brief.lines)
    asked = [
        words(f"brief.intent.{brief.intent}"),
        shortened(form, 60),
        words("brief.count", count=brief.count) if brief.count > 1 else "",
        words("brief.lines", lines=lines, count=len(brief.lines)) if lines else "",
    ]
    title: Block = [bold(words(f"brief.reader.{brief.reader}")), " · ".join(filter(None, asked))]
    return joined(
        [
            title,
            *([words("brief.limit", check=describe(words, each.check))] for each in brief.limits),
            *([words("brief.demand", demand=each)] for each in brief.demands),
            *([words("brief.once", demand=each)] for each in brief.once),
            *([words("brief.in_force", demand=each)] for each in earlier),
            *([words("brief.lifted", demand=each)] for each in brief.lifted_demands),
            [words("brief.failed", cause=words.failure(brief.failure))] if brief.failure else [],
        ]
    )


def _round(words: Words, report: Report, number: int) -> Iterator[Block]:
    outcome = report.outcome
    each = outcome.rounds[number - 1]
    # A revision starts from the best draft so far, which a later one may since have beaten.
    earlier = [
        one.model_copy(update={"lost_to": None}) if (one.lost_to or 0) >= number else one
        for one in outcome.rounds[: number - 1]
    ]
    revised = None if each.idea else best_round(earlier)
    before = revised.draft if revised else report.started_from
    if not report.graded:
        yield [rounds.heading(words, each, sent=each == outcome.best)]
    yield from rounds.in_full(words, each, before)
    yield [length_line(words, each.verdict)] if report.graded else []


def _trend(words: Words, outcome: Outcome) -> str:
    if len(outcome.rounds) < 2:
        return ""
    return words("verdicts.trend", scores=" → ".join(_mark(words, r) for r in outcome.rounds))


def _mark(words: Words, each: Round) -> str:
    if each.verdict.score:
        return words.format("{}", each.verdict.score.final)
    return {Status.SATISFIED: "✓", Status.UNJUDGED: "?"}.get(each.verdict.status, "✗")


def _spending(words: Words, outcome: Outcome) -> str:
    usage = outcome.usage
    if not usage.calls:
        return ""
    models = words.listed(dict.fromkeys(call.model for call in outcome.calls))
    return words("verdicts.spending", models=models, count=usage.calls, tokens=usage.tokens)


def _page_buttons(
    words: Words, report: Report, section: int, page: int, pages: int
) -> list[Button]:
    steps = {"button.back": page - 1, "button.more": page + 1}
    return [
        button(words(key), "verdicts", report.turn_id, section, to)
        for key, to in steps.items()
        if 0 <= to < pages
    ]


def _round_buttons(words: Words, report: Report, section: int) -> list[list[Button]]:
    count = len(report.outcome.rounds)
    if count < 2:
        return []
    labels = [words("button.summary"), *(words("button.round", round=n + 1) for n in range(count))]
    row = [
        button(marked(label, number == section), "verdicts", report.turn_id, number)
        for number, label in enumerate(labels)
    ]
    return in_rows(row, _BUTTONS_IN_A_ROW)


def _turn_buttons(words: Words, report: Report) -> list[Button]:
    others = {"button.older": report.older, "button.newer": report.newer}
    return [button(words(key), "verdicts", to, _SUMMARY) for key, to in others.items() if to]


def paginate(blocks: Iterable[Block]) -> list[list[Span]]:
    """Pack blocks into pages that each fit a message. Only a block larger than a page is cut."""
    pages: list[list[Span]] = [[]]
    for block in blocks:
        spans = spans_of(block)
        if _fits(together := joined([pages[-1], spans], "\n\n")):
            pages[-1] = together
        elif _fits(spans):
            pages.append(spans)
        else:
            pages[-1] += spans_of(["\n\n"] if pages[-1] else [])
            _spill(pages, spans)
    return pages


def _spill(pages: list[list[Span]], spans: list[Span]) -> None:
    for piece in (piece for span in spans for piece in _pieces(span)):
        if not _fits([*pages[-1], piece]):
            pages.append([])
        pages[-1].append(piece)


def _pieces(span: Span) -> Iterator[Span]:
    """Cut after a line or a word where there is one, in pieces that fit even if all are emoji."""
    most, rest = _MOST_UNITS // 2 - 100, span.text
    while len(rest) > most:
        cut = rest.rfind("\n", most // 2, most) + 1 or rest.rfind(" ", most // 2, most) + 1 or most
        yield Span(text=rest[:cut], style=span.style)
        rest = rest[cut:]
    yield Span(text=rest, style=span.style)


def _fits(spans: list[Span]) -> bool:
    units = sum(len(span.text.encode("utf-16-le", "replace")) for span in spans) // 2
    styled = sum(span.style is not Style.PLAIN for span in spans)
    return units <= _MOST_UNITS and styled <= _MOST_STYLED
