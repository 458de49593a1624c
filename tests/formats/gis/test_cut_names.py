import numpy as np
import pytest

import pacroute
from pacroute import PacrouteError, PacrouteWarning
from tests.support.layers import PLOTS, put_layer

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder


def read(ending, columns, **options):
    row = {name: [cell] for name, cell in columns.items()}
    return pacroute.read_game(put_layer(f"a.{ending}", PLOTS[:1], row), **options)


@pytest.mark.parametrize(
    "columns",
    [
        {"rule:load": 3, "rule:needs": "saw", "rule:earliest": "08:00", "rule:label": "Oak"},
        {
            "type": "P",
            "radius": 0,
            "Speed/Weight": 2,
            "rule:capacity": 5,
            "rule:skills": "saw",
            "rule:trips": 2,
        },
        {"type": "P", "radius": 0, "speed": 2, "RULE:MAX_TIME": "25 min", "rule_book": "own"},
    ],
)
def test_a_shapefile_gives_the_rules_that_a_geopackage_does(columns):
    assert read("shp", columns) == read("gpkg", columns)


def test_a_unit_that_was_cut_off_is_not_taken_for_seconds():
    columns = {"type": "P", "radius": 0, "speed": 2, "rule:max_time (min)": 25}
    with pytest.raises(PacrouteError, match=r"rule:max_time, but a unit .* lost"):
        read("shp", columns)
    game = pacroute.read_game("a.shp", columns={"max_time": "rule_max_t"})
    assert game.pacmans[0].rules["max_time"] == 25


def test_two_rules_that_begin_alike_must_be_told_apart():
    put_layer(
        "a.shp",
        PLOTS[:1],
        {
            "type": ["P"],
            "radius": [0],
            "speed": [2],
            "rule:end_lon": [11.2],
            "rule:end_lat": [48.5],
        },
    )
    for columns in ({}, {"end_lon": "rule_end_l"}):
        with pytest.raises(PacrouteError, match="rule:end_lat"):
            pacroute.read_game("a.shp", columns=columns)
    game = pacroute.read_game("a.shp", columns={"end_lon": "rule_end_l", "end_lat": "rule_end_1"})
    assert dict(game.pacmans[0].rules) == {"end_lat": 48.5, "end_lon": 11.2}


@pytest.mark.parametrize("name", ["service_time", "altitude_ft", "eating_radius"])
def test_a_measure_whose_name_was_cut_is_warned_of(name):
    with pytest.warns(PacrouteWarning, match="may be cut short"):
        read("shp", {name: 30})


def test_dates_that_may_have_lost_their_times_are_warned_of():
    with pytest.warns(PacrouteWarning, match="no time of day"):
        read("shp", {"rule:latest": np.datetime64("2030-06-01")})
