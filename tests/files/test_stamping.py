"""Whole columns must give the texts that Python gives for each cell."""

from html import escape

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from pacroute.files.stamping import batches, decimal_texts, filled, number_texts, stamped, tagged

awkward = st.lists(st.sampled_from(["`", "<", "&", "{0}", "%s", "a", "é", "\n"])).map("".join)


@given(st.lists(st.none() | awkward))
def test_rows_are_those_of_formatting_each_alone(cells):
    parts = filled("{{{1}}}{0}", tagged("<a>", cells, "</a>", escape), ["all"])
    expected = ["{all}" + ("" if cell is None else f"<a>{escape(cell)}</a>") for cell in cells]
    assert stamped(parts, len(cells)) == expected


@pytest.mark.parametrize(("decimals", "largest"), [(9, 180), (3, 1e12)])
@given(shares=st.lists(st.floats(-1, 1)), scale=st.sampled_from([1, 1e-3, 1e-9, 1e-14]))
@example(shares=[0.0, -0.0, 1, -1, 0.5, -1e-20, 1 - 1e-16], scale=1)
def test_decimals_are_those_of_printf(decimals, largest, shares, scale):
    numbers = np.array(shares, float) * largest * scale
    full = [f"{number + 0.0:.{decimals}f}" for number in np.round(numbers, decimals)]
    short = [text.rstrip("0") for text in full]
    assert decimal_texts(numbers, decimals, fewest=decimals) == full
    assert decimal_texts(numbers, decimals) == [text.rstrip(".") for text in short]
    assert decimal_texts(numbers, decimals, 1) == [t + "0" * t.endswith(".") for t in short]


@pytest.mark.parametrize("numbers", [[], [0.0, -0.0], [1e22, 1e22], [7, 7], [0.1, 1 / 3]])
def test_numbers_keep_every_digit_and_their_sign(numbers):
    assert number_texts(np.array(numbers)) == list(map(repr, numbers))


@pytest.mark.parametrize("columns", [0, 200, 1_000_000])
def test_batches_take_each_row_once(columns):
    rows = list(range(4321))
    assert [row for some in batches(len(rows), columns) for row in rows[some]] == rows
