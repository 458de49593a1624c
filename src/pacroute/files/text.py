"""From bytes to text, for every format."""

import math
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from charset_normalizer import CharsetMatch, from_bytes

from pacroute.errors import PacrouteError, quoted, warn
from pacroute.settings.table import named

# Left to choose among all encodings, the library garbles short files. The lowest rank wins, since
# its own first choice would read the UTF-8 of a lone € as Windows-1252.
_RANKS = {"utf_8": 0, "cp1252": 1, "utf_16": 2, "utf_16_le": 2, "utf_16_be": 2, "utf_32": 2}
_MARKS = (BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)
_PACKED = {
    b"PK\x03\x04": "a workbook, a KMZ or another zip file. Unpack it, or name its format with {}",
    b"\xd0\xcf\x11\xe0": "an old or a locked Excel workbook. Save it as .xlsx or CSV",
    b"\x1f\x8b": "packed with gzip. Unpack it",
}
# A declaration that can be read as ASCII is in no UTF-16, whatever it says; .NET writes such.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf|ucs)([\w.-]+)""", re.IGNORECASE)
# Western words have few accents in a row, and no signs such as ³ or ¿ between their letters.
# A Mac's accents come out as capitals or signs: Café as CafŽ.
_NOT_WESTERN = re.compile(
    rb"[\xc0-\xff]{3}|[\x80-\xff]{4}|[a-z][\x80-\x8f\x9f\xa1-\xac\xb3\xb9-\xbf][a-z]"
    rb"|[a-z][\x87\x88\x8a\x8c\x8e\x9f]"
)
_BLANK = re.compile(rb"(?:%b)?\s*+" % BOM_UTF8)
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")


def decode(data: bytes, file: str | None, encoding: str | None = None) -> str:
    """The text, in the named encoding if there is one. A byte-order mark outranks a name."""
    if encoding and not data.startswith(_MARKS):
        return _as_named(data, encoding)
    # All the bytes must fit, but only the start is judged: a name may hold any signs, and a note
    # may speak of a charset.
    fitting = from_bytes(
        data,
        steps=1,
        chunk_size=32,
        threshold=math.inf,
        cp_isolation=list(_RANKS),
        preemptive_behaviour=False,
    )
    # It may file Windows-1252 under a UTF-16 that it takes for the same text.
    matches = (each for first in fitting for each in (first, *first.submatch))
    match = min(filter(_is_sound, matches), key=lambda each: _RANKS[each.encoding], default=None)
    if match is None:
        return _as_named(data, "utf-8")  # for the line of the first bad byte
    if match.encoding == "cp1252":
        _warn_if_garbled(data, file)
    return str(match)


def decode_document(data: bytes, file: str, encoding: str | None) -> str:
    """The text of XML or JSON, in the given encoding or else in the one that XML declares."""
    refuse_packed(data, "wrong-format")
    if _BLANK.fullmatch(data):
        raise PacrouteError("empty-file", "This file is empty. Export it again.")
    declared = _DECLARED.match(data[:200])
    return decode(data, file, encoding or (declared[1].decode() if declared else None))


def refuse_packed(data: bytes, code: str) -> None:
    """Raise if the bytes are those of an archive or a workbook."""
    for start, what in _PACKED.items():
        if data.startswith(start):
            raise PacrouteError(code, f"This is no text, but {what.format(named('format'))}.")


def _is_sound(match: CharsetMatch) -> bool:
    """Nearly any bytes fit UTF-16 or Windows-1252, but a real file has delimiters and digits."""
    if match.encoding in ("utf_8", "cp1252"):
        return match.raw[:200].count(0) < 5 and not str(match).startswith("ï»¿")
    return b"\0" in match.raw


def _as_named(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
        text.encode()  # some codecs yield half a surrogate pair
    except (LookupError, UnicodeError) as error:
        message = f"This cannot be read in the encoding {quoted(encoding)}. {_remedy()}"
        line = _line_at(data, getattr(error, "start", 0))
        raise PacrouteError("bad-encoding", message, line=line) from None
    return text


def _warn_if_garbled(data: bytes, file: str | None) -> None:
    as_utf8 = b" ".join(_NOT_ASCII.findall(data)).decode(errors="replace").replace(" ", "")
    is_damaged_utf8 = len(as_utf8) >= 2 * as_utf8.count("\ufffd")
    if doubtful := (_NOT_ASCII if is_damaged_utf8 else _NOT_WESTERN).search(data):
        message = (
            "This is not UTF-8, and read as Windows-1252 it has "
            f"{quoted(doubtful[0].decode('cp1252'))}, "
            f"so names may be garbled. {_remedy()}"
        )
        warn("doubtful-encoding", message, file, _line_at(data, doubtful.start()))


def _remedy() -> str:
    return f"Save the file as UTF-8, or name its encoding, as in {named('encoding', 'cp1251')}."


def _line_at(data: bytes, offset: int) -> int:
    return max(data.count(b"\n", 0, offset), data.count(b"\r", 0, offset)) + 1
