"""Tables at a terminal, against those that rich lays out."""

from io import StringIO

import pytest
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pacroute.cli.tables import SWATCH, print_table

HEADER, FOOTER = ("Name", "Colour", "Metres"), ("All", "", "12,345.0")


@pytest.mark.parametrize("name", ["Ana", "東京タワー", "[red]e\u0301", "x" * 70, "漢" * 30])
def test_a_table_has_richs_layout(name):
    rows = [(name, "#ffd21e", "7.5"), ("Bo", "#1ec3ff", "1,000.0")]
    ours, richs = (Console(file=StringIO(), width=50) for _ in range(2))
    print_table(ours, HEADER, rows, FOOTER, text_columns=2)
    table = Table(box=box.SIMPLE, show_edge=False, pad_edge=False, show_footer=True)
    table.add_column(HEADER[0], FOOTER[0], overflow="fold")
    table.add_column(HEADER[1], FOOTER[1], no_wrap=True)
    table.add_column(HEADER[2], FOOTER[2], no_wrap=True, justify="right")
    for row in rows:
        table.add_row(*map(Text, row))
    richs.print(table)
    lines = [[*map(str.rstrip, each.file.getvalue().splitlines())] for each in (ours, richs)]
    assert lines[0] == lines[1]


def test_a_swatch_has_its_colour():
    screen = Console(file=StringIO(), force_terminal=True, color_system="truecolor", no_color=False)
    print_table(screen, HEADER, [("Ana", f"{SWATCH}#ff8001", "1")], text_columns=2)
    assert f"\x1b[38;2;255;128;1m{SWATCH}\x1b[0m#ff8001" in screen.file.getvalue()
