"""The Telegram front door: updates in through the inbox, cards out through the outbox."""
