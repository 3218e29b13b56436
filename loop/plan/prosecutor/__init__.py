"""The prosecutor: turns a prose rubric or a substantial task into criteria, once."""

from loop.plan.prosecutor.amending import amend
from loop.plan.prosecutor.asking import (
    ALTERNATIVES,
    Prosecuted,
    adopt,
    start_prosecutor,
    with_choice,
)

__all__ = ["ALTERNATIVES", "Prosecuted", "adopt", "amend", "start_prosecutor", "with_choice"]
