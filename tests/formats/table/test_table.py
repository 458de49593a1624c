import csv
import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pacroute
from pacroute import Fruit, Game, Pacman, PacrouteError, Position
from pacroute.errors import recorded_warnings
from pacroute.model.obstacles import Zone, Zones
from pacroute.model.pieces import Ghost
from pacroute.run.saving import render
from pacroute.settings.table import WriteOptions
from tests.support.tables import HEADER, read, read_warned

FORMATS = ["csv", "tsv", "xlsx"]
AWKWARD = ["=1+1", "'=x", "-5", "'-5", "@a", "NA", "a\rb", 'a"\n,b', "#1", "_x0007_", "\x07", "a\0"]
TAKEN = ["lat", "Type", "ID", "name", "x", "y", "Speed (mph)", "3", "", "extra:a", "N/S", "Dwell"]

texts = st.text(max_size=8) | st.sampled_from(AWKWARD + TAKEN)
amounts = st.floats(0, allow_infinity=False)
speeds = st.floats(0, 1e9, exclude_min=True)
place = {"lat": st.floats(-90, 90), "lon": st.floats(-180, 180), "alt": st.floats(-450, 1e9)}
piece = {**place, "id": texts, "extra": st.dictionaries(texts, texts, max_size=3)}
corners = st.builds(Position, **place)


@st.composite
def games(draw):
    pacmans = st.builds(Pacman, **piece, speed=speeds, radius=amounts, is_player=st.booleans())
    fruits = st.builds(Fruit, **piece, weight=st.floats(-1e9, 1e9), dwell=st.none() | amounts)
    ghosts = st.builds(Ghost, **piece, speed=st.none() | amounts, radius=st.none() | amounts)
    boxes = st.builds(Zone.from_box, id=texts, corner=corners, opposite=corners, weight=amounts)
    with recorded_warnings(lambda _: None):
        zones = draw(st.lists(boxes, max_size=2))
        return Game(
            pacmans=draw(st.lists(pacmans, max_size=2)),
            fruits=draw(st.lists(fruits, max_size=3)),
            ghosts=draw(st.lists(ghosts, max_size=1)),
            obstacles=Zones(zones) if zones else None,
        )


def written(game, name="csv"):
    return render(game, name, WriteOptions())


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=40)
@given(games())
def test_any_game_reads_back_equal(name, game):
    back, codes = read_warned(written(game, name), f"game.{name}")
    assert back == game
    assert set(codes) <= {"ghosts", "empty-zone", "doubtful-position", "doubtful-altitude"}


SAMPLE = (
    f"{HEADER.strip()},Dwell,Note\n"
    'P,Zoë,48.5,11.2,0.0,1.5,2.0,,\nF,a,48.6,11.3,0.0,1.0,,5.0,"x, y"\n'
    "B,7,48.1,11.1,0.0,48.0,11.0,3.0,1.0\n"
)


@pytest.mark.parametrize("name", FORMATS)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 4), st.binary(max_size=3)), max_size=4))
def test_damaged_bytes_raise_nothing_but_a_pacroute_error(name, damages):
    data = bytearray(written(read(SAMPLE), name))
    for share, length, replacement in damages:
        start = int(share * len(data))
        data[start : start + length] = replacement
    with suppress(PacrouteError):
        assert isinstance(read_warned(bytes(data), f"game.{name}")[0], Game)


def test_the_game_csv_is_written_as_documented():
    assert written(read(SAMPLE)).decode() == SAMPLE


def test_no_text_is_a_formula():
    game = Game(fruits=[Fruit(id="=1+1", lat=-1, lon=2, extra={"@a": "+b", "c": "-5"})])
    header, row = csv.reader(io.StringIO(written(game).decode()))
    assert (header[7:], row[1:3], row[7:]) == (["'@a", "c"], ["'=1+1", "-1.0"], ["'+b", "-5"])


def test_only_an_extra_column_that_would_be_misread_is_renamed():
    game = Game(fruits=[Fruit(lat=1, lon=2, extra={"lat": "a", "name": "b", "elevation": "3"})])
    assert written(game).decode().startswith(f"{HEADER.strip()},extra:lat,name,elevation\n")


@pytest.mark.parametrize("name", FORMATS)
def test_a_polygon_is_left_out_with_a_warning(name):
    outline = [Position(lat=lat, lon=lon) for lat, lon in ((0, 0), (0, 1), (1, 0))]
    with recorded_warnings(lambda _: None) as warnings:
        data = written(Game(obstacles=Zones([Zone(id="Lake", outline=outline)])), name)
    assert [(each.code, "'Lake'" in each.message) for each in warnings] == [("zones-dropped", True)]
    assert read(data, f"game.{name}") == Game()


def test_extra_columns_keep_their_order_even_when_empty():
    table = f"{HEADER.strip()},a,b,c\nP,0,1.0,2.0,0.0,1.0,1.0,,,x\nF,0,1.0,2.0,0.0,1.0,,y,,\n"
    assert written(read(table)).decode() == table


def test_a_rectangle_becomes_a_box_row_that_blocks_the_same_area():
    corners = ((1, 179), (1, -178), (3, -178), (3, 179))
    zone = Zone(id="Reef", outline=[Position(lat=a, lon=o) for a, o in corners], extra={"a": "b"})
    with recorded_warnings(lambda _: None) as warnings:
        [box] = read(written(Game(obstacles=Zones([zone]))), "game.csv").obstacles
    assert (box.id, box.shape.equals(zone.shape)) == ("Reef", True)
    assert [warning.code for warning in warnings] == ["zone-properties-dropped"]


@pytest.mark.parametrize("format", ["csv", "tsv"])
@pytest.mark.parametrize(
    ("cells", "is_readable"),
    [
        (["x" * 1_000_001], False),
        (["x" * 600_000] * 2, False),
        (["line\n" * 250_000 + "end"], False),
        (["x" * 999_000], True),
        (["line\n" * 120_000 + "end"] * 2, True),
    ],
    ids=["a cell", "a line", "a cell of lines", "nearly", "two cells of lines"],
)
def test_a_text_table_is_written_only_if_it_reads_back(format, cells, is_readable, tmp_path):
    extra = {f"note {number}": cell for number, cell in enumerate(cells)}
    game = Game(fruits=[Fruit(id="Mill", lat=1, lon=2, extra=extra)])
    path = tmp_path / f"game.{format}"
    if is_readable:
        pacroute.write(game, path)
        assert pacroute.read_game(path) == game
    else:
        with pytest.raises(pacroute.PacrouteError, match=r"'Mill'.*GeoJSON"):
            pacroute.write(game, path)
        assert not path.exists()
