import pytest

from pacroute.errors import UsageError
from tests.support.maps import written
from tests.support.tables import places, read, read_warned, refusal

PLACE = [(48.5, -11.25)]


@pytest.mark.parametrize(
    ("role", "cell"),
    [
        ("latlon", "[48.5, -11.25]"),
        ("latlon", "48.5 -11.25 520.0 4.5"),
        ("lonlat", "(-11.25; 48.5)"),
        ("lonlat", "-11.25,48.5,0"),
        ("latlon", "POINT (-11.25 48.5)"),
    ],
)
def test_a_column_of_any_name_can_be_chosen_for_both_coordinates(role, cell):
    game = read(f'lat,lon,_where\n1,2,"{cell}"\n', columns={role: "_where"})
    assert (places(game), game.fruits[0].extra["lat"]) == (PLACE, "1")


@pytest.mark.parametrize("other", ["lat", "lonlat"])
def test_the_position_cannot_be_chosen_twice(other):
    assert isinstance(refusal("a,b\n1,2\n", columns={"latlon": "a", other: "b"}), UsageError)


def test_the_height_and_accuracy_of_a_survey_point_are_kept_and_are_no_altitude():
    game = read("LatLon\n48.5 -11.25 520.0 4.5\n")
    assert (places(game), game.fruits[0].alt) == (PLACE, 0)
    assert game.fruits[0].extra == {"LatLon": "48.5 -11.25 520.0 4.5"}
    assert read(written(game, "csv")) == game


def test_degrees_and_minutes_are_not_taken_for_a_survey_point():
    assert refusal("LatLon\n1.5 2.5\n48 30.5 11 15.2\n").line == 3


@pytest.mark.parametrize("name", ["the_geom", "Shape", "anything"])
@pytest.mark.parametrize(
    "cell",
    ["POINT (-11.25 48.5)", "SRID=4326;POINT Z(-11.25 48.5 3)", "MULTIPOINT ((-11.25 48.5))"],
)
def test_wkt_is_known_under_any_name(name, cell):
    assert places(read(f"name,location,{name}\nMill,Bonn,{cell}\n")) == PLACE


def test_several_points_in_one_cell_are_refused():
    assert refusal('WKT\nPOINT (1 2)\n"MULTIPOINT (1 2, 3 4)"\n').line == 3


@pytest.mark.parametrize("name", ["group/geopoint", "visit/site/location", "plot-geopoint"])
def test_a_survey_apps_point_may_stand_in_a_group(name):
    game, _ = read_warned(f"id,{name}\nA,48.5 11.25 520 4.5\n")
    assert places(game) == [(48.5, 11.25)]
