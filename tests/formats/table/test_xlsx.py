import datetime
import io
import zipfile

import openpyxl
import pytest

import pacroute
from tests.support.programs import run_program
from tests.support.tables import ONE_PACMAN, places, read, read_warned, refusal

NAME = "game.xlsx"
PLACES = [["name", "lat", "lon"], ["a", 1.5, 2.5]]


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def patched(data, old, new):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(stream, "w") as target:
        parts = {name: source.read(name).replace(b"<v/>", b"<v></v>") for name in source.namelist()}
        assert any(old in xml for xml in parts.values())
        for name, xml in parts.items():
            target.writestr(name, xml.replace(old, new))
    return stream.getvalue()


def test_typed_cells_and_typed_in_text_read_alike_below_a_title():
    rows = [
        ["Survey"],
        [],
        [None, "id", "lat", "lon", "alt", "dwell", "seen"],
        [None, 7.0, 1.5, "2,5", 1.234, datetime.time(0, 5), datetime.datetime(2024, 3, 1), "x"],
    ]
    extra = {"seen": "2024-03-01", "column 8": "x"}
    fruit = pacroute.Fruit(id="7", lat=1.5, lon=2.5, alt=1.234, dwell=300, extra=extra)
    assert list(read(workbook(Sites=rows), NAME).fruits) == [fruit]


def test_the_first_visible_sheet_with_positions_is_read():
    old = [PLACES[0], ["old", 9, 9]]
    data = workbook(hidden=["Old"], Old=old, Notes=[["Read me"]], Sites=PLACES)
    assert places(read(data, NAME)) == [(1.5, 2.5)]


def test_a_second_sheet_with_positions_gives_a_warning_until_one_is_chosen():
    data = workbook(North=PLACES, South=[PLACES[0], ["b", -3, 4]])
    assert read_warned(data, NAME)[1] == ["several-sheets"]
    for sheet in ("south", "3", 3):
        assert places(read(data, NAME, sheet=sheet)) == [(-3, 4)]
    assert "'North', 'South'" in refusal(data, NAME, sheet="East").message


FORMULA = workbook(Sites=[["lat", "lon", "alt"], [1, 2, "=5+5"]])


def test_a_formula_gives_its_saved_result():
    assert read(patched(FORMULA, b"<v></v>", b"<v>10</v>"), NAME).fruits[0].alt == 10


@pytest.mark.parametrize("result", [b"<v></v>", b"<v>0</v>"])
def test_a_formula_that_was_never_calculated_is_not_read_as_zero(result):
    error = refusal(patched(FORMULA, b"<v></v>", result), NAME)
    assert (error.line, error.column, "'=5+5'" in error.message) == (2, "alt", True)


def test_such_a_formula_in_an_extra_column_costs_only_a_warning():
    game, codes = read_warned(workbook(Sites=[["lat", "lon", "sum"], [1, 2, "=A2+B2"]]), NAME)
    assert (game.fruits[0].extra, codes) == ({"sum": "=A2+B2"}, ["uncalculated-formula"])


def test_a_wrong_stated_size_cuts_no_row_off():
    assert len(read(patched(workbook(Sites=PLACES), b"A1:C2", b"A1:A1"), NAME).fruits) == 1


def test_xml_entities_are_refused():
    entity = b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet'
    assert refusal(patched(workbook(Sites=PLACES), b"<worksheet", entity), NAME).code == (
        "bad-workbook"
    )


def test_other_programs_read_our_workbook_and_find_no_formula(tmp_path):
    path = tmp_path / NAME
    pacroute.write(read(ONE_PACMAN + "F,=1+1,0.30000000000000004,2,0,1\n"), path)
    cells = openpyxl.load_workbook(path).active[3]
    assert [(cell.value, cell.data_type) for cell in cells[1:3]] == [
        ("=1+1", "s"),
        (0.1 + 0.2, "n"),
    ]
    assert "id (String) = =1+1" in run_program("ogrinfo", "-al", path)


def test_a_workbook_holds_no_clock(tmp_path):
    pacroute.write(read(ONE_PACMAN), tmp_path / NAME)
    with zipfile.ZipFile(tmp_path / NAME) as archive:
        assert {part.date_time for part in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_a_text_too_long_for_a_cell_is_refused_not_cut(tmp_path):
    game = pacroute.Game(fruits=[pacroute.Fruit(id="x" * 40_000, lat=1, lon=2)])
    with pytest.raises(pacroute.PacrouteError, match="32,767"):
        pacroute.write(game, tmp_path / NAME)
