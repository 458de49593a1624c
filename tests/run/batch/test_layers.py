"""Files of a GIS in a batch."""

import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pacroute.files.inputs import read_input
from pacroute.run.batch import run_batch
from pacroute.run.opening import parse_game
from pacroute.run.settings import Settings
from pacroute.settings.table import ReadOptions
from tests.support.command import SAMPLES
from tests.support.layers import POND, WALKER, put_farm, put_layer

pytestmark = pytest.mark.usefixtures("cli")  # for its empty working folder


def batch(*paths, **flags):
    given = {"out_dir": "out", "pacmans": [WALKER[1]], "to": ["csv"], **flags}
    with ThreadPoolExecutor(1) as executor:
        return run_batch(paths, Settings(given), executor)


@pytest.mark.parametrize(
    ("argument", "games"),
    [
        ("in", ["tiny.csv"]),
        ("in/*", ["tiny.csv"]),
        ("in/*.shp", ["a.shp"]),
        ("in/*.zip", ["b.zip"]),
        ("in/*.gpkg", ["farm.gpkg"]),
        ("in/*.gpkg:plots", ["farm.gpkg:plots"]),
        ("in/farm.gpkg:plots", ["farm.gpkg:plots"]),
    ],
)
def test_they_are_taken_only_by_name_or_by_extension(cli, argument, games):
    put_layer("in/a.shp")
    Path(shutil.make_archive("b", "zip", "in")).rename("in/b.zip")
    put_farm("in/farm.gpkg")
    shutil.copy(SAMPLES / "tiny.csv", "in")
    files = cli("check", "--games", argument, "--json").json["files"]
    assert [each["input"] for each in files] == [f"in/{game}" for game in games]


def test_a_worker_needs_only_the_bytes():
    put_layer("in/a.shp")
    put_farm("in/farm.gpkg")
    sent = pickle.dumps([read_input("in/a.shp"), read_input("in/farm.gpkg:plots")])
    shutil.rmtree("in")
    first, second = (parse_game(given, ReadOptions()) for given in pickle.loads(sent))
    assert (first, len(first.fruits)) == (second, 2)


def test_each_layer_has_outputs_of_its_own():
    put_layer("in/a.shp")
    put_farm("in/farm.gpkg")
    games = ("in/a.shp", "in/farm.gpkg:plots")
    assert batch(*games, team="in/farm.gpkg:team", to=["gpkg"])["failed"] == 0
    assert sorted(os.listdir("out")) == ["a.gpkg", "farm.plots.gpkg"]


def test_a_change_to_any_part_counts_for_incremental():
    put_layer("in/a.shp")
    put_layer("pond.shp", [POND])
    put_farm("in/farm.gpkg")

    def unchanged():
        report = batch(
            "in/a.shp", "in/farm.gpkg:plots", zones=["pond.shp"], incremental=True, prune=True
        )
        assert (report["failed"], report["pruned"], report["warnings"]) == (0, [], [])
        return [bool(each.get("unchanged")) for each in report["files"]]

    assert (unchanged(), unchanged()) == ([False, False], [True, True])
    Path("in/a.dbf").write_bytes(Path("in/a.dbf").read_bytes().replace(b"n1", b"n2"))
    assert unchanged() == [False, True]
    Path("pond.cpg").unlink()
    assert unchanged() == [False, False]


def test_the_outputs_of_layers_that_are_left_out_are_not_stale():
    put_layer("in/a.shp")
    put_layer("in/b.fgb")
    put_farm("in/farm.gpkg")
    put_layer("in/farm.gpkg", layer="more")
    batch("in/a.shp", "in/b.fgb", "in/farm.gpkg:plots", "in/farm.gpkg:more", incremental=True)
    for game in ("in/a.shp", "in/farm.gpkg:more"):
        report = batch(game, prune=True)
        assert (report["pruned"], report["warnings"]) == ([], [])
    os.remove("in/farm.gpkg")
    assert len(batch("in/a.shp", prune=True)["pruned"]) == 2


def test_a_batch_does_not_write_over_the_file_of_a_layer(cli):
    put_layer("in/farm.shp")
    put_farm("out/farm.gpkg")
    flags = ("--team", "out/farm.gpkg:team", "--to", "gpkg", "--out-dir", "out")
    assert "never overwritten" in cli("batch", "in/farm.shp", *flags).err
