"""Reads a time of day with its zone, and finds the moments at which it comes round."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from loop.types import BadInputError

_DAY = timedelta(days=1)
_CLOCK = re.compile(r"(\d{1,2})(?:[:.](\d\d))?\s*(am|pm)?", re.IGNORECASE)
_ORDER = re.compile(r"([\d:：.]+(?:\s*[ap]m\b)?)\s+(\S+)\s+(\S.*)", re.IGNORECASE | re.DOTALL)
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?")
_ALIASES = {"beijing": "Asia/Shanghai", "北京时间": "Asia/Shanghai", "utc": "UTC", "gmt": "UTC"}


@dataclass(frozen=True)
class Timetable:
    at: time
    zone: str
    """An IANA name, or a fixed offset such as `UTC+05:30`."""

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self._tzinfo).date()

    def on(self, day: date) -> datetime:
        """A time that the clocks repeat is the first; one they skip comes as much later."""
        return datetime.combine(day, self.at, self._tzinfo).astimezone(UTC)

    def latest_day(self, now: datetime) -> date:
        """The last day whose time has come."""
        day = self.day_of(now)
        while self.on(day) > now:
            day -= _DAY
        return day

    def next_after(self, now: datetime) -> datetime:
        return self.on(self.latest_day(now) + _DAY)

    @property
    def _tzinfo(self) -> tzinfo | None:
        if self.zone.startswith(("UTC+", "UTC-")):
            return datetime.strptime(self.zone, "UTC%z").tzinfo
        return ZoneInfo(self.zone)


def read_order(text: str) -> tuple[Timetable, str]:
    """Splits "08:00 Asia/Shanghai a haiku" into its timetable and its request."""
    found = _ORDER.fullmatch(text)
    if found is None:
        raise BadInputError("daily_usage")
    return Timetable(_time(found[1]), _zone(found[2])), found[3].strip()


def _time(typed: str) -> time:
    if found := _CLOCK.fullmatch(unicodedata.normalize("NFKC", typed)):
        hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or "").lower()
        if minute < 60 and hour in (range(1, 13) if half else range(24)):
            return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)
    raise BadInputError("daily_time", time=typed[:20])


def _zone(typed: str) -> str:
    name = unicodedata.normalize("NFKC", typed[:60]).lower().rstrip(",:")
    if offset := _OFFSET.fullmatch(name):
        return f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    zones = _zones()
    if name in zones:
        return zones[name]
    nearest = [zones[each] for each in get_close_matches(name, zones, n=1, cutoff=0.8)]
    code = "daily_zone_misspelt" if nearest else "daily_zone"
    raise BadInputError(code, zone=typed[:40], nearest="".join(nearest))


@cache
def _zones() -> dict[str, str]:
    """By full name, and by city. Not `EST` and the like, which mostly ignore summer time."""
    names = sorted(name for name in available_timezones() if "/" in name)
    places = [name for name in names if name.startswith(("A", "Europe", "Indian", "Pacific"))]
    cities = {name.rpartition("/")[2].lower(): name for name in places}
    return cities | {name.lower(): name for name in names} | _ALIASES
