"""A workbook's parts, packed anew for openpyxl, which trusts their sizes and knows one dialect."""

import re
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile

from pacroute.files.archives import Archive, count_elements
from pacroute.files.limits import WORKBOOK_ELEMENTS
from pacroute.formats.table.xlsx_writing import is_our_game

_FORMULA = re.compile(rb"<(\w+:)?f[ >/]")
_NEVER_CALCULATED = re.compile(rb'fullCalcOnLoad="(1|true)"')
_SHARED_STRINGS = re.compile(rb"<(\w+:)?sst[\s>]")
_STYLES = re.compile(rb"<(\w+:)?styleSheet[\s>]")
_WORKSHEET = re.compile(rb"<(\w+:)?worksheet[\s>]")
_LOADED_WHOLE = re.compile(rb"<(\w+:)?(styleSheet|workbook|Types|Relationships|Properties)[\s>]")
# Strict Open XML has its own names for the same namespaces and relations.
_STRICT_NAME = re.compile(rb"""=(["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_USUAL_NAME = rb"=\1http://schemas.openxmlformats.org/\2/2006/"
_SHEET_DATA = re.compile(rb"<((?:\w+:)?)sheetData[\s>]")
_PLAIN_INLINE_TEXT = re.compile(
    rb' t="inlineStr"><is><t(?: xml:space="preserve")?>([^<]+)</t></is>'
)
_START_BYTES = 4000
_CELL_FORMATS = WORKBOOK_ELEMENTS._replace(most=65_536, unit="cell formats in this workbook")
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".emf", ".wmf", ".tif", ".tiff", ".bmp")


class Package:
    """`data` is the workbook to load. The rest is what its parts give away."""

    def __init__(self, data: bytes) -> None:
        self.has_formulas = self.zeros_are_placeholders = self.is_our_game = False
        archive, stream = Archive(data), BytesIO()
        archive.check_size(archive.parts)
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as repacked:
            for name, part in {part.filename: part for part in archive.parts}.items():
                content = b"" if name.lower().endswith(_MEDIA) else archive.unpacked(part)
                if name.endswith((".xml", ".rels")):
                    self._inspect(content)
                    content = _for_openpyxl(content)
                repacked.writestr(name, content)
        self.data = stream.getvalue()

    def _inspect(self, xml: bytes) -> None:
        if b"<!DOCTYPE" in xml or b"<!DOCTYPE" in xml[:_START_BYTES].replace(b"\0", b""):
            raise ValueError("it declares XML entities")
        if _LOADED_WHOLE.search(xml, 0, _START_BYTES):
            WORKBOOK_ELEMENTS.check(count_elements(xml))
        self.has_formulas |= bool(_FORMULA.search(xml))
        self.zeros_are_placeholders |= bool(_NEVER_CALCULATED.search(xml))
        self.is_our_game |= is_our_game(xml)


def _for_openpyxl(xml: bytes) -> bytes:
    if _SHARED_STRINGS.search(xml, 0, _START_BYTES):
        # It deletes each `x005F_` there, after which a code and its escape would look alike.
        xml = xml.replace(b"x005F_", b"xx005F_005F_")
    if _STYLES.search(xml, 0, _START_BYTES):
        xml = _only_number_formats(xml)
    if _WORKSHEET.search(xml, 0, _START_BYTES):
        xml = _quicker_to_load(xml)
    return _STRICT_NAME.sub(_USUAL_NAME, xml) if b"purl.oclc.org" in xml else xml


def _quicker_to_load(sheet: bytes) -> bytes:
    """It parses a whole sheet in search of its size, and makes rich text of each inline text."""
    sheet = _SHEET_DATA.sub(rb'<\1dimension ref="A1"/>\g<0>', sheet, count=1)
    return _PLAIN_INLINE_TEXT.sub(lambda cell: b' t="str"><v>%b</v>' % cell[1], sheet)


def _only_number_formats(styles: bytes) -> bytes:
    """Fonts, fills and named styles say nothing about a game, and are slow to load."""
    root = ElementTree.fromstring(styles)
    root[:] = [*root.iterfind("{*}numFmts"), *root.iterfind("{*}cellXfs")]
    _CELL_FORMATS.check(len(formats := root.findall("{*}cellXfs/{*}xf")))
    for style in formats:
        number_format = style.get("numFmtId", "0")
        style.clear()
        style.set("numFmtId", number_format)
    return bytes(ElementTree.tostring(root))
