"""The rows of an xlsx workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from itertools import chain, islice
from typing import Any
from zipfile import ZipFile

import openpyxl

from pacroute.errors import PacrouteError, Problem, quoted, warn
from pacroute.files.escaping import from_xml_safe
from pacroute.files.limits import CELLS, ROWS, UNPACKED_BYTES
from pacroute.formats.registry import PLAN_CATEGORY
from pacroute.formats.table import table_of
from pacroute.formats.table.header import (
    SEARCHED_ROWS,
    Score,
    find_header,
    game_header_score,
    wordiest,
)
from pacroute.model.game import Game
from pacroute.records.assembly import game_from_table
from pacroute.records.mappings import cell_text
from pacroute.records.table import Row, Table
from pacroute.settings.table import ReadOptions, named

_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')


def _read_table(data: bytes, file: str, options: ReadOptions) -> Table:
    """The sheet that `options` names, or else the first visible one with a game's header."""
    if not data:
        raise PacrouteError("empty-file", "This file is empty. Give one with a header and rows.")
    with _blaming_the_file():
        book = _Workbook(data, file)
        if book.is_plan:
            message = "This is a plan that pacroute wrote, not a game. Give the game's own file."
            raise PacrouteError("not-a-game", message)
        rows = book.rows(_choose_sheet(book, options, file))
        top = list(islice(rows, SEARCHED_ROWS))
        if not top:
            raise PacrouteError("empty-file", "The sheet is empty. Give it a header and rows.")
        if (start := _header_index(top, options)) is None:
            start = wordiest(enumerate(cells for _, cells in top))
        table = table_of(top[:start], top[start], chain(top[start + 1 :], rows), options)
    book.warn_of_formulas()
    return table


def rows_from_header(data: bytes, file: str, score: Score) -> list[Row]:
    """Those of the first sheet that has a header to `score`'s liking; none if no sheet has."""
    with _blaming_the_file():
        book = _Workbook(data, file)
        for name in sorted(book.sheets, key=lambda name: book.sheets[name] != "visible"):
            top = list(islice(rows := book.rows(name), SEARCHED_ROWS))
            if (start := find_header(enumerate(cells for _, cells in top), score)) is not None:
                return [*top[start:], *rows]
    return []


class _Workbook:
    def __init__(self, data: bytes, file: str) -> None:
        self._data, self._file = data, file
        self._has_formulas = self._zeros_are_placeholders = False
        self._uncalculated: tuple[int, int, str] | None = None
        with ZipFile(BytesIO(data)) as archive:
            UNPACKED_BYTES.check(sum(part.file_size for part in archive.infolist()))
            for name in archive.namelist():
                if name.endswith((".xml", ".rels")):
                    self._inspect(archive.read(name))
        self._values = self._load(data_only=True)
        self.is_plan = self._values.properties.category == PLAN_CATEGORY
        self.sheets: dict[str, str] = {
            sheet.title: sheet.sheet_state for sheet in self._values.worksheets
        }

    def rows(self, sheet: str) -> Iterator[Row]:
        """The rows that are not empty. A formula that was never calculated stands as its text."""
        self._uncalculated = None
        formulas = _cells_of(self._formulas[sheet]) if self._has_formulas else None
        count = 0  # of the cells, with the empty ones that only have a style
        for line, cells in enumerate(_cells_of(self._values[sheet]), 1):
            CELLS.check(count := count + len(cells), line)
            ROWS.check(line - SEARCHED_ROWS)
            texts = [_text(cell.value) for cell in cells]
            for at, cell in enumerate(next(formulas) if formulas else ()):
                if cell.data_type == "f" and self._lacks_result(cells[at]):
                    texts[at] = cell.value if isinstance(cell.value, str) else "="
                    self._uncalculated = self._uncalculated or (line, at + 1, texts[at])
            if any(texts):
                yield line, texts

    def warn_of_formulas(self) -> None:
        if self._uncalculated:
            line, column, formula = self._uncalculated
            message = (
                f"The formula {quoted(formula)} has no saved result, so it is read as text. "
                "Open the workbook in a spreadsheet program, and save it again."
            )
            warn("uncalculated-formula", message, self._file, line, column)

    def _inspect(self, xml: bytes) -> None:
        if b"<!DOCTYPE" in xml or b"<!DOCTYPE" in xml[:4000].replace(b"\0", b""):
            raise ValueError("it declares XML entities")
        self._has_formulas |= bool(_FORMULA.search(xml))
        self._zeros_are_placeholders |= bool(_NEVER_CALCULATED.search(xml))

    def _lacks_result(self, cell: Any) -> bool:
        """Libraries that write formulas save either no result, or 0."""
        if cell.value is None:
            return bool(cell.data_type != "str")
        return self._zeros_are_placeholders and cell.value == 0

    @cached_property
    def _formulas(self) -> Any:
        return self._load(data_only=False)

    def _load(self, *, data_only: bool) -> Any:
        stream = BytesIO(self._data)
        return openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)


def _cells_of(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs state a size that would cut rows off
    yield from sheet.iter_rows()


def _text(value: object) -> str:
    return cell_text(from_xml_safe(value) if isinstance(value, str) else value)


def _header_index(top: list[Row], options: ReadOptions) -> int | None:
    return find_header(enumerate(cells for _, cells in top), game_header_score(options))


def _choose_sheet(book: _Workbook, options: ReadOptions, file: str) -> str:
    names = list(book.sheets)
    if options.sheet is not None:
        return _sheet_named(options.sheet, names)
    visible = [name for name in names if book.sheets[name] == "visible"] or names
    games = [
        name
        for name in visible
        if _header_index(list(islice(book.rows(name), SEARCHED_ROWS)), options) is not None
    ]
    if len(games) > 1:
        message = (
            f"Only the sheet {quoted(games[0])} is read, though {quoted(games[1])} has positions "
            f"too. Choose one with {named('sheet')}."
        )
        warn("several-sheets", message, file)
    return (games or visible)[0]


def _sheet_named(wanted: str | int, names: list[str]) -> str:
    by_key: dict[str | int, str] = {}
    for number, name in enumerate(names, 1):
        by_key |= {number: name, str(number): name}
    by_key |= {name.strip().casefold(): name for name in names}
    key = wanted.strip().casefold() if isinstance(wanted, str) else wanted
    if key not in by_key:
        listed = ", ".join(map(quoted, names))
        raise PacrouteError(
            "no-sheet", f"There is no sheet {quoted(wanted)}. Give one of {listed}."
        )
    return by_key[key]


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
            yield
    except Problem:
        raise
    except Exception as error:  # openpyxl lets through whatever zipfile and its parsers raise
        raise PacrouteError(
            "bad-workbook",
            f"This is no readable xlsx workbook ({quoted(error)}). "
            "Save it again as .xlsx with no password, or as CSV.",
        ) from None


def read_game(data: bytes, file: str, options: ReadOptions) -> Game:
    """Read a game from one sheet."""
    return game_from_table(_read_table(data, file, options), options, file)
