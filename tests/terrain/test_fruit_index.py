import numpy as np
import pytest

from pacroute import Position, distance
from pacroute.model.fruits import Fruits
from pacroute.terrain.fruit_index import FruitIndex, Lookout
from pacroute.terrain.ground import OpenGround

COUNT = 3000
_a, _b = np.random.default_rng(0).random((2, COUNT))
LAYOUTS = {
    "even": Fruits(lat=_a / 100, lon=_b / 100),
    "line": Fruits(lat=_a / 100, lon=_a / 100),
    "one spot": Fruits(lat=np.zeros(COUNT), lon=0),
    "one pole": Fruits(lat=np.full(COUNT, 90), lon=_b * 180),
    "tower": Fruits(lat=np.zeros(COUNT), lon=0, alt=_a * 500),
    "across an ocean": Fruits(lat=40 + _a / 100, lon=-74 + _b / 100),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_nearest_fruits_are_found_by_measuring_few(layout):
    fruits, origin, measured = LAYOUTS[layout], Position(lat=0.002, lon=0.001), []

    def counting_ruler(origin):
        return lambda *target: measured.append(target) or OpenGround().ruler(origin)(*target)

    index = FruitIndex(fruits, counting_ruler)
    lookout = Lookout(index, origin)
    by_distance = sorted((distance(origin, fruit.position), n) for n, fruit in enumerate(fruits))
    for expected in by_distance[:20]:
        assert lookout.nearest()[:2] == lookout.nearest()[:2] == expected
        index.remove(expected[1])
    assert len(measured) < COUNT / 5


def test_a_lookout_ends_when_only_unreachable_fruit_is_left():
    fruits = Fruits(lat=[1, 2], lon=0)
    index = FruitIndex(fruits, lambda _: lambda lat, lon, alt: (1e6 if lat == 2 else np.inf, 7))
    lookout = Lookout(index, Position(lat=0, lon=0))
    assert lookout.nearest()[:3] == (1e6, 1, 7)
    index.remove(1)
    assert lookout.nearest() is None
