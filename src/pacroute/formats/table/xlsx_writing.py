"""Rows as an xlsx workbook of one sheet.

openpyxl would round numbers to 16 digits, cut long texts, and stamp the time and its version.
"""

from collections.abc import Iterable, Sequence
from typing import BinaryIO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl.utils import get_column_letter

from pacroute.files.escaping import sheet_safe
from pacroute.files.limits import COLUMNS, SHEET_CELL_CHARS, SHEET_ROWS
from pacroute.formats.table.writing import Cell, game_rows
from pacroute.model.game import Game
from pacroute.settings.table import WriteOptions

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_SPREADSHEET = f"{_SCHEMAS}/spreadsheetml/2006/main"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_MEDIA = "application/vnd.openxmlformats"
_SHEET_PART = "xl/worksheets/sheet1.xml"


def _relationships(*targets: tuple[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def _content_type(part: str, kind: str) -> str:
    media = f"{_MEDIA}-officedocument.spreadsheetml.{kind}+xml"
    return f'<Override PartName="/{part}" ContentType="{media}"/>'


_FIXED_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_MEDIA}-package.relationships+xml"/>'
        f"{_content_type('xl/workbook.xml', 'sheet.main')}{_content_type(_SHEET_PART, 'worksheet')}"
        "</Types>"
    ),
    "_rels/.rels": _relationships(("officeDocument", "xl/workbook.xml")),
    "xl/workbook.xml": (
        f'<workbook xmlns="{_SPREADSHEET}" xmlns:r="{_RELATIONS}">'
        '<sheets><sheet name="Game" sheetId="1" r:id="rId1"/></sheets></workbook>'
    ),
    "xl/_rels/workbook.xml.rels": _relationships(("worksheet", "worksheets/sheet1.xml")),
}


def is_our_game(workbook_part: bytes) -> bool:
    """Whether this is the main part of a game's workbook that no other program has saved since."""
    return workbook_part == (_DECLARATION + _FIXED_PARTS["xl/workbook.xml"]).encode()


def _write_workbook(rows: Iterable[Sequence[Cell]], stream: BinaryIO) -> None:
    """Texts are stored as texts, so none of them is a formula."""
    with ZipFile(stream, "w") as archive:
        for name, xml in _FIXED_PARTS.items():
            archive.writestr(undated(name), _DECLARATION + xml)
        with archive.open(undated(_SHEET_PART), "w") as sheet:
            sheet.write(f'{_DECLARATION}<worksheet xmlns="{_SPREADSHEET}"><sheetData>'.encode())
            for line, row in enumerate(rows, 1):
                SHEET_ROWS.check(line)
                COLUMNS.check(len(row))
                cells = (_cell(cell, at, line) for at, cell in enumerate(row, 1) if cell != "")
                sheet.write(f'<row r="{line}">{"".join(cells)}</row>'.encode())
            sheet.write(b"</sheetData></worksheet>")


def _cell(cell: Cell, column: int, line: int) -> str:
    place = f"{get_column_letter(column)}{line}"
    if not isinstance(cell, str):
        return f'<c r="{place}"><v>{cell!r}</v></c>'
    SHEET_CELL_CHARS.check(len(cell))
    text = escape(sheet_safe(cell), {"\r": "&#13;"})
    return f'<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>'


def undated(name: str) -> ZipInfo:
    """A part that is dated 1980, not by the clock."""
    part = ZipInfo(name)
    part.compress_type = ZIP_DEFLATED
    return part


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write a game."""
    _write_workbook(game_rows(game), stream)
