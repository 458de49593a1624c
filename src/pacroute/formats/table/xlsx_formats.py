"""The unit or the hemisphere that a cell's number format shows, as in `0 "min"` or `0.0"° S"`;
and whether it shows a day, a time of day or a duration.
"""

import operator
import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from openpyxl.utils.datetime import to_excel

from pacroute.geometry.units import Units, squashed, words
from pacroute.model.pieces import RULES
from pacroute.model.times import LAST_EPOCH_YEAR, time_of, time_text
from pacroute.records.columns import MEASURE_ROLES, SCALED_ROLES, TIMED_RULES, UNITS_OF_ROLE
from pacroute.records.layout import Claim, Layout
from pacroute.records.mappings import cell_text
from pacroute.settings.table import ReadOptions

# Quoted text, an escaped character, a colour or a condition, padding, or any other character.
_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[([^\]]*)\]|[_*].|(?i:general|e[+-])|(.)', re.DOTALL)
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=) *(-?\d+(?:\.\d+)?)")
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, "=": operator.eq,
    ">": operator.gt, ">=": operator.ge, "<>": operator.ne,
}  # fmt: skip
_SIDES = {name: side[0] for side in ("north", "south", "east", "west") for name in (side, side[0])}
_UNQUOTED_SIDES = "NW"  # S and E would be seconds and a year
_TIMED_ROLES = {column.role for column in TIMED_RULES}
_THOUSANDS = re.compile(r"[0#?](,+)(?![0#?,])")


class _Section(NamedTuple):
    """One of a format's parts between semicolons: what it shows as text, and its other signs."""

    text: str = ""
    codes: str = ""
    condition: tuple[str, float] | None = None


def columns_with_units(header: Sequence[str], options: ReadOptions) -> dict[int, Claim]:
    """The coordinates, measures and times. In an id or an extra column, a format is only a look."""
    layout = Layout([name.strip() for name in header], options)
    measures = [
        each
        for each in layout.candidates(*MEASURE_ROLES)
        if each.role in UNITS_OF_ROLE and not layout.candidates(f"{each.role} unit")
    ]
    rules = [each for role in RULES if role in UNITS_OF_ROLE for each in layout.best(role)]
    return {column.at: column for column in (*layout.lat, *layout.lon, *measures, *rules)}


def as_shown(cell: Any, column: Claim) -> str | None:
    """What one would type for this cell, or None where its format adds nothing."""
    value = cell.value
    if column.role in _TIMED_ROLES and isinstance(value, datetime | time | timedelta):
        return _as_time(cell, is_on_clock=RULES[column.role].parse is time_of)
    is_clock = isinstance(value, time | timedelta)  # degrees, minutes and seconds are kept so too
    if not is_clock and type(value) not in (int, float):
        return None
    sections = _sections(cell.number_format)
    section = sections[0] if is_clock else _section_for(value, sections)
    if not section.text:
        return None
    if column.role not in SCALED_ROLES:
        return _with_hemisphere(value, section, section is sections[0], column)
    units = UNITS_OF_ROLE[column.role]
    unit = _unit_among(section.text, units)
    if is_clock or not unit[:1].isalpha() or not section.codes.strip():
        return None
    if scale := _THOUSANDS.search(section.codes):
        value /= 1000 ** len(scale[1])
    elif units.get(squashed(unit)) == column.factor:
        return None
    return f"{np.format_float_positional(value, trim='-')} {unit}"


def _as_time(cell: Any, is_on_clock: bool) -> str:
    """A spreadsheet shows a typed `1:30` as h:mm, whichever of two durations was meant."""
    value, codes = cell.value, _sections(cell.number_format)[0].codes.lower()
    if isinstance(value, datetime) and value.year <= LAST_EPOCH_YEAR:  # 24:00 or more
        value = timedelta(to_excel(value, cell.parent.parent.epoch))
    if isinstance(value, datetime):
        return time_text(value) if "h" in codes else cell_text(value)
    text = cell_text(value)
    is_as_typed = "h" in codes and "s" not in codes and text.endswith(":00")
    return text.removesuffix(":00") if is_as_typed and not is_on_clock else text


def _unit_among(text: str, units: Units) -> str:
    """As in `ft AGL`. With no known unit it is all the text, which will then be refused."""
    parts = text.strip(" ()-").split()
    whole = " ".join(parts)
    return next((each for each in (whole, *parts) if squashed(each) in units), whole)


def _with_hemisphere(value: Any, section: _Section, shows_sign: bool, column: Claim) -> str | None:
    sides = [_SIDES[word] for word in words(section.text.replace("º", "°")) if word in _SIDES]
    if len(sides) != 1 or (sides[0] in "ne" and shows_sign and column.factor > 0):
        return None
    text = cell_text(value) if shows_sign else cell_text(abs(value))
    return f"{np.format_float_positional(float(text)) if 'e' in text else text} {sides[0].upper()}"


def _section_for(number: float, sections: Sequence[_Section]) -> _Section:
    """With no conditions, they are for positive numbers, negative ones, zero and text."""
    defaults = {1: [], 2: [(">=", 0.0)]}.get(len(sections), [(">", 0.0), ("<", 0.0)])
    for section, default in zip(sections, defaults, strict=False):
        sign, bound = section.condition or default
        if _COMPARISONS[sign](number, bound):
            return section
    return sections[len(defaults)]


@lru_cache(maxsize=1024)
def _sections(number_format: str) -> list[_Section]:
    sections = [_Section()]
    for token in _TOKEN.finditer(number_format):
        in_quotes, escaped, bracketed, sign = token.groups("")
        text, codes, condition = sections[-1]
        if sign == ";":
            sections.append(_Section())
        elif found := _CONDITION.fullmatch(bracketed):
            sections[-1] = _Section(text, codes, (found[1], float(found[2])))
        elif in_quotes or escaped or (sign and sign in _UNQUOTED_SIDES + "/ °"):
            sections[-1] = _Section(text + in_quotes + escaped + sign, codes, condition)
        elif not bracketed:
            sections[-1] = _Section(text, codes + token[0], condition)
    return [each for each in sections if "@" not in each.codes] or [_Section()]
