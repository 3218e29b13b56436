"""Rubrics as people write them, read by code, or handed over as `Unsure`."""

from loop.rubric.parse.aspects import aspects_of
from loop.rubric.parse.own_format import export_rubric
from loop.rubric.parse.recognition import may_hold_rubric
from loop.rubric.parse.request import find_rubric, rubric_in
from loop.rubric.parse.sketch import Found, Unsure
from loop.rubric.parse.sources import read_named_text, read_rubric, read_sheets

__all__ = [
    "Found",
    "Unsure",
    "aspects_of",
    "export_rubric",
    "find_rubric",
    "may_hold_rubric",
    "read_named_text",
    "read_rubric",
    "read_sheets",
    "rubric_in",
]
