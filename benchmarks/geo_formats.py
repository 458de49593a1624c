"""Converting to and from the map formats against GDAL's ogr2ogr, and reading wide files.

python benchmarks/geo_formats.py [convert] [wide]
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from measure import PACROUTE, Cost, measure, print_table

FRUITS, ROUNDS = 200_000, 3
# GDAL's driver for writing, where LIBKML would take minutes, and our layer of fruits.
FORMATS = {"kml": ("KML", ["Fruits"]), "geojson": ("GeoJSON", []), "gpx": ("GPX", ["waypoints"])}
AXES = ("-oo", "X_POSSIBLE_NAMES=Lon", "-oo", "Y_POSSIBLE_NAMES=Lat", "-a_srs", "EPSG:4326")

WIDE_ROWS, WIDE_COLUMNS, NARROW_COLUMNS = 5_000, 200, 10


class Race(NamedTuple):
    task: str
    ours: Cost
    theirs: Cost


def convert(source: Path, target: Path) -> Cost:
    return measure(*PACROUTE, "convert", source, "-o", target)


def generated(folder: Path, fruits: int) -> Path:
    """With no slash in the header, which GDAL would put into the name of a GPX element."""
    made, table = folder / "made.csv", folder / "game.csv"
    measure(*PACROUTE, "generate", "--pacmans", 20, "--fruits", fruits, "-o", made)
    with made.open() as lines, table.open("w") as saved:
        saved.write(next(lines).replace("Speed/Weight", "Speed"))
        saved.writelines(lines)
    return table


def reading(task: str, source: Path, layer: list[str]) -> Race:
    """ogr2ogr chooses its driver, which for KML is LIBKML where it has that."""
    ours, theirs = (source.with_name(f"{source.name}.{who}.csv") for who in ("ours", "gdal"))
    peer = measure("ogr2ogr", "-f", "CSV", theirs, source, *layer, "-lco", "GEOMETRY=AS_XY")
    return Race(task, convert(source, ours), peer)


def races(fruits: int) -> Iterator[Race]:
    with tempfile.TemporaryDirectory() as folder:
        table = generated(Path(folder), fruits)
        for ending, (driver, layer) in FORMATS.items():
            ours, theirs = (table.with_name(f"{who}.{ending}") for who in ("ours", "gdal"))
            keep_cells = ("-dsco", "GPX_USE_EXTENSIONS=YES") if ending == "gpx" else ()
            peer = measure("ogr2ogr", "-f", driver, theirs, table, *AXES, *keep_cells)
            yield Race(f"CSV to {driver}", convert(table, ours), peer)
            yield reading(f"{driver} to CSV", ours, layer)
            yield reading(f"GDAL's {driver} to CSV", theirs, layer if ending == "gpx" else [])


def typical_races(fruits: int) -> list[Race]:
    """Each side's median. Whole rounds take turns, so a slow minute falls on both."""
    rounds = [list(races(fruits)) for _ in range(ROUNDS)]
    by_task = (zip(*runs, strict=True) for runs in zip(*rounds, strict=True))
    return [Race(tasks[0], median_low(ours), median_low(theirs)) for tasks, ours, theirs in by_task]


def growth(small: Cost, large: Cost) -> str:
    return f"{large.seconds / small.seconds:.1f}, {large.peak_mb / small.peak_mb:.1f}"


def print_conversions() -> None:
    if not shutil.which("ogr2ogr"):
        sys.exit("This benchmark needs GDAL's ogr2ogr.")
    rows: list[tuple[object, ...]] = [
        (
            *(task, f"{ours.seconds:.2f}", f"{ours.peak_mb:.0f}"),
            *(f"{theirs.seconds:.2f}", f"{theirs.peak_mb:.0f}"),
            *(f"{ours.seconds / theirs.seconds:.2f}", growth(small.ours, ours)),
        )
        for small, (task, ours, theirs) in zip(
            typical_races(FRUITS // 10), typical_races(FRUITS), strict=True
        )
    ]
    header = (f"{FRUITS:,} fruits", "Seconds", "Peak MB", "ogr2ogr s", "ogr2ogr MB", "Time ratio")
    print_table((*header, "Time and memory over a tenth's"), rows)


def read_back(rows: int, columns: int, ending: str) -> Cost:
    """Of a file that we wrote. Each cell is another text or number."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.csv"
        with table.open("w") as saved:
            print("id,lat,lon", *(f"field {at}" for at in range(3, columns)), sep=",", file=saved)
            for row in range(rows):
                place = (f"p{row}", 48 + row % 997 / 10_000, 11 + row % 991 / 10_000)
                cells = (f"{'v' * (at % 2)}{row * columns + at}" for at in range(3, columns))
                print(*place, *cells, sep=",", file=saved)
        convert(table, written := table.with_suffix(f".{ending}"))
        return convert(written, table.with_name("back.csv"))


def print_wide_files() -> None:
    rows: list[tuple[object, ...]] = []
    for ending in ("xlsx", "kml", "gpx"):
        small, wide = (
            read_back(each, WIDE_COLUMNS, ending) for each in (WIDE_ROWS // 10, WIDE_ROWS)
        )
        narrow = read_back(WIDE_ROWS * WIDE_COLUMNS // NARROW_COLUMNS, NARROW_COLUMNS, ending)
        rows.append(
            (
                *(ending, f"{wide.seconds:.2f}", f"{wide.peak_mb:.0f}"),
                *(f"{narrow.seconds:.2f}", f"{narrow.peak_mb:.0f}"),
                *(f"{wide.seconds / narrow.seconds:.2f}", growth(small, wide)),
            )
        )
    header = (f"{WIDE_ROWS:,} rows of {WIDE_COLUMNS} columns, to CSV", "Seconds", "Peak MB")
    as_many = (f"As many cells in {NARROW_COLUMNS} columns, s", "MB", "Time ratio")
    print_table((*header, *as_many, "Time and memory over a tenth's"), rows)


def main() -> None:
    parts = {"convert": print_conversions, "wide": print_wide_files}
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
