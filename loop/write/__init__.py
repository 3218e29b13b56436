"""The writer: its drafts, and the tools that it may call."""
