"""`B,id,lat0,lon0,alt0,lat1,lon1,alt1,weight`: a no-go box, read by position."""

import numpy as np

from pacroute.errors import PacrouteError
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.points import Position
from pacroute.model.arrays import Indices
from pacroute.model.obstacles import Zone
from pacroute.records.cells import Cells, or_default
from pacroute.records.columns import COLUMNS_BY_ROLE
from pacroute.records.layout import Claim, Layout
from pacroute.records.positions import Positions
from pacroute.records.table import MOST_LISTED
from pacroute.settings.table import named

_ID, _CORNER, _OPPOSITE, _WEIGHT = 1, 2, 5, 8  # counted from the B
_ALTITUDES, _WEIGHTS = COLUMNS_BY_ROLE["alt"], COLUMNS_BY_ROLE["weight"]


def read_boxes(
    cells: Cells, layout: Layout, positions: Positions, rows: Indices, start: int
) -> list[Zone]:
    """The zones of these rows, whose B stands in column `start`. Faulty rows are left out."""
    rows = _well_formed(cells, layout, rows, start)
    corners, opposites = (
        _corners(cells, layout, positions, rows, start + offset) for offset in (_CORNER, _OPPOSITE)
    )
    weights = cells.numbers([Claim(start + _WEIGHT, "weight")], rows, _WEIGHTS.quantity.valid)
    numbers = np.column_stack([corners, opposites, or_default(weights, _WEIGHTS)])
    return [
        Zone.from_box(
            id=cells.table.column(start + _ID)[row],
            corner=Position(lat=box[0], lon=box[1], alt=box[2]),
            opposite=Position(lat=box[3], lon=box[4], alt=box[5]),
            weight=box[6],
            line=cells.table.line(row),
        )
        for row, box in zip(rows, numbers, strict=True)
        if np.isfinite(box).all()
    ]


def _well_formed(cells: Cells, layout: Layout, rows: Indices, start: int) -> Indices:
    table = cells.table
    is_bad = ~table.filled(start + _OPPOSITE + 1)[rows]
    if not layout.candidates("id", "name"):  # then only a whole row shows that it has its id
        is_bad |= ~table.filled(start + _WEIGHT)[rows]
    for index in table.columns:
        cells.discard(index, rows)
        if index > start + _WEIGHT:
            is_bad |= table.filled(index)[rows]
    for row in rows[is_bad][:MOST_LISTED]:
        message = (
            "This is no whole box. Give B,id,lat0,lon0,alt0,lat1,lon1,alt1,weight. "
            f"If every row is a place, use {named('columns', {'type': ''})} to say so."
        )
        cells.problems.add(row, None, PacrouteError("bad-box", message))
    return rows[~is_bad]


def _corners(
    cells: Cells, layout: Layout, positions: Positions, rows: Indices, first: int
) -> Floats:
    if layout.lat:
        lat_column, lon_column = layout.lat[0], layout.lon[0]
        is_lon_first = lon_column.at < lat_column.at
    else:
        lat_column, lon_column = Claim(0, "lat"), Claim(0, "lon")
        is_lon_first = layout.pairs[0].role == "lonlat"
    lat, lon = positions.in_columns(
        [lat_column._replace(at=first + is_lon_first)],
        [lon_column._replace(at=first + (not is_lon_first))],
        rows,
    )
    alt_column = next(iter(layout.best("alt")), Claim(0, "alt"))
    alt = cells.numbers([alt_column._replace(at=first + 2)], rows, _ALTITUDES.quantity.valid)
    return np.column_stack([lat, lon, or_default(alt, _ALTITUDES)])
