"""What every feature stands on: ports, the context of one message, queueing and running turns.

Nothing is imported here, so that cards can be used without loading the database.
"""
