"""What the loop asks of a model. The clients, which are slow to import, are in `loop` itself."""

from loop.model.base import (
    Completion,
    Failure,
    FailureKind,
    Message,
    Model,
    ModelError,
    Request,
    Usage,
)
from loop.model.endpoint import OPENAI_URL, same_origin
from loop.model.replies import read_json
from loop.model.sequence import trim

__all__ = [
    "OPENAI_URL",
    "Completion",
    "Failure",
    "FailureKind",
    "Message",
    "Model",
    "ModelError",
    "Request",
    "Usage",
    "read_json",
    "same_origin",
    "trim",
]
