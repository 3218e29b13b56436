"""Paces sends within Telegram's limits."""

from collections import deque
from dataclasses import dataclass

LONGEST_BACKOFF_SECONDS = 30
_PRIVATE_SECONDS = 1
_GROUP_SECONDS = 3.6
_MOST_IN_A_SECOND = 30
_SECONDS_WITHOUT_PREVIEWS = 3600


@dataclass
class Pace:
    """Allows one send every `interval` seconds, and `burst` at once after a rest."""

    interval: float
    burst: int = 3
    rested_at: float = 0
    held_until: float = 0
    previews_at: float = 0
    failures: int = 0

    @classmethod
    def overall(cls) -> "Pace":
        """One short of the limit, since calls that leave apart can arrive closer together."""
        return _CappedPace(1 / (_MOST_IN_A_SECOND - 1), most=_MOST_IN_A_SECOND)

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

    def flooded(self, until: float) -> None:
        """Previews stop for far longer, since another wait would hold up the reply."""
        self.held_until, self.previews_at = until, until + _SECONDS_WITHOUT_PREVIEWS

    def back_off(self, now: float) -> None:
        self.failures += 1
        self.held_until = now + backoff(self.failures)


class _CappedPace(Pace):
    """Its burst makes up for late timers, but never puts over `most` in as many intervals."""

    def __init__(self, interval: float, most: int) -> None:
        super().__init__(interval, burst=4)
        self._window = most * interval
        self._latest = deque([-self._window] * most, maxlen=most)

    def ready_at(self, *, can_wait: bool = False) -> float:
        return max(super().ready_at(can_wait=can_wait), self._latest[0] + self._window)

    def spend(self, now: float) -> None:
        super().spend(now)
        self._latest.append(now)


def backoff(failures: int) -> float:
    """Seconds to wait after so many failures in a row: a half, one, two, and so on."""
    return min(2.0 ** min(failures - 2, 10), LONGEST_BACKOFF_SECONDS)
