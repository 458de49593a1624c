"""The rows of an xlsx workbook."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from io import BytesIO
from itertools import islice, tee
from operator import itemgetter
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL

from pacroute.errors import PacrouteError, Problem, quoted, warn
from pacroute.files.escaping import from_sheet_safe, from_xml_safe
from pacroute.files.limits import CELLS, EXPANDED_CELLS, EXPANDED_CHARS, ROWS
from pacroute.formats.registry import PLAN_CATEGORY
from pacroute.formats.table import table_of
from pacroute.formats.table.header import (
    SEARCHED_ROWS,
    Score,
    find_header,
    game_header_score,
    wordiest,
)
from pacroute.formats.table.xlsx_formats import as_shown, columns_with_units
from pacroute.formats.table.xlsx_package import Package
from pacroute.model.game import Game
from pacroute.records.assembly import game_from_table
from pacroute.records.layout import Claim
from pacroute.records.mappings import cell_text
from pacroute.records.table import Row, Table
from pacroute.settings.table import ReadOptions, named


def _read_table(data: bytes, file: str, options: ReadOptions) -> Table:
    """The sheet that `options` names, or else the first visible one with a game's header."""
    if not data:
        raise PacrouteError("empty-file", "This file is empty. Give one with a header and rows.")
    with _blaming_the_file():
        book = _Workbook(data, file)
        if book.is_plan:
            message = "This is a plan that pacroute wrote, not a game. Give the game's own file."
            raise PacrouteError("not-a-game", message)
        sheet = _choose_sheet(book, options, file)
        searched, seen = tee(islice(book.rows(sheet), SEARCHED_ROWS))
        start = _header_index(searched, options)
        if not (top := list(islice(seen, None if start is None else start + 1))):
            raise PacrouteError("empty-file", "The sheet is empty. Give it a header and rows.")
        if start is None:
            start = wordiest(enumerate(cells for _, cells in top))
        rows = book.rows(sheet, columns_with_units(top[start][1], options))
        table = table_of(top[:start], top[start], islice(rows, start + 1, None), options)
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
        self._package, self._file = Package(data), file
        self._most_cells = min(CELLS, EXPANDED_CELLS.limit(len(data)))
        self._most_chars = EXPANDED_CHARS.limit(len(data))  # one shared text may fill every cell
        # Our games have always had only those codes that XML needs, and any other is literal.
        self._unescaped = from_xml_safe if self._package.is_our_game else from_sheet_safe
        self._uncalculated: tuple[int, int, str] | None = None
        self._values = self._load(data_only=True)
        self.is_plan = self._values.properties.category == PLAN_CATEGORY
        self.sheets: dict[str, str] = {
            sheet.title: sheet.sheet_state for sheet in self._values.worksheets
        }

    def rows(self, sheet: str, with_units: Mapping[int, Claim] = {}) -> Iterator[Row]:
        """The rows that are not empty. A formula that was never calculated stands as its text.

        with_units: the columns in which a cell's format may show a unit or a hemisphere.
        """
        self._uncalculated = None
        formulas = _cells_of(self._formulas[sheet]) if self._package.has_formulas else None
        count = chars = 0  # the empty cells that only have a style count too
        for line, cells in _cells_of(self._values[sheet]):
            self._most_cells.check(count := count + len(cells), line)
            texts = ["" if cell is EMPTY_CELL else self._text(cell.value) for cell in cells]
            self._most_chars.check(chars := chars + sum(map(len, texts)), line)
            for at, column in with_units.items():
                if at < len(cells) and texts[at] and cells[at].has_style:
                    texts[at] = as_shown(cells[at], column) or texts[at]
            for at, cell in enumerate(next(formulas)[1] if formulas else ()):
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

    def _text(self, value: object) -> str:
        is_escaped = isinstance(value, str) and "_x" in value
        return cell_text(self._unescaped(str(value)) if is_escaped else value)

    def _lacks_result(self, cell: Any) -> bool:
        """Libraries that write formulas save either no result, or 0."""
        if cell.value is None:
            return bool(cell.data_type != "str")
        return self._package.zeros_are_placeholders and cell.value == 0

    @cached_property
    def _formulas(self) -> Any:
        return self._load(data_only=False)

    def _load(self, *, data_only: bool) -> Any:
        stream = BytesIO(self._package.data)
        return openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)


def _cells_of(sheet: Any) -> Iterator[tuple[int, Any]]:
    """Each row that has cells, with its line."""
    sheet.reset_dimensions()  # some programs state a size that would cut rows off
    rows = sheet.iter_rows()
    yield from filter(itemgetter(1), enumerate(islice(rows, ROWS.most + SEARCHED_ROWS), 1))
    if next(rows, None) is not None:
        raise ROWS.error()


def _header_index(top: Iterable[Row], options: ReadOptions) -> int | None:
    """It takes no more rows than it needs, which counts where they are wide."""
    return find_header(enumerate(cells for _, cells in top), game_header_score(options))


def _choose_sheet(book: _Workbook, options: ReadOptions, file: str) -> str:
    names = list(book.sheets)
    if options.sheet is not None:
        return _sheet_named(options.sheet, names)
    visible = [name for name in names if book.sheets[name] == "visible"] or names
    games = [
        name
        for name in visible
        if _header_index(islice(book.rows(name), SEARCHED_ROWS), options) is not None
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
