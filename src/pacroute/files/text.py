"""From bytes to text."""

import codecs
import re
from codecs import BOM_UTF8

from pacroute.errors import PacrouteError, quoted, warn

_BY_MARK = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_NO_TEXT = {
    b"PK\x03\x04": "a workbook or another zip file. Use --from xlsx or --from kmz, or unpack it",
    b"\xd0\xcf\x11\xe0": "an old or a locked Excel workbook. Save it as .xlsx or CSV",
    b"\x1f\x8b": "packed with gzip. Unpack it",
}
# Western words have few accents in a row, and no signs such as ³ or ¿ between their letters.
# A Mac's accents come out as capitals or signs: Café as CafŽ.
_NOT_WESTERN = re.compile(
    rb"[\xc0-\xff]{3}|[\x80-\xff]{4}|[a-z][\x80-\x8f\x9f\xa1-\xac\xb3\xb9-\xbf][a-z]"
    rb"|[a-z][\x87\x88\x8a\x8c\x8e\x9f]"
)
_REMEDY = "Save the file as UTF-8, or name its encoding, as in --encoding cp1251."

# A declaration that can be read as ASCII is in no UTF-16, whatever it says; .NET writes such.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf|ucs)([\w.-]+)""", re.IGNORECASE)
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")


def choose_encoding(data: bytes, given: str | None, file: str | None) -> str:
    """An encoding in which all of the data is valid. A byte-order mark outranks `given`."""
    for start, what in _NO_TEXT.items():
        if data.startswith(start):
            raise PacrouteError("not-a-table", f"This is no text, but {what}.")
    marked = next((name for mark, name in _BY_MARK.items() if data.startswith(mark)), None)
    stated = marked or given or _unmarked_utf16(data[:200])
    try:
        data.decode(stated or "utf-8")
    except UnicodeError as error:
        if stated or _is_mostly_utf8(data):
            raise _undecodable(data, error, stated or "utf-8") from None
        return _windows_1252(data, file)
    return stated or "utf-8"


def _unmarked_utf16(start: bytes) -> str | None:
    for name, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(start) / 4:
            return name
    return None


def _is_mostly_utf8(data: bytes) -> bool:
    """Windows-1252 would garble every sound letter of a file with a few damaged ones."""
    text = data.decode("utf-8", "replace")
    damaged = text.count("\ufffd")
    return len(text) - len(text.encode("ascii", "ignore")) - damaged >= damaged


def _windows_1252(data: bytes, file: str | None) -> str:
    try:
        data.decode("cp1252")
    except UnicodeError as error:
        raise _undecodable(data, error, "UTF-8 or Windows-1252") from None
    if doubtful := _NOT_WESTERN.search(data):
        message = (
            f"This is not UTF-8, and read as Windows-1252 it has {doubtful[0].decode('cp1252')!r}, "
            f"so names may be garbled. {_REMEDY}"
        )
        warn("doubtful-encoding", message, file, _line_at(data, doubtful.start()))
    return "cp1252"


def _undecodable(data: bytes, error: UnicodeError, encoding: str) -> PacrouteError:
    start = getattr(error, "start", 0)
    name = encoding.removesuffix("-sig")
    message = f"The byte 0x{data[start : start + 1].hex()} is no text in {name}. {_REMEDY}"
    return PacrouteError("bad-encoding", message, line=_line_at(data, start))


def _line_at(data: bytes, offset: int) -> int:
    return max(data.count(b"\n", 0, offset), data.count(b"\r", 0, offset)) + 1


def decode(data: bytes, file: str, encoding: str | None) -> str:
    """In the given encoding, else the one that XML declares, else as a table would be read."""
    if data.startswith(_PACKED):
        message = "This is no text, but a packed file. Unpack it, or use --from kmz for a KMZ."
        raise PacrouteError("wrong-format", message)
    if not data.removeprefix(BOM_UTF8).strip():
        raise PacrouteError("empty-file", "This file is empty. Export it again.")
    if not encoding and (declared := _DECLARED.match(data[:200])):
        encoding = declared[1].decode()
    try:
        text = data.decode(choose_encoding(data, encoding, file))
        text.encode()  # some codecs yield half a surrogate pair
    except (LookupError, UnicodeError):
        message = f"This cannot be read in the encoding {quoted(encoding)}. Save it as UTF-8."
        raise PacrouteError("bad-encoding", message, line=1) from None
    return text
