"""The columns of rules: what claims them, what their cells mean, and that formats keep them."""

import json
import math
from datetime import UTC, date, datetime, time, timedelta, timezone
from io import BytesIO

import openpyxl
import pytest

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError
from tests.support.games import RULED_GAME
from tests.support.programs import run_program
from tests.support.tables import read, read_warned, refusal


def table(header, pacman="", fruit=""):
    rows = f"P,Van,48.5,11.2,5,0,{pacman}\nF,Oak,48.51,11.2,,,{fruit}\n"
    return f"Type,id,Lat,Lon,Speed,Radius,{header}\n{rows}"


def rules_in(game):
    return game.pacmans[0].rules | game.fruits[0].rules


@pytest.mark.parametrize("extension", ["csv", "tsv", "xlsx", "geojson", "kml", "kmz", "gpx"])
def test_every_format_keeps_every_rule(tmp_path, extension):
    pacroute.write(RULED_GAME, path := tmp_path / f"game.{extension}")
    assert pacroute.read_game(path) == RULED_GAME


@pytest.mark.parametrize(("extension", "layer"), [("geojson", ()), ("gpx", ("waypoints",))])
def test_rules_come_through_gdal(tmp_path, extension, layer):
    pacroute.write(RULED_GAME, path := tmp_path / f"game.{extension}")
    run_program("ogr2ogr", copy := tmp_path / "copy.geojson", path, *layer)
    found, wanted = (
        (*game.pacmans, *game.fruits) for game in (pacroute.read_game(copy), RULED_GAME)
    )
    assert [each.rules for each in found] == [each.rules for each in wanted]


def test_the_geo_interface_keeps_every_rule():
    assert read(json.dumps(RULED_GAME.__geo_interface__), "game.geojson") == RULED_GAME


@pytest.mark.parametrize("word", ["NA", "-", "[1]", "=a", "a, b", "007"])
def test_a_need_that_looks_like_something_else_reads_back(tmp_path, word):
    game = Game(fruits=[Fruit(lat=48.5, lon=11.2, needs=word, extra={"rule:load": "mine"})])
    pacroute.write(game, path := tmp_path / "game.csv")
    assert pacroute.read_game(path) == game


@pytest.mark.parametrize(
    ("header", "cell", "rule", "value"),
    [
        ("RULE: Max Time", "1h 30min", "max_time", 5400),
        ("rule:max_time (min)", "25", "max_time", 1500),
        ("rule:max_time (min)", "2h", "max_time", 7200),
        ("rule:max-time [h]", '"1,5"', "max_time", 5400),
        ("rule:max_time (h:mm)", "1:30", "max_time", 5400),
        ("rule:turnaround_min", "5", "turnaround", 300),
        ("rule:every", "24:00:00", "every", 86400),
        ("rule:trips", "Any", "trips", math.inf),
        ("rule:trips", "3.0", "trips", 3),
        ("rule:capacity (kg)", "0", "capacity", 0),
        ("rule:skills", " soil ; water;;soil", "skills", ("soil", "water")),
        ("rule:skills", '"[""soil"", ""water""]"', "skills", ("soil", "water")),
        ("rule:start (hhmm)", "930", "start", time(9, 30)),
        ("rule:start (min)", "90", "start", 5400),
        ("rule:start", "9h", "start", 32400),
        ("rule:start", "9:30", "start", time(9, 30)),
        ("rule:start", "01:30:00", "start", time(1, 30)),
        ("rule:start", "9:30\u202fPM", "start", time(21, 30)),
        ("rule:start", "12 a.m.", "start", time(0)),
        ("rule:start", "2030-06-01", "start", date(2030, 6, 1)),
        ("rule:start", "2030-06-01 24:00", "start", datetime(2030, 6, 2)),
        ("rule:start", "01.06.2030 09:30", "start", datetime(2030, 6, 1, 9, 30)),
        ("rule:start", "6/13/2030 9:30 PM", "start", datetime(2030, 6, 13, 21, 30)),
        ("rule:start", "01-Jun-2030", "start", date(2030, 6, 1)),
        ("rule:start", '"Sept 2, 2030, 9:30 PM"', "start", datetime(2030, 9, 2, 21, 30)),
        ("rule:start", "46800", "start", 46800),
        ("rule:start", "13/06/2030 09:30", "start", datetime(2030, 6, 13, 9, 30)),
        ("rule:start", "2030/06/01 09:30:00-02", "start", datetime(2030, 6, 1, 11, 30, tzinfo=UTC)),
    ],
)
def test_a_cell_as_people_type_it(header, cell, rule, value):
    assert rules_in(read(table(header, cell, "NA"))) == {rule: value}


