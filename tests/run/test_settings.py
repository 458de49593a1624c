import os
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import pacroute
from tests.support.batches import error_codes, game_text, pond_text, put, put_games, tree
from tests.support.command import SAMPLES

LAYERS = """
dwell = 1
return-home = true
allow = ["a", "b"]
optimize = true
effort = 2
[games."games/*"]
dwell = 2
allow = ["c"]
[games."games/park*"]
dwell = "1min"
time-limit = 5
[games."other/*"]
dwell = 99
"""


@pytest.fixture(autouse=True)
def games(cli):
    put_games("repo/games/park.csv", "repo/games/town.csv", "repo/top.csv")


def given(cli, *arguments):
    shown = cli("settings", *arguments, "--json").json["settings"]
    return {key: each["value"] for key, each in shown.items() if each["source"] != "default"}


def test_a_later_level_replaces_a_value_a_list_and_a_rival(cli):
    put("repo/pacroute.toml", LAYERS)
    common = {"return-home": True, "optimize": True, "json": True}
    assert given(cli, "repo/top.csv") == {**common, "dwell": 1, "allow": ["a", "b"], "effort": 2}
    park = {**common, "dwell": 60, "allow": ["c"]}
    assert given(cli, "repo/games/park.csv") == {**park, "time-limit": 5}
    assert given(cli, "repo/games/park.csv", "--effort=3", "--dwell=0") == {
        **park,
        "dwell": 0,
        "effort": 3,
    }
    assert given(cli, "repo/games/park.csv", "--no-optimize") == {**park, "optimize": False}


def test_settings_shows_each_source_in_lines_that_are_toml(cli):
    put("repo/pacroute.toml", LAYERS)
    out = cli("settings", "repo/games/park.csv", "--seed", 4).out
    sources = {line.split()[0]: line.partition(" # ")[2] for line in out.splitlines()}
    assert sources["dwell"] == 'repo/pacroute.toml [games."games/park*"]'
    assert (sources["return-home"], sources["seed"], sources["theme"]) == (
        "repo/pacroute.toml",
        "flag",
        "default",
    )
    assert tomllib.loads(out)["dwell"] == 60
    assert cli("settings", "repo/games/prak.csv").code == 1


def test_only_the_nearest_file_holds_unless_another_or_none_is_chosen(cli, monkeypatch):
    put("repo/pacroute.toml", "dwell = 1\nseed = 1")
    put("repo/games/pacroute.toml", "dwell = 2")
    put("other/mine.toml", 'dwell = 3\n[games."../repo/games/*"]\nseed = 3')
    assert given(cli, "repo/games/park.csv") == {"dwell": 2, "json": True}
    assert given(cli, "repo/games/park.csv", "--settings=other/mine.toml") == {
        "dwell": 3,
        "seed": 3,
        "json": True,
    }
    assert given(cli, "repo/games/park.csv", "--no-settings") == given(cli, "-") == {"json": True}
    assert cli("solve", "repo/top.csv", "--settings=gone.toml").code == 1
    assert cli("solve", "repo/top.csv", "--settings=other/mine.toml", "--no-settings").code == 2
    monkeypatch.chdir("repo/games")
    assert given(cli, "../top.csv") == {"dwell": 1, "seed": 1, "json": True}
    piped = cli("solve", "-", "--json", stdin=game_text().encode())
    assert piped.json == cli("solve", "park.csv", "--no-settings", "--dwell=2", "--json").json


def test_every_command_obeys_it_and_passes_over_what_is_not_its_own(cli):
    put("repo/pond.geojson", pond_text())
    put(
        "repo/pacroute.toml",
        'zones = "pond.geojson"\ndwell = 9\nsplit = true\nto = "gpx"\njson = true',
    )
    game, rules = "repo/top.csv", ["--no-settings", "--zones=repo/pond.geojson", "--dwell=9"]
    routes = cli("solve", game, "-o", "-").raw
    assert (
        routes
        == cli("solve", game, "-o", "-", *rules).raw
        != cli("solve", game, "-o-", "--no-settings").raw
    )
    Path("routes.csv").write_bytes(routes)
    assert cli("export", game, "routes.csv", "-o", "-").raw == routes
    assert (
        cli("check", game, "routes.csv").json["makespan_s"] == cli("solve", game).json["makespan_s"]
    )
    assert cli("check", game, "routes.csv", "--dwell=10").code == 1
    assert b"Polygon" in cli("convert", game, "-o-", "--to=geojson").raw


def test_solve_files_obeys_it_and_the_other_functions_do_not(cli):
    put("repo/pacroute.toml", 'to = ["csv"]\n[games."park.csv"]\ndwell = 9\nto = ["gpx", "csv"]')

    def makespans_s(**keywords):
        with ThreadPoolExecutor(1) as threads:
            report = pacroute.solve_files("repo/games", "out", executor=threads, **keywords)
        return [file["makespan_s"] for file in report["files"]]

    park, town = (pacroute.read_game(f"repo/games/{name}.csv") for name in ("park", "town"))
    plain_s = [pacroute.solve(game).summary()["makespan_s"] for game in (park, town)]
    assert makespans_s() == [pacroute.solve(park, dwell=9).summary()["makespan_s"], plain_s[1]]
    assert set(tree("out")) == {"park.gpx", "park.routes.csv", "town.routes.csv"}
    assert makespans_s(dwell=0) == makespans_s(no_settings=True) == plain_s
    added = makespans_s(pacmans=iter(["10,10,99,0"]))
    assert all(faster < plain for faster, plain in zip(added, plain_s, strict=True))


