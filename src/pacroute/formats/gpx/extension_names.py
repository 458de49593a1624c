"""A column's name as the name of an XML element, which GIS programs then show as a field."""

import re
from functools import lru_cache

PREFIX = "pacroute"

_TO_ENCODE = re.compile(r"^[^A-Za-z_]|[^A-Za-z0-9_.-]|_(?=x)|^_$")
_ENCODED = re.compile(r"_x((?!D[89A-F])[0-9A-F]{4}|(?:10|[1-9A-F])[0-9A-F]{4})_")
_NO_NAME = "_"


@lru_cache(maxsize=1024)
def extension_tag(name: str) -> str:
    """`Last visit` gives `pacroute:Last_x0020_visit`, as SQL/XML spells such names."""
    encoded = _TO_ENCODE.sub(lambda match: f"_x{ord(match[0]):04X}_", name)
    return f"{PREFIX}:{encoded or _NO_NAME}"


@lru_cache(maxsize=1024)
def column_name(local_name: str) -> str:
    """Undo `extension_tag`, given the tag without its prefix."""
    if local_name == _NO_NAME:
        return ""
    return _ENCODED.sub(lambda match: chr(int(match[1], 16)), local_name)
