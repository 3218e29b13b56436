"""Reads a message into the frozen plan of its turn."""

from loop.plan.context import verdict_note
from loop.plan.fallback import is_a_question, is_pleasantry
from loop.plan.prosecutor import ALTERNATIVES, prosecute, with_choice
from loop.plan.reading import guess_plan, is_safe_to_start, read_plan
from loop.plan.situation import Shelf, Situation

__all__ = [
    "ALTERNATIVES",
    "Shelf",
    "Situation",
    "guess_plan",
    "is_a_question",
    "is_pleasantry",
    "is_safe_to_start",
    "prosecute",
    "read_plan",
    "verdict_note",
    "with_choice",
]
