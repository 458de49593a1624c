"""Reading and writing the map formats, against GDAL's ogr2ogr on the same files.

python benchmarks/geo_formats.py
"""

import shutil
import sys
import tempfile
from pathlib import Path

from measure import PACROUTE, measure, print_table

FRUITS = 20_000
# GDAL's driver, and the layer that holds the fruits. LIBKML would take minutes to write them.
FORMATS = {
    "geojson": ("GeoJSON", ()),
    "kml": ("KML", ("Fruits",)),
    "gpx": ("GPX", ("waypoints",)),
}


def row(task: str, ours: tuple[object, ...], theirs: tuple[object, ...]) -> tuple[object, ...]:
    own, peer = measure(*PACROUTE, "convert", *ours), measure("ogr2ogr", *theirs)
    return (
        *(task, f"{own.seconds:.2f}", f"{own.peak_mb:.0f}"),
        *(f"{peer.seconds:.2f}", f"{peer.peak_mb:.0f}", f"{own.seconds / peer.seconds:.2f}"),
    )


def compare(table: Path, ending: str) -> list[tuple[object, ...]]:
    driver, layer = FORMATS[ending]
    game, copy = table.with_suffix(f".{ending}"), table.with_name(f"gdal.{ending}")
    axes = ("-oo", "X_POSSIBLE_NAMES=Lon", "-oo", "Y_POSSIBLE_NAMES=Lat", "-a_srs", "EPSG:4326")
    keep_cells = ("-dsco", "GPX_USE_EXTENSIONS=YES") if ending == "gpx" else ()
    return [
        row(
            f"CSV to {ending}", (table, "-o", game), ("-f", driver, copy, table, *axes, *keep_cells)
        ),
        row(
            f"{ending} to CSV",
            (game, "-o", "-"),
            ("-f", "CSV", "/vsistdout/", game, *layer, "-lco", "GEOMETRY=AS_XY"),
        ),
    ]


def main() -> None:
    if not shutil.which("ogr2ogr"):
        sys.exit("This benchmark needs GDAL's ogr2ogr.")
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "game.csv"
        measure(*PACROUTE, "generate", "--pacmans", 20, "--fruits", FRUITS, "-o", table)
        rows = [each for ending in FORMATS for each in compare(table, ending)]
    header = (f"{FRUITS:,} fruits", "Seconds", "Peak MB", "ogr2ogr s", "ogr2ogr MB", "Time ratio")
    print_table(header, rows)


if __name__ == "__main__":
    main()