def test_a_named_file_is_no_game_and_a_missing_one_fails_only_its_games(cli):
    put("repo/games/crew.csv", "id,lat,lon,speed\nCy,10,10.001,3\n")
    put(
        "repo/pacroute.toml",
        '[games."town*"]\nteam = "games/crew.csv"\n[games."park*"]\nzones = "gone.kml"',
    )
    report = cli("batch", "repo", "--out-dir", "out", "--json").json
    assert (report["ok"], error_codes(report)) == (2, {"repo/games/park.csv": "no-file"})
    error = report["files"][0]["error"]
    assert (error["file"], error["line"]) == ("repo/pacroute.toml", 4)
    assert error["message"].startswith("zones names 'repo/gone.kml'.")
    checked = cli("check", "--games", "repo", "--json").json
    assert (checked["ok"], checked["files"][0]["errors"]) == (2, [error])


def test_a_file_that_might_never_end_is_not_read(cli):
    os.mkfifo("repo/crew.csv")
    put("repo/pacroute.toml", 'team = "crew.csv"')
    assert "no regular file" in cli("solve", "repo/top.csv").err


def test_a_table_warns_only_if_it_matches_no_game_at_all(cli):
    put("repo/pacroute.toml", '[games."games/park*"]\ndwell = 1\n[games."prak*"]\ndwell = 1')
    put("repo/games/prak.zones.kml", "")
    for command in (["batch", "--out-dir=out"], ["check", "--games"]):
        [warning] = cli(*command, "repo/top.csv", "--json").json["warnings"]
        assert (warning["code"], warning["file"], warning["line"]) == (
            "unused-table",
            "repo/pacroute.toml",
            3,
        )


def test_unused_zones_get_a_note_whose_advice_works(cli):
    put("repo/games/park.zones.geojson", pond_text())
    put("repo/pacroute.toml", "")
    result = cli("batch", "repo", "--out-dir", "out", "--strict")
    key, heading = 'zones = ["games/park.zones.geojson"]', '[games."games/park.csv"]'
    assert (result.code, result.err.count("\n")) == (0, 1)
    assert result.err.startswith("note: repo/games/park.csv: ")
    assert f"In 'repo/pacroute.toml', write {key} under {heading}" in result.err
    put("repo/pacroute.toml", f"{heading}\n{key}")
    assert cli("batch", "repo", "--out-dir", "out", "--strict").err == ""


def test_the_samples_batch_keeps_the_survey_out_of_the_lake(cli):
    game, zones = SAMPLES / "park_survey.csv", SAMPLES / "park_survey.zones.geojson"
    assert cli("batch", game, "--out-dir", "out", "--strict").err == ""
    assert (
        cli("check", game, "out/park_survey.routes.csv", "--no-settings", "--zones", zones).code
        == 0
    )
    cli("batch", game, "--out-dir", "out", "--no-settings")
    assert cli("check", game, "out/park_survey.routes.csv").code == 1


def test_every_way_in_agrees_on_a_folder_that_outer_settings_exclude(cli):
    put("repo/pacroute.toml", 'exclude = "games/**"')
    put("repo/games/pacroute.toml", "dwell = 5")
    for paths in (
        ["repo"],
        ["repo/**/*.csv"],
        ["--force-exclude", "repo/top.csv", "repo/games/park.csv"],
    ):
        report = cli("check", "--games", *paths, "--json").json
        assert [file["input"] for file in report["files"]] == ["repo/top.csv"]
    assert cli("settings", "repo/games/park.csv", "--json").json["excluded"]


def test_a_hook_passes_over_a_team_in_another_folder_and_checks_changed_settings(cli):
    put("repo/crew/team.csv", "id,lat,lon\nCy,10,10.001\n")
    put("repo/games/pacroute.toml", 'team = "../crew/team.csv"\nspeed = 3\nradius = 0')
    hook = ("check", "--games", "--force-exclude", "--")
    assert (
        cli(*hook, "repo/crew/team.csv", "repo/games/pacroute.toml").code
        == cli(*hook, "repo/crew/team.csv").code
        == 0
    )
    put("repo/games/pacroute.toml", "dwel = 1")
    assert "The nearest is dwell" in cli(*hook, "repo/games/pacroute.toml").err


def test_a_game_that_holds_its_team_already_does_not_get_it_twice(cli):
    put("crew.csv", "id,lat,lon,speed,radius\nCy,10,10.001,3,0\n")
    put("pacroute.toml", 'team = "crew.csv"\npacman = "Di=10,10.002,2,0"')
    cli("convert", "repo/top.csv", "-o", "again.geojson")
    again = cli("solve", "again.geojson", "--json").json
    assert (again["pacmans"], again) == (4, cli("solve", "repo/top.csv", "--json").json)
