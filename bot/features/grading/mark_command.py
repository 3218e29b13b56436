"""Lets a teacher change a mark, through a menu of buttons or by replying to the report."""

import asyncio
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from math import ceil, floor

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.access import Access
from bot.core.cards import (
    Button,
    Card,
    File,
    button,
    card_of,
    code,
    in_rows,
    italic,
    marked,
    quote,
    shortened,
)
from bot.core.ending import show_card
from bot.core.keys import number_in
from bot.core.queueing import Order, queue_turn
from bot.core.visit import Visit
from bot.features.grading import intake, roster
from bot.features.grading.correction_kind import CorrectionInput, CorrectionKind
from bot.features.grading.marks import SWITCHES, Decision, Mark, level_at, top_of
from bot.features.grading.pupil_pages import page_stem, pupil_page
from bot.features.grading.report import heading, rating_label
from loop.plan import is_pleasantry
from loop.rubric import Criterion, scale, two_places
from loop.types import BadInputError, check_text
from storage import gradings, outcomes, turns
from storage.tables import Turn

_PROMPTS = ("comment", "name", "transcript")
# The last part of a card's key says what a reply to it is, and about which turn.
_ASKED = re.compile(rf"answer:.*:(menu|{'|'.join(_PROMPTS)})-(\d{{1,18}})")
_NAME_CHARACTERS = 60


_MOST_CHOICES = 24
_SMALL_TOTAL = 10


async def press(visit: Visit, argument: str) -> None:
    turn_id, action, *rest = [*argument.split(":"), ""]
    pressed, numbers = await visit.turn(turn_id), [number_in(each) or 0 for each in rest] + [0, 0]
    if action == "grade" and pressed.kind == CorrectionKind.name and _may_change(visit, pressed):
        return await intake.take(visit, pressed.request)
    turn, mark = await _graded(visit, pressed.id)
    words = visit.words
    if action == "open":
        return await visit.show(menu_card(words, turn.id, mark), f"menu-{turn.id}")
    if action in _PROMPTS:
        shown = [code(mark.text)] if action == "transcript" else []
        ask = card_of([words(f"marking.ask.{action}", title=mark.title)], shown)
        return await visit.show(ask, f"{action}-{turn.id}")
    if action == "page" and mark.verdict and mark.verdict.judged:
        content = await asyncio.to_thread(pupil_page, words, mark)
        page = File(name=f"{page_stem(mark)}.html", content=content)
        return await visit.show(card_of([words("marking.page")], file=page))
    if action == "levels" and numbers[0] < len(mark.criteria):
        return await visit.replace(levels_card(words, turn.id, mark, numbers[0]))
    if action in {"replace", "both"}:
        return await _change(
            visit, turn.id, lambda _, t: roster.store(t, replaces=action != "both")
        )
    if action != "menu":
        await _decide(visit, turn.id, _meant(visit, mark, action, *numbers[:2]))
    return await visit.replace(menu_card(words, turn.id, (await _graded(visit, turn.id))[1]))


async def claim(visit: Visit, text: str) -> bool:
    """A reply in words to a report is about its mark, and never a text to grade."""
    asked = _ASKED.fullmatch((visit.quoted and visit.quoted.card_key) or "")
    if asked:
        what, turn_id = asked[1], int(asked[2])
        quoted = await visit.read(lambda db: turns.find(db, visit.chat.id, turn_id))
    else:
        what, quoted = "menu", await visit.quoted_turn()
    if quoted and quoted.kind == CorrectionKind.name:
        about = CorrectionInput.model_validate(quoted.input).about
        quoted = await visit.read(lambda db: turns.find(db, visit.chat.id, about))
    if not quoted or quoted.kind != roster.GRADE or not _may_change(visit, quoted):
        return False
    if intake.files_of(visit) or not text.strip() or (not asked and is_pleasantry(text)):
        return False
    check_text(text)
    turn, _ = await _graded(visit, quoted.id)
    if what in {"comment", "name"}:
        said = (
            {"comment": text} if what == "comment" else {"pupil": shortened(text, _NAME_CHARACTERS)}
        )
        await _decide(visit, turn.id, lambda decision: decision.changed(**said))
        card = menu_card(visit.words, turn.id, (await _graded(visit, turn.id))[1])
        await visit.show(card, f"menu-{turn.id}")
    else:
        given = CorrectionInput(about=turn.id, is_transcript=what == "transcript")
        await queue_turn(visit, Order(CorrectionKind.name, text, given))
    return True


async def retry_marking(visit: Visit, turn: Turn) -> None:
    """The new try stays in the class of whoever sent the text, also where an admin asks for it."""
    if not _may_change(visit, turn):
        raise BadInputError("not_your_text")

    def keep_sender(_: Session, again: Turn) -> None:
        again.sender_id = turn.sender_id

    order = Order(turn.kind, turn.request, again=turn, lane=turn.lane, also_store=keep_sender)
    await queue_turn(visit, order)


def _may_change(visit: Visit, turn: Turn) -> bool:
    return turn.sender_id == visit.contact.sender.id or Access.GROUP_ADMIN in visit.access


