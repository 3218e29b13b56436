"""The rubric: its model, its arithmetic and the built-in ones. `parse` reads people's own."""

from loop.rubric.built_ins import BUILT_IN_NAMES, built_in
from loop.rubric.model import (
    ASKED,
    PLAIN,
    Cap,
    Criterion,
    Deduction,
    Dimension,
    Level,
    Origin,
    Rubric,
    form_of,
    is_plain,
    limits_of,
    with_checks,
)
from loop.rubric.scoring import Deducted, DimensionScore, Metadata, Score, two_places
from loop.rubric.validation import MAX_CRITERIA, validated

__all__ = [
    "ASKED",
    "BUILT_IN_NAMES",
    "MAX_CRITERIA",
    "PLAIN",
    "Cap",
    "Criterion",
    "Deducted",
    "Deduction",
    "Dimension",
    "DimensionScore",
    "Level",
    "Metadata",
    "Origin",
    "Rubric",
    "Score",
    "built_in",
    "form_of",
    "is_plain",
    "limits_of",
    "two_places",
    "validated",
    "with_checks",
]
