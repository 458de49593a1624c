from concurrent.futures import ThreadPoolExecutor

import pytest

import pacroute
from pacroute import GameToCSV, PacrouteError
from tests.support.batches import put, tree
from tests.support.tables import ONE_PACMAN


def test_the_keywords_are_those_of_read_game_solve_and_write(tmp_path):
    put(game := tmp_path / "places.csv", "Site,N,E\nOak,10.001,10\nElm,10,10.002\n")
    columns = {"id": "Site", "lat": "N", "lon": "E"}
    reading = {"pacmans": ["Ana=10,10"], "speed": 2, "radius": 1, "columns": columns}
    solving = {"dwell": 4, "start_time": "2030-01-01"}
    plan = pacroute.solve(pacroute.read_game(game, **reading), **solving)
    (tmp_path / "solo").mkdir()
    pacroute.write(plan, tmp_path / "solo/places.gpx", split=True)
    with ThreadPoolExecutor() as threads:
        options = {"to": ["gpx"], "executor": threads, "split": True, **reading, **solving}
        report = pacroute.solve_files(game, tmp_path / "out", **options)
        assert threads.submit(int).result() == 0, "the executor stays open"
    assert report["files"][0]["makespan_s"] == plan.summary()["makespan_s"]
    assert tree(tmp_path / "out") == tree(tmp_path / "solo")


def test_a_workers_warnings_reach_the_caller_and_nothing_is_printed(tmp_path, capfd):
    put(tmp_path / "in/a.csv", "Type,Lat,Lon,Speed,Radius\nP,10,10,1,1\n")
    with pytest.warns(pacroute.PacrouteWarning, match=r"a\.csv: The game has no fruit"):
        pacroute.solve_files(tmp_path / "in", tmp_path / "out")
    assert capfd.readouterr() == ("", "")


def test_an_unknown_keyword_is_refused(tmp_path):
    with pytest.raises(TypeError, match="unexpected keyword argument 'optimise'"):
        pacroute.solve_files(tmp_path, tmp_path, optimise=True)


def test_a_game_may_replace_its_file_but_its_routes_may_not(tmp_path):
    path = tmp_path / "game.csv"
    path.write_text(ONE_PACMAN + "F,Mill,48.6,11.2\n")
    game = pacroute.read_game(path)
    with pytest.raises(PacrouteError, match="never overwritten"):
        GameToCSV(pacroute.solve(game)).write(path)
    with pytest.raises(PacrouteError, match="never overwritten"):
        pacroute.write(pacroute.solve(game), path)
    assert pacroute.read_game(path) == game
    GameToCSV(game).write(path)
    assert path.read_text() == GameToCSV(game).to_string()


@pytest.mark.parametrize("exporter", [pacroute.Game2KML, pacroute.GameToCSV])
def test_an_exporter_warns_of_another_format_s_extension(tmp_path, exporter):
    exporter(pacroute.Game()).write(tmp_path / "a.txt")
    with pytest.warns(pacroute.PacrouteWarning, match="For GPX, use pacroute.write") as caught:
        exporter(pacroute.Game()).write(tmp_path / "a.gpx")
    assert caught[0].filename == __file__
