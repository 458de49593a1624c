"""What a user may say about a maze's text."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from pacroute.errors import UsageError, quoted

Layout = Literal["plain", "spaced", "wide", "line-art"]
ShortRows = Literal["wall", "open"]
RowColumn = tuple[int, int]


@dataclass(frozen=True, kw_only=True)
class MazeReadOptions:
    """Symbols come as one string for each meaning. What is left empty is told from the text."""

    wall: str = ""
    hallway: str = ""
    start_symbol: str = ""
    goal_symbol: str = ""
    start: RowColumn | None = None
    goals: tuple[RowColumn, ...] = ()
    layout: Layout | None = None
    short_rows: ShortRows | None = None

    def __post_init__(self) -> None:
        by_flag = {
            "--wall": self.wall,
            "--open": self.hallway,
            "--start-symbol": self.start_symbol,
            "--goal-symbol": self.goal_symbol,
        }
        for one, other in combinations(by_flag, 2):
            if shared := set(by_flag[one]) & set(by_flag[other]):
                raise UsageError(
                    f"{one} and {other} both name {quoted(min(shared))}. Give it one meaning."
                )

    @property
    def named_symbols(self) -> set[str]:
        """Those whose meaning the user has given."""
        return set(self.wall + self.hallway + self.start_symbol + self.goal_symbol)
