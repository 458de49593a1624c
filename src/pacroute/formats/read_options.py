"""How a game file is to be read."""

from dataclasses import dataclass
from typing import NamedTuple

from pacroute.errors import UsageError, quoted
from pacroute.model.records.options import RecordOptions


class ZonesFile(NamedTuple):
    """A file of `--zones`. Its bytes come along, for workers that share no disk with us."""

    file: str
    data: bytes


@dataclass(frozen=True, kw_only=True)
class ReadOptions(RecordOptions):
    """The keywords of `pacroute.read_game`, which documents them."""

    format: str | None = None
    sheet: str | int | None = None
    encoding: str | None = None
    zones: tuple[ZonesFile, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise UsageError(
                f"The encoding {quoted(self.encoding)} is unknown. "
                "Give one such as utf-8, cp1251 or shift_jis."
            ) from None

    def inputs(self, path: str) -> list[str]:
        """Every file that reading `path` takes in, and that no output may replace."""
        return [path, *(zones.file for zones in self.zones)]
