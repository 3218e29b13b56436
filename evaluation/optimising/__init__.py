"""Searches for a better prompt, and tests it on rows that the search never saw."""

from evaluation.optimising.budget import Budget, BudgetSpentError
from evaluation.optimising.split import Split, split_rows

__all__ = ["Budget", "BudgetSpentError", "Split", "split_rows"]
