"""Sets of requests: each goes through the loop, and its first draft is set beside its reply."""

from evaluation.generation.requests import RequestSet, read_requests
from evaluation.generation.summary import Assessment, GenerationResult, GenerationSummary
from evaluation.generation.trial import GenerationTrial

__all__ = [
    "Assessment",
    "GenerationResult",
    "GenerationSummary",
    "GenerationTrial",
    "RequestSet",
    "read_requests",
]
