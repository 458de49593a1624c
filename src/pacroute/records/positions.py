"""Where each row is."""

import math
import re
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.ranges import LATITUDE, LONGITUDE, Range
from pacroute.geometry.units import squashed, words
from pacroute.model.arrays import TEXT, Indices, Texts
from pacroute.records.cells import FAULTY, Cells
from pacroute.records.doubts import PLACEHOLDER_REMEDY, at_a_far_origin
from pacroute.records.hemispheres import may_say_minus, side_letter, side_words
from pacroute.records.layout import Claim, Layout
from pacroute.records.names import explains_sign, factor_in
from pacroute.records.numbers import plain_signs
from pacroute.records.pairs import count_pairs, halves, have_heights, position_of
from pacroute.records.projection import Projection
from pacroute.records.table import MOST_LISTED, Table
from pacroute.settings.table import named

Item = TypeVar("Item")

_NORTHING = Range("northing", "a number in the units of its coordinate system")
_EASTING = Range("easting", "a number in the units of its coordinate system")

_NORTH, _SOUTH, _EAST, _WEST = {"n", "north"}, {"s", "south"}, {"e", "east"}, {"w", "west"}
_SIDES = {"lat": _NORTH | _SOUTH | side_words("lat"), "lon": _EAST | _WEST | side_words("lon")}
_SAMPLED_SIDES = 100
_NOT_ZERO = re.compile(r"(-?)[0\W]*+[1-9]")


