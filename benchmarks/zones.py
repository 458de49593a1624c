"""The greedy among no-go zones, against the same game without them: python benchmarks/zones.py"""

import json
import math
import tempfile
from pathlib import Path

import numpy as np
import shapely
from measure import PACROUTE, measure, print_table

import pacroute

PACMANS = 10
SIDE_M = 3000
ORIGIN = np.array((11.0, 48.0))
DEGREES_PER_M = np.array((1 / 74_600, 1 / 111_200))
CLEARANCE_M = 5


def stars(count: int, corners: int) -> list[shapely.Polygon]:
    """Concave zones, in metres, that cover about a fifth of the ground. Some overlap."""
    rng = np.random.default_rng(0)
    angles = (np.arange(corners) + rng.uniform(0, 0.8, (count, corners))) * math.tau / corners
    spokes_m = rng.uniform(0.15, 0.4, (count, corners, 1)) * SIDE_M / math.sqrt(count)
    middles = rng.uniform(0, SIDE_M, (count, 1, 2))
    return list(shapely.polygons(middles + spokes_m * np.dstack((np.cos(angles), np.sin(angles)))))


def write_zones(zones: list[shapely.Polygon], path: Path) -> None:
    shapes = shapely.transform(zones, lambda metres: ORIGIN + metres * DEGREES_PER_M)
    features = [
        {"type": "Feature", "properties": {}, "geometry": shape.__geo_interface__}
        for shape in shapes
    ]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def write_game(zones: list[shapely.Polygon], fruits: int, path: Path) -> None:
    """Pacmans and fruits spread evenly over the ground that can be reached."""
    margins = shapely.get_parts(shapely.union_all(zones).buffer(2 * CLEARANCE_M))
    taken = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(margins)))
    places = np.random.default_rng(1).uniform(0, SIDE_M, (3 * (PACMANS + fruits), 2))
    places = ORIGIN + places[~shapely.intersects_xy(taken, places)] * DEGREES_PER_M
    game = pacroute.Game(
        pacmans=[
            pacroute.Pacman(lat=lat, lon=lon, speed=1 + n % 3, radius=1)
            for n, (lon, lat) in enumerate(places[:PACMANS])
        ],
        fruits=[pacroute.Fruit(lat=lat, lon=lon) for lon, lat in places[PACMANS:][:fruits]],
    )
    pacroute.write(game, path)


def main(folder: Path) -> None:
    game, zones_file, rows = folder / "game.csv", folder / "zones.geojson", []
    for fruits, count, clearance_m in (
        (1_000, 50, 0),
        (10_000, 50, 0),
        (1_000, 50, CLEARANCE_M),
        (1_000, 500, 0),
    ):
        zones = stars(count, corners=10)
        write_zones(zones, zones_file)
        write_game(zones, fruits, game)
        solve = *PACROUTE, "solve", game, "-o", folder / "routes.csv"
        open_s = measure(*solve, repeats=2).seconds
        seconds, peak_mb = measure(*solve, "--zones", zones_file, "--clearance", clearance_m)
        case = f"{fruits:,}", count, f"{10 * count:,}", f"{clearance_m} m"
        rows.append((*case, f"{seconds:.1f}", f"{peak_mb:,.0f}", f"{seconds / open_s:.1f}"))
    header = "Fruits", "Zones", "Corners", "Clearance", "Seconds", "Peak MB"
    print_table((*header, "Times as long as without zones"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
