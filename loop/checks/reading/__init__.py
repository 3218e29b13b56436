"""Reads a check from words without a model, where there is no mistaking it.

A false limit sends good drafts back, while a missed one is still seen by the judge. So every
doubt is settled by finding nothing.
"""

from loop.checks.reading.criteria import as_check
from loop.checks.reading.requests import stated_limits

__all__ = ["as_check", "stated_limits"]
