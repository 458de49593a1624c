"""From a file's bytes to bytes that are whole, and that lead GDAL to nothing but themselves."""

import re
import sqlite3
import struct
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipInfo

from pacroute.errors import PacrouteError, quoted
from pacroute.files.archives import Archive
from pacroute.files.layers import SHAPEFILE_PARTS, ZIP_START, gis_format, zipped
from pacroute.files.text import decode

_JOURNAL_MODE = slice(18, 20)
_ROW_COUNTS = "gpkg_ogr_contents"  # after an edit by another program, rows past these are lost
_PLAIN_ENTRY = re.compile(r"(?i)CREATE\s+(TABLE|INDEX|UNIQUE)\b")
_SHP_HEADER_BYTES = 100
_SHX_RECORD_BYTES = 8
_DBF_CODE_PAGE_AT = 29
_UNSAID_CODE_PAGES = (0, 0x57)  # the second is "this machine's", and stands on UTF-8 too
_NEEDED_PARTS = {".shx": "its index", ".dbf": "its columns"}


class Source(NamedTuple):
    """What GDAL is given.

    name: that of its one layer, where GDAL would not know it.
    stated_encoding: the codec that a Shapefile's .cpg names.
    undeclared_text: the cells of a Shapefile that states none, there or in its .dbf.
    """

    data: bytes
    name: str | None = None
    stated_encoding: str | None = None
    undeclared_text: bytes | None = None

    def encoding(self, file: str) -> str | None:
        """The codec of its text, or None if GDAL knows it."""
        if (text := self.undeclared_text) is None:
            return self.stated_encoding
        return "UTF-8" if not text.strip() or decode(text, file).encode() == text else "CP1252"


def sources_in(data: bytes, layer: str | None) -> tuple[list[Source], list[str]]:
    """The file's data sets, and the names of its layers that are left out as computed.

    Of a zip file that has the `layer`, no other is unpacked.
    """
    kind = gis_format(data)
    if data.startswith(ZIP_START):
        try:
            return list(_shapefiles(Archive(data), layer)), []
        except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
            raise damaged(f"the zip file cannot be unpacked: {error}") from None
    if kind == "gpkg":
        try:
            return _geopackage(data)
        except (sqlite3.Error, UnicodeError) as error:
            raise damaged(error) from None
    if kind == "fgb":
        return [Source(data)], []
    if kind == "shp":
        message = "A .shp is only one part of a Shapefile. Give a zip file of all its parts."
        raise PacrouteError("missing-part", message)
    if not data:
        raise PacrouteError("empty-file", "This file is empty. Export it again.")
    message = "This is no GeoPackage, Shapefile or FlatGeobuf file. Export it as one of these."
    raise PacrouteError("wrong-format", message)


def damaged(cause: object) -> PacrouteError:
    """The refusal of a file that is not whole."""
    message = f"This file is cut short or damaged ({cause}). Copy or export it again."
    return PacrouteError("bad-gis", message)


def _geopackage(data: bytes) -> tuple[list[Source], list[str]]:
    """Views, virtual tables and generated columns run SQL, which may read files or never end."""
    plain = bytearray(data)
    plain[_JOURNAL_MODE] = b"\1\1"  # one with a write-ahead log cannot be opened in memory
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.deserialize(plain)
        tables = database.execute(
            "SELECT name, rootpage FROM sqlite_master WHERE type IN ('table', 'view')"
        ).fetchall()
        generated = "SELECT 1 FROM pragma_table_xinfo(?) WHERE hidden = 2"
        computed = [
            name
            for name, page in tables
            if not page or database.execute(generated, [name]).fetchone()
        ]
        if "gpkg_contents" in computed:
            raise damaged("its list of layers is no table")
        listed = {name for (name,) in database.execute("SELECT table_name FROM gpkg_contents")}
        database.execute("PRAGMA writable_schema = ON")
        database.execute("DELETE FROM sqlite_master WHERE type = 'trigger'")
        dropped = {*computed, _ROW_COUNTS}
        database.executemany("DELETE FROM sqlite_master WHERE tbl_name = ?", zip(dropped))
        database.execute("PRAGMA writable_schema = RESET")
        _check_tables(database, {name for name, _ in tables} - dropped)
        return [Source(database.serialize())], [name for name in computed if name in listed]


