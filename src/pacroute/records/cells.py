"""Reads a table's columns as numbers, and keeps track of the cells that are left over."""

import math
from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.geodesic import Floats
from pacroute.geometry.ranges import Range
from pacroute.model.arrays import TEXT, Indices, Texts
from pacroute.model.game import distinct_ids
from pacroute.model.rule_values import NOTHING
from pacroute.records.columns import MEASURE_ROLES, UNITS_OF_ROLE, Column
from pacroute.records.layout import Claim, Layout
from pacroute.records.names import FAINT, extra_name, is_unnamed
from pacroute.records.numbers import Notation, decimal_marks, parse_degrees
from pacroute.records.table import MOST_LISTED, Problems, Table, selection
from pacroute.settings.table import named

FAULTY = math.inf

_NUMBER_ROLES = (*MEASURE_ROLES, "max_time", "turnaround", "every", "capacity", "load")
_SAMPLED_ROWS = 500
_CELLS_AT_ONCE = 10_000


class Cells:
    """In the arrays that it returns, NaN is an empty cell, and FAULTY one that was reported."""

    def __init__(self, table: Table, layout: Layout, problems: Problems, in_degrees: bool) -> None:
        self.table, self.problems, self.in_degrees = table, problems, in_degrees
        self._is_left = {index: table.filled(index) for index in table.columns}
        self._with_role = {column.at for column in layout.columns if column.rank < FAINT}
        self._with_role.update(column.at for column in layout.coordinates)
        marks: set[str] = set()
        for column in layout.lat + layout.lon + layout.candidates(*_NUMBER_ROLES):
            sample = table.column(column.at)[:: len(table) // _SAMPLED_ROWS + 1].tolist()
            is_angle = in_degrees and column.role not in _NUMBER_ROLES
            marks |= decimal_marks(set(sample), can_be_thousands=not is_angle)
        self.notation = Notation(frozenset(marks), table.delimiter)

    def take(self, index: int, rows: Indices) -> Texts:
        """Some cells of a column, which are then no longer left over."""
        self.discard(index, rows)
        return self.table.column(index)[selection(rows)]

    def discard(self, index: int, rows: Indices) -> None:
        """Keep some cells out of the extra columns."""
        if index in self._is_left:
            self._is_left[index][rows] = False

    def rows_left(self, index: int) -> Indices:
        """Those whose cell in a column is left over."""
        return np.flatnonzero(self._is_left.get(index, []))

    def keep(self, index: int, rows: Indices) -> None:
        """Leave some cells among the extra columns, though they were taken."""
        if len(rows):
            self._is_left[index][rows] = True

    def numbers(
        self, columns: Sequence[Claim], rows: Indices, valid: Range, units: Sequence[Claim] = ()
    ) -> Floats:
        """A quantity, from whichever of its columns a row fills. `units` may hold each row's."""
        found = []
        for column in columns:
            texts = self.take(column.at, rows)
            for unit in units[:1]:
                pairs = zip(texts.tolist(), self.take(unit.at, rows).tolist(), strict=True)
                texts = np.array([_with_unit(*pair) for pair in pairs], TEXT)
            found.append(self.quantity(column, rows, texts, valid))
        return self.merged(columns, rows, found, valid)

    def degrees(self, column: Claim, rows: Indices, texts: Texts, axis: Range) -> Floats:
        """Coordinates, whose range is not yet checked."""
        values = plain_numbers(texts, ".,") if column.factor == 1 else None
        if values is not None:
            return values
        parse = partial(parse_degrees, axis=axis.name, factor=column.factor)
        return self._one_by_one(column, rows, texts, parse, axis)

    def merged(
        self, columns: Sequence[Claim], rows: Indices, found: Sequence[Floats], valid: Range
    ) -> Floats:
        """The values of columns that tie for a role. They must agree where both are filled."""
        values = np.full(len(rows), np.nan)
        for column, more in zip(columns, found, strict=True):
            differs = np.isfinite(values) & np.isfinite(more) & (values != more)
            for row in rows[differs][:1]:
                one, other = (quoted(self.table.name(each.at)) for each in (columns[0], column))
                message = (
                    f"Both {one} and {other} could be the {valid.name}, and they differ. "
                    f"Choose one with {named('columns')}, or rename the other."
                )
                self.problems.add(row, column.at, PacrouteError("ambiguous-column", message))
            values = np.where(np.isnan(values), more, values)
        return values

    def left_over(self, rows: Indices) -> dict[str, Texts]:
        """The extra columns of these rows."""
        extra = {}
        for index, name in self.extra_columns().items():
            if index in self._is_left and (is_left := self._is_left[index][rows]).any():
                cells = self.table.column(index)[selection(rows)]
                extra[name] = cells if is_left.all() else np.where(is_left, cells, "")
        return extra

    def extra_columns(self) -> dict[int, str]:
        """The distinct names of the columns with cells left over, and of a file's empty ones."""
        table = self.table
        indices = {index for index, is_left in self._is_left.items() if is_left.any()}
        for index, key in enumerate(table.header if table.header_line else ()):
            if index not in self._with_role and not is_unnamed(key):
                indices.add(index)
        keys = (table.name(index) or f"column {index + 1}" for index in sorted(indices))
        names, _ = distinct_ids([f":{extra_name(key)}" for key in keys])  # no name may be empty
        return {index: name[1:] for index, name in zip(sorted(indices), names, strict=True)}

    def quantity(self, column: Claim, rows: Indices, texts: Texts, valid: Range) -> Floats:
        """Numbers in the base unit, and within their range."""
        if math.isnan(column.factor):
            for row in rows[texts != ""][:1]:
                message = (
                    f"The unit in this column's name is unknown. Give {valid.advice}, "
                    "or name a unit such as km/h, mph, knots, ft or min."
                )
                self.problems.add(row, column.at, PacrouteError("unknown-unit", message))
            return np.where(texts != "", FAULTY, np.nan)
        values = plain_numbers(texts, "".join(filter(self.notation.is_decimal, ".,")))
        if values is None:
            units = UNITS_OF_ROLE.get(column.role, {})
            parse = partial(self.notation.parse, units=units, factor=column.factor)
            values = self._one_by_one(column, rows, texts, parse, valid)
        else:
            with np.errstate(over="ignore"):
                values *= column.factor
        is_wrong = ~np.isnan(values) & ~valid.holds(values)
        for at in np.flatnonzero(is_wrong)[:MOST_LISTED]:
            self.problems.add(rows[at], column.at, valid.error(float(values[at])))
        return np.where(is_wrong, FAULTY, values)

    def _one_by_one(
        self,
        column: Claim,
        rows: Indices,
        texts: Texts,
        parse: Callable[[str], float],
        valid: Range,
    ) -> Floats:
        values, faults = np.full(len(rows), np.nan), 0
        parse = cache(parse)
        for at, text in enumerate(texts.tolist()):
            if not text or text in NOTHING:
                continue
            try:
                values[at] = number = parse(text)
                if not math.isfinite(number):
                    raise valid.error(text)
            except PacrouteError as error:
                self.problems.add(rows[at], column.at, error)
                values[at], faults = FAULTY, faults + 1
                if faults == MOST_LISTED:
                    break
        return values


def or_default(values: Floats, column: Column) -> Floats:
    """The numbers, with the column's default, if it has one, in the empty cells."""
    default = column.quantity.default
    return np.where(np.isnan(values), default, values) if isinstance(default, float) else values


def _with_unit(number: str, unit: str) -> str:
    return number if {number, unit} & {"", *NOTHING} else f"{number} {unit}"


def plain_numbers(texts: Texts, decimal_marks: str) -> Floats | None:
    """A whole column at once, or None if some cell needs a closer look."""
    values = np.full(len(texts), np.nan)
    for start in range(0, len(texts), _CELLS_AT_ONCE):
        part = slice(start, start + _CELLS_AT_ONCE)
        cells, is_filled = texts[part], texts[part].astype(bool)
        filled = cells if is_filled.all() else cells[is_filled]
        if (filled == filled[:1]).all():  # as altitudes and weights mostly are
            filled = filled[:1]
        if (numbers := _floats(filled.tolist(), decimal_marks)) is None:
            return None
        values[part][is_filled] = numbers
    return None if np.isinf(values).any() else values


def _floats(cells: list[str], decimal_marks: str) -> Floats | None:
    joined = "\n".join(cells)
    strange = joined.encode().translate(None, f"0123456789+-eE\n{decimal_marks}".encode())
    if strange or joined.count("\n") >= max(len(cells), 1):
        return None
    if "," in joined:
        cells = joined.replace(",", ".").split("\n")
    try:
        return np.array(cells, float)
    except ValueError:
        return None
