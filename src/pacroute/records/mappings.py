"""From records, such as a DataFrame's rows or a GeoJSON's properties, to a Game."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import chain
from typing import Any

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.files.stamping import number_texts
from pacroute.model.arrays import TEXT, Indices, Texts
from pacroute.model.game import Game
from pacroute.model.pieces import clean_text
from pacroute.model.rule_values import rule_cell
from pacroute.records.assembly import game_from_table
from pacroute.records.doubts import warn_of_doubtful_places
from pacroute.records.layout import Layout
from pacroute.records.names import as_extra, extra_key, meaning
from pacroute.records.table import Table, selection
from pacroute.settings.table import ReadOptions, chosen

_PLACE_ROLES = ("lat", "lon", "north/south", "east/west")
_FLOATS = (float, np.floating)
_LARGEST_EXACT_WHOLE = 2**53


def game_from_keywords(records: Any, keywords: Mapping[str, Any]) -> Game:
    """`Game.from_records`."""
    options = chosen(ReadOptions, keywords)
    if hasattr(records, "to_dict"):  # iterating over a DataFrame would give its column names
        records, options = _frame_records(records, options)
    game = game_from_records(records, options)
    warn_of_doubtful_places(game)
    return game


def _frame_records(frame: Any, options: ReadOptions) -> tuple[list[dict[Any, Any]], ReadOptions]:
    """A frame's rows with its named index, and how to read them."""
    levels = frame.index.names if hasattr(frame, "reset_index") else ()
    if hidden := [name for name in levels if name is not None and name not in frame.columns]:
        frame = frame.reset_index(hidden)
    rows = frame.to_dict("records")
    if options.crs or "lat" in options.columns or not _has_foreign_points(frame):
        return rows, options
    column = frame.geometry.name
    for at, row in enumerate(rows):
        point = row.pop(column)
        x, y = (point.x, point.y) if point else (None, None)
        rows[at] = point_record({cell_text(key): row[key] for key in row}, lat=y, lon=x)
    return rows, replace(options, crs=frame.crs.to_wkt())


def _has_foreign_points(frame: Any) -> bool:
    """Whether it is a GeoDataFrame of points, in another system than WGS84."""
    crs = getattr(frame, "crs", None) if hasattr(frame, "to_crs") else None
    if crs is None or crs.equals("EPSG:4326", ignore_axis_order=True):
        return False
    return all(shape.geom_type == "Point" for shape in frame.geometry if shape)


def game_from_records(records: Iterable[Mapping[Any, Any]], options: ReadOptions) -> Game:
    """The game in some records, which messages count from 1."""
    rows = list(records)
    for row in rows:
        if not isinstance(row, Mapping):
            message = f"{quoted(row)} is no record. Give a mapping from column names to values."
            raise PacrouteError("not-a-table", message)
    keys = list(dict.fromkeys(chain.from_iterable(rows)))
    every_row = np.arange(len(rows))
    columns = ((every_row, [row.get(key) for row in rows]) for key in keys)
    table = table_of_values(keys, columns, every_row + 1, options)
    return game_from_table(table, options)


def table_of_values(
    keys: Sequence[Any],
    columns: Iterable[tuple[Indices, Sequence[Any]]],
    lines: Indices,
    options: ReadOptions,
) -> Table:
    """Each key's column is the rows that have it, and their values."""
    if not len(lines):
        keys = list(dict.fromkeys(["lat", "lon", *options.columns.values()]))
    header = [cell_text(key) for key in keys]
    ruled = Layout(header, options).rule_indices
    filled: dict[int, Texts] = {}
    for at, (rows, values) in enumerate(columns):
        texts = list(map(rule_text, values)) if at in ruled else _cell_texts(values)
        if any(texts):
            filled[at] = cells = np.array(texts, TEXT)
            if len(rows) < len(lines):
                filled[at] = np.zeros(len(lines), TEXT)
                filled[at][selection(rows)] = cells
    widths = np.full(len(lines), len(header))
    return Table(
        header=header,
        header_line=None,
        columns=filled,
        lines=lines,
        widths=widths,
        delimiter="",
        titles=(),
    )


def point_record(properties: Mapping[str, Any], *, lat: Any, lon: Any) -> dict[str, Any]:
    """The record of a point whose geometry, not a property such as `lat`, says where it is."""
    cells = {key_beside_point(name, has_alt=False): value for name, value in properties.items()}
    return {"lat": lat, "lon": lon, **cells}


def key_beside_point(name: str, has_alt: bool) -> str:
    """The key under which a property does not compete with its point's geometry."""
    role = meant.role if (meant := meaning(name)) else None
    if role in ("x", "y"):
        return as_extra(name)  # under --crs these would outrank the geometry
    is_rival = role in _PLACE_ROLES or (has_alt and role in ("alt", "alt unit"))
    return extra_key(name) if is_rival else name


def rule_text(value: Any) -> str:
    """`cell_text` would make a date of midnight, a time of a duration, and JSON of words."""
    return cell_text(rule_cell(value))


def cell_text(value: Any) -> str:
    """A value as a table would show it. None, NaN, and pandas' NA and NaT are empty."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, _FLOATS):
        # One gap in a column of whole numbers turns all of them into floats, ids too.
        is_whole = value.is_integer() and abs(float(value)) < _LARGEST_EXACT_WHOLE
        return "" if value != value else f"{value:.0f}" if is_whole else str(value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        return value.date().isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return _clock_text(value)
    if isinstance(value, dict | list):
        value = json.dumps(value, ensure_ascii=False, default=str, skipkeys=True)
    return clean_text(value)


def _cell_texts(values: Sequence[Any]) -> list[str]:
    """`cell_text` of each, with no call for each where all are plain texts or plain numbers."""
    types = set(map(type, values))
    if types == {str}:
        with suppress(UnicodeEncodeError):
            "".join(values).encode()
            return list(map(str.strip, values))
    if (
        types == {float}
        and (abs(numbers := np.fromiter(values, float)) < _LARGEST_EXACT_WHOLE).all()
    ):
        texts = number_texts(numbers)
        return [text.removesuffix(".0") for text in texts] if (numbers % 1 == 0).any() else texts
    return list(map(cell_text, values))


def _clock_text(span: timedelta) -> str:
    """A spreadsheet takes the latitude `48:07:02` for a duration too, so it goes back to that."""
    minutes, seconds = divmod(abs(span).total_seconds(), 60)
    clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".rstrip("0").rstrip(".")
    return f"-{clock}" if span < timedelta() else clock
