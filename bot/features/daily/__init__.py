"""Requests that are made every day."""
