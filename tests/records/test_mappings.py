import math
from datetime import timedelta

import numpy as np
import pytest

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError
from pacroute.records.mappings import game_from_records, point_record
from pacroute.settings.table import ReadOptions
from tests.support.tables import ONE_PACMAN, read


def test_records_take_numpy_numbers_and_nan_or_none_for_an_empty_cell():
    records = [
        {"Type": "P", "id": 7.0, "Lat": np.float32(1.1), "Lon": np.int64(2), "Alt": math.nan,
         "Speed/Weight": 1.234, "Radius": 0, "note": None},
        {"Type": "F", "id": math.nan, "Lat": 0.1 + 0.2, "Lon": "2,5", "Alt": None,
         "Speed/Weight": np.nan, "Radius": np.nan, "note": 5},
    ]  # fmt: skip
    assert Game.from_records(records) == Game(
        pacmans=[Pacman(id="7", lat=1.1, lon=2, speed=1.234)],
        fruits=[Fruit(lat=0.1 + 0.2, lon=2.5, extra={"note": "5"})],
    )


def test_a_data_frame_gives_the_game_of_its_csv(tmp_path):
    pandas = pytest.importorskip("pandas")
    path = tmp_path / "game.csv"
    path.write_text(ONE_PACMAN + "F,a,48.25,11.75,3,2,\n")
    frame = pandas.read_csv(path)
    for records in (frame, frame.to_dict("records"), frame.convert_dtypes().to_dict("records")):
        assert Game.from_records(records) == pacroute.read_game(path)


def test_records_may_differ_in_their_keys_and_come_with_pacmans():
    ana = Pacman(id="Ana", lat=0, lon=0, speed=1)
    game = Game.from_records(iter([{"lat": 1, "lon": 2}, {"Lat": 3, "lng": 4}]), pacmans=[ana])
    assert game == Game(pacmans=[ana], fruits=[Fruit(lat=1, lon=2), Fruit(lat=3, lon=4)])
    assert Game.from_records([], pacmans=[ana]) == Game(pacmans=[ana])


@pytest.mark.parametrize("lat", [math.nan, None, True, math.inf, "north"])
def test_a_bad_record_is_named_by_its_number(lat):
    with pytest.raises(PacrouteError, match=r"^line 2, column lat: "):
        Game.from_records([{"lat": 1, "lon": 2}, {"lat": lat, "lon": 2}])


def test_what_is_no_record_is_refused():
    with pytest.raises(PacrouteError, match="is no record"):
        Game.from_records([(1, 2)])


def test_the_routes_of_a_plan_are_no_game():
    plan = pacroute.solve(read(ONE_PACMAN + "F,a,48.25,11.75\n"))
    with pytest.raises(PacrouteError, match="routes"):
        Game.from_records(plan.to_records())


def test_the_geometry_of_a_point_outranks_its_properties():
    properties = {"Lat": "9", "x": "8", "y": "7"}
    record = point_record(properties, lat=1, lon=2)
    game = game_from_records([record], ReadOptions(crs="EPSG:4326"))
    assert list(game.fruits) == [Fruit(id="0", lat=1, lon=2, extra=properties)]


def test_degrees_that_a_spreadsheet_took_for_a_duration_are_degrees():
    lat, lon = timedelta(hours=48, minutes=7, seconds=30), -timedelta(seconds=36)
    record = {"lat": lat, "lon": lon, "dwell": timedelta(seconds=90.5)}
    fruit = Game.from_records([record]).fruits[0]
    assert (fruit.lat, fruit.lon, fruit.dwell) == pytest.approx((48.125, -0.01, 90.5))
