"""Drafts a reply, checks it in code, has a judge rate it, and revises it.

These are the names of `loop`, and `prosody`. Each is imported on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from loop import (
        BadInputError,
        Called,
        Criterion,
        Drafting,
        EmbeddedModel,
        Evaluated,
        Grade,
        Injection,
        Judging,
        Loop,
        Message,
        ModelError,
        OpenAIModel,
        OpenAITranscriber,
        Outcome,
        Prompts,
        Reading,
        Repairing,
        Round,
        Rubric,
        RubricFrozen,
        Source,
        Status,
        Tool,
        ToolResult,
        Unsure,
        Verdict,
        built_in,
        read_rubric,
    )

__all__ = [
    "BadInputError",
    "Called",
    "Criterion",
    "Drafting",
    "EmbeddedModel",
    "Evaluated",
    "Grade",
    "Injection",
    "Judging",
    "Loop",
    "Message",
    "ModelError",
    "OpenAIModel",
    "OpenAITranscriber",
    "Outcome",
    "Prompts",
    "Reading",
    "Repairing",
    "Round",
    "Rubric",
    "RubricFrozen",
    "Source",
    "Status",
    "Tool",
    "ToolResult",
    "Unsure",
    "Verdict",
    "built_in",
    "prosody",
    "read_rubric",
]


def __getattr__(name: str) -> object:
    if name == "prosody":
        return import_module("redraft.prosody")
    if name in __all__:
        return getattr(import_module("loop"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
