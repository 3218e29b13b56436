"""Reads a time zone as people write it, and tells the date there."""

import re
import unicodedata
from datetime import date, datetime, tzinfo
from difflib import get_close_matches
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from loop.types.values import BadInputError

_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?")
_ALIASES = {"beijing": "Asia/Shanghai", "北京时间": "Asia/Shanghai", "utc": "UTC", "gmt": "UTC"}


def read_zone(typed: str) -> str:
    """An IANA name, or a fixed offset such as `UTC+05:30`. Raises `BadInputError`."""
    name = "_".join(unicodedata.normalize("NFKC", typed[:60]).lower().rstrip(",:").split())
    if offset := _OFFSET.fullmatch(name):
        return f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"
    zones = _zones()
    if name in zones:
        return zones[name]
    nearest = [zones[each] for each in get_close_matches(name, zones, n=1, cutoff=0.8)]
    code = "misspelt_zone" if nearest else "unknown_zone"
    raise BadInputError(code, zone=typed[:40], nearest="".join(nearest))


def tzinfo_of(zone: str) -> tzinfo | None:
    """Takes what `read_zone` gives."""
    if zone.startswith(("UTC+", "UTC-")):
        return datetime.strptime(zone, "UTC%z").tzinfo
    return ZoneInfo(zone)


def day_in(zone: str | None, moment: datetime) -> date:
    """Without a zone, the date in this machine's."""
    return moment.astimezone(tzinfo_of(read_zone(zone)) if zone else None).date()


@cache
def _zones() -> dict[str, str]:
    """By full name, and by city. Not `EST` and the like, which mostly ignore summer time."""
    names = sorted(name for name in available_timezones() if "/" in name)
    places = [name for name in names if name.startswith(("A", "Europe", "Indian", "Pacific"))]
    cities = {name.rpartition("/")[2].lower(): name for name in places}
    return cities | {name.lower(): name for name in names} | _ALIASES
