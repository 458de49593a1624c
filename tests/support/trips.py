"""A plan with every kind of pause, and its times worked out by hand. A second is a metre."""

import pacroute
from tests.support.lines import line_game, lon_at

# Ana sets off late, waits for b, rests at home, and goes to her end. Two fruits are left.
EAST_M_AT_S = {25: 0, 100: 50, 300: 200, 410: 200, 520: 100, 670: 0, 870: 150, 1120: 400}
GAME = line_game(
    {"start": 50, "trips": 3, "turnaround": 100, "end_lat": 0, "end_lon": lon_at(500)},
    a=(100, {"latest": 150, "load": 0.1}),
    b=(200, {"earliest": 400, "load": 0.2, "dwell": 20}),
    c=300,
    locked=(-60, {"needs": "key"}),
    spare=-120,
)


def two_trips(**options):
    """Start 50, a 150, wait 250, b 400 to 420, home 620; start 720, c 1020, end 1220."""
    return pacroute.plan_from_orders(GAME, {"Ana": [["a", "b"], ["c"]]}, partial=True, **options)
