"""The pages of /verdicts: a turn's story, each of its rounds, its piece's story, and details."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bot.catalogue import Words
from bot.core.cards import (
    Block,
    Button,
    Card,
    bold,
    button,
    card_of,
    folded,
    in_rows,
    italic,
    joined,
    marked,
    shortened,
)
from bot.core.claims import claims_block, evidence_line
from bot.core.footer import circumstances, verdict_line
from bot.core.keys import number_in
from bot.features.chat.versions import version_heading
from bot.features.grading.report import length_line
from bot.features.grading.rubric_cards import outline_card
from bot.features.verdicts import rounds
from bot.features.verdicts.details import details
from bot.features.verdicts.paging import paginate
from bot.features.verdicts.story import Stage, Story, on_one_screen
from loop.records import Intent, Outcome, Piece, Round, Status, Verdict, best_round

STORY, PIECE, DETAILS, ALL = "0", "piece", "details", "all"
"""The sections, beside each round's number."""
_BUTTONS_IN_A_ROW = 4
_MOST_OF_A_VERSION = 3


@dataclass(frozen=True)
class TurnReport:
    turn_id: int
    request: str
    outcome: Outcome
    why_no_answer: str | None = None
    started_from: Round | None = None
    """The round of an earlier turn that this one revised."""
    older: int | None = None
    newer: int | None = None
    graded: bool = False
    """Its one round is the user's own text, which was not sent as a reply."""
    piece: Piece | None = None
    """The one that it worked on."""


def verdicts_card(words: Words, report: TurnReport, section: str = STORY, page: int = 0) -> Card:
    """A section that the turn lacks gives its story, and a page past the end gives the last."""
    labels = _sections(words, report)
    section = section if section in labels else STORY
    pages = paginate(_blocks(words, report, section))
    page = min(page, len(pages) - 1)
    request = report.piece.current.request if report.piece and section == PIECE else report.request
    title = bold(words("verdicts.title", request=shortened(request.partition("\n")[0], 40)))
    position = words("verdicts.page", page=page + 1, pages=len(pages)) if len(pages) > 1 else ""
    turning = [
        button(words(key), "verdicts", report.turn_id, section, to)
        for key, to in {"button.back": page - 1, "button.more": page + 1}.items()
        if 0 <= to < len(pages)
    ]
    tabs = [
        button(marked(label, name == section), "verdicts", report.turn_id, name)
        for name, label in labels.items()
    ]
    rows = [
        turning,
        _take_button(words, report, section),
        *in_rows(tabs, _BUTTONS_IN_A_ROW),
        _turn_buttons(words, report),
    ]
    return card_of(joined([[title], [position]]), pages[page], buttons=rows)


def _sections(words: Words, report: TurnReport) -> dict[str, str]:
    labels = {STORY: words("button.summary")}
    for each in () if report.graded else report.outcome.rounds:
        labels[str(each.number)] = rounds.name_of_round(words, each)
    if report.piece and len(report.piece.versions) > 1:
        labels[PIECE] = words("button.versions")
    return labels | {DETAILS: words("button.details")}


def _blocks(words: Words, report: TurnReport, section: str) -> Iterable[Block]:
    if section == DETAILS:
        return details(words, report.outcome)
    if section == PIECE and report.piece:
        return Story(words, _versions(words, report.piece)).told(_MOST_OF_A_VERSION)
    if number := number_in(section):
        stage = _rounds(words, report)[number - len(report.outcome.rounds) - 1]
        return rounds.in_full(words, stage)
    return _story(words, report)


def _story(words: Words, report: TurnReport) -> Iterator[Block]:
    outcome = report.outcome
    if report.why_no_answer:
        lines = [report.why_no_answer]
    elif not outcome.rounds:  # It only read a rubric.
        lines = [outline_card(words, outcome.rubric).text]
    else:
        lines = [verdict_line(words, outcome), *circumstances(words, outcome)]
    yield joined([line] for line in lines)
    if report.graded and outcome.rounds:  # A mark has no story, so all of it is on this page.
        verdict = outcome.rounds[0].verdict
        stage = Stage(None, outcome.rounds[0].draft, verdict, outcome.rubric)
        said = [[line] for line in lines]
        yield from (block for block in rounds.in_full(words, stage) if block not in said)
        yield [length_line(words, verdict)]
    else:
        yield from on_one_screen(words, _rounds(words, report))
        yield _evidence(words, outcome)


def _evidence(words: Words, outcome: Outcome) -> Block:
    """What was verified, and folded under that, each claim with its grounds."""
    grounds = card_of(claims_block(words, outcome.best.verdict)).text if outcome.best else ""
    return joined([[italic(evidence_line(words, outcome))], [folded(grounds)]])


def _rounds(words: Words, report: TurnReport) -> list[Stage]:
    """The turn's rounds, after whatever it started from."""
    outcome, start = report.outcome, _start(words, report)
    stages: list[Stage] = []
    for each in outcome.rounds:
        # A revision starts from the best draft so far, which a later one may since have beaten.
        earlier = [
            one.model_copy(update={"lost_to": None}) if (one.lost_to or 0) >= each.number else one
            for one in outcome.rounds[: each.number - 1]
        ]
        revised = None if each.idea else best_round(earlier)
        made_from = stages[revised.number - 1] if revised else start
        sent = each.number == outcome.best_round
        stage = Stage(
            heading=rounds.heading(words, each, sent),
            text=each.draft,
            verdict=each.verdict,
            rubric=outcome.rubric,
            made_from=None if each.aside else made_from,
            repairs=each.repairs,
            remark=each.draft if each.aside and not sent else rounds.why_lost(words, each),
            chosen=sent,
        )
        stages.append(stage)
    return [start, *stages] if start else stages


def _start(words: Words, report: TurnReport) -> Stage | None:
    brief, rubric = report.outcome.brief, report.outcome.rubric
    if before := report.started_from:
        heading = bold(rounds.with_standing(words, words("verdicts.before"), before.verdict))
        return Stage(heading, before.draft, before.verdict, rubric)
    if brief and brief.mends and report.piece and (own := report.piece.versions[0]).verdict.faults:
        return Stage(bold(words("verdicts.your_text")), own.text, own.verdict, rubric)
    if brief and brief.intent is Intent.REVISE and brief.text:
        return Stage(None, brief.text, Verdict(status=Status.UNJUDGED), rubric)
    return None


def _versions(words: Words, piece: Piece) -> list[Stage]:
    stages: dict[int | None, Stage] = {}
    for each in piece.versions:
        heading = bold(version_heading(words, piece, each))
        parent = stages.get(each.parent)
        stages[each.number] = Stage(heading, each.text, each.verdict, each.rubric, parent)
    return list(stages.values())


def _take_button(words: Words, report: TurnReport, section: str) -> list[Button]:
    """On the page of a draft that was written for the piece, and not sent."""
    outcome, number = report.outcome, number_in(section)
    is_written = outcome.brief and outcome.brief.intent in {Intent.WRITE, Intent.REVISE}
    if not (number and is_written and report.piece and outcome.best_round):
        return []
    lost = number != outcome.best_round and not outcome.rounds[number - 1].aside
    return [button(words("button.take"), "draft", report.turn_id, number)] if lost else []


def _turn_buttons(words: Words, report: TurnReport) -> list[Button]:
    if not (report.older or report.newer):
        return []
    places = {
        "button.older": (report.older, STORY),
        "button.all_turns": (report.turn_id, ALL),
        "button.newer": (report.newer, STORY),
    }
    return [button(words(key), "verdicts", *to) for key, to in places.items() if to[0]]