async def _graded(visit: Visit, turn_id: int) -> tuple[Turn, Mark]:
    """The text's latest graded turn and its mark. Refuses a user who may not change it."""

    def read(db: Session) -> tuple[Turn, Mark]:
        turn = db.get_one(Turn, turn_id)
        if turn.kind != roster.GRADE:
            raise BadInputError("stale_button")
        if not _may_change(visit, turn):
            raise BadInputError("not_your_text")
        turn = gradings.last_with_result(db, turn) or turn
        if turn.best_round is None:
            raise BadInputError("no_mark_yet")
        return turn, roster.mark_of(db, turn)

    return await visit.read(read)


def _meant(
    visit: Visit, mark: Mark, action: str, first: int, second: int
) -> Callable[[Decision], Decision]:
    """What a button does to the decision. Its figures can be forged."""
    criteria, total = list(mark.criteria.values()), mark.rubric.total
    if action in SWITCHES:
        return lambda decision: decision.changed(**SWITCHES[action])
    if action == "undo":
        return lambda _: Decision()
    if action == "total" and total and first <= total * 100:
        return lambda decision: decision.changed(mark=Decimal(first) / 100)
    if action == "rate" and first < len(criteria):
        offered = choices(visit.words, mark, criteria[first])
        if second < len(offered):
            percents = {criteria[first].id: offered[second][1]}
            return lambda decision: decision.changed(percents=percents)
    raise BadInputError("stale_button")


async def _decide(visit: Visit, turn_id: int, change: Callable[[Decision], Decision]) -> None:
    def decide(db: Session, turn: Turn) -> None:
        roster.decide(db, turn, change(roster.given_in(turn).decision))

    await _change(visit, turn_id, decide)


async def _change(visit: Visit, turn_id: int, change: Callable[[Session, Turn], None]) -> None:
    def locked(db: Session) -> None:
        if turn := outcomes.lock(db, turn_id):
            change(db, turn)

    await visit.once(locked)
    await show_card(visit.services, turn_id)


def menu_card(words: Words, turn_id: int, mark: Mark) -> Card:
    def action(name: str, *arguments: object) -> Button:
        return button(words(f"marking.button.{name}"), "mark", turn_id, name, *arguments)

    paper, decision, verdict = mark.paper, mark.paper.decision, mark.verdict
    places = {key: place for place, key in enumerate(mark.criteria)}
    rows = []
    for rating in mark.ratings:
        label = f"{shortened(rating.name, 24)} · {rating_label(words, mark, rating)}"
        rows.append([button(label, "mark", turn_id, "levels", places[rating.id])])
    rows.append([button(label, "mark", turn_id, "total", to) for label, to in _nudges(words, mark)])
    others = [action("comment"), action("name")]
    others += [action("transcript")] if paper.transcribed else []
    if verdict and verdict.judged:
        others += [] if decision.is_marked else [action("agree")]
        others += [action("unanchor" if decision.anchor else "anchor"), action("page")]
    others.append(action("restore" if decision.removed else "remove"))
    others += [action("undo")] if decision != Decision() else []
    return card_of(
        heading(words, mark),
        [quote(decision.comment)],
        [italic(words("marking.menu"))],
        buttons=rows + in_rows(others, 2),
    )


def levels_card(words: Words, turn_id: int, mark: Mark, place: int) -> Card:
    criterion = list(mark.criteria.values())[place]
    now = mark.percent(criterion.id)
    buttons = [
        button(marked(label, percent == now), "mark", turn_id, "rate", place, number)
        for number, (label, percent) in enumerate(choices(words, mark, criterion))
    ]
    back = button(words("marking.button.back"), "mark", turn_id, "menu")
    across = 3 if len(buttons) > 6 else 2
    return card_of(
        heading(words, mark),
        [words("marking.choose", name=criterion.name)],
        buttons=[*in_rows(buttons, across), [back]],
    )


def choices(words: Words, mark: Mark, criterion: Criterion) -> list[tuple[str, Decimal]]:
    """A label and a percent for each level, and for each whole point within the bands."""
    percents = set(scale(criterion, mark.rubric).values())
    top = top_of(criterion)
    if top:
        ends = {level.high * 100 / top for level in criterion.levels}
        within = {
            Decimal(points) * 100 / top
            for level in criterion.levels
            for points in range(ceil(level.low), floor(level.high) + 1)[: _MOST_CHOICES + 1]
        }
        percents |= ends | (within if len(percents | within) <= _MOST_CHOICES else set())
    in_order = sorted(percents, reverse=True)
    return [(_label(words, mark, criterion, percent), percent) for percent in in_order]


def _label(words: Words, mark: Mark, criterion: Criterion, percent: Decimal) -> str:
    name = words.format("{:@marking.answer}", level_at(mark.rubric, criterion, percent))
    points = words.format("{}", two_places(top_of(criterion) * percent / 100))
    has_points = criterion.points or any(level.low < level.high for level in criterion.levels)
    return f"{shortened(name, 16)} · {points}" if has_points and name != points else name


def _nudges(words: Words, mark: Mark) -> Iterator[tuple[str, str]]:
    """Labels for the − and + buttons, each with its new mark, so a double tap counts once."""
    total, rounding = mark.rubric.total, mark.rubric.rounding
    if total and mark.final is not None:
        step = rounding.step if rounding else Decimal(1 if total > _SMALL_TOTAL else "0.5")
        for sign, to in (("−", mark.final - step), ("+", mark.final + step)):
            if (to := min(max(to, Decimal(0)), total)) != mark.final:
                label = words("marking.button.total", sign=sign, step=abs(to - mark.final))
                yield label, str(int(to * 100))
