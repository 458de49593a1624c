import json
import subprocess
import sys
from pathlib import Path

import pytest

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError, PacrouteWarning
from pacroute.model.obstacles import Zones
from pacroute.model.rules import Rules
from pacroute.solvers.reachability import reachability_problems
from pacroute.terrain import terrain_for
from tests.support.command import SAMPLES
from tests.support.zones import Field, Judge

FIELD = Field()
ISLAND = [(40, 40), (60, 40), (60, 60), (40, 60)]
LAKE = FIELD.polygon([(0, 0), (99, 0), (99, 99), (0, 99)], ISLAND, id="Lake", file="z.kml", line=7)
SHORE, WATER, ON_ISLAND = (-10, 50), (20, 50), (50, 50)
SURVEY, SURVEY_ZONES = SAMPLES / "park_survey.csv", SAMPLES / "park_survey.zones.geojson"
SHED_GAME = """Type,id,Lat,Lon,Alt,Speed/Weight,Radius
P,Ana,32.000,35.000,0,1,0
F,Oak,32.003,35.003,0,1
F,Elm,32.0015,35.0015,0,1
B,Shed,32.001,35.001,0,32.002,35.002,0,1
"""


def game_at(pacmans, fruits, zones=(LAKE,)):
    return Game(
        pacmans=[Pacman(**FIELD.place(*xy), speed=1) for xy in pacmans],
        fruits=[Fruit(**FIELD.place(*xy)) for xy in fruits],
        obstacles=Zones(zones),
    )


@pytest.mark.parametrize(
    ("pacman", "fruit", "options", "code", "words"),
    [
        (WATER, SHORE, {}, "in-zone", "Pacman '0' is inside zone 'Lake' (z.kml, line 7)"),
        (WATER, SHORE, {"skip_unreachable": True}, "in-zone", "Pacman '0' is inside"),
        (SHORE, WATER, {}, "in-zone", "Fruit '0' is inside zone 'Lake'"),
        (SHORE, WATER, {"clearance": 3}, "in-zone", "Fruit '0' is inside zone 'Lake'"),
        (SHORE, (-2, 5), {"clearance": 3}, "in-zone", "within the clearance of 3 m round zone"),
        (SHORE, ON_ISLAND, {}, "unreachable", "walled off from every Pacman by zone 'Lake'"),
    ],
)
def test_a_piece_out_of_reach_is_refused_with_its_zone(pacman, fruit, options, code, words):
    with pytest.raises(PacrouteError) as caught:
        pacroute.solve(game_at([pacman], [fruit]), **options)
    assert caught.value.code == code
    assert words in caught.value.message


def test_the_zone_that_walls_in_is_named_and_not_the_nearest():
    shed = FIELD.box(-201, 49, -200.5, 51, id="Shed")
    with pytest.raises(PacrouteError, match="by zone 'Lake'"):
        pacroute.solve(game_at([ON_ISLAND], [(-200, 50)], [shed, LAKE]))


def test_four_boxes_that_meet_at_their_corners_enclose_a_yard():
    boxes = [FIELD.box(x, y, x + 10, y + 10) for x, y in ((0, 10), (10, 0), (20, 10), (10, 20))]
    with pytest.raises(PacrouteError, match="walled off"):
        pacroute.solve(game_at([SHORE], [(15, 15)], boxes))


def test_a_fruit_that_only_a_slow_pacman_can_reach_goes_to_that_one():
    game = Game(
        pacmans=[
            Pacman(**FIELD.place(*SHORE), speed=99, radius=500),
            Pacman(**FIELD.place(41, 41), speed=0.1),
        ],
        fruits=[Fruit(**FIELD.place(*xy)) for xy in (ON_ISLAND, (110, 50))],
        obstacles=Zones([LAKE]),
    )
    assert [route.fruit_indices.tolist() for route in pacroute.solve(game).routes] == [[1], [0]]


def test_every_problem_can_be_listed_at_once():
    game = game_at([WATER, SHORE], [ON_ISLAND, (-5, 5), WATER])
    problems = reachability_problems(game, terrain_for(game), Rules())
    assert [(problem.code, problem.message.split(" is ")[0]) for problem in problems] == [
        ("in-zone", "Pacman '0'"),
        ("unreachable", "Fruit '0'"),
        ("in-zone", "Fruit '2'"),
    ]


def test_skipping_plans_the_rest_and_lists_what_is_left_out():
    game = game_at([SHORE], [ON_ISLAND, (-5, 5), *[WATER] * 21])
    with pytest.warns(PacrouteWarning, match="22 fruits.*: '0', '2', .*'20', and 2 more"):
        plan = pacroute.solve(game, skip_unreachable=True)
    assert plan.routes[0].fruit_indices.tolist() == [1]
    assert plan.skipped_fruits == (0, *range(2, 23))


def test_the_command_names_the_row_and_the_zone_and_writes_nothing(cli):
    Path("game.csv").write_text(SHED_GAME)
    refused = cli("solve", "game.csv", "-o", "routes.csv")
    assert refused.code == 1
    assert "game.csv, line 4: Fruit 'Elm' is inside zone 'Shed' (line 5)" in refused.err
    assert not Path("routes.csv").exists()
    skipped = cli("solve", "game.csv", "--skip-unreachable", "--json")
    assert (skipped.code, skipped.json["skipped_fruits"]) == (0, ["Elm"])
    assert "'Elm' (line 4)" in skipped.err


def test_the_sample_survey_goes_round_its_zones_only_when_they_are_given():
    game = pacroute.read_game(SURVEY)
    zoned = pacroute.solve(game, zones=SURVEY_ZONES, return_home=True)
    judge = Judge(zoned.game.obstacles, 0)
    assert len(zoned.game.obstacles) == len(json.loads(SURVEY_ZONES.read_text())["features"])

    def is_kept_out(plan):
        return all(judge.is_kept_out([p.position for p in r.waypoints]) for r in plan.routes)

    assert is_kept_out(zoned)
    assert not is_kept_out(pacroute.solve(game, return_home=True))


def test_a_game_without_zones_loads_neither_shapely_nor_scipy():
    script = (
        "import sys, pacroute; pacroute.solve(pacroute.read_game(sys.argv[1]), clearance=5);"
        "sys.exit(' '.join({'shapely', 'scipy'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script, SAMPLES / "tiny.csv"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
