"""The prosecutor: turns a prose rubric or a substantial task into criteria, once."""

from loop.plan.prosecutor.amending import amend
from loop.plan.prosecutor.asking import ALTERNATIVES, ask_prosecutor, prosecute, with_choice

__all__ = ["ALTERNATIVES", "amend", "ask_prosecutor", "prosecute", "with_choice"]
