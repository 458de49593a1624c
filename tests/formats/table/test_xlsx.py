import datetime
import io
import zipfile

import openpyxl
import pytest

import pacroute
from tests.support.maps import written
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


def formatted(header, value, number_format):
    book = openpyxl.Workbook()
    cells = {"lat": 1, "lon": 2} if header in ("lat", "lon") else {"lat": 1, "lon": 2, header: 0}
    book.active.append(list(cells))
    book.active.append(list({**cells, header: value}.values()))
    book.active.cell(2, list(cells).index(header) + 1).number_format = number_format
    book.save(stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("header", "value", "number_format", "expected"),
    [
        ("dwell", 10, '0 "min"', 600),
        ("dwell", 10, r"0\ \m\i\n", 600),
        ("dwell", 1.25, '[Blue]General" h"', 4500),
        ("dwell", 10, '[>=60]0" h";0" min"', 600),
        ("dwell", 10, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"??_);_(@_)', 10),
        ("alt", 100, '0.0" ft AGL"', 30.48),
        ("alt", 1500, '0.0," km"', 1500),
        ("alt", -2, '0" ft";\\(0" ft"\\)', -0.6096),
        ("weight", 3, '0 "kg"', 3),
        ("lat", 33.94, '0.0"° S"', -33.94),
        ("lat", 33.9, '"South "0.0', -33.9),
        ("lat", -33.9, '0.0"°N";0.0"°S"', -33.9),
        ("lat", -33.9, '0.0"°S";0.0"°N"', 33.9),
        ("lat", -33.9, '0.0"°N"', -33.9),
        ("lat", 33.9, "0.00E+00", 33.9),
        ("lat", 33.9 / 24, '[h]"° "mm"\' S"', -33.9),
        ("lon", 70.6, "0.0°W", -70.6),
    ],
)
def test_a_format_that_shows_a_unit_or_a_hemisphere_counts(header, value, number_format, expected):
    [fruit] = read(formatted(header, value, number_format), NAME).fruits
    assert getattr(fruit, header) == pytest.approx(expected)


def test_a_format_with_an_unknown_unit_is_refused_and_changes_no_id():
    assert "'2 weeks'" in refusal(formatted("dwell", 2, '0 "weeks"'), NAME).message
    assert read(formatted("id", 7, '"S"0'), NAME).fruits[0].id == "7"


def with_shared_name(text):
    """As Excel keeps text: in one table for all sheets."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    data = patched(workbook(Sites=PLACES), b't="inlineStr"><is><t>a</t></is>', b't="s"><v>0</v>')
    with zipfile.ZipFile(
        stream := io.BytesIO(patched(data, b"</Types>", listed.encode())), "a"
    ) as z:
        z.writestr("xl/sharedStrings.xml", f'<sst xmlns="{main}"><si><t>{text}</t></si></sst>')
    return stream.getvalue()


@pytest.mark.parametrize(
    ("stored", "name"),
    [
        ("Mill_x000D_\nLane", "Mill\r\nLane"),
        ("a_x000a_b_x0020_c", "a\nb c"),
        ("a_x005F_x000D_b_x005F_x005F_", "a_x000D_b_x005F_"),
        ("_xD83C__xDF4E_ max_x", "🍎 max_x"),
    ],
)
def test_excels_codes_for_characters_are_undone(stored, name):
    inline = patched(workbook(Sites=PLACES), b"<t>a</t>", f"<t>{stored}</t>".encode())
    for data in (inline, with_shared_name(stored)):
        assert read(data, NAME).fruits[0].id == name


@pytest.mark.parametrize("format", ["xlsx", "stops-xlsx"])
def test_text_that_looks_like_a_code_is_written_escaped(format):
    game = read(ONE_PACMAN + "F,a_x0020_b,48.5,11.3,0,1\n")
    data = written(game if format == "xlsx" else pacroute.solve(game), format)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        assert b">a_x005F_x0020_b<" in b"".join(map(archive.read, archive.namelist()))


def test_such_text_comes_back_from_our_games_even_from_those_that_left_it_unescaped():
    game = read(ONE_PACMAN + "F,a_x0020_b,48.5,11.3,0,1\n")
    data = written(game, "xlsx")
    assert read(data, NAME) == read(patched(data, b"_x005F_", b"_"), NAME) == game


def test_strict_open_xml_is_read():
    data = workbook(Sites=[[*PLACES[0], "seen"], [*PLACES[1], "2024-03-01"]])
    data = patched(data, b't="inlineStr"><is><t>2024-03-01</t></is>', b't="d"><v>2024-03-01</v>')
    for area in (b"spreadsheetml", b"officeDocument"):
        usual = b"schemas.openxmlformats.org/" + area + b"/2006"
        data = patched(data, usual, b"purl.oclc.org/ooxml/" + area)
    fruit = pacroute.Fruit(id="a", lat=1.5, lon=2.5, extra={"seen": "2024-03-01"})
    assert list(read(data, NAME).fruits) == [fruit]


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


def test_more_cell_formats_than_a_spreadsheet_has_are_refused():
    stream = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Sites=PLACES))) as old,
        zipfile.ZipFile(stream, "w") as new,
    ):
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b"</cellXfs>", b"<xf/>" * 70_000 + b"</cellXfs>")
            )
    assert "65,536 cell formats" in refusal(stream.getvalue(), NAME).message
