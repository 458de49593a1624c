"""The times and durations of a piece's rules, from what people type and back."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone
from typing import Any

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.ranges import Range
from pacroute.geometry.units import DURATIONS, with_own_unit

Time = float | time | date
"""Seconds from the plan's start; or on the user's clock, a time of day, a whole day or a moment."""

END_OF_DAY = time.max
"""24:00."""

LAST_EPOCH_YEAR = 1904
"""Programs put a time that has no date on a day from 1899 to this year."""

_TWO_PARTS = re.compile(r"(\d{1,6}):([0-5]\d)")
_DATE = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})(?:\.?,? |T|$)", re.ASCII)
_HOUR = re.compile(
    r"(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d{1,9})?))?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|uhr)?"
    r" ?(?P<offset>z|utc|[+-]\d\d(?::?\d\d)?)?",
    re.ASCII | re.IGNORECASE,
)
_MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
_NAMED_DATE = re.compile(
    r"(?:(\d\d?)\.?[ -]([a-z]{3,9})\.?|([a-z]{3,9})\.? (\d\d?)),?[ -](\d{4})", re.ASCII | re.I
)


def duration_s(given: Any, valid: Range) -> float:
    """From seconds, a timedelta, or a text such as `25min`, `1h 30min` or `1:30:00`."""
    if isinstance(given, timedelta):
        return valid.checked(given.total_seconds())
    text = str(given).strip()
    if parts := _TWO_PARTS.fullmatch(text):
        large, small = map(int, parts.groups())
        raise PacrouteError(
            "ambiguous-number",
            f"The {valid.name} {quoted(text)} may be hours or minutes. "
            f"Write {large}h {small}min, or {large}min {small}s.",
        )
    seconds = with_own_unit(text, DURATIONS)
    return valid.checked(text if seconds is None else seconds)


def time_of(given: Any, valid: Range) -> Time:
    """A duration counts from the plan's start, but text with a colon or a date is on the clock."""
    text = " ".join((time_text(given) if isinstance(given, time | date) else str(given)).split())
    if isinstance(given, timedelta) or not is_on_clock(text):
        return duration_s(given, valid)
    try:
        return _clock_value(_in_digits(text))
    except _Unclear as doubt:
        fault = str(doubt)
    except (ValueError, OverflowError):
        fault = f"is no time. Give {valid.advice}"
    raise PacrouteError("bad-time", f"The {valid.name} {quoted(text)} {fault}.")


def is_on_clock(text: str) -> bool:
    """Whether it is meant as a time of day or a date, and not as a duration."""
    hour = _HOUR.fullmatch(text)
    return bool(":" in text or _DATE.match(_in_digits(text)) or (hour and hour["half"]))


def time_text(value: time | date) -> str:
    """ISO 8601, without seconds that are 0."""
    if value == END_OF_DAY:
        return "24:00"
    if isinstance(value, time | datetime) and not (value.second or value.microsecond):
        return value.isoformat(timespec="minutes")
    return value.isoformat()


def is_before(one: Time, other: Time) -> bool:
    """Whether the second, as a window's start, surely comes after the first as its end.

    Times of different kinds can be compared only once the plan's start is known.
    """
    if {type(one), type(other)} == {date, datetime}:
        one, other = (at.date() if isinstance(at, datetime) else at for at in (one, other))
    with suppress(TypeError):
        return one < other  # type: ignore[operator]
    return False


class _Unclear(ValueError):
    """Says what else the text may mean, and what to write."""


def _in_digits(text: str) -> str:
    """`1 Jun 2030` and `June 1, 2030` as `2030-6-1`."""
    if found := _NAMED_DATE.match(text):
        day, name = found[1] or found[4], (found[2] or found[3]).lower()
        for number, month in enumerate(_MONTHS, 1):
            if month.startswith(name):
                return f"{found[5]}-{number}-{day}{text[found.end() :]}"
    return text


def _clock_value(text: str) -> time | date:
    dated = _DATE.match(text)
    day, rest = (_day(dated), text[dated.end() :]) if dated else (None, text)
    if day and day.year <= LAST_EPOCH_YEAR:
        raise _Unclear("has a date that programs give to a time without one. Take the date off")
    if day and not rest:
        return day
    if not (found := _HOUR.fullmatch(rest)) or not (found["minute"] or found["half"]):
        raise ValueError
    hour, offset = _time_of_day(found), (found["offset"] or "").upper()
    if offset and not day:
        raise _Unclear(
            "has an offset or a second time. Give one time, such as 09:30, or add its date"
        )
    if not day:
        return hour
    if offset.startswith("-") and not found["second"] and "T" not in text:
        raise _Unclear("may end in an offset or a second time. Write 2030-06-01T09:30-05:00, say")
    moment = datetime.combine(day, hour, _zone(offset))
    return moment + timedelta.resolution if hour == END_OF_DAY else moment


def _day(found: re.Match[str]) -> date:
    first, mark, second, last = found.groups()
    if len(first) == len("2030"):
        return date(int(first), int(second), int(last))
    day, month = int(first), int(second)
    is_either = mark != "." and day != month and max(day, month) <= len(_MONTHS)
    if is_either or len(last) < len("2030"):
        raise _Unclear("has a date that can be read in several orders. Write it as YYYY-MM-DD")
    return date(
        int(last), *((day, month) if month > len(_MONTHS) and mark != "." else (month, day))
    )


def _time_of_day(found: re.Match[str]) -> time:
    hour, minute = int(found["hour"]), int(found["minute"] or 0)
    second, _, fraction = (found["second"] or "0").replace(",", ".").partition(".")
    microsecond = int(fraction.ljust(6, "0")[:6])
    if found["half"]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    if (hour, minute, int(second), microsecond) == (24, 0, 0, 0):
        return END_OF_DAY
    return time(hour, minute, int(second), microsecond)


def _zone(offset: str) -> timezone | None:
    if not offset:
        return None
    digits = offset[1:].replace(":", "").ljust(4, "0") if offset[0] in "+-" else "0000"
    span = timedelta(hours=int(digits[:2]), minutes=int(digits[2:]))
    return timezone(-span if offset[0] == "-" else span)