def test_an_end_is_a_coordinate_like_any_other_and_no_position():
    game = read(table("rule:end_latitude,rule:end_lng", "48°30' N,11.25 W", ","))
    assert rules_in(game) == {"end_lat": 48.5, "end_lon": -11.25}
    assert game.pacmans[0].lon == 11.2


def test_other_names_are_the_users_own_until_they_are_chosen():
    content = table("capacity,rule_load,Due (h)", "7,,", ",3,2")
    assert rules_in(game := read(content)) == {}
    assert game.fruits[0].extra == {"rule_load": "3", "Due (h)": "2"}
    game = read(content, columns={"capacity": "capacity", "load": "rule_load", "latest": "Due (h)"})
    assert rules_in(game) == {"capacity": 7, "load": 3, "latest": 7200}
    assert not game.fruits[0].extra


def test_a_minimum_is_not_taken_for_minutes():
    columns = {"earliest": "tw_min", "latest": "tw_max"}
    assert refusal(table("tw_min,tw_max", ",", "1,900"), columns=columns).code == "unknown-unit"


def test_a_row_of_units_holds_for_rules_and_a_box_may_stand_under_them():
    header, rows = table("rule:max_time,rule:load,rule:every (h)", "25,,1", ",2,").split("\n", 1)
    content = f"{header}\n,,deg,deg,m/s,m,min,kg,h\n{rows}B,Pond,48.6,11.3,0,48.7,11.4,0,1\n"
    assert rules_in(read(content)) == {"max_time": 1500, "load": 2, "every": 3600}


@pytest.mark.parametrize(
    ("header", "pacman", "fruit", "code", "line", "says"),
    [
        ("rule:capcity", "1", "", "unknown-rule", 1, "rule:capacity"),
        ("rule:dwell", "", "1", "unknown-rule", 1, "Take rule: off"),
        ("rule:every (weeks)", "1", "", "unknown-unit", 2, "seconds"),
        ("rule:capacity (t),rule:load (kg)", "1,", ",1", "unknown-unit", 1, "the same"),
        ("rule:load,Rule: load", ",", "1,2", "ambiguous-column", 3, "Delete one"),
        ("rule:load", "1", "", "misplaced-rule", 2, "a fruit's row"),
        ("rule:skills", "", "soil", "misplaced-rule", 3, "a Pacman's row"),
        ("rule:end_lat", "48.5", "", "missing-value", 2, "no end_lon"),
        ("rule:end_lat,rule:end_lon", "98,11", ",", "out-of-range", 2, "-90 to 90"),
        ("rule:earliest,rule:latest", ",", "2h,90min", "bad-window", 3, "Swap"),
        ("rule:earliest,rule:latest", ",", "22:00,06:00", "bad-window", 3, "its date"),
        ("rule:earliest,rule:latest", ",", "2030-06-02 08:00,2030-06-01", "bad-window", 3, "Swap"),
        ("rule:max_time", "1:30", "", "ambiguous-number", 2, "1h 30min"),
        ("rule:max_time (h:mm)", "8", "", "ambiguous-number", 2, "1:30"),
        ("rule:max_time", "0", "", "out-of-range", 2, "above 0"),
        ("rule:max_time", "25 m", "", "not-a-number", 2, "seconds"),
        ("rule:trips", "1.5", "", "out-of-range", 2, "whole"),
        ("rule:load", "", "-1", "out-of-range", 3, "from 0"),
        ("rule:skills", '"soil, water"', "", "bad-skill", 2, ";"),
        ("rule:latest", "", "01/06/2030 09:30", "bad-time", 3, "YYYY-MM-DD"),
        ("rule:latest", "", "13/06/30 09:30", "bad-time", 3, "YYYY-MM-DD"),
        ("rule:latest", "", "09:00-10:00", "bad-time", 3, "one time"),
        ("rule:latest", "", "2030-06-01 09:00-10:00", "bad-time", 3, "second time"),
        ("rule:latest", "", "1900-01-01 09:30", "bad-time", 3, "date off"),
        ("rule:latest", "", "25:00", "bad-time", 3, "09:30"),
        ("rule:latest", "", "13:00 PM", "bad-time", 3, "09:30"),
    ],
)
def test_a_fault_is_one_message_with_its_row_and_remedy(header, pacman, fruit, code, line, says):
    error = refusal(table(header, pacman, fruit))
    assert (error.code, error.line) == (code, line)
    assert says in error.message
    assert "more faults" not in error.message


