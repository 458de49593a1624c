"""Flags whose value is a list of numbers."""

from pacroute.errors import PacrouteError, UsageError, quoted
from pacroute.geometry.points import Position


def parse_numbers(flag: str, text: str) -> list[float]:
    """The numbers in `1,2.5,3`."""
    try:
        return [float(part) for part in text.split(",")]
    except ValueError:
        raise UsageError(f"{flag} is {quoted(text)}. Give numbers, with commas between.") from None


def parse_lat_lon(flag: str, text: str) -> Position:
    """The position in `LAT,LON`."""
    numbers = parse_numbers(flag, text)
    if len(numbers) != 2:
        raise UsageError(f"{flag} is {quoted(text)}. Give LAT,LON, such as 48.5,11.2.")
    try:
        return Position(lat=numbers[0], lon=numbers[1])
    except PacrouteError as error:
        raise UsageError(f"{flag}: {error.message}") from None