class Positions:
    """Reads latitudes and longitudes, as `--swap-lat-lon` and `--crs` say."""

    def __init__(
        self, cells: Cells, projection: Projection | None, swap: bool, file: str | None
    ) -> None:
        self._cells, self._projection, self._swap, self._file = cells, projection, swap, file

    def of_points(self, layout: Layout, rows: Indices, is_sure: bool) -> tuple[Floats, Floats]:
        """From the columns that the header names. `is_sure` says that `x` and `y` are degrees."""
        if layout.pairs:
            return self._of_pairs(layout, rows)
        table = self._cells.table
        sides = _hemisphere_columns(table, layout, rows)
        lat, lon = self.in_columns(layout.lat, layout.lon, rows, sides)
        if not (self._projection or self._swap):
            _warn_of_side_in_name(table, layout.lat[0], layout.lon[0], lat, self._file)
            _warn_of_side_in_name(table, layout.lon[0], layout.lat[0], lon, self._file)
        is_guess = layout.lat[0].role == "y" and not (self._projection or self._swap or is_sure)
        if is_guess and len(rows) and (LATITUDE.holds(lat) & LONGITUDE.holds(lon)).all():
            y, x = (table.name(axis[0].at) for axis in (layout.lat, layout.lon))
            self._warn_of_guess(
                f"{quoted(x)} is read as the longitude and {quoted(y)} as the latitude, in "
                f"degrees. Confirm it with {named('columns', {'lat': y, 'lon': x})}, "
                f"or give {named('crs')}."
            )
        return lat, lon

    def in_columns(
        self,
        lat_columns: Sequence[Claim],
        lon_columns: Sequence[Claim],
        rows: Indices,
        sides: Sequence[int | None] = (None, None),
    ) -> tuple[Floats, Floats]:
        """From these columns. `sides` are those that hold their hemispheres, if any."""
        axes = [(lat_columns, sides[0]), (lon_columns, sides[1])]
        found = []
        for (columns, side), axis in zip(self._ordered(axes), self._axes, strict=True):
            read = [
                self._coordinates(column, rows, self._texts(column, side, rows), axis)
                for column in columns
            ]
            found.append((columns[0], self._cells.merged(columns, rows, read, axis)))
        return self._checked(found, rows)

    @property
    def _axes(self) -> tuple[Range, Range]:
        is_projected = self._projection and not self._projection.in_degrees
        return (_NORTHING, _EASTING) if is_projected else (LATITUDE, LONGITUDE)

    def _ordered(self, pair: list[Item]) -> list[Item]:
        return pair[::-1] if self._swap else pair

    def _texts(self, column: Claim, side: int | None, rows: Indices) -> Texts:
        texts = self._cells.take(column.at, rows)
        if side is None:
            return texts
        axis, name = _axis_of(column), self._cells.table.name(column.at)
        cells = self._cells.take(side, rows).tolist()
        letters = {cell: side_letter(cell, axis, name) for cell in set(cells)}
        return np.strings.add(texts, np.array([letters[cell] for cell in cells], TEXT))

    def _coordinates(self, column: Claim, rows: Indices, texts: Texts, axis: Range) -> Floats:
        if not self._projection or self._projection.in_degrees:
            return self._cells.degrees(column, rows, texts, axis)
        name = self._cells.table.name(column.at)
        factor = factor_in(name, "x", self._projection.unit_m) / self._projection.unit_m
        if math.isclose(factor, 1, rel_tol=1e-5):
            factor = 1  # `ft` is the system's own foot, which may be the US survey's
        return self._cells.quantity(Claim(column.at, "projected", factor=factor), rows, texts, axis)

    def _of_pairs(self, layout: Layout, rows: Indices) -> tuple[Floats, Floats]:
        table = self._cells.table
        column = position_of(table, layout).lat
        texts, name = self._cells.take(column.at, rows), table.name(column.at)
        if len(rows) and not (layout.is_position_chosen or count_pairs(texts)):
            error = layout.missing("No column is named as the latitude", "lat")
            raise error.at(line=table.header_line)
        self._cells.keep(column.at, rows[have_heights(texts)])
        says_order = column.role != "point" or re.search("(?i)POINT|[NS]", "".join(texts[:1]))
        if len(rows) and not (says_order or self._swap):
            self._warn_of_guess(
                f"{quoted(name)} is read as latitude, then longitude. "
                f"Confirm it with {named('columns', {'latlon': name})}, "
                f"or give {named('columns', {'lonlat': name})}."
            )
        found = [
            (column, self._coordinates(column, rows, half, axis))
            for half, axis in zip(
                self._ordered(halves(texts, column.role)), self._axes, strict=True
            )
        ]
        return self._checked(found, rows)

    def _warn_of_guess(self, message: str) -> None:
        warn("assumed-axes", message, self._file, self._cells.table.header_line)

    def _checked(self, found: list[tuple[Claim, Floats]], rows: Indices) -> tuple[Floats, Floats]:
        problems = self._cells.problems
        for (column, values), axis in zip(found, self._axes, strict=True):
            for row in rows[np.isnan(values)][:MOST_LISTED]:
                message = f"The {axis.name} is missing. Give {axis.advice}, or delete the row."
                error = PacrouteError("missing-value", message)
                cell = self._cells.table.column(column.at)[row]
                problems.add(row, column.at, axis.error(cell) if cell.lower() == "nan" else error)
        (lat_column, lat), (lon_column, lon) = found
        if self._projection:
            lat, lon = self._unprojected(self._projection, lat, lon, rows, lat_column)
        hint = self._hint(lat, lon)
        for column, values, axis in ((lat_column, lat, LATITUDE), (lon_column, lon, LONGITUDE)):
            is_wrong = np.isfinite(values) & ~axis.holds(values)
            for at in np.flatnonzero(is_wrong)[:MOST_LISTED]:
                error = axis.error(float(values[at]))
                error.message += hint
                problems.add(rows[at], column.at, error)
            values[is_wrong] = FAULTY
        return lat, lon

    def _hint(self, lat: Floats, lon: Floats) -> str:
        is_read = np.isfinite(lat) & np.isfinite(lon)
        lat, lon = lat[is_read], lon[is_read]
        if LATITUDE.holds(lon).all() and LONGITUDE.holds(lat).all():
            verb = "drop" if self._swap else "use"
            return f" The two would fit the other way round: if so, {verb} {named('swap_lat_lon')}."
        if not self._projection and not (LATITUDE.holds(lat) & LONGITUDE.holds(lon)).any():
            return (
                " If these are projected coordinates, name their system with "
                f"{named('crs', 'EPSG:N')}."
            )
        return ""

    def _unprojected(
        self, projection: Projection, north: Floats, east: Floats, rows: Indices, column: Claim
    ) -> tuple[Floats, Floats]:
        is_read = np.isfinite(north) & np.isfinite(east)
        lat, lon = projection.to_lat_lon(north=north, east=east)
        is_placed = is_read & np.isfinite(lat) & np.isfinite(lon)
        for at in np.flatnonzero(is_read & ~is_placed)[:MOST_LISTED]:
            message = f"{projection.name} has no place at {east[at]:.15g}, {north[at]:.15g}."
            error = PacrouteError("out-of-range", f"{message} Check {named('crs')}.")
            self._cells.problems.add(rows[at], column.at, error)
        is_origin = (north == 0) & (east == 0)
        placeholders = rows[is_placed][
            at_a_far_origin(lat[is_placed], lon[is_placed], is_origin[is_placed])
        ]
        self._warn_of_placeholders(placeholders, projection)
        doubtful = rows[is_placed][
            projection.is_far_outside(lat=lat[is_placed], lon=lon[is_placed])
        ]
        doubtful = np.setdiff1d(doubtful, placeholders, assume_unique=True)
        fault = f"This lies far outside the area of {projection.name}"
        fit_degrees = (LATITUDE.holds(north) & LONGITUDE.holds(east)).all()
        if fit_degrees and not projection.in_degrees:
            doubtful, fault = rows, f"These look like degrees, but are read as {projection.name}"
        for row in doubtful[:1]:
            message = (
                f"{fault}. Check {named('crs')}, and whether the axes need {named('swap_lat_lon')}."
            )
            warn("doubtful-crs", message, self._file, self._cells.table.line(row))
        lines = self._cells.table.lines[rows]
        projection.warn_of_guesses(north=north, east=east, file=self._file, lines=lines)
        return lat, lon

    def _warn_of_placeholders(self, rows: Indices, projection: Projection) -> None:
        for row in rows[:1]:
            more = f" The same goes for {len(rows) - 1:,} more." if len(rows) > 1 else ""
            message = (
                f"This row is at exactly 0, 0 in {projection.name}, far from the rest.{more} "
                f"{PLACEHOLDER_REMEDY}"
            )
            warn("doubtful-position", message, self._file, self._cells.table.line(row))


