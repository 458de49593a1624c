import csv
from io import StringIO

import pytest

import pacroute
from pacroute import Fruit, Game, GameToCSV, Pacman
from tests.support.games import HARD_GAMES, game_of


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
