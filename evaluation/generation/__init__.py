"""Sets of requests: each goes through the loop, and its first draft is set beside its reply."""
