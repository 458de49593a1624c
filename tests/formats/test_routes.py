import csv
from contextlib import suppress
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pacroute
from pacroute import Fruit, Game, GameToCSV, Pacman, PacrouteError, solve
from pacroute.errors import recorded_warnings
from pacroute.formats.plan_rows import PlanRows
from pacroute.formats.routes import read_routes
from pacroute.model.rules import Rules
from pacroute.settings.table import PlanOptions
from pacroute.settings.values import InputFile
from pacroute.solvers.given import with_idlers
from pacroute.solvers.play import prepared
from pacroute.solvers.verify import broken_rules
from tests.support.games import HARD_GAMES, game_of

GAME = game_of([(10, 20, 2), (10, 20.004, 1)], [(10, 20.001), (10, 20.003, 5)])
TEXT = GameToCSV(solve(GAME, dwell=3)).to_string()
HEADER, *ROWS = TEXT.splitlines(keepends=True)


def read(data):
    return read_routes(PlanRows(InputFile("routes.csv", data)), GAME, Rules())


def rows_of(plan):
    return list(csv.DictReader(StringIO(GameToCSV(plan).to_string(), newline="")))


def test_the_exact_text_of_a_small_plan():
    # A thousandth of a degree on the equator is 111.319 m.
    plan = pacroute.solve(game_of([(0, 0, 2)], [(0, 0.001)]), dwell=5, return_home=True)
    assert GameToCSV(plan).to_string() == (
        "pacman_id,color,step,time,elapsed_s,lat,lon,alt,event,fruit_id,fruit_index,distance_m\n"
        "0,#ffd21e,0,2000-01-01T00:00:00.000Z,0.000,0.000000000,0.000000000,0.000,start,,,0.000\n"
        "0,#ffd21e,1,2000-01-01T00:00:55.660Z,55.660,0.000000000,0.001000000,0.000,eat,0,0,111.319\n"
        "0,#ffd21e,2,2000-01-01T00:01:00.660Z,60.660,0.000000000,0.001000000,0.000,leave,0,0,"
        "111.319\n"
        "0,#ffd21e,3,2000-01-01T00:01:56.319Z,116.319,0.000000000,0.000000000,0.000,home,,,222.639\n"
    )


def test_records_are_the_files_rows():
    plan = pacroute.solve(HARD_GAMES["date line"])
    for record, row in zip(plan.to_records(), rows_of(plan), strict=True):
        assert list(record) == list(row)
        assert record == {
            key: type(record[key])(cell) if cell else None for key, cell in row.items()
        }


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@cmd", "'@cmd"),
        ("-a", "'-a"),
        ("''+x", "'''+x"),
        ("'-5", "''-5"),
        ("-5", "-5"),
        ("'quoted'", "'quoted'"),
        ('a\rb,"c"', 'a\rb,"c"'),
    ],
)
def test_an_id_is_never_a_formula(text, cell):
    game = Game(
        pacmans=[Pacman(id=text, lat=0, lon=0, speed=1)], fruits=[Fruit(id=text, lat=1, lon=1)]
    )
    eat = rows_of(pacroute.solve(game))[1]
    assert (eat["pacman_id"], eat["fruit_id"]) == (cell, cell)


def waypoints(data):
    trails, errors = read(data)
    assert errors == []
    return [list(trail.waypoints) for trail in trails]


def test_the_written_routes_read_back():
    routes = solve(GAME, dwell=3).routes
    for route, points in zip(routes, waypoints(TEXT.encode()), strict=True):
        for written, read in zip(route.waypoints, points, strict=True):
            assert read[1:] == pytest.approx(written[1:], abs=0.0005)
            assert read.position.lon == pytest.approx(written.position.lon, abs=1e-9)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.replace(",", ";").replace(".", ",").replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.replace(",", "\t").encode("utf-16"),
        f"Monday\n\n{TEXT.upper()},,,\n".replace("PACMAN_ID", "Pacman ID").encode(),
        "".join([HEADER, *sorted(ROWS, key=lambda row: row.split(",")[3])]).encode(),
    ],
    ids=["decimal commas", "UTF-16", "title and capitals", "sorted by time"],
)
def test_routes_saved_by_a_spreadsheet_read_the_same(data):
    assert waypoints(data) == waypoints(TEXT.encode())


@pytest.mark.parametrize(
    ("old", "new", "code", "line", "column"),
    [
        ("\n0,", "\nZed,", "unknown-pacman", 2, "pacman_id"),
        ("eat,0,0", "eat,plum,0", "unknown-fruit", 3, "fruit_id"),
        ("eat,0,0", "eat,0,1", "wrong-index", 3, "fruit_index"),
        ("eat,", "nibble,", "unknown-event", 3, "event"),
        ("10.000000000", "91", "out-of-range", 2, "lat"),
        ("20.000000000", "", "not-a-number", 2, "lon"),
        ("".join(row for row in ROWS if row[0] == "1"), "", "no-route", None, None),
    ],
)
def test_a_bad_row_is_named(old, new, code, line, column):
    trails, (error,) = read(TEXT.replace(old, new, 1).encode())
    assert (trails, error.code, error.line, error.column) == ([], code, line, column)


def test_routes_of_another_game_do_not_flood_the_screen():
    _, errors = read((HEADER + f"x{ROWS[0]}" * 500).encode())
    assert (len(errors), errors[-1].code) == (101, "too-many-errors")


@pytest.mark.parametrize("text", ["Type,Lat,Lon\nP,1,2\n", TEXT.replace("color", "lat")])
def test_another_kind_of_table_is_refused(text):
    with pytest.raises(PacrouteError) as raised:
        read(text.encode())
    assert raised.value.code == "not-routes"


@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.binary(max_size=4) | st.just(b"e308"))
def test_damaged_bytes_give_no_other_exception(start, length, noise):
    data = TEXT.encode()
    with suppress(PacrouteError), recorded_warnings(lambda _: None):
        trails, errors = read(data[:start] + noise + data[start + length :])
        assert bool(trails) != bool(errors)
        if trails:
            list(broken_rules(play := prepared(GAME, PlanOptions()), with_idlers(play, trails)))
