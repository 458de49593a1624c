import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pacroute.records.fields import Field, records_of, with_extra_fields
from pacroute.records.flatten import with_extra

ROWS = 4
columns = st.dictionaries(
    st.sampled_from(["alt", "Alt", "alt_", "ALT_", "alt__", "note"]),
    st.lists(st.none() | st.integers(), min_size=ROWS, max_size=ROWS),
)


def as_fields(table):
    return {name: Field.of_objects(cells) for name, cells in table.items()}


def row_of(table, row):
    return {name: cells[row] for name, cells in table.items() if cells[row] is not None}


@given(columns, columns)
def test_a_name_gives_way_only_in_the_rows_where_it_is_taken(own, extra):
    own = {name: cells for name, cells in own.items() if name.islower()}
    merged = records_of(with_extra_fields(as_fields(own), as_fields(extra).items()), ROWS)
    expected = [with_extra(row_of(own, row), row_of(extra, row)) for row in range(ROWS)]
    assert [list(each.items()) for each in merged] == [list(each.items()) for each in expected]


def test_texts_and_numbers_in_one_column_are_each_written_their_way():
    field = Field.of_objects(["a", None, 2, "", 2.0, "b"]).where(np.arange(6) < 5)
    texts = field.texts(lambda texts: [f"<{text}>" for text in texts])
    assert texts == ["<a>", None, "2", "<>", "2.0", None]
