"""Users' text in CSV cells: quoted where needed, and never a spreadsheet formula."""

import re

_FORMULA = re.compile(r"'*[=+@-]")
_PLAIN_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
# Semicolons and tabs too: a spreadsheet in another locale would start a new cell there.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def text_cell(text: str) -> str:
    """The text as it stands in a file. Before Python 3.13, `csv` leaves a lone CR unquoted."""
    if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def without_formula_guard(cell: str) -> str:
    """Take off the apostrophe that `text_cell` added."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
