import pytest

import pacroute
from pacroute.editor.actions import Workshop
from pacroute.editor.answers import answer
from pacroute.editor.document import document_of
from pacroute.editor.ground import FixedGround
from pacroute.services import no_progress
from pacroute.settings.table import JobOptions
from tests.support.batches import put
from tests.support.command import SAMPLES
from tests.support.games import game_of
from tests.support.maps import read, written

HOME = (48.5, 11.2)
THREE = [(48.51, 11.21), (48.52, 11.22), (48.53, 11.2)]
TEN = [(48.5 + n / 1000, 11.2 + n % 3 / 1000) for n in range(10)]  # 1 km across
GERMANY = [(48.1, 11.6), (52.5, 13.4), (53.6, 10), (50.9, 7), (50.1, 8.7)]
ACCRA = [(5.6, -0.2), (5.61, -0.19), (5.62, -0.21)]


def table(fruits):
    return "lat,lon,alt\n" + "".join(",".join(map(str, fruit)) + "\n" for fruit in fruits)


def doubts(pacmans, fruits, **options):
    team = [f"{lat},{lon},1,0" for lat, lon in pacmans]
    return read(table(fruits), "csv", pacmans=team, **options).source.warnings


@pytest.mark.parametrize(
    ("pacmans", "fruits", "line", "words"),
    [
        ([HOME], [*THREE, (0, 0)], 5, "exactly 0, 0"),
        ([HOME], [(0, 0)] * 3 + THREE[:1], 2, "2 more"),
        ([], [*GERMANY, (0, 0)], 7, "exactly 0, 0"),
        ([], [*ACCRA, (0, 0)], 5, "exactly 0, 0"),
        ([(0, 0)], THREE, None, "Pacman '0' of `pacmans=` is at exactly"),
        ([HOME], [(11.22, 48.52), *THREE], 2, "latitude 48.52, longitude 11.22"),
        ([HOME], [(11.22, 48.52), THREE[0]], 2, "swapped"),
        ([(38.7, -9.1)], [*GERMANY, (12.4, 51.3), (9.2, 48.8)], 7, "1 more"),
        ([], [(-33.9, 18.4), (-33.95, 18.5), (18.45, -33.92)], 4, "swapped"),
        ([HOME[::-1]], THREE[:1], None, "swap_lat_lon"),
        ([HOME[::-1]] * 5, THREE[:2], None, "4 more"),
        ([HOME, HOME[::-1]], TEN, None, "Pacman '1'"),
        ([HOME], [*TEN, (49.5, 11.2)], 12, "alone, 110 km from 10"),
        ([(40, -74)], [*TEN * 2, (-48.5, 11.2), (48.5, -11.2)], 22, "1 more"),
        ([HOME], [*TEN, *TEN[:5], (-48.5, 11.2), (48.5, -11.2)], 17, "1 more"),
        ([HOME], [*TEN * 2, (52.5, 13.4), (52.51, 13.4), (-48.5, 11.2)], 24, "alone"),
    ],
)
def test_a_doubtful_position_is_named(pacmans, fruits, line, words):
    (warning,) = doubts(pacmans, fruits)
    assert (warning.code, warning.line) == ("doubtful-position", line)
    assert words in warning.message


LEGITIMATE = {
    "an ocean crossing": ([(38.7, -9.1)], [(37.7, -25.7), (32.3, -64.8), (40.7, -74)]),
    "a crossing by way of 0, 0": ([(-33.9, 18.4)], [(0, 0), (14.7, -17.4)]),
    "a far depot": ([(40.7, -74)], TEN),
    "a depot near the mirror image": ([(11.6, 43.1)], TEN),
    "a far team with a fruit of its own": ([HOME, (52.5, 13.4)], [*TEN, (52.51, 13.4)]),
    "round 0, 0": ([(0.5, 1.5)], [(0, 0), (1.5, 0.5), (-1, -1)]),
    "from a port to the buoy at 0, 0": ([ACCRA[0]], [(0, 0)]),
    "the whole Gulf of Guinea": ([(5.3, -4)], [(0, 0), (0.3, 6.7), (6.4, 3.4)]),
    "nine others": ([HOME], [*TEN[:9], (52.5, 13.4)]),
    "under 100 km": ([HOME], [*[HOME] * 10, (49.39, 11.2)]),
    "under a hundred spreads": ([HOME], [*TEN, (48.52, 11.2), (50, 11.2)]),
    "two far fruits together": ([HOME], [*TEN * 3, (52.5, 13.4), (52.51, 13.4)]),
    "a harbour and then an ocean": ([HOME], [*TEN, (37.7, -25.7), (32.3, -64.8), (40.7, -74)]),
    "a climb from the ground": ([HOME], [(*HOME, 0), (*HOME, 400), (*HOME, 800)]),
    "the date line": ([(-16.8, 179.999)], [(-16.8, 179.999)] * 10 + [(-16.8, -179.999)]),
    "high fruits and low ones": ([HOME], [(*HOME, 900), (*HOME, 40)]),
    "300 m up": ([HOME], [(*HOME, 300)]),
    "high fruits and nobody": ([], [(*HOME, 900)]),
}


