import json
from pathlib import Path

import pytest

from pacroute import Game, PacrouteWarning
from tests.support.tables import HEADER, places, read, read_warned, refusal, warnings_of, workbook


@pytest.mark.parametrize(
    "cells", [",", "1.5,", ",2.5", "NA,NA", "nan,nan", "?,unknown", "#DIV/0!,2"]
)
def test_a_row_with_no_position_is_refused_or_left_out_and_named(cells):
    table = f"Site,lat,lon,alt\nMill,1.5,2.5\nPond,{cells},high\nBarn,3.5,4.5\n"
    error = refusal(table)
    assert (error.line, "skip_incomplete=True" in error.message) == (3, True)
    (warning,) = warnings_of(table, skip_incomplete=True)
    assert (warning.code, warning.line) == ("skipped-rows", 3)
    assert "1 row with no position: 'Pond' (line 3)" in warning.message
    assert places(read_warned(table, skip_incomplete=True)[0]) == [(1.5, 2.5), (3.5, 4.5)]


@pytest.mark.parametrize("cell", ["", "48.5", "POINT EMPTY", '"[None, None]"'])
def test_one_column_for_both_may_lack_them_too(cell):
    game, codes = read_warned(f"id,LatLon\na,{cell}\nb,1.5 2.5\n", skip_incomplete=True)
    assert (places(game), codes) == ([(1.5, 2.5)], ["skipped-rows"])


def test_all_are_counted_and_the_first_are_named():
    rows = "".join(f"s{number},\n" for number in range(30))
    (warning,) = warnings_of(f"id,LatLon\n{rows}b,1 2\n", skip_incomplete=True)
    assert all(part in warning.message for part in ("30 rows", "'s9' (line 11)", "20 more"))


@pytest.mark.parametrize("row", ["F,a,91,2", "F,a,1.2.3,2", "B,a,,2,0,3,4,0,1"])
def test_a_wrong_position_or_box_is_still_refused_with_no_word_of_skipping(row):
    assert "skip" not in refusal(HEADER + row).message
    assert refusal(HEADER + row, skip_incomplete=True).line == 2


@pytest.mark.parametrize("table", ["lat,lon\n1,\n2,\n", "name,Location\nMill,Bonn\n"])
def test_a_table_with_no_position_at_all_is_still_refused(table):
    assert "skip" not in refusal(table, skip_incomplete=True).message


def test_a_whole_table_gives_no_warning():
    assert places(read("lat,lon\n1,2\n\n# done\n", skip_incomplete=True)) == [(1, 2)]


def test_a_last_row_that_only_counts_is_left_out_whatever_stands_for_its_type():
    book = workbook(["type", "n", "lat", "lon"], ["F", 1, 1.5, 2.5], ["Rows:", 1])
    game, codes = read_warned(book, "game.xlsx", skip_incomplete=True)
    assert (places(game), codes) == ([(1.5, 2.5)], ["skipped-rows"])


def test_records_and_features_are_left_out_alike():
    records = [{"name": "Mill", "lat": 1, "lon": 2}, {"name": "Pond", "lat": None, "lon": None}]
    with pytest.warns(PacrouteWarning, match="'Pond'"):
        assert places(Game.from_records(records, skip_incomplete=True)) == [(1, 2)]
    features = [{"type": "Feature", "geometry": None, "properties": each} for each in records]
    text = json.dumps({"type": "FeatureCollection", "features": features})
    game, codes = read_warned(text, "game.geojson", skip_incomplete=True)
    assert (places(game), codes) == ([(1, 2)], ["skipped-rows"])


def test_a_team_may_have_a_member_with_no_position(cli):
    Path("sites.csv").write_text("lat,lon\n1,2\n")
    Path("team.csv").write_text("name,lat,lon,speed,radius\nAna,,,,\nBen,1,2.001,1,0\n")
    assert "--skip-incomplete" in cli("solve", "sites.csv", "--team", "team.csv").err
    result = cli("solve", "sites.csv", "--team", "team.csv", "--skip-incomplete", "--json").json
    assert [route["pacman_id"] for route in result["routes"]] == ["Ben"]
    assert [(each["code"], each["file"]) for each in result["warnings"]] == [
        ("skipped-rows", "team.csv")
    ]
