"""/verdicts: how a turn came to its reply."""
