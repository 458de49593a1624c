"""Reading a game table, against `csv.DictReader` with `float` and no checks at all.

python benchmarks/reading.py
"""

import sys
import tempfile
from pathlib import Path

from measure import PACROUTE, measure, print_table

READ = (
    "import sys, pacroute; assert len(pacroute.read_game(sys.argv[1]).fruits) == int(sys.argv[2])"
)
BASELINE = """
import csv, sys
rows = []
for row in csv.DictReader(open(sys.argv[1], encoding="cp1252"), delimiter=sys.argv[2]):
    for name in ("Lat", "Lon", "Alt", "Speed/Weight"):
        row[name] = float(row[name].replace(",", "."))
    rows.append(row)
"""


def generated(folder: Path, fruits: int) -> Path:
    path = folder / f"{fruits}.csv"
    measure(*PACROUTE, "generate", "--pacmans", 20, "--fruits", fruits, "-o", path)
    return path


def as_german_excel(plain: Path) -> Path:
    """Semicolons, decimal commas, CRLF and a quoted note in Windows-1252."""
    path = plain.with_suffix(".de.csv")
    # Line by line: a child's peak memory counts that of this process too.
    with plain.open() as lines, path.open("w", encoding="cp1252", newline="\r\n") as saved:
        for number, line in enumerate(lines):
            note = '"Süd; hinten"' if number else "Notiz"
            saved.write(f"{line.strip().replace(',', ';').replace('.', ',')};{note}\n")
    return path


def compare(title: str, path: Path, fruits: int, delimiter: str) -> tuple[object, ...]:
    ours = measure(sys.executable, "-c", READ, path, fruits, repeats=2)
    baseline = measure(sys.executable, "-c", BASELINE, path, delimiter, repeats=2)
    return (
        *(title, f"{fruits:,}", f"{ours.seconds:.2f}", f"{ours.peak_mb:.0f}"),
        *(f"{baseline.seconds:.2f}", f"{baseline.peak_mb:.0f}"),
        f"{ours.seconds / baseline.seconds:.2f}",
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = {fruits: generated(Path(folder), fruits) for fruits in (100_000, 1_000_000)}
        rows = [compare("Game CSV", path, fruits, ",") for fruits, path in paths.items()]
        german = as_german_excel(paths[1_000_000])
        rows.append(compare("Semicolons, decimal commas, a quoted note", german, 1_000_000, ";"))
    header = ("File", "Rows", "Seconds", "Peak MB", "DictReader s", "DictReader MB", "Time ratio")
    print_table(header, rows)


if __name__ == "__main__":
    main()
