"""Drafts a reply, measures it in code, has a judge rate it, and revises it.

The names below are the public interface; the modules behind them are not. They are imported on
first use, so that a command which needs no model does not wait for the model client.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from loop.api import Loop
    from loop.model.base import Message, ModelError
    from loop.model.embedded import EmbeddedModel
    from loop.model.remote import OpenAIModel
    from loop.model.transcription import OpenAITranscriber
    from loop.prompting import Prompts
    from loop.records import (
        Called,
        Drafting,
        Evaluated,
        Grade,
        Injection,
        Judging,
        Outcome,
        Reading,
        Repairing,
        Round,
        RubricFrozen,
        Source,
        Status,
        Verdict,
    )
    from loop.rubric import built_in
    from loop.rubric.model import Criterion, Rubric
    from loop.rubric.parse import Unsure, read_rubric
    from loop.tools import Tool, ToolResult
    from loop.types import BadInputError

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
    "read_rubric",
]

# Cheapest first: the search stops at the first that has the name.
_HOMES = (
    "types model rubric records prompting tools rubric.parse api "
    "model.embedded model.remote model.transcription"
)


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in _HOMES.split():
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
