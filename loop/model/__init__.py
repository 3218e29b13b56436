"""What the loop asks of a model. The clients, which are slow to import, are in `loop` itself."""

from loop.model.base import (
    Abilities,
    Completion,
    Failure,
    FailureKind,
    Image,
    Message,
    Model,
    ModelError,
    Request,
    ToolSpec,
    Transcriber,
    Transcript,
    Usage,
    WrappedModel,
    abilities_of,
)
from loop.model.clock import holding, off_the_clock
from loop.model.endpoint import OPENAI_URL, same_origin
from loop.model.images import look, shrink_image, shrunk
from loop.model.messages import tokens_in, tokens_of_sound
from loop.model.replies import read_json
from loop.model.structured import Reply, steer

__all__ = [
    "OPENAI_URL",
    "Abilities",
    "Completion",
    "Failure",
    "FailureKind",
    "Image",
    "Message",
    "Model",
    "ModelError",
    "Reply",
    "Request",
    "ToolSpec",
    "Transcriber",
    "Transcript",
    "Usage",
    "WrappedModel",
    "abilities_of",
    "holding",
    "look",
    "off_the_clock",
    "read_json",
    "same_origin",
    "shrink_image",
    "shrunk",
    "steer",
    "tokens_in",
    "tokens_of_sound",
]
