import io
import zipfile

import pytest

from pacroute import PacrouteError, read_game
from pacroute.files import limits
from tests.support.tables import refusal


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        (limits.ROWS, lambda: "lat,lon\n" + "1,2\n" * 5_001_000),
        (limits.LINE_CHARS, lambda: "lat,lon,note\n1,2," + "x" * 1_000_000 + "\n3,4,y\n"),
        (limits.COLUMNS, lambda: "lat,lon" + ",x" * 20_000),
        (limits.COLUMNS, lambda: "lat,lon\n1,2" + ",x" * 20_000),
        (limits.CELLS, lambda: "lat,lon\n1,2" + ",x" * 10_000 + "\n1,2" * 10_000),
    ],
    ids=["rows", "line", "header's columns", "row's columns", "cells"],
)
def test_a_table_past_a_limit_is_refused_with_that_limit(limit, content):
    assert refusal(content()).message == limit.error().message


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "game.csv").open("wb") as sparse:
        sparse.truncate(limits.FILE_BYTES.most + 1)
    with pytest.raises(PacrouteError, match=r"game\.csv: .* 1,000,000,000 bytes"):
        read_game(tmp_path / "game.csv")


def test_a_workbook_that_says_it_unpacks_past_the_limit_is_refused_packed():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = limits.UNPACKED_BYTES.most + 1
    assert refusal(stream.getvalue(), "game.xlsx").code == "too-large"
