"""How a game or a plan is to be written."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from pacroute.errors import UsageError, quoted
from pacroute.formats.background import Background

AltitudeMode = Literal["clampToGround", "relativeToGround", "absolute"]


@dataclass(frozen=True, kw_only=True)
class WriteOptions:
    """What the writers take; each ignores what its format has no use for."""

    altitude_mode: AltitudeMode | None = None
    no_fruit: bool = False
    split: bool = False
    background: Background = field(default_factory=Background)

    def __post_init__(self) -> None:
        if self.altitude_mode not in (None, *get_args(AltitudeMode)):
            raise UsageError(
                f"The altitude mode {quoted(self.altitude_mode)} is unknown. "
                f"Give one of {', '.join(get_args(AltitudeMode))}."
            )

    def inputs(self) -> list[str]:
        """The files that writing takes in, and that no output may replace."""
        return [self.background.image.file] if self.background.image else []
