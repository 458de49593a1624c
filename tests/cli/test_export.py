import csv
from pathlib import Path

import openpyxl
import pytest

from tests.support.batches import HEADER, put
from tests.support.command import SAMPLES

GAME = HEADER + "P,Ana,0,0,0,2,0\nP,=Bo,0,1,0,2,0\nF,007,0,0.001,0,1,\nF,b,0,0.002,0,1,\n"


@pytest.fixture(autouse=True)
def game_file(tmp_path):
    put(tmp_path / "game.csv", GAME)


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def visits(routes_path):
    return [(r["pacman_id"], r["fruit_id"]) for r in rows_of(routes_path) if r["event"] == "eat"]


def test_a_reordered_and_reassigned_list_becomes_valid_routes_in_its_order(cli):
    game = SAMPLES / "park_survey.csv"
    rules = "--zones", SAMPLES / "park_survey.zones.geojson", "--dwell=5", "--return-home"
    cli("solve", game, *rules, "--stops", "stops.csv")
    rows = rows_of("stops.csv")[::-1]
    for row in rows[::3]:
        row["pacman_id"] = rows[0]["pacman_id"]
    with open("stops.csv", "w", newline="") as stream:
        csv.writer(stream).writerows([rows[0], *(row.values() for row in rows)])
    assert cli("export", game, "stops.csv", *rules, "-o", "routes.csv").code == 0
    assert cli("check", game, "routes.csv", *rules, "--strict").code == 0
    wanted = [(row["pacman_id"], row["fruit_id"]) for row in rows]
    assert sorted(visits("routes.csv"), key=lambda v: v[0]) == sorted(wanted, key=lambda v: v[0])


@pytest.mark.parametrize(
    "saved",
    [
        b"pacman_id,fruit_id\n'=Bo,B\nana,007\n",
        b"Monday\r\n\r\nFruit ID;Pacman ID;stop\r\n b ;=Bo;9\r\n;;\r\n7;Ana;1\r\n;;Total\r\n",
        "pacman_id\tfruit_id\n=Bo\tb\nAna\t7.0\n".encode("utf-16"),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(cli, saved):
    assert cli("export", "game.csv", "-", "-o", "r.csv", "--strict", stdin=saved).code == 0
    assert visits("r.csv") == [("Ana", "007"), ("'=Bo", "b")]


def test_a_list_that_went_from_csv_into_a_workbook(cli):
    book = openpyxl.Workbook()
    for row in (["pacman_id", "fruit_id"], ["'=Bo", 7], ["'=Bo", "b"]):
        book.active.append(row)
    book.save("list.xlsx")
    cli("export", "game.csv", "list.xlsx", "-o", "r.csv")
    assert visits("r.csv") == [("'=Bo", "007"), ("'=Bo", "b")]


def test_a_number_that_two_ids_may_have_become_is_not_guessed(cli):
    put("game.csv", GAME.replace("F,b,", "F,07,"))
    result = cli("export", "game.csv", "-", "--partial", stdin=b"pacman_id,fruit_id\nAna,7\n")
    assert "has no fruit '7'" in result.err


@pytest.mark.parametrize(
    ("rows", "code", "file", "line"),
    [
        ("Ana,007\nCy,b\n", "unknown-pacman", "list.csv", 3),
        ("Ana,007\n,b\n", "unknown-pacman", "list.csv", 3),
        ("Ana,007\n\nAna,c\n", "unknown-fruit", "list.csv", 4),
        ("Ana,b\nAna,007\n=Bo,b\n", "eaten-twice", "list.csv", 4),
        ("Ana,007\n", "uneaten", "game.csv", 5),
    ],
)
def test_a_bad_list_is_one_message_with_its_line(cli, rows, code, file, line):
    put("list.csv", "pacman_id,fruit_id\n" + rows)
    result = cli("export", "game.csv", "list.csv", "-o", "a.kml", "--json")
    error = result.json["error"]
    assert (result.code, error["code"], error["file"], error["line"]) == (1, code, file, line)
    assert (len(result.err.splitlines()), Path("a.kml").exists()) == (1, False)


def test_partial_accepts_the_gap_and_is_no_warning(cli):
    listed = b"pacman_id,fruit_id\nAna,b\n"
    result = cli("export", "game.csv", "-", "--partial", "--strict", "-o", "r.csv", stdin=listed)
    assert (result.code, "Left out: 1" in result.out) == (0, True)
    assert [cli("check", "game.csv", "r.csv", *flag).code for flag in ([], ["--partial"])] == [1, 0]


def test_routes_are_held_to_the_rule_flags(cli):
    cli("solve", "game.csv", "-o", "r.csv")
    error = cli("export", "game.csv", "r.csv", "--return-home", "--json").json["error"]
    assert (error["code"], error["file"], error["line"]) == ("not-home", "r.csv", 4)


def test_no_input_is_overwritten_and_a_game_is_no_plan(cli):
    cli("solve", "game.csv", "--stops", "list.csv")
    again = cli("export", "game.csv", "list.csv", "--stops", "list.csv", "--json")
    assert again.json["error"]["code"] == "overwrites-input"
    assert cli("export", "game.csv", "game.csv", "--json").json["error"]["code"] == "not-routes"


FOREIGN = (
    "pacman_id,color,time,elapsed_s,lat,lon,event,fruit_id\n"
    "Ana,Red,2030-06-01 09:00,0,0,0,start,\n"
    "Ana,,,600,0,0.001,eat,007\n"
    "Ana,,,900,0,0.001,leave,007\n"
    "Ana,,,999,0,0,home,\n"
)


def test_another_programs_routes_keep_their_local_time_colour_and_waits(cli):
    put("r.csv", FOREIGN)
    flags = "--partial", "--time-zone=Asia/Tokyo", "--stops=s.csv", "-o", "a.kml", "--json"
    summary = cli("export", "game.csv", "r.csv", *flags).json
    assert [(r["color"], r["time_s"]) for r in summary["routes"]] == [
        ("#ff0000", 999),
        ("#1ec3ff", 0),
    ]
    [stop] = rows_of("s.csv")
    assert (stop["arrive"], stop["leave"]) == ("2030-06-01 09:10:00", "2030-06-01 09:15:00")
    kml = Path("a.kml").read_text()
    assert "09:10:00 JST" in kml
    assert "Return home" not in kml


@pytest.mark.parametrize(
    ("routes", "code", "line"),
    [
        (FOREIGN + "=Bo,,2030-06-01 13:00,0,0,1,start,\n", "wrong-start", 6),
        (FOREIGN.replace("elapsed_s", "seconds"), "not-routes", 1),
    ],
)
def test_times_that_cannot_be_kept_are_refused(cli, routes, code, line):
    put("r.csv", routes)
    error = cli("export", "game.csv", "r.csv", "--partial", "--json").json["error"]
    assert (error["code"], error["file"], error["line"]) == (code, "r.csv", line)
