"""The piece that a session is working on: its versions, its lines, and what is done with them."""
