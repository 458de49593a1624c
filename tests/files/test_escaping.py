import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from pacroute.files.escaping import (
    from_sheet_safe,
    from_xml_safe,
    sheet_safe,
    text_cell,
    text_cells,
    xml_safe,
)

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


@settings(max_examples=300)
@given(st.lists(st.text("'=-+5.e ,a", max_size=4), max_size=3))
def test_a_column_of_cells_is_guarded_like_each_alone(texts):
    assert text_cells(texts) == list(map(text_cell, texts))
