"""Positions as pairs of numbers: both in one cell, and a first look at what two columns hold."""

import math
import re
from contextlib import suppress
from itertools import chain, islice, repeat

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import Floats
from pacroute.model.arrays import TEXT, Bools, Indices, Texts
from pacroute.model.rule_values import NOTHING
from pacroute.records.cells import plain_numbers
from pacroute.records.layout import Layout, Pair
from pacroute.records.numbers import parse_coordinate
from pacroute.records.table import Table

WKT_POINT = re.compile(
    r"(?:SRID=\d+;)?(?:MULTI)?POINT *Z?M? *\(\(? *(\S++) +([^\s),]++)[^),]*+\)\)?", re.IGNORECASE
)
# Survey apps add a height and an accuracy. Without its decimals, this may be degrees and minutes.
_WITH_HEIGHT = re.compile(
    r"[(\[]? *([+-]?\d++\.\d++)[ ,;]++([+-]?\d++\.\d++)(?:[ ,;]++-?\d++(?:\.\d++)?){1,2} *[)\]]?"
)
_SEPARATORS = tuple(
    map(re.compile, (r" *[;/] *", r", +", r",", r"(?<=[NSns]) +", r" +(?=[EWew])", r" +"))
)
_COORDINATE = re.compile(r"[NSEW]?\W*\d")
_LONGEST_PAIR_CHARS = 100
_SAMPLED_ROWS = 20


def position_of(table: Table, layout: Layout) -> Pair:
    """The columns that are read. Of those that may hold both, `Location` may well be a town."""
    if not layout.pairs:
        return Pair(layout.lat[0], layout.lon[0])
    column = max(layout.pairs, key=lambda each: count_pairs(table.column(each.at)))
    return Pair(column, column)


def halves(texts: Texts, role: str) -> list[Texts]:
    """The latitudes and the longitudes. What is no pair comes back whole, to be reported."""
    both = list(chain.from_iterable(map(_split, texts.tolist(), repeat(role))))
    return [np.array(both[start::2], TEXT) for start in (0, 1)]


def have_heights(texts: Texts) -> Bools:
    """Which cells hold more numbers than the two. WKT's are not counted."""
    if len(texts) and WKT_POINT.fullmatch(texts[0]):
        return np.zeros(len(texts), bool)
    return np.fromiter(map(bool, map(_WITH_HEIGHT.fullmatch, texts.tolist())), bool, len(texts))


def count_pairs(texts: Texts) -> int:
    """How many of the first cells that say something hold two coordinates."""
    first = np.array(
        list(islice((text for text in texts if text and text not in NOTHING), _SAMPLED_ROWS)), TEXT
    )
    return int(np.count_nonzero(halves(first, "point")[1] != ""))


def numbers_in(table: Table, pair: Pair, rows: Indices) -> Floats:
    """The two numbers of each row, unchecked. Both are NaN unless both can be read."""
    texts = [table.column(column.at)[rows] for column in pair]
    lat, lon = halves(texts[0], pair.lat.role) if pair.is_one_column else texts
    both = np.column_stack(
        [_numbers(lat, "latitude", pair.lat.factor), _numbers(lon, "longitude", pair.lon.factor)]
    )
    both[~np.isfinite(both).all(axis=1)] = np.nan
    return both


def _numbers(texts: Texts, axis: str, factor: float) -> Floats:
    if (values := plain_numbers(texts, ".,")) is not None:
        return values * factor
    values = np.full(len(texts), math.nan)
    for at, text in enumerate(texts.tolist()):
        with suppress(PacrouteError):
            values[at] = parse_coordinate(text, axis, factor)
    return values


def _split(text: str, role: str) -> tuple[str, str]:
    if point := WKT_POINT.fullmatch(text):
        return point[2], point[1]
    if parts := _two_parts(text) if len(text) < _LONGEST_PAIR_CHARS else None:
        return (parts[1], parts[0]) if role == "lonlat" else (parts[0], parts[1])
    return text, ""


def _two_parts(text: str) -> list[str] | None:
    if point := _WITH_HEIGHT.fullmatch(text):
        return [point[1], point[2]]
    for separator in _SEPARATORS:
        parts = separator.split(text.strip("()[] "))
        if len(parts) == 2 and all(map(_COORDINATE.match, parts)):
            return parts
    return None
