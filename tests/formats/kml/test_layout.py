"""What holds for both layouts of a plan."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import pacroute
from pacroute import Fruit, Game, Pacman
from pacroute.files import stamping
from tests.support.command import PROJECT
from tests.support.games import HARD_GAMES, game_of
from tests.support.kml import (
    TEMPLATE_GAME,
    TEMPLATE_TEXTS,
    balloon_lines,
    both_layouts,
    data_of,
    find,
    valid_kml,
)
from tests.support.maps import LAKE, survey_plan, written

pytestmark = both_layouts


def kml_of(plan, itinerary, **options):
    return valid_kml(written(plan, "kml", itinerary=itinerary, **options))


def of_kind(root, kind):
    return find(root, f"//k:Placemark[k:ExtendedData/k:Data[@name='kind']/k:value='{kind}']")


def with_skipped(plan):
    fruits = [*plan.game.fruits, Fruit(id="Far", lat=48.7, lon=11, extra={"note": "locked"})]
    return replace(plan, game=replace(plan.game, fruits=fruits), skipped_fruits=(len(fruits) - 1,))


def test_the_document_has_the_games_name_and_the_teams_summary(itinerary, cli):
    flags = ["--dwell", "120", "--return-home", *["--itinerary"] * itinerary]
    cli("solve", PROJECT / "sample_games/tiny.csv", *flags, "-o", "a.kml")
    [document] = valid_kml(Path("a.kml").read_bytes())
    assert find(document, "k:name/text()") == ["tiny"]
    assert balloon_lines(document) == [
        "Fruits: 5", "Makespan: 19 min 43 s", "Distance: 3.54 km", "Return home: yes",
        "Dwell: 120 s", "", "Walker: 2 stops, 1.07 km, 16 min 41 s",
        "Runner: 3 stops, 2.47 km, 19 min 43 s",
    ]  # fmt: skip


def test_the_summary_of_a_huge_team_is_cut_short(itinerary):
    [document] = kml_of(pacroute.solve(game_of([(0, 0, 1)] * 53, [(0, 0.001)])), itinerary)
    assert balloon_lines(document)[-2:] == ["49: 0 stops, 0 m, 0.0 s", "and 3 more Pacmans"]


def test_the_data_are_the_geojsons_properties(itinerary):
    plan = with_skipped(survey_plan(LAKE, return_home=True))
    root, features = kml_of(plan, itinerary), json.loads(written(plan, "geojson"))["features"]
    for kind in ("route", "fruit", "skipped", *["start"] * itinerary):
        properties = [f["properties"] for f in features if f["properties"]["kind"] == kind]
        assert properties
        for feature, expected in zip(of_kind(root, kind), properties, strict=True):
            names = [n for n in expected if not re.match("name$|marker|stroke|times|alts", n)]
            assert {n: data_of(feature)[n] for n in names} == {n: str(expected[n]) for n in names}


def test_people_read_their_own_clock_across_a_change_to_summer_time(itinerary):
    game = game_of([(0, 0, 1)], [(0, 0.001)])  # 111.3 m
    plan = pacroute.solve(game, start_time="2030-03-31T01:57", time_zone="Europe/Berlin", dwell=600)
    [pin] = of_kind(kml_of(plan, itinerary), "fruit")
    assert [data_of(pin)[name] for name in ("time", "arrive", "leave")] == [
        "2030-03-31T00:58:51.319Z", "2030-03-31 01:58:51", "2030-03-31 03:08:51",
    ]  # fmt: skip
    assert balloon_lines(pin)[2].endswith(": 2030-03-31 01:58:51 CET")


def test_with_no_start_time_balloons_tell_the_time_spent(itinerary):
    root = kml_of(pacroute.solve(game_of([(0, 0, 1)], [(0, 0.001)])), itinerary)
    text = "\n".join(find(root, "//k:description/text()"))
    assert ": 0:01:51 after the start" in text
    assert not re.search(r"2000-|:\d\d\.\d", text)


def test_a_users_column_never_takes_one_of_our_names_and_has_one_name_throughout(itinerary):
    ours = set(find(kml_of(survey_plan(), itinerary), "//k:Data/@name")) - {"note", "time_"}
    extra = {name.upper(): "mine" for name in ours}
    game = Game(
        pacmans=[Pacman(lat=0, lon=0, speed=1, extra=extra)],
        fruits=[Fruit(lat=0, lon=0.001, extra=extra)],
    )
    for feature in find(kml_of(pacroute.solve(game), itinerary), "//k:Placemark"):
        mine = [name for name, cell in data_of(feature).items() if cell == "mine"]
        assert mine == [f"{name}_" for name in extra]


def test_users_text_stays_text_everywhere(itinerary):
    title = " ".join(TEMPLATE_TEXTS)
    root = kml_of(pacroute.solve(TEMPLATE_GAME), itinerary, title=title)
    assert find(root, "k:Document/k:name/text()") == [title]
    assert "$" not in "".join(find(root, "//k:description/text()"))
    team = balloon_lines(root[0])[-len(TEMPLATE_TEXTS) :]
    for kind in ("route", "fruit", "start" if itinerary else "track"):
        for text, feature, line in zip(TEMPLATE_TEXTS, of_kind(root, kind), team, strict=True):
            assert data_of(feature)[text] == data_of(feature)["pacman_id"] == text
            assert find(feature, "k:name/text()")[0].endswith(text)
            shown = [each.replace("\r", "") for each in (*balloon_lines(feature), line)]
            text = text.replace("\r", "")
            assert f"{text}: {text}" in shown
            assert shown[0].endswith(text)
            assert shown[-1].startswith(f"{text}: 1 stop")


def test_a_fruit_that_is_left_out_says_why(itinerary):
    plan = with_skipped(survey_plan(LAKE))
    root = kml_of(plan, itinerary)
    fruits = "Left out" if itinerary else "Fruits"
    assert find(root, "//k:Folder/k:name/text()") == ["Ana", "Ben", fruits, "No-go zones"]
    [far] = of_kind(root, "skipped")
    assert balloon_lines(far)[:4] == [
        "Fruit Far",
        "Left out: out of reach",
        "Weight: 1",
        "note: locked",
    ]
    bare = kml_of(plan, itinerary, no_fruit=True)
    assert find(bare, "//k:Folder/k:name/text()") == ["Ana", "Ben", "No-go zones"]
    assert not of_kind(bare, "fruit")


@pytest.mark.parametrize("name", ["date line", "awkward names", "one eats nothing"])
def test_the_size_of_a_batch_of_pins_changes_no_byte(itinerary, name, monkeypatch):
    plan = with_skipped(pacroute.solve(HARD_GAMES[name], dwell=5))
    whole = written(plan, "kml", itinerary=itinerary)
    monkeypatch.setattr(stamping, "_MOST_ROWS_AT_ONCE", 1)
    assert written(plan, "kml", itinerary=itinerary) == whole


def test_a_split_file_holds_one_pacmans_numbered_stops(itinerary, cli):
    flags = ["--split", "--dwell", "300", "--title", "Monday", *["--itinerary"] * itinerary]
    cli("solve", PROJECT / "sample_games/tiny.csv", *flags, "-o", "day.kml")
    root = valid_kml(Path("day-Walker.kml").read_bytes())
    assert find(root, "k:Document/k:name/text()") == ["Monday: Walker"]
    assert find(of_kind(root, "fruit")[0], "k:name/text()") == ["1. Old oak"]
    assert {data_of(each)["pacman_id"] for each in find(root, "//k:Placemark")} == {"Walker"}
