import csv
import io

import pytest

from pacroute import Fruit, Game, Pacman
from tests.support.tables import HEADER, ONE_PACMAN, places, read, read_warned, refusal

ROWS = [
    ["Type", "id", "Lat", "Lon", "Alt", "Speed/Weight", "Radius", "Note"],
    ["P", "Zoë", "48.512", "-11.25", "12.5", "1.5", "2", ""],
    ["F", "Café, old", "48.625", "-11.375", "0", "3", "", 'say "hi"; go'],
    ["F", "007", "48.75", "-11.5", "0", "1", "", ""],
]
GAME = Game(
    pacmans=[Pacman(id="Zoë", lat=48.512, lon=-11.25, alt=12.5, speed=1.5, radius=2)],
    fruits=[
        Fruit(id="Café, old", lat=48.625, lon=-11.375, weight=3, extra={"Note": 'say "hi"; go'}),
        Fruit(id="007", lat=48.75, lon=-11.5),
    ],
)


def saved(rows=ROWS, delimiter=",", lineterminator="\n", **dialect):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator=lineterminator, **dialect).writerows(
        rows
    )
    return stream.getvalue()


def with_cells(change):
    return [[change(cell) for cell in row] for row in ROWS]


WAYS = {
    "plain": saved(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "sep line": "sep=;\n" + saved(delimiter=";"),
    "odd sep line": "sep=~\r\n" + saved(delimiter="~"),
    "decimal commas": saved(with_cells(lambda cell: cell.replace(".", ",")), ";"),
    "quoted decimal commas": saved(with_cells(lambda cell: cell.replace(".", ","))),
    "typographic minus": saved(with_cells(lambda cell: cell.replace("-", "−"))),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "padded cells": saved(with_cells(lambda cell: f" {cell}\u00a0")),
    "padded quotes": saved(quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "crlf": saved(lineterminator="\r\n"),
    "cr": saved(lineterminator="\r"),
    "cr cr lf": saved(lineterminator="\r\r\n"),
    "no last line end": saved().rstrip(),
    "dos end": saved() + "\x1a",
    "titles": 'Sites (lat, lon)\n"Spring; 2024\n\n,,,\n' + saved(),
    "empty rows": saved().replace("\n", "\n\n,,,\n  \n"),
    "short rows": saved(lineterminator="\n").replace(",,\n", "\n"),
    "trailing separators": saved().replace("\n", ",,,\n"),
    "empty first column": saved([["", *row] for row in ROWS]),
    "columns reversed": saved([row[::-1] for row in ROWS]),
    "comments": saved([ROWS[0], ["# the team", " so far"], *ROWS[1:], ["#F", "x", "1", "2"]]),
    "joined files": saved(ROWS[:2]) + "\ufeff" + saved([ROWS[0], *ROWS[2:]]),
    "units row": saved([ROWS[0], ["", "", "°", "deg", "[m]", "m/s", "m"], *ROWS[1:]]),
    **{
        encoding: saved().encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("way", WAYS)
def test_one_game_saved_in_any_way_reads_the_same_with_no_warning(way):
    assert read(WAYS[way]) == GAME


def test_a_row_of_units_is_honoured():
    game = read("type,lat,lon,speed,radius\n,deg,deg,km/h,ft\nP,1,2,36,10\n")
    assert (game.pacmans[0].speed, game.pacmans[0].radius) == pytest.approx((10, 3.048))


def test_lines_count_titles_blank_rows_and_cells_that_span_lines():
    error = refusal(f'A title\n\n{HEADER}F,"two\nlines",1,2\n\nF,b,north,2\n')
    assert (error.file, error.line, error.column) == ("game.csv", 7, "Lat")


@pytest.mark.parametrize(
    "rows",
    [
        'F,a,1.5,2.5,"open\nF,b,3.5,4.5,x\n',
        'F,a,1.5,2.5,"open',
        'F,a,1.5,2.5,"open\nF,b,3.5,4.5,"closed"\n',
        'F,a,1.5,2.5,"open\n' + "F,b,3.5,4.5,x\n" * 80_000,
    ],
    ids=["to the end", "in the last row", "to the next quote", "past the limit"],
)
def test_an_unclosed_quote_is_refused_where_it_opens(rows):
    error = refusal("type,id,lat,lon,note\n" + rows)
    assert (error.code, error.line) == ("unclosed-quote", 2)


def test_two_ditto_marks_that_swallow_a_row_give_a_warning():
    assert read_warned('lat,lon,note\n1.5,2.5,"\n3.5,4.5,"\n')[1] == ["swallowed-row"]


def test_a_header_that_was_sorted_down_among_the_rows_is_refused():
    error = refusal(f"F,a,1.5,2.5\n{ONE_PACMAN}")
    assert (error.code, error.line) == ("row-above-header", 1)


def test_a_row_full_of_column_names_is_not_taken_for_the_header():
    game = read("lat,lon,a,b,c,d,e\n1.5,2.5,lat,lon,id,alt,type\n")
    assert places(game) == [(1.5, 2.5)]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("", "empty-file"),
        (" \r\n,,\n", "empty-file"),
        ("P,0,48.5,11.2,0,1,1\n", "missing-column"),
        ('{"type": "FeatureCollection"}', "not-a-table"),
        (b"PK\x03\x04....", "not-a-table"),
        (b"\xd0\xcf\x11\xe0....", "not-a-table"),
        (ONE_PACMAN.encode("utf-16")[:-1], "bad-encoding"),
    ],
)
def test_what_is_no_table_is_refused_with_its_cause(content, code):
    assert refusal(content).code == code


@pytest.mark.parametrize(
    "notes",
    [
        ('"Old mill, north', "Pond"),
        ("Mill", '"Pond'),
        ('"Old" mill', 'a "b"'),
        ('"Mill', 'pipe 5"'),
    ],
)
def test_a_quote_is_plain_text_in_a_tsv_with_no_quoting(notes):
    game = read("note\tlat\tlon\n" + "".join(f"{note}\t1.5\t2.5\n" for note in notes))
    assert tuple(fruit.extra["note"] for fruit in game.fruits) == notes


@pytest.mark.parametrize("note", ["two\nlines", "a\ttab", '"quoted"', "a\n\tb"])
def test_a_tsv_with_quoting_keeps_it(note):
    game = read(saved([["lat", "lon", "note"], [1.5, 2.5, note], [3.5, 4.5, "x"]], "\t"))
    assert [fruit.extra["note"] for fruit in game.fruits] == [note, "x"]
