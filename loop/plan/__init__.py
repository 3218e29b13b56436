"""Reads a message into the plan of its turn."""
