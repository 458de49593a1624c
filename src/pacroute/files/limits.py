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


class Expansion(NamedTuple):
    """What a small file may grow to. Real data stays far below; only mere repetition gets there."""

    always: int
    for_each_byte: int
    unit: str

    def limit(self, file_bytes: int) -> Limit:
        """The limit for a file of this size."""
        most = max(self.always, self.for_each_byte * file_bytes)
        return Limit(most, f"{self.unit} in a file of only {file_bytes:,} bytes", _CHECK)


_SPLIT = "Split the game into smaller ones."
_CHECK = "Check that this is the right file."

FILE_BYTES = Limit(1_000_000_000, "bytes in this file", _SPLIT)
UNPACKED_BYTES = Limit(500_000_000, "bytes in this file once it is unpacked", _SPLIT)
SETTINGS_BYTES = Limit(1_000_000, "bytes in this settings file", _CHECK)
EXPANDED_BYTES = Expansion(50_000_000, 200, "unpacked bytes")
EXPANDED_CHARS = Expansion(200_000_000, 1000, "characters in all cells together")
EXPANDED_CELLS = Expansion(10_000_000, 2000, "cells, with the empty ones,")
EXPANDED_ELEMENTS = Expansion(300_000, 10, "XML elements")
EXPANDED_RINGS = Expansion(400_000, 4, "commas in the corners of polygons")
ROWS = Limit(5_000_000, "rows or points", _SPLIT)
COLUMNS = Limit(16_384, "columns", _CHECK)
CELLS = Limit(100_000_000, "cells", "Remove the columns that you do not need.")
CELL_CHARS = Limit(1_000_000_000, "characters in all cells together", CELLS.remedy)
LINE_CHARS = Limit(1_000_000, "characters in one row", _CHECK)
NESTING = Limit(100, "levels of nesting", _CHECK)
CORNERS = Limit(
    2_000_000, "corners of polygons", "Simplify them, or leave out whole ones that are far away."
)
OPEN_ELEMENTS = Limit(
    1_000_000, "XML elements in one feature, or outside all features", "Save a simpler file."
)
WORKBOOK_ELEMENTS = Limit(
    500_000, "XML elements in this workbook's styles or lists of contents", "Save the sheet as CSV."
)
SHEET_ROWS = Limit(1_048_576, "rows for one sheet", "Write CSV instead.")
SHEET_CELL_CHARS = Limit(
    32_767, "characters for one cell of a sheet", "Shorten the text, or write GeoJSON or KML."
)
