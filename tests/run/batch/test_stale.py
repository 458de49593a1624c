import os

import pytest

from tests.support.batches import BAD_GAME, game_text, put, put_games, tree


def stale(report, kind="warnings"):
    return {
        each["file"]: each["message"] for each in report[kind] if each["code"] == "stale-output"
    }


@pytest.fixture(autouse=True)
def games(own_folder):
    put_games("in/a.csv", "in/sub/b.csv")


@pytest.mark.parametrize("out_dir", ["out", "./out/", "in/out", "."])
def test_a_rerun_finds_nothing_stale(batch, out_dir):
    put(f"{out_dir}/README.md", "")
    for _ in range(2):
        assert batch("in", out_dir)["warnings"] == []


def test_outputs_of_a_game_that_is_gone_are_listed_and_kept(batch):
    batch("in")
    before = tree("out")
    os.remove("in/sub/b.csv")
    assert set(stale(batch("in"))) == {"out/sub/b.kml", "out/sub/b.routes.csv"}
    assert tree("out") == before


@pytest.mark.parametrize(("split", "names"), [(False, ["a"]), (True, ["a-Ana", "a-Bo"])])
def test_outputs_of_a_game_that_now_fails_name_it(batch, split, names):
    batch("in", to="kml", split=split)
    put("in/a.csv", BAD_GAME)
    found = stale(batch("in", to="kml", split=split))
    assert list(found) == [f"out/{name}.kml" for name in names]
    assert all("'in/a.csv' now fails" in message for message in found.values())


@pytest.mark.parametrize("split", [False, True])
def test_outputs_of_a_game_that_was_only_left_out_are_not_stale(batch, split):
    batch("in", split=split)
    assert stale(batch("in/a.csv", split=split)) == {}


def test_the_part_of_a_pacman_that_is_gone_is_stale(batch):
    batch("in", to="kml", split=True)
    put("in/a.csv", game_text(pacmans=["Ana"]))
    assert list(stale(batch("in", to="kml", split=True))) == ["out/a-Bo.kml"]


def test_strict_makes_a_stale_output_an_error_unless_allowed(batch):
    put("out/gone.kml", "")
    assert list(stale(batch("in", strict=True), "errors")) == ["out/gone.kml"]
    assert batch("in", strict=True, allow="stale-output")["errors"] == []


@pytest.mark.parametrize("part", ["in/sub/b.csv", "in/sub"])
def test_a_batch_of_one_folder_does_not_call_the_others_outputs_stale(batch, part):
    put_games("in/gone.csv")
    batch("in", to="kml")
    os.remove("in/gone.csv")
    assert list(stale(batch(part, to="kml"))) == ["out/gone.kml"]
