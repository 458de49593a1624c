"""A game comes back from each map format as it was, and damage gives one of our errors."""

from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacroute import Fruit, Game, Pacman, PacrouteError, PacrouteWarning, Position
from pacroute.errors import recorded_warnings
from pacroute.model.obstacles import Zone
from pacroute.model.pieces import Ghost
from tests.support.maps import AWKWARD_TEXT, LAKE, read, ring, survey, warning_codes, written

FORMATS = ("geojson", "kml", "kmz", "gpx")
WITH_ZONES = FORMATS[:3]
SOUND = {name: written(survey(LAKE) if name in WITH_ZONES else survey(), name) for name in FORMATS}

texts = st.text(max_size=6) | st.sampled_from([AWKWARD_TEXT, "_x0007_", "a\x07", "007", "1e3"])
names = st.text(min_size=1, max_size=5) | st.sampled_from(
    ["name", "Lat", "type", "id", "speed", "Alt", "ele", "desc", "time", "description", "folder",
     "box", "address", "x", "geometry", "fill", "altitudeMode", "identifier", "elevation",
     "pacroute_speed"]
)  # fmt: skip
amounts = st.floats(0, 1e6)
# GPX has no longitude +180.
places = {"lat": st.floats(-90, 90), "lon": st.floats(-180, 180, exclude_max=True)}
pieces = {
    **places,
    "id": texts,
    "alt": st.just(0) | st.floats(-450, 1e5),
    "extra": st.dictionaries(names, texts, max_size=3),
}
pacmans = st.builds(
    Pacman, **pieces, speed=st.floats(1e-9, 1e6), radius=amounts, is_player=st.booleans()
)
fruits = st.builds(Fruit, **pieces, weight=st.floats(-1e20, 1e20), dwell=st.none() | amounts)
ghosts = st.builds(Ghost, **pieces, speed=st.none() | amounts, radius=st.none() | amounts)


@st.composite
def games(draw):
    with recorded_warnings(lambda warning: None):
        return Game(
            pacmans=draw(st.lists(pacmans, max_size=2)),
            fruits=draw(st.lists(fruits, max_size=3)),
            ghosts=draw(st.lists(ghosts, max_size=1)),
        )


@pytest.mark.parametrize("format", FORMATS)
@given(game=games())
def test_a_game_comes_back_with_every_digit_and_letter(format, game):
    back = read(written(game, format), format)
    assert back == game
    assert set(warning_codes(back)) <= {"ghosts", "doubtful-position", "doubtful-altitude"}


def box(lat, lon, far_lat, far_lon):
    corner, opposite = Position(lat=lat, lon=lon, alt=3), Position(lat=far_lat, lon=far_lon)
    return Zone.from_box(id="b", corner=corner, opposite=opposite, weight=2)


@pytest.mark.parametrize("format", WITH_ZONES)
@settings(max_examples=20)
@given(name=texts, extra=pieces["extra"])
def test_polygons_and_boxes_come_back(format, name, extra):
    game = survey(replace(LAKE, id=name, extra=extra), box(2, 2, 1, 1), box(1, 179, 2, -179))
    back = read(written(game, format), format)
    assert (back, warning_codes(back)) == (game, [])


@pytest.mark.parametrize("format", WITH_ZONES)
def test_a_box_with_no_area_comes_back(format):
    with pytest.warns(PacrouteWarning, match="no area"):
        game = survey(box(1, 1, 1, 2))
    assert read(written(game, format), format) == game


@pytest.mark.parametrize("format", WITH_ZONES)
def test_a_polygon_across_the_date_line_comes_back_as_its_halves(format):
    zone = Zone(id="Reef", outline=ring((179, 0), (-179, 0), (-179, 1), (179, 1)))
    halves = read(written(survey(zone), format), format).obstacles
    assert sorted((half.id, half.shape.bounds) for half in halves) == [
        ("Reef", (-180, 0, -179, 1)), ("Reef", (179, 0, 180, 1)),
    ]  # fmt: skip


def test_a_box_that_was_redrawn_is_what_the_polygon_says():
    data = written(survey(box(1, 1, 2, 2)), "geojson").replace(b"[2.0,2.0]", b"[3.0,3.0]")
    [zone] = read(data, "geojson").obstacles
    assert (zone.box, zone.shape.bounds) == (None, (1, 1, 3, 3))


def test_gpx_warns_that_it_cannot_hold_zones():
    with pytest.warns(PacrouteWarning, match="no polygons"):
        data = written(survey(LAKE), "gpx")
    assert read(data, "gpx") == survey()


pieces_of_syntax = st.sampled_from(
    [b"", *b'" , : [ ] { } < > / & - 9 e999 null [] {} true \\ud800 &#0; \xff \x00'.split()]
)
damage = st.tuples(st.floats(0, 1), st.integers(0, 12), pieces_of_syntax | st.binary(max_size=3))


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=150)
@given(damages=st.lists(damage, min_size=1, max_size=3))
def test_damaged_bytes_raise_nothing_but_our_error(format, damages):
    data = SOUND[format]
    for share, length, replacement in damages:
        at = int(share * len(data))
        data = data[:at] + replacement + data[at + length :]
    with suppress(PacrouteError):
        assert isinstance(read(data, format), Game)


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_that_was_cut_short_is_refused_wherever_it_ends(format):
    data = SOUND[format].rstrip(b"\n")
    for length in range(0, len(data), 37):
        with pytest.raises(PacrouteError):
            read(data[:length], format)
