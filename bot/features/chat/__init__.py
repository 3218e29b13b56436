"""Requests and replies, sessions, preferences and settings."""
