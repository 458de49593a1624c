"""The routes CSV: one row a waypoint."""

from collections.abc import Iterator
from typing import BinaryIO

from pacroute.formats.csv_cells import text_cell
from pacroute.formats.write_options import WriteOptions
from pacroute.model.plan import ROUTE_COLUMNS, Plan


def write_plan(plan: Plan, stream: BinaryIO, options: WriteOptions) -> None:
    """Write the routes."""
    stream.writelines(f"{line}\n".encode() for line in _lines(plan))


def _lines(plan: Plan) -> Iterator[str]:
    yield ",".join(ROUTE_COLUMNS)
    for pacman, color, step, time, elapsed, lat, lon, alt, event, fruit, index, way in plan.rows():
        fruit_cells = "," if index is None else f"{text_cell(fruit)},{index}"
        yield (
            f"{text_cell(pacman)},{color},{step},{time},{elapsed:.3f},"
            f"{lat:.9f},{lon:.9f},{alt:.3f},{event},{fruit_cells},{way:.3f}"
        )
