"""Rows are written in batches, whose edges must not show in any file."""

import csv
import json
import random
from io import StringIO

import pytest

import pacroute
from pacroute import Fruit, Game, Pacman
from pacroute.files import stamping
from pacroute.model import plan as plan_module
from pacroute.run.saving import render
from pacroute.settings.table import WriteOptions

CELLS = ["", "", "plain", "-5", "=1+1", 'a,"b"', "<&>", "x\ry", "`", "_x0007_", "12.5"]


@pytest.fixture(scope="module")
def plan():
    """Cells with gaps, labels, several trips, waits, and fruits that are left out."""
    chance = random.Random(1)

    def cells():
        names = chance.sample(["ele", "Stop", "stop_", "note"], 4)
        return {
            "lat": 48 + chance.random() / 100,
            "lon": 9 + chance.random() / 100,
            "alt": chance.choice([0, 0, 2.5]),
            "label": chance.choice(CELLS),
            "extra": {name: chance.choice(CELLS) for name in names},
        }

    pacmans = [Pacman(**cells(), speed=5, capacity=4, trips="any") for _ in range(4)]
    loads, opens_s = [1, 2, 9], [None, None, 900]
    fruits = [
        Fruit(**cells(), load=chance.choice(loads), earliest=chance.choice(opens_s))
        for _ in range(23)
    ]
    return pacroute.solve(Game(pacmans=pacmans, fruits=fruits), partial=True, dwell=7)


@pytest.mark.parametrize("rows_at_once", [1, 3])
def test_files_are_the_same_whatever_the_size_of_a_batch(plan, monkeypatch, rows_at_once):
    def files():
        shared, plain = ("csv", "kml", "geojson", "gpx"), WriteOptions()
        return [
            *(render(plan.game, name, plain) for name in (*shared, "xlsx")),
            *(render(plan, name, plain) for name in (*shared, "stops")),
            render(plan, "kml", WriteOptions(itinerary=True)),
        ]

    in_one = files()
    monkeypatch.setattr(stamping, "_MOST_ROWS_AT_ONCE", rows_at_once)
    monkeypatch.setattr(plan_module, "_ROWS_AT_ONCE", rows_at_once)
    assert plan.skipped_fruits
    assert files() == in_one


def test_stamped_geojson_is_what_the_json_module_writes(plan):
    for subject in (plan, plan.game):
        lines = render(subject, "geojson", WriteOptions()).decode().splitlines()[1:-1]
        features = subject.__geo_interface__["features"]
        expected = [
            json.dumps(each, ensure_ascii=False, separators=(",", ":")) for each in features
        ]
        assert [line.removesuffix(",") for line in lines] == expected


def test_each_route_counts_its_own_stops_and_trips(plan):
    rows = csv.DictReader(StringIO(render(plan, "stops", WriteOptions()).decode(), newline=""))
    expected = []
    for route in plan.routes:
        eaten = [(trip.number, at) for trip in route.trips for at in trip.fruit_indices]
        expected += [(int(route.pacman.id), n, *each) for n, each in enumerate(eaten, 1)]
    names = ("pacman_id", "stop", "trip", "fruit_id")
    assert [tuple(int(row[name]) for name in names) for row in rows] == expected
