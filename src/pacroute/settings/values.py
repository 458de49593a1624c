"""From what a user gave, as text or as an object, to a setting's value.

A ValueError says what to give instead.
"""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from difflib import get_close_matches
from pathlib import PurePath
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.points import Position
from pacroute.geometry.ranges import LATITUDE, LONGITUDE
from pacroute.geometry.units import DURATIONS, LENGTHS, SPEEDS, with_own_unit
from pacroute.model.pieces import Pacman
from pacroute.model.rule_values import rules_of

RowColumn = tuple[int, int]

_UNITS = {"s": DURATIONS, "m": LENGTHS, "m/s": SPEEDS}


class InputFile(NamedTuple):
    """What messages call a file, and its bytes, which travel to workers that share no disk."""

    file: str
    data: bytes


def quantity(given: Any, unit: str) -> Any:
    """In `unit`, the number that `1h 30min`, `0:10:00` or `5 km/h` means. All else stays as is."""
    units = _UNITS.get(unit, {})
    if units is DURATIONS and isinstance(given, timedelta):
        return given.total_seconds()
    amount = with_own_unit(given.strip(), units) if isinstance(given, str) else None
    return given if amount is None else amount


def start_time(given: datetime | str) -> datetime:
    """From a datetime, ISO 8601 text or `now`, to the millisecond. It may have no zone."""
    if given == "now":
        return datetime.now(UTC).replace(microsecond=0)
    try:
        time = given if isinstance(given, datetime) else datetime.fromisoformat(given)
    except (TypeError, ValueError):
        raise ValueError("an ISO 8601 time like 2030-06-01T09:30:00Z, or 'now'") from None
    return time.replace(microsecond=time.microsecond // 1000 * 1000)


def time_zone(given: tzinfo | str) -> tzinfo:
    """From a tzinfo, a name such as `Europe/Berlin` in any case, or an offset such as `+02:00`."""
    if isinstance(given, tzinfo):
        return given
    with suppress(ValueError):
        return datetime.strptime(str(given), "%z").tzinfo or UTC
    names = {name.lower(): name for name in sorted(available_timezones() - {"localtime"})}
    if (wanted := str(given).strip().lower().replace(" ", "_")) in names:
        return ZoneInfo(names[wanted])
    alike = [name for name in names if name.endswith(f"/{wanted}")] or get_close_matches(
        wanted, names, 1
    )
    example = names[alike[0]] if alike else "Europe/Berlin"
    raise ValueError(f"a zone such as {example}, or an offset such as +02:00")


def color(text: str) -> str:
    """`#rrggbb`, from a hex value or a name of CSS."""
    import webcolors

    if re.fullmatch("#?[0-9a-fA-F]+", text := text.replace(" ", "")):
        return str(webcolors.normalize_hex("#" + text.removeprefix("#")))
    return str(webcolors.name_to_hex(text))


def colors(given: Mapping[str, str] | Sequence[str]) -> dict[str, str]:
    """Each id's `#rrggbb`, from a mapping or from texts such as `Van=red` and `Ana=#0af`."""
    texts = (given,) if isinstance(given, str) else given
    pairs = texts.items() if isinstance(texts, Mapping) else (t.rpartition("=")[::2] for t in texts)
    found: dict[str, str] = {}
    for name, text in ((str(name).strip(), str(text)) for name, text in pairs):
        try:
            value = color(text)
        except ValueError:
            raise ValueError(f"a colour such as red or #1e90ff, not {quoted(text)}") from None
        if not name or found.setdefault(name, value) != value:
            raise ValueError("ID=COLOUR, once for each Pacman")
    return found


def numbers(text: str) -> tuple[float, ...]:
    """From `1,2.5,3`."""
    try:
        return tuple(map(float, text.split(",")))
    except ValueError:
        raise ValueError("numbers, with commas between") from None


def trip_count(given: float | str) -> Any:
    """A whole number, or infinity for `any`."""
    trips = rules_of(Pacman)["trips"]
    try:
        return trips.parse(given, trips.valid)
    except PacrouteError:
        raise ValueError(trips.valid.advice) from None


def position(given: Position | Sequence[float] | str) -> Position:
    """From `LAT,LON`."""
    if isinstance(given, Position):
        return given
    degrees = numbers(",".join(map(str, given)) if isinstance(given, tuple | list) else str(given))
    if len(degrees) != 2 or not (LATITUDE.holds(degrees[0]) and LONGITUDE.holds(degrees[1])):
        raise ValueError("LAT,LON within 90 and 180 degrees, such as 48.5,11.2")
    return Position(lat=degrees[0], lon=degrees[1])


def cell(text: str) -> RowColumn:
    """From `ROW,COL`."""
    if found := re.fullmatch(r"\s*([0-9]{1,9})\s*,\s*([0-9]{1,9})\s*", text):
        return int(found[1]), int(found[2])
    raise ValueError("ROW,COL, counted from 0, such as 1,3")


def words(given: str | Iterable[str]) -> tuple[str, ...]:
    """From one text or several, each of which may list some with commas."""
    listed = given if isinstance(given, str) else ",".join(given)
    return tuple(filter(None, map(str.strip, listed.split(","))))


def pacmans(given: Iterable[Pacman | str]) -> tuple[Pacman | str, ...]:
    """A lone text is one Pacman, not a row of letters."""
    return (given,) if isinstance(given, Pacman | str) else tuple(given)


def column_names(given: Any) -> dict[str, str]:
    """From a mapping, or from texts such as `lat=Y,id=Site`."""
    given = (given,) if given and isinstance(given, str) else given
    if not (given and isinstance(given, tuple) and isinstance(given[0], str)):
        return dict(given or {})
    columns: dict[str, str] = {}
    for pair in re.split(r",(?=\s*\w+\s*=)", ",".join(given)):  # a column's name may hold a comma
        role, equals, name = pair.partition("=")
        role = role.strip().lower()
        if not equals or role in columns:
            raise ValueError("each ROLE=NAME once, such as lat=Y,id=Site")
        columns[role] = name.strip()
    return columns


def encoding(name: str) -> str:
    """One that Python knows, and that is for text."""
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise ValueError("a known encoding, such as utf-8, cp1251 or shift_jis") from None
    return name


def folder(given: str | os.PathLike[str]) -> str:
    """A path that is neither empty nor a pipe."""
    if os.fspath(given) in ("", "-"):
        raise ValueError("a folder")
    return os.fspath(given)


def csv_path(given: str | os.PathLike[str]) -> str:
    """A path whose name says that it is a CSV."""
    if PurePath(given).suffix.lower() != ".csv":
        raise ValueError("a path that ends in .csv")
    return os.fspath(given)
