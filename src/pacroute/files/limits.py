"""How much a reader takes in, which is well above real use, and how much a sheet holds."""

from typing import NamedTuple

from pacroute.errors import PacrouteError


class Limit(NamedTuple):
    """At most `most` of something. `unit` finishes the sentence "There are more than 5 ..."."""

    most: int
    unit: str
    remedy: str

    def check(self, amount: int, line: int | None = None) -> None:
        """Raise if the amount is past the limit."""
        if amount > self.most:
            raise self.error(line)

    def error(self, line: int | None = None) -> PacrouteError:
        """The refusal."""
        message = f"There are more than {self.most:,} {self.unit}, which is the limit."
        return PacrouteError("too-large", f"{message} {self.remedy}", line=line)


_SPLIT = "Split the game into smaller ones."
_CHECK = "Check that this is the right file."

FILE_BYTES = Limit(1_000_000_000, "bytes in this file", _SPLIT)
UNPACKED_BYTES = Limit(500_000_000, "bytes in this file once it is unpacked", _SPLIT)
SETTINGS_BYTES = Limit(1_000_000, "bytes in this settings file", _CHECK)
ROWS = Limit(5_000_000, "rows or points", _SPLIT)
COLUMNS = Limit(16_384, "columns", _CHECK)
CELLS = Limit(100_000_000, "cells", "Remove the columns that you do not need.")
LINE_CHARS = Limit(1_000_000, "characters in one row", _CHECK)
NESTING = Limit(100, "levels of nesting", _CHECK)
CORNERS = Limit(500_000, "corners of polygons", "Simplify them, or keep only those nearby.")
OPEN_ELEMENTS = Limit(
    1_000_000, "XML elements in one feature, or outside all features", "Save a simpler file."
)
SHEET_ROWS = Limit(1_048_576, "rows for one sheet", "Write CSV instead.")
SHEET_CELL_CHARS = Limit(32_767, "characters for one cell of a sheet", "Write CSV instead.")
