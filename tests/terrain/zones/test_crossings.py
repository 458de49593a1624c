import pytest
import shapely
from shapely.affinity import rotate

from pacroute import PacrouteError, solve
from pacroute.model.obstacles import Zone, Zones
from pacroute.terrain import zones as zoned
from pacroute.terrain.zones.crossings import fewest_crossings
from tests.support.games import game_of
from tests.support.maps import ring

GAME = game_of([(-0.01, -0.01, 1)], [(0.03, 0.03)])


def lattice(count, filled=0.2):
    """So many strips each way, over a square of about 2 km."""
    sides = [(0.02 * n / count, 0.02 * (n + filled) / count) for n in range(count)]
    return [shapely.box(a, 0, b, 0.02) for a, b in sides] + [
        shapely.box(0, a, 0.02, b) for a, b in sides
    ]


@pytest.mark.parametrize(
    ("shapes", "margin_m"),
    [
        (lattice(30), 0),
        ([rotate(strip, 40, origin=(0, 0)) for strip in lattice(30)], 0),
        (lattice(20) * 4, 0),
        (lattice(40, filled=1), 0),
        ([*lattice(30), shapely.box(-1, -1, 1, 0.01)], 0),
        (lattice(30), 40),
    ],
    ids=["plain", "turned", "repeated", "with no gaps", "half covered", "closed by a clearance"],
)
def test_the_estimate_stays_below_the_corners_of_the_union(shapes, margin_m):
    zones = Zones(Zone(outline=ring(*shape.exterior.coords)) for shape in shapes)
    union = shapely.union_all(shapely.buffer(shapes, margin_m / 111e3, join_style="mitre"))
    corners = shapely.get_num_coordinates(union.simplify(1e-8))
    assert corners / 5 - 10 <= fewest_crossings([zone.shape for zone in zones], margin_m) <= corners


@pytest.mark.parametrize("clearance", [0, 0.1])
def test_a_lattice_is_refused_before_it_is_merged(monkeypatch, clearance):
    monkeypatch.delattr(zoned, "Area")
    with pytest.raises(PacrouteError, match="each crossing") as caught:
        solve(GAME, zones=shapely.GeometryCollection(lattice(200)), clearance=clearance)
    assert ("clearance" in caught.value.message) == bool(clearance)
