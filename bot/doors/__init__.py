"""The ways in: each turns its own messages into the conversation's, and shows its cards."""
