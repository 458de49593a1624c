import os
from pathlib import Path

import pytest

from tests.support.batches import game_text, put, put_games, tree


@pytest.mark.parametrize(
    ("options", "is_told"),
    [
        ({"to": "csv"}, True),
        ({"to": "csv", "split": True}, True),
        ({"to": "kml"}, True),
        ({"to": "geojson"}, True),
        ({"to": "gpx", "incremental": True}, True),
        ({"to": "gpx"}, False),
    ],
)
def test_a_change_is_told_with_both_makespans_where_the_old_one_is_known(batch, options, is_told):
    put_games("in/a.csv")
    old_s = batch("in", **options)["files"][0]["makespan_s"]
    before = tree("out")
    report = batch("in", check=True, dwell=60, **options)
    [file], message = report["files"], report["errors"][0]["message"]
    assert (file["outdated"], tree("out")) == (file["outputs"], before)
    assert file.get("old_makespan_s") == (old_s if is_told else None)
    assert (f"{file['makespan_s']:.3f} s" in message, f"{old_s:.3f} s" in message) == (
        True,
        is_told,
    )


def test_a_users_column_is_not_taken_for_the_old_makespan(batch):
    put("in/a.csv", "type,lat,lon,speed,time_s\nP,10,10,1,\nF,10,10.001,,99999\n")
    old_s = batch("in", to="kml")["files"][0]["makespan_s"]
    assert batch("in", to="kml", check=True, dwell=1)["files"][0].get("old_makespan_s") in (
        None,
        old_s,
    )


def test_check_makes_no_folder_and_compares_the_summary_too(cli):
    put_games("in/a.csv")
    command = ("batch", "in", "--out-dir", "out", "--summary", "sum/all.csv", "--jobs", 1)
    result = cli(*command, "--check")
    assert (result.code, os.listdir(), result.err.count("This is missing")) == (1, ["in"], 3)
    assert result.out.startswith("differs in/a.csv: ")
    cli(*command)
    assert cli(*command, "--check").code == 0
    Path("sum/all.csv").write_text("")
    assert cli(*command, "--check").err.startswith("error: sum/all.csv: This would change.")


def test_a_stale_output_fails_the_check_unless_it_is_allowed(batch):
    put_games("in/a.csv")
    batch("in")
    put("out/gone.kml", game_text())
    assert [error["code"] for error in batch("in", check=True)["errors"]] == ["stale-output"]
    assert batch("in", check=True, allow="stale-output")["errors"] == []
