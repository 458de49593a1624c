"""What a batch is to do with its games."""

from dataclasses import dataclass
from pathlib import PurePath

from pacroute.errors import UsageError, quoted
from pacroute.formats.registry import Format, format_named
from pacroute.settings.table import ReadOptions, SolveOptions, Strictness, WriteOptions

ROUTES_ENDING = ".routes.csv"


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    """The keywords of `pacroute.solve_files`, which documents them."""

    out_dir: str
    to: tuple[str, ...]
    root: str | None
    jobs: int | None
    summary: str | None
    reading: ReadOptions
    solving: SolveOptions
    writing: WriteOptions
    strictness: Strictness

    def __post_init__(self) -> None:
        if self.out_dir in ("", "-"):
            raise UsageError(f"--out-dir is {quoted(self.out_dir)}. Give a folder.")
        if not self.endings():
            raise UsageError("--to names no format. Give some, such as kml,csv.")
        if self.reading.format:
            format_named(self.reading.format, "read_game")
        if self.jobs is not None and self.jobs < 1:
            raise UsageError(f"--jobs is {self.jobs}. Give a whole number from 1 up.")
        if self.summary is not None and PurePath(self.summary).suffix.lower() != ".csv":
            raise UsageError(f"--summary is {quoted(self.summary)}. Give a path that ends in .csv.")

    def endings(self) -> dict[str, Format]:
        """From the ending of each of a game's outputs to its format."""
        names = (name.strip() for listed in self.to for name in listed.split(","))
        return {_ending(form): form for form in (format_named(n, "write_plan") for n in names if n)}


def _ending(form: Format) -> str:
    if not form.extensions:
        raise UsageError(f"A batch cannot write the format {form.name}. Drop it from --to.")
    return ROUTES_ENDING if form.name == "csv" else form.extensions[0]
