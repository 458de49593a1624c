from pathlib import Path

import pytest

import pacroute
from tests.support.batches import BAD_GAME, HEADER, put, put_games, tree
from tests.support.games import HARD_GAMES

GAME = HEADER + "P,Ana,0,0,0,2,0\nF,a,0,0.001,0,1,\nF,b,0,0.002,0,1,\n"
BOX = "B,shed,-0.001,0.0014,0,0.001,0.0016,0,1\n"
# On the equator, 0.001° is 111.3195 m.
ROUTES = (
    "pacman_id,elapsed_s,lat,lon,event,fruit_id\n"
    "Ana,0,0,0,start,\nAna,55.66,0,0.001,eat,a\nAna,111.32,0,0.002,eat,b\n"
)


@pytest.fixture(autouse=True)
def files(tmp_path):
    put(tmp_path / "game.csv", GAME)
    put(tmp_path / "routes.csv", ROUTES)


def places(result):
    assert result.code == 1
    return [(error["code"], error["file"], error["line"]) for error in result.json["errors"]]


def test_a_valid_game_and_routes_from_elsewhere_pass(cli):
    assert cli("check", "game.csv") == (0, b"The game is valid: 1 Pacman, 2 fruits.\n", "")
    piped = cli("check", "game.csv", "-", stdin=ROUTES.encode())
    assert piped == (0, b"The routes solve the game in 111.320 s.\n", "")
    assert cli("check", "game.csv", "routes.csv", "--json").json == {
        "pacmans": 1,
        "fruits": 2,
        "makespan_s": 111.32,
        "errors": [],
        "warnings": [],
    }


def test_every_bad_row_is_listed_at_once(cli):
    put("game.csv", GAME + "F,c,95,200,0,1,\nP,Bo,0,0,0,fast,0\n")
    assert places(cli("check", "game.csv", "--json")) == [
        ("out-of-range", "game.csv", 5),
        ("out-of-range", "game.csv", 5),
        ("not-a-number", "game.csv", 6),
    ]
    result = cli("check", "game.csv")
    assert (result.out, len(result.err.splitlines())) == ("Not valid: 3 errors.\n", 3)


def test_everything_inside_a_zone_is_listed_at_once(cli):
    put("game.csv", GAME + BOX + "F,c,0,0.0015,0,1,\nF,d,0.0001,0.0015,0,1,\nP,Bo,0,0.0015,0,1,0\n")
    assert sorted(line for _, _, line in places(cli("check", "game.csv", "--json"))) == [6, 7, 8]


def test_a_missing_file_and_a_game_with_no_pacman_are_errors(cli):
    assert places(cli("check", "game.csv", "no.csv", "--json")) == [("no-file", "no.csv", None)]
    put("game.csv", HEADER + "F,a,0,0,0,1,\n")
    assert places(cli("check", "game.csv", "--json")) == [("no-pacman", "game.csv", None)]


def test_strict_lists_every_warning_as_an_error(cli):
    put("game.csv", GAME + "F,a,0,0,0,1,\nG,0,0,0,0,1,1\n")
    assert cli("check", "game.csv").out == "The game is valid: 1 Pacman, 3 fruits; 2 warnings.\n"
    assert len(places(cli("check", "game.csv", "--strict", "--json"))) == 2
    assert len(places(cli("check", "game.csv", "--strict", "--allow=repeated-id", "--json"))) == 1


def test_every_broken_rule_is_listed_with_its_line(cli):
    put("game.csv", GAME + "F,c,0,0.003,0,1,\n" + BOX)
    put("routes.csv", ROUTES.replace("111.32", "100"))
    result = cli("check", "game.csv", "routes.csv", "--dwell", 1, "--return-home", "--json")
    assert places(result) == [
        ("too-fast", "routes.csv", 4),
        ("short-dwell", "routes.csv", 3),
        ("enters-zone", "routes.csv", 4),
        ("not-home", "routes.csv", 4),
        ("uneaten", "game.csv", 5),
    ]


def test_a_wrong_distance_column_is_only_a_warning(cli):
    cli("solve", "game.csv", "-o", "routes.csv")
    put("routes.csv", Path("routes.csv").read_text().replace("222.639", "200"))
    result = cli("check", "game.csv", "routes.csv", "--json")
    assert (result.code, [w["code"] for w in result.json["warnings"]]) == (0, ["wrong-distance"])


