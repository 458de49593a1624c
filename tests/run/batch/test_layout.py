import os
from pathlib import Path

import pytest

from pacroute import PacrouteError
from tests.support.batches import error_codes, game_text, put, put_games, tree


@pytest.mark.parametrize(
    ("paths", "root", "outputs"),
    [
        (["in"], None, {"a/b.v2.kml", "c/d.kml"}),
        (["in/a"], None, {"b.v2.kml"}),
        (["in/a/b.v2.csv"], None, {"b.v2.kml"}),
        (["in/a", "in/c/d.csv"], None, {"a/b.v2.kml", "c/d.kml"}),
        (["in/*/d.csv"], None, {"c/d.kml"}),
        (["in/a"], ".", {"in/a/b.v2.kml"}),
    ],
)
def test_the_tree_below_the_root_is_mirrored(batch, paths, root, outputs):
    put_games("in/a/b.v2.csv", "in/c/d.csv")
    batch(paths, root=root, to="kml")
    assert set(tree("out")) == outputs


def test_a_game_outside_the_root_is_refused(batch):
    put_games("in/a.csv", "other/b.csv")
    with pytest.raises(PacrouteError, match=r"other/b\.csv: This is not below the root 'in'"):
        batch(["in", "other"], root="in")


@pytest.mark.parametrize("split", [False, True])
def test_two_games_for_one_output_are_refused_before_any_work(batch, split):
    put_games("in/0.csv", "in/a.csv", "in/a.tsv")
    with pytest.raises(PacrouteError, match=r"Both 'in/a\.csv' and 'in/a\.tsv' would write"):
        batch("in", split=split)
    assert not Path("out").exists()


def test_split_names_clash_only_if_the_pacmans_make_them(batch):
    put_games("in/a.csv", "in/a-b.csv")
    batch("in", split=True, to="kml")
    assert set(tree("out")) == {"a-Ana.kml", "a-Bo.kml", "a-b-Ana.kml", "a-b-Bo.kml"}
    put("in/a.csv", game_text(pacmans=["b-Bo"]))
    with pytest.raises(PacrouteError, match=r"a-b-Bo\.kml: Both"):
        batch("in", split=True, to="kml")


def test_routes_may_be_written_beside_their_games_again_and_again(batch):
    put_games("in/a.csv")
    for _ in range(2):
        report = batch("in", "in", to="csv")
        assert (report["ok"], report["failed"], report["warnings"]) == (1, 0, [])


def test_an_input_is_never_overwritten_even_through_a_link(batch):
    put_games("in/a.csv")
    os.mkdir("out")
    os.symlink("../in/a.csv", "out/a.kml")
    os.symlink("../in/a.csv", "out/a-Bo.kml")
    with pytest.raises(PacrouteError, match="never overwritten"):
        batch("in")
    assert error_codes(batch("in", split=True)) == {"in/a.csv": "overwrites-input"}
    assert Path("in/a.csv").read_text() == game_text()


def test_an_output_that_cannot_be_written_costs_only_its_game(batch):
    put_games("in/a.csv", "in/b.csv")
    os.makedirs("out/a.routes.csv")
    assert error_codes(batch("in")) == {"in/a.csv": "unwritable"}
    assert set(tree("out")) == {"b.kml", "b.routes.csv"}
