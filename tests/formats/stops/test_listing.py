import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest

import pacroute
from pacroute import Fruit
from pacroute.formats.stops import holds_stops
from tests.support.batches import put, put_games, tree
from tests.support.games import reference_distance
from tests.support.maps import AWKWARD_TEXT, LAKE, survey, survey_plan, written

OWN = "pacman_id,trip,stop,fruit_id,name,arrive,leave,elapsed_s,leg_m,lat,lon"


def rows_of(plan):
    return list(csv.DictReader(io.StringIO(written(plan, "stops").decode(), newline="")))


def test_a_row_for_each_visit_with_the_fruits_own_place_and_the_users_columns():
    oak, elm, mast = rows = rows_of(survey_plan(start_time="2030-06-01T09:00+02:00"))
    assert list(oak) == [*OWN.split(","), "note", "time"]
    assert [(r["pacman_id"], r["trip"], r["stop"], r["fruit_id"]) for r in rows] == [
        ("Ana", "1", "1", "Oak"),
        ("Ana", "1", "2", "Elm"),
        ("Ben", "1", "1", "Mast"),
    ]
    assert (oak["lat"], oak["lon"], oak["note"]) == ("48.501", "11.2", AWKWARD_TEXT)
    # Elm is 556.0 m north of Ana, who walks at 1.4 m/s, stops 1 m short, and stays 30 s.
    assert (elm["arrive"], elm["leave"]) == ("2030-06-01 09:06:36", "2030-06-01 09:07:06")
    game = survey()
    flown_m = reference_distance(game.pacmans[1], game.fruits[1])
    assert float(mast["leg_m"]) == pytest.approx(flown_m, abs=0.001)
    assert float(mast["elapsed_s"]) == pytest.approx(flown_m / 2, abs=0.001)


def test_a_leg_counts_its_detour():
    straight, round_lake = (rows_of(survey_plan(*zones))[1] for zones in ((), (LAKE,)))
    assert float(straight["leg_m"]) == pytest.approx(444.8, abs=0.1)
    assert float(round_lake["leg_m"]) > 480


def test_a_taken_name_gets_an_underscore_and_no_cell_is_a_formula():
    extra = {"Name": "@home", "event": "fair", "Leg m": "3", "name_": "x"}
    game = replace(survey(), fruits=[Fruit(id="=1+1", lat=48.5, lon=11.2, extra=extra)])
    [row] = rows_of(pacroute.solve(game))
    assert list(row)[11:] == ["Name_", "event_", "Leg m_", "name__"]
    assert (row["fruit_id"], row["name"], row["arrive"]) == ("'=1+1", "'@home", "0:00:00")


def test_a_batch_writes_the_commands_list(cli):
    put_games("in/a.csv")
    assert cli("batch", "in", "--out-dir", "out", "--to", "stops,csv").code == 0
    cli("solve", "in/a.csv", "--stops", "list.csv")
    assert set(tree("out")) == {"a.stops.csv", "a.routes.csv"}
    assert Path("out/a.stops.csv").read_bytes() == Path("list.csv").read_bytes()


def test_a_scan_knows_a_list_by_its_header_not_its_name(cli):
    put_games("in/bus.stops.csv")
    cli("solve", "in/bus.stops.csv", "--stops", "in/monday.csv", "-o", "in/plan.xlsx")
    cli("solve", "in/bus.stops.csv", "--stops", "in/tuesday.xlsx")
    report = cli("batch", "in", "--out-dir", "out", "--json").json
    assert [file["input"] for file in report["files"]] == ["in/bus.stops.csv"]


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (OWN.replace(",", ";"), True),
        ("Pacman ID,Fruit ID", True),
        ("Type,id,Lat,Lon," + OWN, False),
        ("name,lat,lon,stop,trip", False),
    ],
)
def test_a_list_is_known_after_editing(tmp_path, header, expected):
    put(tmp_path / "a.csv", header + "\n")
    assert holds_stops(str(tmp_path / "a.csv")) is expected


def test_a_list_is_a_csv_or_a_workbook(cli):
    put_games("a.csv")
    result = cli("solve", "a.csv", "--stops", "stops.kml", "-o", "a.kml")
    assert (result.code, Path("a.kml").exists()) == (2, False)


def test_a_list_that_could_not_be_read_back_is_refused():
    place = {"lat": 1, "lon": 2}
    fruit = Fruit(**place, label="Oak", extra={"note": "x" * 1_000_001})
    game = pacroute.Game(pacmans=[pacroute.Pacman(**place, speed=1)], fruits=[fruit])
    with pytest.raises(pacroute.PacrouteError, match="'Oak' has more than 1,000,000"):
        written(pacroute.solve(game), "stops")
