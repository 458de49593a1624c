import math

import pytest

from pacroute import PacrouteError, Position, is_valid_position


@pytest.mark.parametrize(("lat", "lon", "alt"), [(90, 180, -450), (-90, -180, 1e6)])
def test_the_limits_are_valid(lat, lon, alt):
    assert is_valid_position(lat=lat, lon=lon, alt=alt)


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"lat": 91}, "latitude 91 is out of range"),
        ({"lon": -180.5}, "longitude -180.5 is out of range"),
        ({"alt": -451}, "altitude -451 is out of range"),
        ({"alt": math.inf}, "altitude inf is out of range"),
        ({"lat": math.nan}, "latitude 'nan' is not a number"),
        ({"lon": "east"}, "longitude 'east' is not a number"),
    ],
)
def test_a_wrong_coordinate_is_named(wrong, words):
    values = {"lat": 0, "lon": 0, **wrong}
    assert not is_valid_position(**values)
    with pytest.raises(PacrouteError, match=words):
        Position(**values)


def test_the_axis_order_cannot_be_left_to_chance():
    with pytest.raises(TypeError):
        Position(48.5, 11.2)
