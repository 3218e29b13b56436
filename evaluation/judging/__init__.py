"""Tests the judge itself, against true verdicts, preferences or scores."""
