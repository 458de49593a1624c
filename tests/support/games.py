"""Games that tend to break things, and an independent distance."""

import math
import random

from geographiclib.geodesic import Geodesic
from hypothesis import strategies as st

from pacroute import Fruit, Game, Pacman, Position

AWKWARD_TEXTS = ["<b>&amp;", "a]]>b", "<![CDATA[x", "פקמן", "🍒", "=1+1", 'say "hi", ok', "a\r\nb"]

latitudes = st.floats(-90, 90) | st.sampled_from([-90.0, 90.0, 0.0, 89.9999])
longitudes = st.floats(-180, 180) | st.sampled_from([-180.0, 180.0, 0.0, 179.9999])
positions = st.builds(Position, lat=latitudes, lon=longitudes, alt=st.floats(-400, 9000))


def reference_distance(a, b):
    """The game's distance by geographiclib, for anything with lat, lon and alt."""
    return math.hypot(Geodesic.WGS84.Inverse(a.lat, a.lon, b.lat, b.lon)["s12"], b.alt - a.alt)


def game_of(pacmans, fruits):
    """From (lat, lon, speed[, radius]) and (lat, lon[, alt]) tuples."""
    return Game(
        pacmans=[
            Pacman(**dict(zip(("lat", "lon", "speed", "radius"), row, strict=False)))
            for row in pacmans
        ],
        fruits=[Fruit(**dict(zip(("lat", "lon", "alt"), row, strict=False))) for row in fruits],
    )


HARD_GAMES = {
    "date line": game_of(
        [(-16.8, 179.99, 5, 10), (-16.7, -179.9, 3)],
        [(-16.79, -179.99), (-16.78, 179.98), (-16.7, 180), (-16.71, -180)],
    ),
    "pole": game_of([(89.99, 10, 2), (90, 0, 1, 5)], [(89.99, -170), (90, 77), (89.98, 100)]),
    "oceans": game_of(
        [(51.5, -0.1, 250), (35.7, 139.7, 200, 1000)],
        [(40.7, -74), (-33.9, 18.4), (37.8, -122.4), (-33.9, 151.2)],
    ),
    "altitudes": game_of([(46.5, 8, 10, 3)], [(46.501, 8, 120), (46.501, 8, 30), (46.5, 8.002)]),
    "one eats nothing": game_of([(10, 10, 5), (11, 11, 1)], [(10.001, 10), (10.002, 10)]),
    "nobody moves": game_of([(10, 10, 1, 500)], [(10.001, 10), (10, 10)]),
    "shared spot": game_of([(10, 10, 2)], [(10.001, 10)] * 3 + [(10.002, 10)]),
    "awkward names": Game(
        pacmans=[
            Pacman(id=text, lat=32.1 + n / 1000, lon=35.2, speed=1)
            for n, text in enumerate(AWKWARD_TEXTS)
        ],
        fruits=[
            Fruit(id=text, lat=32.1 + n / 1000, lon=35.201, extra={text: text})
            for n, text in enumerate(AWKWARD_TEXTS)
        ],
    ),
}


RULED_GAME = Game(
    pacmans=[
        Pacman(
            id="Van", lat=48.5, lon=11.2, speed=9, start="08:00", max_time="8h", trips="any",
            turnaround="30min", every="24h", end_lat=48.52, end_lon=11.25, capacity=0.3,
            skills="soil;deep water",
        ),
        Pacman(id="Ana", lat=48.5, lon=11.21, speed=1.4, start=600, trips=2),
    ],
    fruits=[
        Fruit(id="Oak", lat=48.502, lon=11.204, earliest="09:30:15", latest="24:00", load=0.1),
        Fruit(id="Elm", lat=48.499, lon=11.208, earliest=0, latest=5400.5, needs="soil;Van"),
        Fruit(id="Ash", lat=48.501, lon=11.207, earliest="2030-06-01", latest="2030-06-02 00:00"),
        Fruit(id="Yew", lat=48.503, lon=11.206, latest="2030-06-01T09:30-05:00", load=0),
        Fruit(id="Fir", lat=48.504, lon=11.205, extra={"load": "logs"}),
    ],
)  # fmt: skip
"""Every rule, and every kind of time. tests/stored holds it, so it must not change."""


DEPOT_TEAMS = {
    "alike": lambda rng: {},
    "a few speeds": lambda rng: {"speed": rng.choice([1, 2, 5])},
    "own speeds": lambda rng: {"speed": rng.uniform(1, 1.1)},
    "own radii": lambda rng: {"radius": rng.uniform(0, 5)},
    "a yard": lambda rng: {"lat": rng.uniform(0, 1e-4), "lon": rng.uniform(0, 1e-4)},
}


def depot_game(team, pacmans, fruits):
    """A team of one of the DEPOT_TEAMS, amid fruits."""
    rng, usual = random.Random(0), {"lat": 0, "lon": 0, "speed": 1, "radius": 1}
    return Game(
        pacmans=[Pacman(**usual | DEPOT_TEAMS[team](rng)) for _ in range(pacmans)],
        fruits=[
            Fruit(lat=rng.uniform(-0.01, 0.01), lon=rng.uniform(-0.01, 0.01)) for _ in range(fruits)
        ],
    )


def gather_eagerly(monkeypatch):
    """Have the greedy follow even a small team as a crowd, with a front of a few spots."""
    monkeypatch.setattr("pacroute.solvers.greedy._LEAST_PATIENCE", 1)
    monkeypatch.setattr("pacroute.solvers.greedy._USUAL_STEPS_PER_MEAL", 1)
    monkeypatch.setattr("pacroute.solvers.crowd._FRONT_SPOTS", 5)