def _check_tables(database: sqlite3.Connection, stored: set[str]) -> None:
    """GDAL takes a damaged page for the end of its table."""
    # SQLite goes by an entry's SQL, whatever its other cells say.
    entries = "SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL"
    for name, sql in database.execute(entries).fetchall():
        if not _PLAIN_ENTRY.match(str(sql)):
            raise damaged(f"{quoted(name)} is no table")
    for name in stored:
        spelt = name.replace('"', '""')
        database.execute(f'SELECT count(*) FROM "{spelt}" NOT INDEXED').fetchone()


def _shapefiles(archive: Archive, layer: str | None) -> Iterator[Source]:
    """Each in a zip of its own, with nothing but its parts, since GDAL would open any member."""
    by_stem: dict[str, dict[str, ZipInfo]] = {}
    for member in archive.parts:
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if path.suffix.lower() in SHAPEFILE_PARTS and not path.name.startswith("._"):  # a Mac's
            by_stem.setdefault(str(path.with_suffix("")), {})[path.suffix.lower()] = member
    found = {stem: members for stem, members in by_stem.items() if ".shp" in members}
    if not found:
        raise PacrouteError("missing-part", "This zip file has no .shp. Zip a Shapefile's parts.")
    by_name = {PurePosixPath(stem).name: members for stem, members in found.items()}
    found = by_name if len(by_name) == len(found) else found
    found = {layer: found[layer]} if layer and layer in found else found
    archive.check_size(member for members in found.values() for member in members.values())
    for name, members in found.items():
        parts = {ending: archive.bytes_of(member) for ending, member in members.items()}
        _check_parts(name, parts)
        if ".prj" in parts:  # pyogrio fails on a system whose name is not UTF-8
            parts[".prj"] = parts[".prj"].decode("utf-8-sig", "replace").encode()
        stated = _codec(parts.pop(".cpg", b"").decode("ascii", "ignore").strip())
        packed = zipped({f"layer{ending}": data for ending, data in parts.items()})
        yield Source(packed, name, stated, None if stated else _undeclared_text(parts[".dbf"]))


def _check_parts(name: str, parts: dict[str, bytes]) -> None:
    """GDAL would read a Shapefile without its columns, and a cut one as far as it goes."""
    for ending, what in _NEEDED_PARTS.items():
        if ending not in parts:
            message = (
                f"This Shapefile lacks {quoted(name + ending)}, which holds {what}. "
                "Keep all its parts together."
            )
            raise PacrouteError("missing-part", message)
    for ending in (".shp", ".shx"):
        data = parts[ending]
        stated_bytes = max(2 * int.from_bytes(data[24:28]), _SHP_HEADER_BYTES)
        if data.startswith(ZIP_START) or gis_format(data) != "shp" or len(data) < stated_bytes:
            raise damaged(f"{quoted(name + ending)} is not whole")
    rows, start, end = _dbf_extent(parts[".dbf"])
    if not start or len(parts[".dbf"]) < end:
        raise damaged(f"{quoted(name + '.dbf')} is not whole")
    shapes = (2 * int.from_bytes(parts[".shx"][24:28]) - _SHP_HEADER_BYTES) // _SHX_RECORD_BYTES
    if rows != shapes:
        raise damaged(f"it has {shapes:,} shapes, but {quoted(name + '.dbf')} has {rows:,} rows")


def _dbf_extent(dbf: bytes) -> tuple[int, int, int]:
    """How many rows it says it has, and the offsets at which they start and end."""
    rows, start, row_bytes = struct.unpack_from("<4xIHH", dbf.ljust(12, b"\0"))
    return rows, start, start + rows * row_bytes


def _codec(cpg: str) -> str | None:
    """From `UTF-8`, `ANSI 1252` or `88591`. GDAL garbles text under names that it does not know."""
    number = "".join(filter(str.isdigit, cpg))
    for name in (cpg, f"cp{number}", number.replace("8859", "iso8859-")):
        with suppress(LookupError, ValueError):
            if "a".encode(name) == b"a":
                return name
    return None


def _undeclared_text(dbf: bytes) -> bytes | None:
    code_page = int.from_bytes(dbf[_DBF_CODE_PAGE_AT : _DBF_CODE_PAGE_AT + 1])
    if code_page not in _UNSAID_CODE_PAGES:
        return None
    _, start, end = _dbf_extent(dbf)
    names = [dbf[at : at + 11].partition(b"\0")[0] for at in range(32, start - 32, 32)]
    return b" ".join([*names, dbf[start:end].replace(b"\0", b" ")])
