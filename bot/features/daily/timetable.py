"""Reads a time of day with its zone, and finds the moments at which it comes round."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from loop.types import BadInputError, read_zone, tzinfo_of

_DAY = timedelta(days=1)
_CLOCK = re.compile(r"(\d{1,2})(?:[:.](\d\d))?\s*(am|pm)?", re.IGNORECASE)
_ORDER = re.compile(r"([\d:：.]+(?:\s*[ap]m\b)?)\s+(\S+)\s+(\S.*)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Timetable:
    at: time
    zone: str
    """An IANA name, or a fixed offset such as `UTC+05:30`."""

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(tzinfo_of(self.zone)).date()

    def on(self, day: date) -> datetime:
        """A time that the clocks repeat is the first; one they skip comes as much later."""
        return datetime.combine(day, self.at, tzinfo_of(self.zone)).astimezone(UTC)

    def latest_day(self, now: datetime) -> date:
        """The last day whose time has come."""
        day = self.day_of(now)
        while self.on(day) > now:
            day -= _DAY
        return day

    def next_after(self, now: datetime) -> datetime:
        return self.on(self.latest_day(now) + _DAY)


def read_order(text: str) -> tuple[Timetable, str]:
    """Splits "08:00 Asia/Shanghai a haiku" into its timetable and its request."""
    found = _ORDER.fullmatch(text)
    if found is None:
        raise BadInputError("daily_usage")
    return Timetable(_time(found[1]), read_zone(found[2])), found[3].strip()


def _time(typed: str) -> time:
    if found := _CLOCK.fullmatch(unicodedata.normalize("NFKC", typed)):
        hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
        if minute < 60 and hour in (range(1, 13) if half else range(24)):
            return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)
    raise BadInputError("daily_time", time=typed[:20])
