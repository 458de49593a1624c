"""Every fault of a table at once."""

from collections.abc import Sequence
from typing import SupportsIndex

from pacroute.errors import PacrouteError
from pacroute.model.records.table import Table

MOST_LISTED = 1000
"""How many rows are listed for one fault in one column."""


class BadRows(PacrouteError):
    """Reads as the first fault of a table, and holds all of them."""

    errors: Sequence[PacrouteError] = ()


def every_error(error: PacrouteError) -> list[PacrouteError]:
    """All that a reader found when it raised this error, in the file's order."""
    found = error.errors if isinstance(error, BadRows) else [error]
    return [each.at(file=error.file) for each in found]


class Problems:
    """Collects the faults of a table's rows."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._found: dict[tuple[int, int], PacrouteError] = {}

    def add(self, row: SupportsIndex, column: int | None, error: PacrouteError) -> None:
        """Note a fault of a cell or a row, unless it has one already."""
        index = int(row)
        error.at(line=self._table.line(index))
        if column is not None:
            name = self._table.name(column)
            error.at(column=column + 1 if not name or name.isdigit() else name)
        if error.line is None:
            error.message = f"Point {index + 1}: {error.message}"
        self._found.setdefault((index, -1 if column is None else column), error)

    def raise_any(self) -> None:
        """Raise BadRows if there is a fault."""
        errors = [self._found[place] for place in sorted(self._found)]
        if not errors:
            return
        first = BadRows(**errors[0].to_dict())
        first.errors = errors
        if len(errors) > 1:
            first.message += " There are more faults: `pacroute check` lists them."
        raise first
