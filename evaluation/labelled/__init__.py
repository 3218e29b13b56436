"""Sets with a true label for each row: the writer answers, and code compares."""

from evaluation.labelled.dataset import LabelledSet, read_labelled
from evaluation.labelled.summary import LabelledResult, LabelledSummary
from evaluation.labelled.trial import LabelledTrial

__all__ = ["LabelledResult", "LabelledSet", "LabelledSummary", "LabelledTrial", "read_labelled"]
