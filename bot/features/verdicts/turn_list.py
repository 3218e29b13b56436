"""/verdicts all: a session's turns, each with how it ended."""

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.cards import Block, Card, bold, button, card_of, in_rows, italic, shortened
from bot.core.ending import why_no_answer
from bot.core.footer import verdict_line
from bot.features.grading.turn_kinds import GradeKind, title_of
from bot.features.verdicts.pages import ALL, STORY
from storage import outcomes, turns
from storage.tables import Turn

_PER_PAGE = 10


def turn_list_card(db: Session, words: Words, turn: Turn) -> Card:
    """The page of its session's turns that holds `turn`."""
    ids = turns.ids_in(db, turn.session_id)
    first = ids.index(turn.id) // _PER_PAGE * _PER_PAGE
    shown = dict(enumerate(ids[first : first + _PER_PAGE], first + 1))
    numbers = [button(str(number), "verdicts", each, STORY) for number, each in shown.items()]
    turning = [
        button(words(key), "verdicts", ids[to], ALL)
        for key, to in {"button.older": first - 1, "button.newer": first + _PER_PAGE}.items()
        if 0 <= to < len(ids)
    ]
    return card_of(
        [bold(words("verdicts.all", count=len(ids)))],
        *(_entry(db, words, number, db.get_one(Turn, each)) for number, each in shown.items()),
        buttons=[*in_rows(numbers, _PER_PAGE // 2), turning],
    )


def title(turn: Turn) -> str:
    return title_of(turn) if turn.kind == GradeKind.name else turn.request


def _entry(db: Session, words: Words, number: int, turn: Turn) -> Block:
    outcome = outcomes.outcome_of(db, turn)
    ending = why_no_answer(words, turn) or (verdict_line(words, outcome) if outcome.best else "")
    return [
        f"{number}. {shortened(title(turn), 40)}",
        italic(ending and f"\n{shortened(ending, 70)}"),
    ]
