"""The files of missions: their names, and what becomes of those of an earlier plan."""

import io
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZipFile

import pytest

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteWarning
from pacroute.run.saving import render
from pacroute.settings.table import WriteOptions
from tests.support.batches import put, tree
from tests.support.missions import load_mission

RULES = "--fly-at", 30, "--trips", "any", "--capacity", 1
pytestmark = pytest.mark.usefixtures("cli")


def put_game(path, trips):
    """Under RULES, each fruit takes a trip."""
    fruits = "".join(f"F,f{index},32.00{index + 1},35,,,1\n" for index in range(trips))
    put(path, f"Type,id,Lat,Lon,Speed,Radius,rule:load\nP,A,32,35,8,0,\n{fruits}")


def plan_of(trips_by_id):
    orders = {name: [[f"{name}{n}"] for n in range(trips)] for name, trips in trips_by_id.items()}
    game = Game(
        pacmans=[Pacman(id=name, lat=32, lon=35, speed=8) for name in orders],
        fruits=[Fruit(id=name, lat=32.001, lon=35) for own in orders.values() for (name,) in own],
    )
    return pacroute.plan_from_orders(game, orders, trips="any", fly_at=30)


def stale(report):
    problems = report["warnings"] + report.get("errors", [])
    return sorted(each["file"] for each in problems if each["code"] == "stale-output")


def test_names_are_safe_and_distinct_and_sort_by_trip():
    plan = plan_of({"X-1": 1, "x_1": 1, "idle": 0, "../up": 11, "many": 100})
    paths = pacroute.write(plan, "day.plan")
    assert paths[:3] == ["day-X_1-01.plan", "day-x_1_2-01.plan", "day-up-01.plan"]
    assert paths[2:13] == sorted(paths[2:13])
    assert paths[13:] == [f"day-many-{trip:03}.plan" for trip in range(1, 101)]
    assert sorted(paths) == sorted(os.listdir())
    assert pacroute.write(plan, "day.plan", split=True) == paths


@pytest.mark.parametrize("ending", ["plan", "waypoints"])
def test_only_the_missions_of_an_earlier_plan_are_stale(ending, cli):
    def solve(trips, name="day", *flags):
        put_game("game.csv", trips)
        return cli("solve", "game.csv", "-o", f"{name}.{ending}", "--json", *RULES, *flags)

    assert stale(solve(3).json) == stale(solve(3, "day-2").json) == []
    put(f"day-notes-01.{ending}", "notes")
    Path(f"day-best.{ending}").write_bytes(Path(f"day-A-01.{ending}").read_bytes())
    before = tree(".")
    assert stale(solve(3).json) == []
    assert tree(".") == before
    assert stale(solve(1).json) == [f"day-A-02.{ending}", f"day-A-03.{ending}"]
    assert solve(1, "day", "--strict").code == 1
    assert tree(".").keys() == before.keys()


def test_the_library_and_export_warn_too(cli):
    pacroute.write(plan_of({"A": 2}), "day.plan")
    with pytest.warns(PacrouteWarning, match="day-A-02.plan"):
        pacroute.write(plan_of({"A": 1}), "day.plan")
    put_game("game.csv", 1)
    cli("solve", "game.csv", "-o", "r.csv", "-o", "solved.plan", *RULES)
    exported = cli("export", "game.csv", "r.csv", "-o", "day.plan", "--json", *RULES)
    assert stale(exported.json) == ["day-A-02.plan"]
    assert Path("day-A-01.plan").read_bytes() == Path("solved-A-01.plan").read_bytes()


def test_all_are_written_or_none(cli):
    put_game("game.csv", 3)
    os.mkdir("day-A-03.plan")
    assert cli("solve", "game.csv", "-o", "day.kml", "-o", "day.plan", *RULES).code == 1
    assert list(tree(".")) == ["game.csv"]


def test_a_pipe_takes_one_mission(cli):
    put_game("game.csv", 1)
    piped = cli("solve", "game.csv", "-o", "-", "--to", "waypoints", "-o", "day.waypoints", *RULES)
    assert piped.raw == Path("day-A-01.waypoints").read_bytes()
    put_game("game.csv", 2)
    piped = cli("solve", "game.csv", "-o", "-", "--to", "plan", *RULES)
    assert (piped.code, piped.raw, "has 2 missions" in piped.err) == (2, b"", True)


def test_a_download_holds_them_all():
    plan = plan_of({"A": 2, "B": 1})
    pacroute.write(plan, "game.plan")
    with ZipFile(io.BytesIO(render(plan, "plan", WriteOptions()))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == tree(".")


def batch(**flags):
    with ThreadPoolExecutor(1) as executor:
        return pacroute.solve_files(
            ["in"], out_dir="out", to=["plan", "waypoints"], executor=executor, **flags
        )


@pytest.mark.filterwarnings("ignore::pacroute.PacrouteWarning")
def test_a_batch_checks_and_prunes_missions():
    put("in/pacroute.toml", 'fly-at = 30\ntrips = "any"\ncapacity = 1\n')
    put_game("in/a.csv", 2)
    put_game("in/a-A.csv", 1)
    put("in/old.plan", "{}")
    put("in/old.waypoints", "QGC WPL 110\n")
    report = batch(incremental=True)
    assert (report["ok"], report["failed"], stale(report)) == (2, 0, [])
    assert all(load_mission(path).items for file in report["files"] for path in file["outputs"])
    assert all(file["unchanged"] for file in batch(incremental=True)["files"])
    assert batch(check=True)["errors"] == []
    assert stale(batch(exclude=["a.csv"])) == []

    put_game("in/a.csv", 1)
    second = ["out/a-A-02.plan", "out/a-A-02.waypoints"]
    assert [error["file"] for error in batch(check=True)["errors"]] == second
    assert batch(incremental=True, prune=True)["pruned"] == second

    put("in/a.csv", "nothing")
    assert {"'in/a.csv' now fails" in each["message"] for each in batch()["warnings"]} == {True}
    put_game("in/a.csv", 0)
    assert batch(prune=True)["pruned"] == ["out/a-A-01.plan", "out/a-A-01.waypoints"]
