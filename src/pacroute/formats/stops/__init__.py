"""The stop list, with a row for each visit, and the plan as a workbook to print.

This module only tells such files from games, and needs no NumPy: a batch's scan uses it.
"""

import re
import zlib
from contextlib import suppress
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from pacroute.formats.registry import PLAN_CATEGORY

STOP_COLUMNS = (
    "pacman_id", "trip", "stop", "fruit_id", "name",
    "arrive", "leave", "elapsed_s", "leg_m", "lat", "lon",
)  # fmt: skip

_TELLING_COLUMNS = {"trip", "stop", "arrive", "leave", "elapsed_s", "leg_m"}
_PEEK_BYTES, _PEEK_LINES = 16_000, 20
_TEXT_PARTS = ("xl/worksheets/sheet1.xml", "xl/sharedStrings.xml")


def plain_name(name: str) -> str:
    """`Pacman ID` as `pacman_id`."""
    return "_".join(name.lower().replace("-", " ").split())


def holds_stops(path: str) -> bool:
    """`is_stop_list` for a file, which may be gone."""
    with suppress(OSError), open(path, "rb") as stream:
        return is_stop_list(stream)
    return False


def is_stop_list(stream: BinaryIO) -> bool:
    """Whether a table is a stop list or a plan's workbook, though it was edited and saved since."""
    if not (start := stream.read(_PEEK_BYTES)).startswith(b"PK"):
        lines = start.replace(b"\0", b"").decode("latin-1").splitlines()[:_PEEK_LINES]
        return any(_is_header(re.findall(r"[A-Za-z][A-Za-z_ -]*", line)) for line in lines)
    with suppress(OSError, BadZipFile, zlib.error, EOFError, RuntimeError), ZipFile(stream) as book:
        texts = (re.findall(r"<t[^>]*>([^<]*)</t>", _peek(book, part)) for part in _TEXT_PARTS)
        return PLAN_CATEGORY in _peek(book, "docProps/core.xml") or any(map(_is_header, texts))
    return False


def _is_header(cells: list[str]) -> bool:
    """A game that was made from a stop list begins with its type, and routes have events."""
    names = list(map(plain_name, cells))
    has_ids = {"pacman_id", "fruit_id"} <= set(names) and names[0] != "type"
    telling = len(_TELLING_COLUMNS.intersection(names))
    is_telling = telling > 1 or len(names) == 2 + telling
    return has_ids and is_telling and "event" not in names


def _peek(book: ZipFile, part: str) -> str:
    if part not in book.namelist():
        return ""
    with book.open(part) as stream:
        return stream.read(_PEEK_BYTES).decode("latin-1")
