"""Tests the judge itself, against true verdicts, preferences or scores."""

from evaluation.judging.summary import JudgingResult, JudgingSummary
from evaluation.judging.trial import JudgingTrial
from evaluation.judging.truths import JudgingSet, read_judging

__all__ = ["JudgingResult", "JudgingSet", "JudgingSummary", "JudgingTrial", "read_judging"]
