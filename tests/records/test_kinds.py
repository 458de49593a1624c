import pytest

from tests.support.tables import places, read, read_warned, refusal, warnings_of


@pytest.mark.parametrize("header", ["lat,lon", '"lat","lon"'])
def test_files_that_were_joined_with_their_byte_order_marks_read_as_one(header):
    content = f"\ufeff{header}\n1.5,2.5\n\ufeff{header}\n3.5,4.5\n"
    assert places(read(content)) == [(1.5, 2.5), (3.5, 4.5)]


def test_a_last_row_of_averages_is_no_place():
    game, warnings = read_warned("name,lat,lon\nA,48.1,11.5\nB,48.3,11.7\nAverage,48.2,11.6\n")
    assert (len(game.fruits), warnings) == (2, ["footer"])


@pytest.mark.parametrize("cell", ["#REF!", "#N/A", "#NAME?", "#DIV/0!", "#BEZUG!", "#NV"])
def test_a_spreadsheets_error_is_no_comment(cell):
    error = refusal(f"type,lat,lon\nF,1,2\n{cell},3,4\n")
    assert (error.code, error.line, cell in error.message) == ("unknown-type", 3, True)
    assert refusal(f"name,lat,lon,note\na,1,2\n{cell},,,x\n").code == "missing-value"


@pytest.mark.parametrize("comment", ["#F,3,4", "#TODO!", "# P,3,4"])
def test_a_comment_in_place_of_a_type_is_passed_over(comment):
    assert places(read(f"type,lat,lon\nF,1,2\n{comment}\n")) == [(1, 2)]


@pytest.mark.parametrize(
    ("first", "second", "lines"),
    [("Mill", "#Pond", [3]), ("Mill", "# Pond", [3]), ("701", "#702", [3]),
     ("Mill", "#1", []), ("#1", "#2", []), ("#a", "#b", [])],
)  # fmt: skip
def test_a_name_that_may_be_commented_out_gives_a_warning(first, second, lines):
    found = warnings_of(f"name,lat,lon\n{first},1,2\n{second},3,4\n")
    assert [(each.code, each.line) for each in found] == [("commented-row", n) for n in lines]