@pytest.mark.parametrize("name", [*HARD_GAMES, "zoned"])
def test_what_solve_writes_passes_despite_its_rounding(cli, name):
    if name == "zoned":
        put("game.csv", GAME + BOX)
    else:
        pacroute.write(HARD_GAMES[name], "game.csv")
    rules = ("--return-home", "--dwell", 0.0015, "--clearance", 3, "--json")
    solved = cli("solve", "game.csv", "-o", "routes.csv", *rules).json
    checked = cli("check", "game.csv", "routes.csv", *rules).json
    assert (checked["errors"], checked["warnings"]) == ([], [])
    assert checked["makespan_s"] == pytest.approx(solved["makespan_s"], abs=0.0011)


def test_both_files_cannot_come_from_standard_input(cli):
    assert cli("check", "-", "-").code == 2


@pytest.mark.parametrize(
    ("boxes", "fault"),
    [
        ("B,far,1,1,0,2,2,0,1\n" + BOX, "enters zone 'shed' (game.csv, line 6) on"),
        ("B,late,-1,0.0017,0,1,0.0018,0,1\n" + BOX, "enters zone 'shed' (game.csv, line 6) on"),
        (
            "B,far,1,1,0,2,2,0,1\nB,n,0,0.0014,0,1,0.0015,0,1\nB,s,-1,0.0015,0,0,0.0016,0,1\n",
            "enters zone 'n' (game.csv, line 6) on",
        ),
    ],
)
def test_the_first_zone_on_a_leg_is_named(cli, boxes, fault):
    put("game.csv", GAME + boxes)
    assert fault in cli("check", "game.csv", "routes.csv").err


def test_the_zone_that_a_fruit_is_eaten_through_is_named(cli):
    put("game.csv", GAME.replace("0,2,0\n", "0,2,150\n") + BOX)
    put("routes.csv", ROUTES.replace("0,0.002,eat", "0,0.001,eat"))
    assert (
        "'b' through zone 'shed' (game.csv, line 5)." in cli("check", "game.csv", "routes.csv").err
    )


def test_many_games_are_each_checked_under_their_own_settings(cli):
    put_games("in/a.csv", "in/drafts/c.csv")
    put("in/b.csv", BAD_GAME + "F,1,10,200,0,1,\n")
    put("in/pins.csv", "lat,lon\n10,10\n")
    put("in/pacroute.toml", 'exclude = "drafts"\n[games."pins*"]\npacman = "10,10.001,1,0"')
    cli("batch", "in/a.csv", "--out-dir", "in/out", "--to", "kml,csv,stops,geojson,gpx")
    before, result = tree("in"), cli("check", "--games", "in", "gone.csv")
    assert result.out.splitlines() == [
        "failed  gone.csv: 1 error",
        "ok      in/a.csv: 2 Pacmans, 4 fruits",
        "failed  in/b.csv: 2 errors",
        "ok      in/pins.csv: 1 Pacman, 1 fruit",
        "4 games: 2 ok, 2 failed",
    ]
    assert (result.code, tree("in")) == (1, before)
    assert result.err == cli("check", "gone.csv").err + cli("check", "in/b.csv").err
    [entry] = cli("check", "--games", "in/b.csv", "--json").json["files"]
    assert entry == {"input": "in/b.csv", **cli("check", "in/b.csv", "--json").json}


def test_force_exclude_passes_over_named_files_that_a_scan_would(cli):
    names = [
        "drafts/a.csv",
        "old/a.csv",
        ".hidden/a.csv",
        "~$a.csv",
        "a.zones.kml",
        "a.routes.csv",
        "crew.csv",
        "notes.txt",
    ]
    for name in [*names, "package.json"]:
        put(name, BAD_GAME)
    put("pacroute.toml", 'exclude = ["drafts", "old/**"]\n[games."b.csv"]\nteam = "crew.csv"')
    put("old/pacroute.toml", "not even TOML")
    put_games("a.csv", "b.csv")
    cli("solve", "a.csv", "-o", "plan.kml", "-o", "plan.csv", "--stops", "stops.csv")
    names += ["package.json", "plan.kml", "plan.csv", "stops.csv"]
    result = cli("check", "--games", "--force-exclude", *names)
    assert (result.code, result.out, result.err) == (0, "0 games: 0 ok, 0 failed\n", "")
    assert cli("check", "--games", "drafts/a.csv", "plan.kml", "--json").json["failed"] == 2


@pytest.mark.parametrize(
    ("others", "code"), [(["b.csv"], 1), (["b.kml"], 1), (["b.csv", "c.csv"], 2)]
)
def test_a_second_game_is_not_taken_for_routes_without_a_word(cli, others, code):
    put_games("a.csv", "b.csv")
    cli("convert", "b.csv", "-o", "b.kml")
    result = cli("check", "a.csv", *others)
    assert (result.code, "To check several games, add --games." in result.err) == (code, True)
