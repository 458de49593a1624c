"""What Pacmans must go round, as a writer sees it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from shapely import MultiPolygon


class Outline(NamedTuple):
    """A named shape to draw: x is longitude and y latitude, cut in two at the date line."""

    name: str
    shape: "MultiPolygon"


class Obstacles(Protocol):
    """No-go zones, or the walls of a grid."""

    @property
    def title(self) -> str:
        """What a legend calls them."""

    @property
    def color(self) -> str:
        """Their `#rrggbb` in every format."""

    @property
    def opacity(self) -> float:
        """How much of the ground they hide, from 0 to 1."""

    def outlines(self) -> Sequence[Outline]:
        """Their shapes."""
