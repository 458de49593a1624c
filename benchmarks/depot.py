"""A large team at one depot: against a released install, a scattered team, and with a zone."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
import shapely
from measure import PACROUTE, Cost, measure, print_table

import pacroute

SOUTH_WEST, SIDE_DEG = np.array((13.39, 52.46)), np.array((0.03, 0.02))  # 2 by 2.2 km
DEPOT, YARD_SHARE = np.array((0.5, 0.5)), 0.01
ZONE = shapely.box(0.3, 0.6, 0.7, 0.7)
LIMIT_S = 3
ALIKE = "One speed"


def teams(count: int) -> dict[str, tuple[object, object, object]]:
    """Each kind's starts, as shares of the field's sides, and its speeds and radii."""
    rng = np.random.default_rng(0)
    return {
        ALIKE: (DEPOT, 2, 1),
        "Four speeds": (DEPOT, np.resize((1, 2, 3, 5), count), 1),
        "Own speeds": (DEPOT, rng.uniform(1, 5, count), 1),
        "Own radii": (DEPOT, 2, rng.uniform(0, 5, count)),
        "A yard of 20 m": (DEPOT + YARD_SHARE * rng.random((count, 2)), 2, 1),
    }


def write_game(path: Path, pacmans: int, fruits: int, kind: str, is_scattered=False) -> Path:
    """No fruit lies in the zone, so that the same game serves with it and without."""
    rng = np.random.default_rng(1)
    places = rng.random((2 * fruits, 2))
    places = places[~shapely.intersects_xy(ZONE, places)][:fruits]
    starts, speeds, radii = teams(pacmans)[kind]
    starts = rng.random((pacmans, 2)) if is_scattered else np.broadcast_to(starts, (pacmans, 2))
    team = np.broadcast_arrays(*(SOUTH_WEST + starts * SIDE_DEG).T, speeds, radii)
    game = pacroute.Game(
        pacmans=[
            pacroute.Pacman(lat=lat, lon=lon, speed=speed, radius=radius)
            for lon, lat, speed, radius in zip(*team, strict=True)
        ],
        fruits=[pacroute.Fruit(lat=lat, lon=lon) for lon, lat in SOUTH_WEST + places * SIDE_DEG],
    )
    pacroute.write(game, path)
    return path


def solved(game: Path, *flags: object, install=PACROUTE, repeats: int = 2) -> Cost:
    routes = game.with_name("routes.csv")
    return measure(*install, "solve", game, "-o", routes, *flags, repeats=repeats)


def cells(cost: Cost) -> tuple[str, str]:
    return f"{cost.seconds:.1f}", f"{cost.peak_mb:,.0f}"


def against_scattered(game: Path, released: list[object]) -> None:
    rows = []
    for kind in teams(1):
        for fruits in (1_000, 10_000):
            scattered = solved(write_game(game, 1_000, fruits, kind, is_scattered=True))
            cost = solved(write_game(game, 1_000, fruits, kind))
            then = solved(game, install=released, repeats=1)
            ratios = (f"{cost.seconds / other.seconds:.2f}" for other in (scattered, then))
            rows.append((kind, f"{fruits:,}", *cells(cost), *ratios))
    header = "1,000 Pacmans", "Fruits", "Seconds", "Peak MB"
    print_table((*header, "Of a scattered team's time", "Of the release's"), rows)


def with_a_zone(game: Path) -> None:
    shape = shapely.transform(ZONE, lambda shares: SOUTH_WEST + shares * SIDE_DEG)
    zone = game.with_name("zone.geojson")
    zone.write_text(json.dumps(shape.__geo_interface__))
    search, rows = ("--zones", zone, "--optimize"), []
    write_game(game, 1, 10, ALIKE)
    start_up = solved(game, *search, "--effort", 0.001)  # its first run may compile
    for fruits in (1_000, 3_000, 10_000):
        without = solved(write_game(game, 300, fruits, ALIKE))
        cost = solved(game, "--zones", zone)
        searched = solved(game, *search, "--time-limit", LIMIT_S, repeats=1)
        ratio = f"{cost.seconds / without.seconds:.2f}"
        rows.append((f"{fruits:,}", *cells(cost), ratio, *cells(searched)))
    header = "Fruits for 300 Pacmans, with a zone", "Seconds", "Peak MB", "Of the time without it"
    print_table((*header, f"With --time-limit {LIMIT_S} (s)", "Peak MB"), rows)
    print(f"\nStart-up, as the shortest search of 10 fruits: {start_up.seconds:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="a virtual environment")
    released = [parser.parse_args().release / "bin/python", "-m", "pacroute"]
    with tempfile.TemporaryDirectory() as scratch:
        against_scattered(Path(scratch, "game.csv"), released)
        print()
        with_a_zone(Path(scratch, "game.csv"))


if __name__ == "__main__":
    main()