@pytest.mark.parametrize("cell", ["9.30", "0930", "0.395833", "47635.3958", "47635"])
def test_seconds_that_look_like_a_time_of_day_get_a_warning(cell):
    _, codes = read_warned(table("rule:latest", fruit=cell))
    assert codes == ["doubtful-time"]


def workbook_with(header, value, number_format):
    book = openpyxl.Workbook()
    book.active.append(["Type", "Lat", "Lon", "Speed", "Radius", header])
    book.active.append(["P", 48.5, 11.2, 5, 0])
    book.active.append(["F", 48.51, 11.2])
    cell = book.active.cell(3 if header == "rule:latest" else 2, 6, value)
    cell.number_format = number_format
    book.save(stream := BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("rule", "number", "number_format", "value"),
    [
        ("latest", 9.5 / 24, "h:mm", time(9, 30)),
        ("latest", 21.5 / 24, "h:mm AM/PM", time(21, 30)),
        ("latest", 9.5 / 24, "[h]:mm:ss", time(9, 30)),
        ("latest", 1, "h:mm", time.max),
        ("latest", 47635, "dd/mm/yyyy", date(2030, 6, 1)),
        ("latest", 47635, "dd/mm/yyyy hh:mm", datetime(2030, 6, 1)),
        ("latest", 47635.5, "m/d/yy h:mm", datetime(2030, 6, 1, 12)),
        ("latest", 90, '0 "min"', 5400),
        ("max_time", 1.5 / 24, "[h]:mm", 5400),
        ("max_time", 25 / 1440, "mm:ss", 1500),
        ("every", 1, "h:mm:ss", 86400),
    ],
)
def test_a_workbooks_cell_means_what_it_shows(rule, number, number_format, value):
    game = read(workbook_with(f"rule:{rule}", number, number_format), "game.xlsx")
    assert rules_in(game) == {rule: value}


def test_a_duration_that_a_spreadsheet_took_for_hours_is_as_ambiguous_as_its_text():
    content = workbook_with("rule:max_time", 20 / 24, "h:mm")
    assert refusal(content, "game.xlsx").code == "ambiguous-number"


@pytest.mark.parametrize(
    ("rule", "given", "value"),
    [
        ("latest", timedelta(minutes=90), 5400),
        ("latest", "90min", 5400),
        ("latest", time(9, 30), time(9, 30)),
        ("latest", datetime(2030, 6, 1), datetime(2030, 6, 1)),
        ("latest", *[datetime(2030, 6, 1, 9, tzinfo=timezone(timedelta(hours=-5)))] * 2),
        ("latest", math.nan, None),
        ("load", "", None),
        ("needs", ["soil", 7], ("soil", "7")),
        ("needs", {"b", "a"}, ("a", "b")),
        ("needs", None, ()),
    ],
)
def test_a_keyword_and_a_record_take_the_same_objects(rule, given, value):
    game = Game.from_records([{"lat": 48.5, "lon": 11.2, f"rule:{rule}": given}])
    assert getattr(game.fruits[0], rule) == value
    assert getattr(Fruit(lat=48.5, lon=11.2, **{rule: given}), rule) == value


def test_keywords_are_checked_together():
    with pytest.raises(PacrouteError, match="no end_lat"):
        Pacman(lat=0, lon=0, speed=1, end_lon=1)
    with pytest.raises(PacrouteError, match="ends at 08:00"):
        Fruit(lat=0, lon=0, earliest="9:00", latest=time(8))


def test_a_team_brings_its_rules(tmp_path):
    (team := tmp_path / "team.csv").write_text(
        "name,lat,lon,speed,radius,rule:trips\nA,48.5,11.2,1,0,2"
    )
    (game := tmp_path / "game.csv").write_text("lat,lon\n48.51,11.2\n")
    assert pacroute.read_game(game, team=team).pacmans[0].trips == 2
