import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacroute import Position, distance
from pacroute.geometry.geodesic import along
from tests.support.games import positions, reference_distance


@given(positions, positions)
def test_distance_agrees_with_geographiclib(a, b):
    assert distance(a, b) == pytest.approx(reference_distance(a, b), abs=1e-6)


def test_the_known_distance():
    a = Position(lat=32.103315, lon=35.209039, alt=670)
    b = Position(lat=32.106352, lon=35.205225, alt=650)
    assert distance(a, b) == pytest.approx(493.46, rel=0.005)


@given(positions, positions, st.floats(0, 1))
def test_along_parts_the_way_in_the_given_ratio(a, b, share):
    between, whole_m = along(a, b, share), reference_distance(a, b)
    assert reference_distance(a, between) == pytest.approx(share * whole_m, abs=1e-5)
    assert reference_distance(between, b) == pytest.approx((1 - share) * whole_m, abs=1e-5)
