"""Grading a user's own texts, and the chat's rubrics."""
