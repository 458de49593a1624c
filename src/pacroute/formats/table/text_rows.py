"""The rows of a text table, in any encoding and with any delimiter."""

import csv
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, compress, islice, tee

from pacroute.errors import PacrouteError, warn
from pacroute.files.limits import COLUMNS, LINE_CHARS, ROWS
from pacroute.files.text import decode, refuse_packed
from pacroute.formats.table.header import SEARCHED_ROWS, Score, find_header, wordiest
from pacroute.records.table import Row
from pacroute.settings.table import named

_BLOCK_CHARS = 1 << 16
_HEADER_LINES = 50
_GUESSED_PLACES = 80
_DELIMITERS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*[\r\n]*', re.IGNORECASE)
_DECIMAL = re.compile(r" *-?\d+[.,]\d+\s*")
_LINE_END = re.compile(r"\r\n?|\n")
_LINE = re.compile(r"[^\r\n]+")
# It opens a cell of a TSV, and none closes that cell before the next tab or line.
_STRAY_QUOTE = re.compile(r'"(?<![^\t\r\n]")(?!(?:[^"\t\r\n]++|"")*+" *+(?![^\t\r\n]))')
_CONTROL_BYTES = re.compile(r"[\x00-\x08\x0e-\x19]")


class TextRows(Iterator[Row]):
    """The header, then each row that is not empty, with the line on which it starts.

    The header is the row that `score` likes best or, if it likes none, the widest.
    """

    def __init__(
        self, data: bytes, score: Score, encoding: str | None = None, file: str | None = None
    ) -> None:
        returns = (data.count(b"\r\n") or data.count(b"\r")) if b"\r" in data else 0
        ROWS.check(max(data.count(b"\n"), returns) - SEARCHED_ROWS)
        # The limit is the whole process's, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), LINE_CHARS.most))
        refuse_packed(data, "not-a-table")
        text = decode(data, file, encoding).removesuffix("\x1a")  # how DOS ended a file
        lines = chain.from_iterable(_blocks_of_lines(text))
        top = list(islice(lines, SEARCHED_ROWS))
        start, self.delimiter = _locate_header(top, score)
        self.titles = [(at + 1, _cells(top[at : at + 1], self.delimiter)) for at in range(start)]
        lines = chain(top[start:], lines)
        if '"' in text and not (self.delimiter == "\t" and _has_no_quoting(text, top[start])):
            self._rows = _rows_with_quotes(lines, start + 1, self.delimiter, file)
        else:
            rows, same = tee(_reader(lines, self.delimiter, has_quoting=False))
            self._rows = compress(enumerate(rows, start + 1), map(any, same))

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def __next__(self) -> Row:
        return next(self._rows)


def _blocks_of_lines(text: str) -> Iterator[list[str]]:
    """A block at a time, since StringIO takes four bytes for each character."""
    start = count = 0
    while start < len(text):
        line_end = _LINE_END.search(text, start + _BLOCK_CHARS)
        end = min(line_end.end() if line_end else len(text), start + 2 * LINE_CHARS.most)
        block = StringIO(text[start:end], newline="").readlines()
        start, count = end, count + len(block)
        LINE_CHARS.check(len(block[-1]), count)  # a line that outgrows a block ends it
        yield block


def _locate_header(top: list[str], score: Score) -> tuple[int, str]:
    stated = _SEP_LINE.fullmatch(top[0]) if top else None
    starts = [at for at in range(bool(stated), len(top)) if top[at].strip(f"{_DELIMITERS} \r\n")]
    if not starts:
        raise PacrouteError("empty-file", "This file is empty. Give one with a header and rows.")
    delimiters = stated[1] if stated else _DELIMITERS
    places = [(at, delimiter) for at in starts for delimiter in delimiters]

    def cells_at(place: tuple[int, str]) -> list[str]:
        """A header's names may span lines, while a title's quote need not close."""
        at, delimiter = place
        cells = _cells(top[at : at + _HEADER_LINES], delimiter)
        COLUMNS.check(len(cells), at + 1)
        return cells if '"' not in top[at] or score(cells) else _cells([top[at]], delimiter)

    if found := find_header(((place, cells_at(place)) for place in places), score):
        return found
    first = top[starts[0]].lstrip()
    if _CONTROL_BYTES.search(first) or first.startswith(("<", "{", "[")):
        message = f"This is no table. Give a CSV, or name the file's format with {named('format')}."
        raise PacrouteError("not-a-table", message)
    return wordiest((place, cells_at(place)) for place in places[:_GUESSED_PLACES])


def _has_no_quoting(text: str, header: str) -> bool:
    """Databases write TSV in which a quote is plain text: each line is a row, whatever it holds."""
    below = text.index(header) + len(header)
    if '"' in header or not _STRAY_QUOTE.search(text, below):
        return False
    lines = (line[0] for line in _LINE.finditer(text, below))
    tabs = header.count("\t")
    return all(line.count("\t") == tabs for line in lines if line.strip() and line[0] != "#")


def _cells(lines: list[str], delimiter: str) -> list[str]:
    try:
        return next(_reader(lines, delimiter))
    except csv.Error:
        return []


def _reader(lines: Iterable[str], delimiter: str, has_quoting: bool = True) -> Iterator[list[str]]:
    return csv.reader(
        lines,
        delimiter=delimiter,
        skipinitialspace=delimiter != " ",
        quoting=csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE,
    )


def _rows_with_quotes(
    lines: Iterable[str], line: int, delimiter: str, file: str | None
) -> Iterator[Row]:
    taken: list[str] = []

    def noting_lines() -> Iterator[str]:
        for text in lines:
            taken.append(text)
            yield text
        taken.append("")  # a row that asks for this has a quote still open

    try:
        for cells in _reader(noting_lines(), delimiter):
            if len(taken) > 1:
                _check_quotes(taken, delimiter, file, line)
            if any(cells):
                yield line, cells
            line += len(taken)
            taken.clear()
    except csv.Error:  # the cell has outgrown the limit
        raise _unclosed_quote(line) from None


def _check_quotes(lines: list[str], delimiter: str, file: str | None, line: int) -> None:
    """Only a quote makes a row span lines. `csv` forgives padding and a lost quote alike."""
    mark = re.escape(delimiter)
    cell = rf'(?: *+"(?:[^"]++|"")*+" *+|(?! *")[^{mark}\r\n]*+)'
    if not re.fullmatch(rf"{cell}(?:{mark}{cell})*+[\r\n]*", "".join(lines)):
        raise _unclosed_quote(line)
    first, *others = (
        {at for at, part in enumerate(text.split(delimiter)) if _DECIMAL.fullmatch(part)}
        for text in lines
    )
    # Cells after the closing quote have fewer cells before them on their line than the row has.
    if any(len(first & other) >= 2 and min(first) == min(other) for other in others):
        message = (
            f"A quoted cell runs on to line {line + len(lines) - 1}, over what looks like another "
            "row. If it is one, delete the stray quotes."
        )
        warn("swallowed-row", message, file, line)


def _unclosed_quote(line: int) -> PacrouteError:
    message = 'A quote opens in this row and does not close. Close it, and write "" for one inside.'
    return PacrouteError("unclosed-quote", message, line=line)
