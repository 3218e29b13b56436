"""Searches for a better prompt, and tests it on rows that the search never saw."""
