import base64
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from lxml import html
from PIL import Image
from scipy import ndimage

import pacroute
from pacroute.errors import note_handler
from tests.support.games import HARD_GAMES, game_of
from tests.support.kml import balloon_lines, find, placemark, valid_kml
from tests.support.maps import LAKE, survey_plan, written


def itinerary_of(plan, **options):
    return valid_kml(written(plan, "kml", itinerary=True, **options))


def row_of(count, color=None):
    """One Pacman, whose stop number n is the fruit n - 1."""
    plan = pacroute.solve(game_of([(0, 0, 1)], [(0, (n + 1) / 1000) for n in range(count)]))
    return replace(plan, routes=(replace(plan.routes[0], color=color or "#ffd21e"),))


def style_of(root, number):
    [url] = find(placemark(root, f"{number}. {number - 1}"), "k:styleUrl/text()")
    return find(root, f"//k:Style[@id='{url[1:]}']")[0]


def shown_icon(style):
    """RGBA from 0 to 1, tinted as a viewer does it."""
    [address], [abgr] = find(style, ".//k:href/text()"), find(style, "k:IconStyle/k:color/text()")
    image = Image.open(BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGBA")
    return np.array(image) / 255 * list(bytes.fromhex(abgr)[::-1]) / 255


@pytest.mark.parametrize("name", HARD_GAMES)
def test_each_pacman_has_a_flat_folder_with_no_time_and_no_extension(name):
    plan = pacroute.solve(HARD_GAMES[name])
    text = written(plan, "kml", itinerary=True)
    root = valid_kml(text)
    assert b"gx:" not in text
    assert list(root.nsmap) == [None]
    assert not find(root, "//k:TimeSpan | //k:TimeStamp | //k:when | //k:Folder//k:Folder")
    for route, folder in zip(plan.routes, find(root, "//k:Folder"), strict=True):
        pacman, fruits = route.pacman, [plan.game.fruits[i] for i in route.fruit_indices]
        assert find(folder, ".//k:name/text()") == [
            pacman.id,
            f"Route of {pacman.id}",
            f"Start of {pacman.id}",
            *(f"{number}. {fruit.id}" for number, fruit in enumerate(fruits, 1)),
        ]
        places = [each.split(",") for each in find(folder, ".//k:Point/k:coordinates/text()")]
        expected = [(piece.lon, piece.lat, piece.alt) for piece in (pacman, *fruits)]
        assert np.array(places, float) == pytest.approx(np.array(expected), abs=1e-9)


def test_its_lines_and_zones_are_those_of_the_animation():
    shapes = "//k:LineString/k:coordinates/text() | //k:Polygon//k:coordinates/text()"
    for plan in (survey_plan(LAKE), pacroute.solve(HARD_GAMES["date line"])):
        assert find(itinerary_of(plan), shapes) == find(valid_kml(written(plan, "kml")), shapes)


def test_balloons_lead_from_the_start_to_each_stop_and_home():
    game = game_of([(0, 0, 2)], [(0, 0.001), (0, 0.003)])  # 0.001° is 111.3 m
    plan = pacroute.solve(game, start_time="2030-06-01T09:30+02:00", dwell=60, return_home=True)
    root = itinerary_of(plan)
    assert "Next: 1. 0 (111 m, 55.7 s)" in balloon_lines(placemark(root, "Start of 0"))
    assert balloon_lines(placemark(root, "1. 0")) == [
        "1. 0",
        "Pacman: 0",
        "Arrive: 2030-06-01 09:30:56 UTC+02:00",
        "Leave: 2030-06-01 09:31:56 UTC+02:00",
        "Dwell: 60 s",
        "Next: 2. 1 (223 m, 1 min 51 s)",
        "Weight: 1",
        "Open in a map",
    ]
    last = placemark(root, "2. 1")
    assert "Next: home (334 m, 2 min 47 s)" in balloon_lines(last)
    [link] = html.fromstring(find(last, "k:description/text()")[0]).xpath("//a/@href")
    assert link.endswith("?api=1&query=0.0000000%2C0.0030000")


def test_a_route_that_does_not_go_home_ends_at_its_last_stop():
    root = itinerary_of(pacroute.solve(HARD_GAMES["one eats nothing"]))
    assert "Next: none, this is the last stop" in balloon_lines(placemark(root, "2. 1"))
    assert "Next" not in str(balloon_lines(placemark(root, "Start of 1")))


def test_each_number_up_to_99_has_its_own_pin_and_later_ones_show_their_label():
    root = itinerary_of(row_of(201))
    styles = {number: style_of(root, number) for number in (*range(1, 101), 201)}
    assert len({shown_icon(style).tobytes() for style in styles.values()}) == 100
    for number, style in styles.items():
        digits = str(number) if number < 100 else ""
        assert find(style, "k:IconStyle/k:color/text()") == ["ff1ed2ff"]
        assert (find(style, "k:LabelStyle/k:scale/text()") == ["0"]) == bool(digits)
        is_face = shown_icon(style)[..., 0] > 0.5
        loops = sum({"0": 1, "4": 1, "6": 1, "8": 2, "9": 1}.get(digit, 0) for digit in digits)
        assert ndimage.label(is_face, np.ones((3, 3)))[1] == 1 + loops
        assert ndimage.label(~is_face)[1] == 1 + len(digits)


@pytest.mark.parametrize(("count", "scale"), [(30, "0.85"), (31, "0")])
def test_labels_show_only_while_they_are_few(count, scale):
    assert find(style_of(itinerary_of(row_of(count)), 1), "k:LabelStyle/k:scale/text()") == [scale]


@pytest.mark.parametrize(
    "color",
    ["#ffd21e", "#ffffff", "#000000", "#000080", "#0000ff", "#008000", "#666666", "#c00000"],
)
def test_a_pin_has_its_true_colour_and_a_legible_number(color):
    icon = shown_icon(style_of(itinerary_of(row_of(1, color)), 1))[..., :3]
    face, ink = icon[24, 8], icon[26, 25]
    assert face * 255 == pytest.approx(list(bytes.fromhex(color[1:])), abs=1)
    # WCAG's contrast, and its least for large text.
    linear = [np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4) for c in (face, ink)]
    darker, lighter = sorted(np.dot(linear, (0.2126, 0.7152, 0.0722)) + 0.05)
    assert lighter / darker >= 3


@pytest.mark.parametrize(
    ("pacmans", "fruits", "advice"),
    [(10, 1, None), (11, 1, "11 folders"), (1, 1998, None), (1, 1999, "2,001 features")],
)
def test_past_the_limits_of_my_maps_there_is_a_note_and_no_warning(
    pacmans, fruits, advice, recwarn
):
    plan, notes = pacroute.solve(game_of([(0, 0, 1)] * pacmans, [(0, 0.001)] * fruits)), []
    token = note_handler.set(lambda note: notes.append(str(note)))
    try:
        written(plan, "kml")
        written(plan, "kml", itinerary=True)
    finally:
        note_handler.reset(token)
    assert [advice in note for note in notes] == ([True] if advice else [])
    assert not recwarn
