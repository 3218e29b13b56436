"""Sets with a true label for each row: the writer answers, and code compares."""

from evaluation.labelled.dataset import LabelledSet, read_labelled
from evaluation.labelled.summary import LabelledResult, LabelledSummary
from evaluation.labelled.trial import ANSWER_PROMPT, LabelledTrial

__all__ = [
    "ANSWER_PROMPT",
    "LabelledResult",
    "LabelledSet",
    "LabelledSummary",
    "LabelledTrial",
    "read_labelled",
]
