"""What keeps a message from being lost: the inbox, the queue of turns and the outbox."""
