"""Times as people and programs spell them. No part of a time is ever guessed from today's date or locale."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from unicodedata import normalize

DATE_ORDERS = ("dmy", "mdy")

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:length]: number for number, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, 9)}
# Abbreviations with two meanings (CST, IST, BST) are left out.
_ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
_ZONE_HOURS |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_CLOCK = re.compile(
    r"(?:t|\bat |\b)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?(?: ?(?P<half>[ap])\.?m\b\.?)?"
    rf" ?(?:(?P<zone>{'|'.join(_ZONE_HOURS)})\b)? ?(?:(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?\b)?"
    r"(?(sign) ?(?:\(.*\)|\[.*\]|utc)?)"
)
_NOISE = re.compile(r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[年月日]")
_UNIX = re.compile(r"-?\d{9,19}(?:\.\d+)?|\d\.\d{7,}e\+?(?:0?[89]|1[0-8])")  # shorter ones were rounded
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:t?(\d\d)(\d\d)(\d\d)?(z|[+-]\d{4})?)?")
_HELP = "Write it as in 2024-03-31 or 2024-03-31T18:30:00+02:00."


def iso_time(text: str) -> datetime | None:
    """The quick way, for extended ISO 8601 only: `fromisoformat` would take some Unix times for dates."""
    if text[4:5] != "-" or text[10:11] not in "T ":
        return None
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def time_readings(text: str) -> dict[str, datetime]:
    """A time in UTC, under each date order that fits it. Raises a ValueError that says the fix if none does."""
    if time := iso_time(text):
        return dict.fromkeys(DATE_ORDERS, time)
    text = " ".join(normalize("NFKC", text[:100]).lower().split())
    if len(text) != 10 and (compact := _COMPACT.fullmatch(text)):
        text = "{}-{}-{} {}:{}:{}".format(*compact.groups("00")[:6]) + (compact[7] or "")
    elif _UNIX.fullmatch(text):
        return dict.fromkeys(DATE_ORDERS, _unix_time(float(text)))
    elif re.fullmatch(r"\d{5}([.,]\d+)?", text):
        raise ValueError(f"This looks like a spreadsheet's day number. Format the column as dates. {_HELP}")
    readings = {}
    with suppress(ValueError, OverflowError):
        clock = _CLOCK.search(text)
        since_midnight = _since_midnight(clock) if clock else timedelta()
        for order, date in _dates(text.replace(clock[0], " ") if clock else text).items():
            with suppress(ValueError):
                readings[order] = datetime(*date, tzinfo=UTC) + since_midnight
    if not readings:
        raise ValueError(f"This is not a date or time that exists, or its zone is unclear. {_HELP}")
    return readings


def _unix_time(number: float) -> datetime:
    """Seconds, or milli-, micro- or nanoseconds: from 1973 on, their ranges do not overlap."""
    while abs(number) >= 1e11:
        number /= 1000
    if abs(number) >= 1e10:
        raise ValueError(f"As a Unix time, this is centuries away. {_HELP}")
    return _EPOCH + timedelta(seconds=number)


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, minute, second = int(clock["hour"]), int(clock["minute"]), float((clock["second"] or "0").replace(",", "."))
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    if minute > 59 or second >= 61 or (hour, minute, second) > (24, 0, 0):
        raise ValueError(clock[0])
    offset = timedelta(hours=_ZONE_HOURS.get(clock["zone"], 0))
    if clock["sign"]:
        offset = int(f"{clock['sign']}1") * timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
    return timedelta(hours=hour, minutes=minute, seconds=second) - offset


def _dates(text: str) -> dict[str, tuple[int, int, int]]:
    """Year, month and day under each date order. A year or month alone stands for its first day."""
    parts = re.findall(r"\d+|[^\d\s,./-]+", _NOISE.sub(" ", text))
    months = [MONTHS[part] for part in parts if part in MONTHS]
    match months, [part for part in parts if part not in MONTHS]:
        case [month], [year] if len(year) == 4:
            date = (int(year), month, 1)
        case [month], [year, day] if len(year) == 4:
            date = (int(year), month, int(day))
        case [month], [day, year]:
            date = (_year(year), month, int(day))
        case [], [year, *rest] if len(year) == 4 and len(rest) <= 2:
            month, first = map(int, [*rest, "1", "1"][:2])
            date = (int(year), month, first)
        case [], [one, other, year] if len(year) == 4 or "-" not in text:  # 15-01-02 may start with its year
            return {"dmy": (_year(year), int(other), int(one)), "mdy": (_year(year), int(one), int(other))}
        case _:
            return {}
    return dict.fromkeys(DATE_ORDERS, date)


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 69 else 1900)  # as POSIX has it
