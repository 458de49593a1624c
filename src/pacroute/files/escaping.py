"""Users' text stays text: never a formula in a CSV cell, nor a character that XML forbids."""

import re

_FORMULA = re.compile(r"'*[=+@-]")
_PLAIN_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_FORMULA_IN_LIST = re.compile(f",(?={_FORMULA.pattern})(?!{_PLAIN_NUMBER.pattern},)")
# Semicolons and tabs too: a spreadsheet in another locale would start a new cell there.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')

_FORBIDDEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
# Only the codes that `xml_safe` writes are undone, so other programs' text is left alone.
_CODE = r"x(000[0-8BCEF]|001[0-9A-F]|FFF[EF]|005F)"
_TO_ENCODE = re.compile(rf"{_FORBIDDEN}|_(?={_CODE}(_|{_FORBIDDEN}))")
_ENCODED = re.compile(f"_{_CODE}_")

# In a workbook, any character may stand as a code.
_TO_ENCODE_IN_SHEET = re.compile(rf"{_FORBIDDEN}|_(?=x[0-9A-Fa-f]{{4}}(_|{_FORBIDDEN}))")
_ENCODED_IN_SHEET = re.compile(r"_x([0-9A-Fa-f]{4})_")


def text_cell(text: str) -> str:
    """The text as it stands in a file. Before Python 3.13, `csv` leaves a lone CR unquoted."""
    if _FORMULA.match(text) and not _PLAIN_NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def text_cells(texts: list[str]) -> list[str]:
    """`text_cell` for a column. Most need nothing, which one look at all their text shows."""
    if _NEEDS_QUOTES.search("".join(texts)) or _FORMULA_IN_LIST.search(f",{','.join(texts)},"):
        return list(map(text_cell, texts))
    return texts


def without_formula_guard(cell: str) -> str:
    """Take off the apostrophe that `text_cell` added."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def xml_safe(text: str) -> str:
    """Write the characters that XML 1.0 forbids as `_x0007_`, as xlsx does."""
    return text if _is_plain(text) else _TO_ENCODE.sub(_code, text)


def from_xml_safe(text: str) -> str:
    """Undo `xml_safe`."""
    return _ENCODED.sub(_character, text)


def sheet_safe(text: str) -> str:
    """`xml_safe` for a workbook, where a literal `_x0020_` would be shown as a space."""
    return text if _is_plain(text) else _TO_ENCODE_IN_SHEET.sub(_code, text)


def from_sheet_safe(text: str) -> str:
    """Undo `sheet_safe`, and Excel's like of it. An emoji may be the two codes of its UTF-16."""
    units = _ENCODED_IN_SHEET.sub(_character, text)
    return units.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def xml_text(text: str) -> str:
    """Safe text as an element's content. Parsers would turn a bare CR into a line feed."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("\r", "&#13;")


def _is_plain(text: str) -> bool:
    """Nearly all text is, and so is spared the search."""
    return text.isprintable() and "_x" not in text


def _code(match: re.Match[str]) -> str:
    return f"_x{ord(match[0]):04X}_"


def _character(match: re.Match[str]) -> str:
    return chr(int(match[1], 16))
