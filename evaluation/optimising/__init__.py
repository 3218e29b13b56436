"""Searches for a better prompt, and tests it on rows that the search never saw."""

from evaluation.optimising.budget import Budget, BudgetSpentError
from evaluation.optimising.split import Key, Split, split_rows

__all__ = ["Budget", "BudgetSpentError", "Key", "Split", "split_rows"]
