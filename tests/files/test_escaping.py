import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from pacroute.files.escaping import from_sheet_safe, from_xml_safe, sheet_safe, xml_safe

pieces = st.sampled_from(["_", "x0007", "x005F", "x0041", "\x07", "\x00", "\uffff", "a", "\n"])


@pytest.mark.parametrize(
    ("encode", "decode"),
    [(xml_safe, from_xml_safe), (sheet_safe, from_sheet_safe), (sheet_safe, from_xml_safe)],
)
@settings(max_examples=500)
@given(st.lists(pieces).map("".join))
def test_any_text_fits_into_xml_and_comes_back(encode, decode, text):
    element = etree.Element("name")
    element.text = encode(text)
    assert decode(element.text) == text