def _hemisphere_columns(table: Table, layout: Layout, rows: Indices) -> list[int | None]:
    """The latitude's and the longitude's, known by their names or by their letters and place."""
    named = [
        next((each.at for each in layout.best(role) if _has_sides(table, each.at, rows)), None)
        for role in ("north/south", "east/west")
    ]
    after_lat, after_lon = layout.lat[0].at + 1, layout.lon[0].at + 1
    follow_both = all(
        (cells := _distinct_cells(table, index, rows[:_SAMPLED_SIDES])) and cells <= sides
        for index, sides in ((after_lat, _SIDES["lat"]), (after_lon, _SIDES["lon"]))
    )
    return [after_lat, after_lon] if follow_both else named


def is_negative(table: Table, index: int) -> bool:
    """Whether a column has numbers below 0, and none above."""
    found = map(_NOT_ZERO.match, map(plain_signs, table.column(index).tolist()))
    return {number[1] for number in found if number} == {"-"}


def _warn_of_side_in_name(
    table: Table, column: Claim, partner: Claim, degrees: Floats, file: str | None
) -> None:
    """`West Longitude` may count westward, or be the signed edge of an area."""
    name = table.name(column.at)
    axis = _axis_of(column)
    plus, minus = (_NORTH, _SOUTH) if axis == "lat" else (_EAST, _WEST)
    in_english = minus & set(words(re.sub("['’]s|º", " ", name)))
    says_minus = in_english or may_say_minus(name, axis, table.name(partner.at))
    is_read_as_plus = column.factor > 0 and len(degrees) and not np.any(degrees < 0)
    if says_minus and is_read_as_plus and not explains_sign(name):
        message = (
            f"The numbers under {quoted(name)} have no minus, so they are read as {max(plus)}. "
            f"If they are {max(minus)}, give them one, or end the name with ({min(minus).upper()})."
        )
        warn("assumed-hemisphere", message, file, table.header_line, name)


def _axis_of(column: Claim) -> str:
    return "lat" if column.role in ("lat", "y") else "lon"


def _has_sides(table: Table, index: int, rows: Indices) -> bool:
    """A stray `?`, or an `O` that may be east or west, is then refused with its coordinate."""
    cells = _distinct_cells(table, index, rows)
    has_one = not cells.isdisjoint(_NORTH | _SOUTH | _EAST | _WEST)
    return has_one or all(cell[0] in "nsewo" for cell in cells)


def _distinct_cells(table: Table, index: int, rows: Indices) -> set[str]:
    return {squashed(cell) or cell for cell in set(table.column(index)[rows].tolist()) if cell}
