import io
from dataclasses import replace
from datetime import datetime, timedelta
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import openpyxl
import pytest

import pacroute
from pacroute import Fruit, Game, Pacman
from tests.support.games import AWKWARD_TEXTS
from tests.support.maps import refusal, survey, survey_plan, written


def opened(plan, format="xlsx", **options):
    return openpyxl.load_workbook(io.BytesIO(written(plan, format, **options)))


def table(sheet, header_line=4):
    header, *rows = sheet.iter_rows(min_row=header_line)
    return [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]


def test_a_summary_and_a_sheet_for_each_pacman_with_real_dates_and_numbers():
    plan = survey_plan(start_time="2030-06-01T09:00+02:00", return_home=True, colors={"Ana": "red"})
    book = opened(plan, title="Tree survey")
    assert book.sheetnames == ["Summary", "Ana", "Ben"]
    assert book["Summary"]["A1"].value == "Tree survey"
    assert book["Ana"].sheet_properties.tabColor.rgb.endswith("ff0000")
    rows = table(book["Ana"])
    assert [row["Name"].value for row in rows] == ["Start", "Oak", "Elm", "Home"]
    elm = {name: cell.value for name, cell in rows[2].items()}
    assert (elm["Stop"], elm["Lat"], elm["Arrive"]) == (2, 48.505, datetime(2030, 6, 1, 9, 6, 36))
    assert elm["Leave"] - elm["Arrive"] == timedelta(seconds=30)
    assert [row["Leg (m)"].value for row in rows[1:]] == pytest.approx([110.2, 444.8, 555], abs=0.1)
    address = urlsplit(rows[2]["Map"].hyperlink.target)
    assert parse_qs(address.query)["query"] == ["48.5050000,11.2000000"]


def test_a_sheet_prints_one_page_wide_with_its_header_on_each():
    sheet = opened(survey_plan())["Ana"]
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert (sheet.page_setup.fitToHeight, sheet.print_title_rows) == (0, "$4:$4")


def test_without_a_start_time_the_cells_are_durations():
    elm = table(opened(survey_plan(), "stops-xlsx")["Stops"], 1)[1]
    assert (elm["fruit_id"].value, elm["arrive"].value) == ("Elm", timedelta(minutes=6, seconds=36))


def test_awkward_names_stay_text_in_cells_sheet_names_and_links():
    ids = [*AWKWARD_TEXTS, "Summary", "a/b", "A:B", "'O'Brien'", "History", "?", "🍒" * 40]
    game = Game(
        pacmans=[Pacman(id=name, lat=at, lon=0, speed=1) for at, name in enumerate(ids)],
        fruits=[
            Fruit(id=name, lat=at, lon=0.001, extra={name: name}) for at, name in enumerate(ids)
        ],
    )
    book = opened(pacroute.solve(game), title="=HYPERLINK(1)")
    names = book.sheetnames[1:]
    assert len({name.lower() for name in names} - {"summary", "history"}) == len(ids)
    assert not set("".join(names)) & set("[]:*?/\\\r\n")
    assert max(len(name.encode("utf-16-le")) for name in names) <= 2 * 31
    assert not any("'" in (name[0], name[-1]) for name in names)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert "f" not in {cell.data_type for cell in cells}
    links = [row[0].hyperlink.location for row in book["Summary"].iter_rows() if row[0].hyperlink]
    assert [link[1:-4].replace("''", "'") for link in links] == names
    for name, sheet in zip(ids, book.worksheets[1:], strict=True):
        assert sheet["A1"].value.split() == sheet["B6"].value.split() == name.split()


def test_a_users_number_is_one_only_if_no_digit_changes():
    cells = {"a": "12", "b": "-0.5", "c": "007", "d": "1.50", "e": "+49", "name": "Old oak"}
    game = replace(survey(), fruits=[Fruit(id="x", lat=48.5, lon=11.2, extra=cells)])
    row = table(opened(pacroute.solve(game))["Ana"])[1]
    expected = [12, -0.5, "007", "1.50", "+49", "Old oak", "x"]
    assert [row[name].value for name in (*"abcde", "Name", "Id")] == expected


def test_the_fruits_left_out_have_a_sheet():
    book = opened(pacroute.plan_from_orders(survey(), {"Ana": ["Elm"]}, partial=True))
    assert [row["Name"].value for row in table(book["Left out"], 3)] == ["Mast", "Oak"]


def test_the_file_holds_no_time_of_writing():
    with ZipFile(io.BytesIO(written(survey_plan(), "xlsx"))) as archive:
        assert {part.date_time[0] for part in archive.infolist()} == {1980}
        assert b"dcterms:modified" not in archive.read("docProps/core.xml")


def test_a_plans_workbook_is_no_game():
    assert refusal(written(survey_plan(), "xlsx"), "xlsx").code == "not-a-game"
