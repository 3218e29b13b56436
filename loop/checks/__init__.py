"""Checks in code: counting a text and finding its faults.

`reading`, which finds the limits that people state, is imported apart: its patterns are slow to
compile, and `redraft check` does not need them.
"""

from loop.checks.counting import count, measure
from loop.checks.form import as_fault, as_meant
from loop.checks.kinds import Check, Form, scope_of, stated
from loop.checks.papers import author_of, possible_authors
from loop.checks.parsing import parse_checks
from loop.checks.running import run_checks
from loop.checks.scopes import can_count
from loop.checks.typos import Typo, places_of, without_context
from loop.text.scripts import language_of

__all__ = [
    "Check",
    "Form",
    "Typo",
    "as_fault",
    "as_meant",
    "author_of",
    "can_count",
    "count",
    "language_of",
    "measure",
    "parse_checks",
    "places_of",
    "possible_authors",
    "run_checks",
    "scope_of",
    "stated",
    "without_context",
]
