"""The prosecutor: turns a prose rubric or a substantial task into criteria, once."""

from loop.brief.prosecutor.amending import amend
from loop.brief.prosecutor.asking import (
    ALTERNATIVES,
    Prosecuted,
    adopt,
    start_prosecutor,
    with_choice,
)

__all__ = ["ALTERNATIVES", "Prosecuted", "adopt", "amend", "start_prosecutor", "with_choice"]
