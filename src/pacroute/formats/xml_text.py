"""Users' text in XML, which has no way to hold most control characters."""

import re

_FORBIDDEN = r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
# Only the codes that `xml_safe` writes are undone, so other programs' text is left alone.
_CODE = r"x(000[0-8BCEF]|001[0-9A-F]|FFF[EF]|005F)"
_TO_ENCODE = re.compile(rf"{_FORBIDDEN}|_(?={_CODE}(_|{_FORBIDDEN}))")
_ENCODED = re.compile(f"_{_CODE}_")


def xml_safe(text: str) -> str:
    """Write the characters that XML 1.0 forbids as `_x0007_`, as xlsx does."""
    return _TO_ENCODE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def from_xml_safe(text: str) -> str:
    """Undo `xml_safe`."""
    return _ENCODED.sub(lambda match: chr(int(match[1], 16)), text)
