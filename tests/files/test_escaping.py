from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from pacroute.files.escaping import from_xml_safe, xml_safe

pieces = st.sampled_from(["_", "x0007", "x005F", "x0041", "\x07", "\x00", "\uffff", "a", "\n"])


@settings(max_examples=500)
@given(st.lists(pieces).map("".join))
def test_any_text_fits_into_xml_and_comes_back(text):
    element = etree.Element("name")
    element.text = xml_safe(text)
    assert from_xml_safe(element.text) == text
