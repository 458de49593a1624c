"""Numbers and coordinates as people write them: either decimal mark, a unit, a hemisphere."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.units import DURATIONS, Units, clock_s, squashed
from pacroute.settings.table import named

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("−–—‐‑‒﹣－", "-")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f", " ")
    | dict.fromkeys("’‘′´`", "'")
    | dict.fromkeys("”“″", '"')
    | dict(zip("．，＋", ".,+", strict=True))
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("\u200b\u200e\u200f\u202a\u202b\u202c\ufeff", "")
)
_UNGROUPED = re.compile(r"[+-]?(\d++[.,]?\d*+|[.,]\d++)([eE][+-]?\d++)?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([.,' ])\d{3}(?:\2\d{3})*+)(?:(?!\2)([.,])(\d*+))?")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_WITH_UNIT = re.compile(r"([^a-zA-Z]++)([a-zA-Z].*)")
_OTHER_MARK = {".": ",", ",": "."}

_NUMBER = r"(\d++(?:[.,]\d++)?+)"
_SIDE = r"((?i:north|south|east|west|[nsew]))?"
_ANGLE = re.compile(
    rf"{_SIDE}\.? *+([+-]?) *+{_NUMBER} *+(?:°|degrees|deg|d|\*|[:-](?=\d))? *+"
    rf"(?:{_NUMBER} *+(?:'|min|(m)|[:-](?=\d))? *+"
    # An `s` means seconds only after an `m` for minutes. Otherwise it means south.
    rf"""(?:{_NUMBER} *+(?:"|''|sec|(?(5)s))? *+)?)?{_SIDE}"""
)
_WITH_O = re.compile(r"\d[\d\W]*+O|O ?\d[\d\W]*+")
_SIDES_OF = {"latitude": "NS", "longitude": "EW"}


def plain_signs(text: str) -> str:
    """The text with ASCII in place of typographic minus signs, spaces and quotes."""
    return text.translate(_LOOK_ALIKES).strip()


def parse_decimal(text: str) -> float:
    """A number whose dot or comma, if it has one, is its decimal mark. NaN for anything else."""
    text = plain_signs(text)
    return float(text.replace(",", ".")) if _UNGROUPED.fullmatch(text) else math.nan


def decimal_marks(cells: Iterable[str], *, can_be_thousands: bool) -> set[str]:
    """The decimal marks that these cells prove to be in use."""
    marks: set[str] = set()
    for text in map(plain_signs, cells):
        if can_be_thousands and _EITHER_WAY.fullmatch(text):
            continue
        if can_be_thousands and (grouped := _GROUPED.fullmatch(text)):
            marks.update(grouped[3] or _OTHER_MARK.get(grouped[2], ""))
        else:
            marks.update(re.findall(r"\d([.,])\d", text)[:1])
    return marks


@dataclass(frozen=True)
class Notation:
    """How one table writes its numbers. With no `delimiter`, a program formatted them."""

    marks: frozenset[str]
    delimiter: str

    def is_decimal(self, mark: str) -> bool:
        """Whether this mark is surely a decimal one in `1.234` or `1,234`."""
        if mark == ".":
            return "," not in self.marks or not self.delimiter
        return "." not in self.marks and ("," in self.marks or self.delimiter == ";")

    def parse(self, cell: str, units: Units, factor: float) -> float:
        """The cell's number, times its own unit's factor or else `factor`. NaN if it has none."""
        text = plain_signs(cell)
        if units is DURATIONS and (seconds := clock_s(text)) is not None:
            return seconds
        if not _UNGROUPED.fullmatch(text) and (parts := _WITH_UNIT.fullmatch(text)):
            text, factor = parts[1].strip(), units.get(squashed(parts[2]), math.nan)
        return self._parse_bare(text) * factor

    def _parse_bare(self, text: str) -> float:
        if either_way := _EITHER_WAY.fullmatch(text):
            mark = either_way[1]
            if self.is_decimal(mark):
                return parse_decimal(text)
            if not (mark == self.delimiter and self.marks == {"."}):
                raise PacrouteError(
                    "ambiguous-number",
                    f"{quoted(text)} may be a decimal or a number of thousands, given how the "
                    f"other numbers are written. Write {text.replace(mark, '')} or {text}0.",
                )
        return _parse_grouped(text)


def _parse_grouped(text: str) -> float:
    if grouped := _GROUPED.fullmatch(text):
        return float(f"{grouped[1].replace(grouped[2], '')}.{grouped[4] or 0}")
    return parse_decimal(text)


def parse_coordinate(cell: str, axis: str, factor: float) -> float:
    """Before it is known whether a column has degrees, or metres with their thousands grouped."""
    if math.isnan(parse_decimal(cell)) and _GROUPED.fullmatch(text := plain_signs(cell)):
        return _parse_grouped(text)
    return parse_degrees(cell, axis, factor)


def parse_degrees(cell: str, axis: str, factor: float = 1.0) -> float:
    """A `latitude` or `longitude` in degrees, or NaN. `factor` is that of its header's unit."""
    side, number = "", parse_decimal(cell)
    if math.isnan(number) and (angle := _ANGLE.fullmatch(plain_signs(cell))):
        before, sign, degrees, minutes, _, seconds, after = angle.groups()
        if not (before and after):
            side = (before or after or "")[:1].upper()
            number = math.copysign(_sexagesimal(degrees, minutes, seconds), float(f"{sign}1"))
    if math.isnan(number) and axis == "longitude" and _WITH_O.fullmatch(cell):
        message = f"The O in {quoted(cell)} is east in some languages and west in others."
        raise PacrouteError("not-a-number", f"{message} Write E or W.")
    if side and side not in _SIDES_OF[axis]:
        raise PacrouteError(
            "wrong-axis",
            f"The {axis} {quoted(cell)} has the other axis's letter. "
            f"If the header has the two mixed up, mend it or use {named('swap_lat_lon')}.",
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
