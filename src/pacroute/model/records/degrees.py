"""Coordinates as people write them: with a hemisphere, or in degrees, minutes and seconds."""

import math
import re

from pacroute.errors import PacrouteError, quoted
from pacroute.model.records.numbers import parse_decimal, plain_signs

_NUMBER = r"(\d++(?:[.,]\d++)?+)"
_SIDE = r"((?i:north|south|east|west|[nsew]))?"
_ANGLE = re.compile(
    rf"{_SIDE}\.? *+([+-]?) *+{_NUMBER} *+(?:°|degrees|deg|d|\*|[:-](?=\d))? *+"
    rf"(?:{_NUMBER} *+(?:'|min|(m)|[:-](?=\d))? *+"
    # An `s` means seconds only after an `m` for minutes. Otherwise it means south.
    rf"""(?:{_NUMBER} *+(?:"|''|sec|(?(5)s))? *+)?)?{_SIDE}"""
)
_SIDES_OF = {"latitude": "NS", "longitude": "EW"}


def parse_degrees(cell: str, axis: str, factor: float = 1.0) -> float:
    """A `latitude` or `longitude` in degrees, or NaN. `factor` is that of its header's unit."""
    side, number = "", parse_decimal(cell)
    if math.isnan(number) and (angle := _ANGLE.fullmatch(plain_signs(cell))):
        before, sign, degrees, minutes, _, seconds, after = angle.groups()
        if not (before and after):
            side = (before or after or "")[:1].upper()
            number = math.copysign(_sexagesimal(degrees, minutes, seconds), float(f"{sign}1"))
    if side and side not in _SIDES_OF[axis]:
        raise PacrouteError(
            "wrong-axis",
            f"The {axis} {quoted(cell)} has the other axis's letter. "
            "If the header has the two mixed up, mend it or use --swap-lat-lon.",
        )
    is_negative = math.copysign(1, number) < 0
    if is_negative and (side in ("N", "E") or (not side and factor < 0)):
        raise PacrouteError(
            "ambiguous-number",
            f"The {axis} {quoted(cell)} has a minus and a hemisphere too. Keep one of them.",
        )
    if side:
        return -abs(number) if side in "SW" else number
    return number * factor


def _sexagesimal(*parts: str | None) -> float:
    numbers = [parse_decimal(part) for part in parts if part]
    if any(number % 1 for number in numbers[:-1]) or any(number > 60 for number in numbers[1:]):
        return math.nan
    return sum(number / 60**place for place, number in enumerate(numbers))
