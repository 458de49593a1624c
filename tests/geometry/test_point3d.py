import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pacroute import Point3D, Position

triples = st.tuples(*[st.floats(-1e3, 1e3)] * 3)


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
