import pytest

from pacroute import Fruit, Game, GameToCSV
from tests.support.tables import places, read, refusal


def pacman_under(names, cells, **options):
    return read(f"type,lat,lon,{names}\nP,1.5,2.5,{cells}\n", radius=0, **options).pacmans[0]


@pytest.mark.parametrize(
    ("name", "speed"),
    [("Speed (km/h) max", 10), ("cruise_kph", 10), ("Speed (average)", 36), ("v_min", 36)],
)
def test_a_chosen_column_keeps_its_unit(name, speed):
    assert pacman_under(name, 36, columns={"speed": name}).speed == pytest.approx(speed)


@pytest.mark.parametrize("name", ["Height (ft AGL)", "height_ft_agl", "Feet above ground"])
def test_a_chosen_height_above_the_ground_keeps_its_unit(name):
    assert pacman_under(name, 100, columns={"alt": name}, speed=1).alt == pytest.approx(30.48)


@pytest.mark.parametrize("name", ["Pace (min/km)", "v (cm/s)", "v_km_s"])
def test_a_chosen_column_in_an_unknown_unit_is_refused(name):
    error = refusal(f"type,lat,lon,{name}\nP,1.5,2.5,6\n", columns={"speed": name})
    assert (error.code, error.column) == ("unknown-unit", name)


@pytest.mark.parametrize("name", ["dwell_ms", "alt mm"])
def test_an_unknown_unit_without_brackets_is_refused_too(name):
    assert refusal(f"lat,lon,{name}\n1.5,2.5,300\n").code == "unknown-unit"


def test_a_column_of_units_counts_row_by_row():
    game = read(
        "type,lat,lon,speed,speed unit,alt,alt_units\nP,1.5,2.5,36,km/h,100,ft\nP,1.5,2.5,3,,,ft\n",
        radius=0,
    )
    found = [number for pacman in game.pacmans for number in (pacman.speed, pacman.alt)]
    assert found == pytest.approx([10, 30.48, 3, 0])


def test_an_extra_cell_named_like_a_column_of_units_reads_back_as_extra():
    game = Game(fruits=[Fruit(lat=1, lon=2, alt=100, extra={"alt unit": "ft"})])
    assert read(GameToCSV(game).to_string()) == game


def test_a_long_name_is_no_longitude():
    assert places(read("Long name,GPS Lat,GPS Lon\nMill,1.5,2.5\n")) == [(1.5, 2.5)]


def test_projected_feet_count_in_a_metric_system():
    in_feet = read("East (ft),North (ft)\n2000000,17500000\n", crs="EPSG:32632")
    in_metres = read("x,y\n609600,5334000\n", crs="EPSG:32632")
    assert places(in_feet)[0] == pytest.approx(places(in_metres)[0], abs=1e-9)
