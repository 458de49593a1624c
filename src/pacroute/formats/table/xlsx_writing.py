"""Rows as an xlsx workbook of one sheet.

openpyxl would round numbers to 16 digits, cut long texts, and stamp the time and its version.
"""

from collections.abc import Iterable
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl.utils import get_column_letter

from pacroute.files.escaping import sheet_safe, xml_text
from pacroute.files.limits import COLUMNS, SHEET_CELL_CHARS, SHEET_ROWS
from pacroute.files.stamping import Part, escaped, stamped
from pacroute.formats.table.writing import Block, game_blocks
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


def _write_workbook(blocks: Iterable[Block], stream: BinaryIO) -> None:
    """Texts are stored as texts, so none of them is a formula."""
    with ZipFile(stream, "w") as archive:
        for name, xml in _FIXED_PARTS.items():
            archive.writestr(undated(name), _DECLARATION + xml)
        with archive.open(undated(_SHEET_PART), "w") as sheet:
            sheet.write(f'{_DECLARATION}<worksheet xmlns="{_SPREADSHEET}"><sheetData>'.encode())
            lines = range(1, 1)
            for block in blocks:
                lines = range(lines.stop, lines.stop + len(block[0].given))
                SHEET_ROWS.check(lines[-1])
                COLUMNS.check(len(block))
                sheet.write("".join(_rows(block, list(map(str, lines)))).encode())
            sheet.write(b"</sheetData></worksheet>")


def _rows(block: Block, lines: list[str]) -> list[str]:
    parts: list[Part] = ['<row r="', lines, '">']
    for column, field in enumerate(block, 1):
        opening = f'<c r="{get_column_letter(column)}'
        contents = zip(lines, field.texts(_text_contents, "><v>{!r}</v>".format), strict=True)
        parts.append([f'{opening}{line}"{xml}</c>' if xml else "" for line, xml in contents])
    return stamped([*parts, "</row>"], len(lines))


def _text_contents(texts: list[str]) -> list[str]:
    SHEET_CELL_CHARS.check(max(map(len, texts), default=0))
    safe = escaped(texts, lambda text: xml_text(sheet_safe(text)))
    return [text and f' t="inlineStr"><is><t>{text}</t></is>' for text in safe]


def undated(name: str) -> ZipInfo:
    """A part that is dated 1980, not by the clock."""
    part = ZipInfo(name)
    part.compress_type = ZIP_DEFLATED
    return part


def write_game(game: Game, stream: BinaryIO, options: WriteOptions) -> None:
    """Write a game."""
    _write_workbook(game_blocks(game), stream)
