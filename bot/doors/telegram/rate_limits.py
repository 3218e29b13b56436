"""Keeps within Telegram's send limits, so that a flood wait is the exception."""

from dataclasses import dataclass

LONGEST_BACKOFF_SECONDS = 30
_PRIVATE_SECONDS = 1
_GROUP_SECONDS = 3.6


@dataclass
class Pace:
    """Allows one send every `interval` seconds, and `burst` at once after a rest."""

    interval: float
    burst: int = 3
    rested_at: float = 0
    held_until: float = 0
    failures: int = 0

    @classmethod
    def overall(cls) -> "Pace":
        """At most 30 in any second."""
        return cls(1 / 27)

    @classmethod
    def of_progress(cls) -> "Pace":
        """Over all chats. In a crowd, more would take the time that the replies need."""
        return cls(1 / 4)

    @classmethod
    def of_chat(cls, chat_id: int) -> "Pace":
        """About one a second, and in a group at most 20 in any minute."""
        return cls(_GROUP_SECONDS if chat_id < 0 else _PRIVATE_SECONDS)

    def ready_at(self, *, can_wait: bool = False) -> float:
        """What can wait goes only after a full rest, and so leaves the burst to a reply."""
        head_start = 0 if can_wait else (self.burst - 1) * self.interval
        return max(self.rested_at - head_start, self.held_until)

    def spend(self, now: float) -> None:
        self.rested_at = max(self.rested_at, now) + self.interval

    def back_off(self, now: float) -> None:
        self.failures += 1
        self.held_until = now + backoff(self.failures)


def backoff(failures: int) -> float:
    """Seconds to wait after so many failures in a row: a half, one, two, and so on."""
    return min(2.0 ** min(failures - 2, 10), LONGEST_BACKOFF_SECONDS)
