"""Numbers and places as people type and paste them."""

import pytest

from pacroute import Fruit, Pacman, PacrouteError
from pacroute.editor.document import piece_json
from pacroute.editor.typed import find_place, type_into_piece


def held(name, text):
    is_pacmans = hasattr(pacman := Pacman(lat=1, lon=2, speed=3, end_lat=1, end_lon=2), name)
    kind, piece = ("pacman", pacman) if is_pacmans else ("fruit", Fruit(lat=1, lon=2))
    request = {"kind": kind, "piece": piece_json(piece), "typed": {name: text}}
    return type_into_piece(request)["piece"].get(name)


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("speed", "2,5", 2.5),
        ("speed", "18 km/h", 5),
        ("speed", "0,125", 0.125),
        ("alt", "1.250", 1.25),
        ("alt", "1 250,5", 1250.5),
        ("alt", "\N{MINUS SIGN}3", -3),
        ("lat", "48,856", 48.856),
        ("end_lon", "2°30'W", -2.5),
        ("dwell", "1h 30min", 5400),
        ("dwell", " ", None),
        ("max_time", "1,5 h", 5400),
        ("trips", "any", "any"),
        ("load", "2,5", 2.5),
        ("earliest", "9:30", "09:30"),
        ("earliest", "600", 600),
        ("needs", "1,5; b", "1,5;b"),
        ("id", " 2,50\N{NO-BREAK SPACE}", "2,50"),
    ],
)
def test_a_field_takes_what_a_cell_does(name, text, value):
    assert held(name, text) == value


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("alt", "1,250", "Write 1.250 or 1250"),
        ("speed", "", "not a number"),
        ("speed", "5 kg", "not a number"),
        ("lat", "2°E", "not a number"),
        ("dwell", "1:30", "hours or minutes"),
        ("start", "9.30", "time of day"),
        ("latest", "0930", "time of day"),
        ("id", " ", "empty"),
    ],
)
def test_a_field_refuses_what_could_be_misread(name, text, words):
    with pytest.raises(PacrouteError, match=words):
        held(name, text)


@pytest.mark.parametrize(
    "text",
    [
        "(48.86, -2.35)",
        "48,86 -2,35",
        "48,86, -2,35",
        "48,86,-2,35",
        "48.86\t\N{MINUS SIGN}2.35",
        "48.86, -2.35, 35",
        "48°51'36.0\"N 2°21'00.0\"W",
        "48°51'36\"N2°21'0\"W",
        "48° 51\N{PRIME} 36\N{DOUBLE PRIME} N, 2° 21\N{PRIME} 0\N{DOUBLE PRIME} W",
        "48°51'36\" -2°21'0\"",
        "48 51 36 N 2 21 0 W",
        "N 48° 51.600 W 002° 21.000",
        "N48.86W2.35",
        "2.35°W 48.86°N",
        "W 2.35, N 48.86",
        "Latitude: 48.86 Longitude: -2.35",
        '{"lng": -2.35, "lat": 48.86}',
        "POINT (-2.35 48.86)",
        "geo:48.86,-2.35;u=35",
        "https://www.google.com/maps/@48.86,-2.35,17z",
        "https://www.google.com/maps/place/Mill/@48.8,-2.3,17z/data=!3m1!3d48.86!4d-2.35",
        "https://maps.apple.com/?ll=48.86%2C-2.35&q=Mill",
        "https://www.openstreetmap.org/#map=17/48.86/-2.35",
        "https://www.openstreetmap.org/?mlat=48.86&mlon=-2.35#map=12/48.8/-2.3",
    ],
)
def test_a_place_is_found_however_it_is_written(text):
    assert find_place({"text": text})["place"] == pytest.approx({"lat": 48.86, "lon": -2.35})


@pytest.mark.parametrize(
    "text", ["", "Paris", "48.86", "151.2, -33.9", "48N 2N", "-48N 2E", "1 2 3 4", "1" * 9999]
)
def test_what_is_no_place_is_refused(text):
    with pytest.raises(PacrouteError, match="is no place"):
        find_place({"text": text})