@pytest.mark.parametrize("name", LEGITIMATE)
def test_far_and_high_places_may_be_meant(name):
    assert doubts(*LEGITIMATE[name]) == ()


def test_no_sample_is_doubted():
    for path in SAMPLES.glob("*.csv"):
        assert pacroute.read_game(path).source.warnings == ()


@pytest.mark.parametrize("format", ["csv", "geojson", "kml", "gpx", "xlsx"])
def test_every_format_is_judged_and_the_remedy_for_heights_works(format):
    fruits = [pacroute.Fruit(lat=lat, lon=lon, alt=1500) for lat, lon in [*THREE, (0, 0)]]
    data = written(pacroute.Game(fruits=fruits), format)
    game = read(data, format, pacmans="48.5,11.2,1,0")
    assert [w.code for w in game.source.warnings] == ["doubtful-altitude", "doubtful-position"]
    game = read(data, format, pacmans="48.5,11.2,1,0", columns="alt=")
    assert [w.code for w in game.source.warnings] == ["doubtful-position"]
    assert not game.fruits.alt.any()


@pytest.mark.parametrize("command", ["solve", "check", "convert -o a.kml"])
def test_a_team_mate_is_named_in_the_team_s_file(cli, command):
    put("sites.csv", table(THREE))
    put("team.csv", "name,lat,lon,speed,radius\nAna,48.5,11.2,1,0\nBo,11.2,48.5,1,0\n")
    result = cli(*command.split(), "sites.csv", "--team", "team.csv")
    assert result.err.count("[doubtful-position]") == 1
    assert "team.csv, line 3: The Pacman 'Bo'" in result.err


def test_records_are_judged_and_the_warning_points_at_the_caller():
    with pytest.warns(pacroute.PacrouteWarning, match="line 4: .*0, 0") as caught:
        pacroute.Game.from_records({"lat": lat, "lon": lon} for lat, lon in [*THREE, (0, 0)])
    assert caught[0].filename == __file__


def test_the_editor_judges_what_it_solves():
    game = document_of(game_of([(*HOME, 1)], [*THREE, (0, 0)]))
    request = {"game": game, "file": "a.csv", "rules": {}}
    workshop = Workshop(JobOptions(), FixedGround(pacroute.Game(), JobOptions().reading))
    answered = answer(lambda: workshop.plans.solve(request, no_progress), request)
    assert [each["culprit"] for each in answered["warnings"]] == [{"kind": "fruit", "index": 3}]


def test_a_few_empty_altitudes_do_not_hide_the_high_ones():
    (warning,) = doubts([HOME], [(*HOME, ""), *[(*HOME, 1520)] * 15])
    assert (warning.code, warning.line) == ("doubtful-altitude", 3)


def test_a_doubtful_place_is_called_by_its_label():
    game = read("Plot,lat,lon\n1,48.51,11.21\n2,48.52,11.22\n3,0,0\n", "csv")
    assert game.source.warnings[0].message.startswith("The fruit '3' is")


@pytest.mark.parametrize(
    ("crs", "other", "lines"),
    [
        ("EPSG:32632", "666000,5374000", [3]),
        ("EPSG:3857", "1250000,6190000", [3]),
        ("+proj=aeqd +lat_0=48 +lon_0=11 +datum=WGS84", "300,400", []),
    ],
)
def test_the_0_0_of_a_projection_is_doubted_if_it_is_far(crs, other, lines):
    warnings = read(f"x,y\n{other}\n0,0\n", "csv", crs=crs).source.warnings
    found = [(each.code, each.line) for each in warnings]
    assert found == [("doubtful-position", line) for line in lines]
