import pytest

from tests.support.tables import places, read, read_warned


@pytest.mark.parametrize("header", ["lat,lon", '"lat","lon"'])
def test_files_that_were_joined_with_their_byte_order_marks_read_as_one(header):
    content = f"\ufeff{header}\n1.5,2.5\n\ufeff{header}\n3.5,4.5\n"
    assert places(read(content)) == [(1.5, 2.5), (3.5, 4.5)]


def test_a_last_row_of_averages_is_no_place():
    game, warnings = read_warned("name,lat,lon\nA,48.1,11.5\nB,48.3,11.7\nAverage,48.2,11.6\n")
    assert (len(game.fruits), warnings) == (2, ["footer"])
