import json
import os
from pathlib import Path

import pytest

from pacroute import PacrouteError, read_game, write
from tests.support.batches import error_codes, game_text, put, put_games, tree


def inputs(report):
    return [file["input"] for file in report["files"]]


@pytest.mark.parametrize("argument", ["in", "in/", "./in", "in/**", "in/**/*", "in/*"])
def test_a_scan_takes_the_games_and_nothing_else(batch, argument):
    put_games("in/a.csv", "in/sub/B.CSV", "in/out/old.csv", "in/a.routes.csv", "in/.hidden.csv")
    put_games("in/.git/c.csv", "in/__MACOSX/d.csv", "in/~$a.xlsx", "in/notes.txt", "in/map.html")
    put("in/a.zones.geojson", "")
    os.mkfifo("in/pipe.csv")
    assert inputs(batch(argument, "in/out")) == ["in/a.csv", "in/sub/B.CSV"]


def test_a_glob_with_an_extension_takes_that_extension(batch):
    put_games("in/a.txt", "in/deep/b.txt", "in/c.csv")
    assert inputs(batch("in/**/*.txt")) == ["in/a.txt", "in/deep/b.txt"]
    assert set(tree("out")) == {"a.kml", "a.routes.csv", "deep/b.kml", "deep/b.routes.csv"}


def test_a_name_with_brackets_is_no_glob(batch):
    put_games("day [1]/a[2].csv", "day 1/a2.csv")
    assert inputs(batch("day [1]")) == inputs(batch("day [1]/a[2].csv")) == ["day [1]/a[2].csv"]


def test_a_game_named_twice_is_solved_once(batch):
    put_games("in/a.csv")
    assert batch(["in", "in/*.csv", Path("in/a.csv").absolute()])["ok"] == 1


def test_links_are_followed_but_not_in_circles(batch):
    put_games("in/a.csv", "elsewhere/b.csv")
    os.symlink("../elsewhere", "in/linked")
    os.symlink(".", "in/again")
    os.symlink("nowhere.csv", "in/broken.csv")
    report = batch("in")
    assert inputs(report) == ["in/a.csv", "in/broken.csv", "in/linked/b.csv"]
    assert error_codes(report) == {"in/broken.csv": "no-file"}


@pytest.mark.parametrize("arguments", [["in"], ["in/*.csv"], []])
def test_no_input_at_all_is_an_error(batch, arguments):
    put("in/notes.txt", "")
    with pytest.raises(PacrouteError, match="No game is found"):
        batch(arguments)
    assert not Path("out").exists()


def test_a_missing_file_fails_and_an_empty_glob_warns(batch):
    put_games("a.csv")
    report = batch(["a.csv", "typo.csv", "*.tsv"])
    assert (report["ok"], error_codes(report)) == (1, {"typo.csv": "no-file"})
    assert [(w["code"], w["file"]) for w in report["warnings"]] == [("no-input", "*.tsv")]


def test_the_zones_and_the_last_summary_are_no_games(batch):
    put_games("in/a.csv")
    ring = [[20, 20], [21, 20], [21, 21], [20, 20]]
    put("in/zones.geojson", json.dumps({"type": "Polygon", "coordinates": [ring]}))
    for _ in range(2):
        report = batch("in", zones="in/zones.geojson", summary="in/results.csv")
        assert (inputs(report), report["failed"]) == (["in/a.csv"], 0)


def test_the_summary_never_replaces_a_game(batch):
    put_games("in/a.csv", "in/b.csv")
    with pytest.raises(PacrouteError, match="never overwritten"):
        batch("in", summary="in/a.csv")
    assert Path("in/a.csv").read_text() == game_text()


def test_a_batch_that_writes_beside_its_games_can_be_run_again(batch):
    put_games("out/a.csv", "out/b.csv")
    write(read_game("out/a.csv"), "pins.kml")
    first = batch("out", to="kml,gpx,geojson,kmz,csv")
    assert first["ok"] == 2
    assert batch("out", to="kml,gpx,geojson,kmz,csv") == first
    os.rename("pins.kml", "out/a.kml")
    with pytest.raises(PacrouteError, match="never overwritten"):
        batch("out", to="kml,gpx,geojson,kmz,csv")


def test_a_summary_gets_its_folder_and_is_no_game_of_a_later_batch(batch):
    put_games("in/a.csv")
    first = batch("in", summary="in/reports/results.csv")
    assert os.path.isfile("in/reports/results.csv")
    assert batch("in") == first


@pytest.mark.parametrize(
    ("arguments", "exclude", "taken"),
    [
        (["in"], None, ["in/a.csv", "in/b.csv"]),
        (["in/**/*.csv"], None, ["in/a.csv", "in/b.csv"]),
        (["in/drafts/c.csv"], None, ["in/drafts/c.csv"]),
        (["in"], "in/a*", ["in/b.csv", "in/drafts/c.csv"]),
        (["in"], "", ["in/a.csv", "in/b.csv", "in/drafts/c.csv"]),
        (["in/a.csv", "in/b.csv"], ["a.*"], ["in/b.csv"]),
    ],
)
def test_exclude_holds_for_a_scan_and_its_flag_for_named_files_too(
    batch, arguments, exclude, taken
):
    put_games("in/a.csv", "in/b.csv", "in/drafts/c.csv")
    put("in/pacroute.toml", 'exclude = ["drafts/**"]')
    report = batch(arguments, exclude=exclude)
    assert ([file["input"] for file in report["files"]], report["warnings"]) == (taken, [])
