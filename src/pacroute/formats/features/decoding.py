"""From the bytes of XML or JSON to text."""

import re
from codecs import BOM_UTF8

from pacroute.errors import PacrouteError, quoted
from pacroute.formats.table.encoding import choose_encoding

# A declaration that can be read as ASCII is in no UTF-16, whatever it says; .NET writes such.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf|ucs)([\w.-]+)""", re.IGNORECASE)
_PACKED = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0")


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
