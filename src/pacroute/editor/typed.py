"""What people type or paste into the page, read as it would be in a file's cell."""

import math
import re
from contextlib import suppress
from urllib.parse import unquote_plus

import numpy as np

from pacroute.editor.document import piece_json, piece_of
from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.ranges import LATITUDE, LONGITUDE
from pacroute.geometry.units import DURATIONS
from pacroute.model.arrays import TEXT
from pacroute.model.pieces import RULES
from pacroute.model.rule_values import clean_text
from pacroute.model.times import duration_s, is_on_clock, time_of
from pacroute.records.columns import COLUMNS_BY_ROLE, Column
from pacroute.records.flatten import Json
from pacroute.records.numbers import Notation, parse_decimal, parse_degrees, plain_signs
from pacroute.records.pairs import halves

_AXES = {"lat": LATITUDE, "lon": LONGITUDE, "end_lat": LATITUDE, "end_lon": LONGITUDE}
_LONE_NUMBER = Notation(frozenset(), "")
_HOURS_A_DAY = 24

_LONGEST_PLACE_CHARS = 2000
_DEGREES = r"([+-]?\d++(?:\.\d++)?)"
# A link's pin comes before the middle of its view.
_IN_LINKS = (
    rf"!3d{_DEGREES}!4d{_DEGREES}",
    rf"[?&]mlat={_DEGREES}&mlon={_DEGREES}",
    rf"(?:[?&](?:q|query|ll|destination|coordinate)=|/(?:place|search)/){_DEGREES}, *{_DEGREES}",
    rf"(?:^geo:|/@|[?&]cp=){_DEGREES}[,~]{_DEGREES}",
    rf"#map=[\d.]++/{_DEGREES}/{_DEGREES}",
)
_LABEL = re.compile(r"""["']?\b(?:(lat)(?:itude)?|lo?ng?(?:itude)?)\b["'.]? *+[:=]? *+""", re.I)
# Two coordinates that the commas alone do not tell apart.
_UNCLEAR_PAIRS = (
    r"([+-]?\d++(?:,\d++)?) ([+-]?\d++(?:,\d++)?)",
    r"([+-]?\d++,\d++),([+-]?\d++,\d++)",
    r"(\d[^a-z]*+[NSEW]) ?(\d[^a-z]*+[NSEW])",
    r"([NSEW][^a-z]*\d[^a-z,;]*+)([NSEW][^a-z]*+)",
    r"""([+-]?\d++°[^°a-z]*['"]) ([+-]?\d++°[^°a-z]*+)""",
)


def type_into_piece(request: Json) -> Json:
    """The piece, once it holds the texts that were typed into its fields."""
    kind = request["kind"]
    values = {name: _value(COLUMNS_BY_ROLE[name], text) for name, text in request["typed"].items()}
    return {"piece": piece_json(piece_of(kind, {**request["piece"], **values}))}


def _value(column: Column, typed: str) -> object:
    """A number if the text is one. The model knows all other forms, and words the refusals."""
    text = clean_text(typed)
    if column.role == "id" and not text:
        raise PacrouteError("missing-value", "The id is empty. Give a name or a number.")
    if column.role in ("id", "label") or (column.role in RULES and column.rule.unset is not None):
        return text
    if not text:
        return None if column.role in RULES or column.quantity.default is None else text
    if not math.isnan(number := _number(column, text)):
        return number
    is_plain_duration = column.units is DURATIONS and column.role not in RULES
    return duration_s(text, column.valid) if is_plain_duration else text


def _number(column: Column, text: str) -> float:
    if axis := _AXES.get(column.role):
        with suppress(PacrouteError):
            return parse_degrees(text, axis.name)
        return math.nan
    if column.role in RULES and column.rule.parse is time_of:
        if 0 < parse_decimal(text) <= _HOURS_A_DAY or re.fullmatch(r"0\d{3}", text):
            raise _unclear(column, text, "seconds or a time of day", "it like 09:30, or add a unit")
        if is_on_clock(text):
            return math.nan
    try:
        return _LONE_NUMBER.parse(text, column.units, 1)
    except PacrouteError:
        choices = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise _unclear(column, text, "a decimal or a number of thousands", choices) from None


def _unclear(column: Column, text: str, meanings: str, remedy: str) -> PacrouteError:
    message = f"The {column.valid.name} {quoted(text)} may be {meanings}. Write {remedy}."
    return PacrouteError("ambiguous-number", message)


def find_place(request: Json) -> Json:
    """The place in a pair of coordinates, or in a link to a map."""
    text = clean_text(request["text"])
    if len(text) <= _LONGEST_PLACE_CHARS:
        one, other = _coordinates(" ".join(plain_signs(text).split()))
        # The other way round only where the letters say so.
        is_turned = re.search("[EW]", one, re.I) and re.search("[NS]", other, re.I)
        for lat, lon in [(one, other), (other, one)][: 2 if is_turned else 1]:
            with suppress(PacrouteError):
                place = {
                    "lat": LATITUDE.checked(parse_degrees(lat, LATITUDE.name)),
                    "lon": LONGITUDE.checked(parse_degrees(lon, LONGITUDE.name)),
                }
                return {"place": place}
    raise PacrouteError(
        "not-a-number",
        f"{quoted(text)} is no place. Give latitude (±90) and longitude (±180), such as "
        "48.5, 11.2, or a map's link that holds them.",
    )


def _coordinates(text: str) -> tuple[str, str]:
    for pattern in _IN_LINKS:
        if found := re.search(pattern, unquote_plus(text)):
            return found[1], found[2]
    match _LABEL.split(text):
        case [_, is_lat, one, is_also_lat, other] if bool(is_lat) != bool(is_also_lat):
            one, other = (part.strip(' ,;&"{}()[]') for part in (one, other))
            return (one, other) if is_lat else (other, one)
    for pattern in _UNCLEAR_PAIRS:
        if found := re.fullmatch(pattern, text.strip("()[] "), re.I):
            return found[1].strip(), found[2].strip()
    [lat], [lon] = halves(np.array([text], TEXT), "latlon")
    return lat, lon
