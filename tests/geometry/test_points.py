import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacroute import PacrouteError, Point3D, Position, is_valid_position

triples = st.tuples(*[st.floats(-1e3, 1e3)] * 3)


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


@given(triples, triples)
def test_arithmetic_agrees_with_numpy(a, b):
    p, q, u, v = Point3D(*a), Point3D(*b), np.array(a), np.array(b)
    assert list(p + q) == list(u + v)
    assert list(p - q) == list(u - v)
    assert list(2.5 * p) == list(p * 2.5) == list(u * 2.5)
    assert list(-p / 4) == list(-u / 4)
    assert p.dot(q) == pytest.approx(u @ v, abs=1e-6)
    assert list(p.cross(q)) == pytest.approx(np.cross(u, v), abs=1e-6)
    assert p.norm() == pytest.approx(np.linalg.norm(u))
    assert p.distance(q) == pytest.approx(np.linalg.norm(u - v))


def test_degrees_and_metres_do_not_mix():
    with pytest.raises(TypeError):
        Point3D(1, 2, 3) + Position(lat=1, lon=2)
    with pytest.raises(TypeError):
        Position(lat=1, lon=2) - Point3D(1, 2, 3)
