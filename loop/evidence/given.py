"""Looks for words in what the user gave: the turn's sources, and their own messages."""

from decimal import Decimal
from functools import lru_cache

import regex

from loop.evidence.figures import numbers_in
from loop.records import Source
from loop.text.markup import Role, read_rows
from loop.text.quotes import verified
from loop.turn import Plan, Turn

_SHORTEST_MATERIAL = 200
"""Characters. Shorter messages are questions, whose answers are bound to bring something new."""
_MOST_STRAYS = 20
_FIGURE = regex.compile(r"\d+(?:[.,]\d+)*%?")
_QUOTATION = regex.compile(r'"([^"\n]{4,300})"|[“「]([^”」\n]{2,300})[”」]')
_NAME = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}[\p{L}&-]+")


def _users_words(plan: Plan) -> str:
    """The summary stands in for their oldest messages. The bot's replies are no evidence."""
    said = [each.content for each in plan.history if each.role in {"user", "system"}]
    own = [each.text for each in plan.piece.versions if each.own] if plan.piece else []
    kept = [each.content for each in plan.preferences]
    return "\n".join([*kept, plan.assignment, plan.original_request, *own, *said, plan.task])


def all_given(turn: Turn) -> str:
    return "\n".join([*(each.text for each in turn.all_sources), _users_words(turn.plan)])


def find(evidence: str, turn: Turn) -> tuple[str, str, str]:
    """The evidence in its own spelling, its source's name, and its address if a search found it.

    Each is empty where there is none.
    """
    for each in (*turn.all_sources, Source(name="", text=_users_words(turn.plan))):
        if pieces := verified(evidence, each.text):
            return " … ".join(pieces), each.name, each.url if each in turn.found else ""
    return "", "", ""


@lru_cache(maxsize=4)
def _figures_in(text: str) -> set[Decimal]:
    return numbers_in(" ".join(_FIGURE.findall(text)))


def stray_figures(text: str, given: str) -> list[str]:
    """The figures and quotations of `text` that `given` lacks."""
    known = _figures_in(given)
    figures = [each for each in _FIGURE.findall(text) if not numbers_in(each) <= known]
    quoted = ("".join(each) for each in _QUOTATION.findall(text))
    return figures + [f"“{each}”" for each in quoted if not verified(each, given)]


def strays(draft: str, turn: Turn) -> list[str]:
    """The draft's figures, quotations and names that stand in nothing that the user gave."""
    given = all_given(turn)
    if not turn.all_sources and len(given) < _SHORTEST_MATERIAL:
        return []
    prose = "\n".join(row.text for row in read_rows(draft) if row.role is not Role.CODE)
    folded = given.casefold()
    names = [each for each in _NAME.findall(prose) if each.casefold() not in folded]
    return list(dict.fromkeys(stray_figures(prose, given) + names))[:_MOST_STRAYS]
