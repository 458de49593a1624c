"""The valid range of a quantity, for one value or for a column of them."""

import math
from dataclasses import dataclass
from typing import Any

from pacroute.errors import PacrouteError, quoted

ABOVE_ZERO = math.ulp(0.0)


@dataclass(frozen=True)
class Range:
    """Finite numbers from `lowest` to `highest`. `advice` finishes the sentence "Give ..."."""

    name: str
    advice: str
    lowest: float = -math.inf
    highest: float = math.inf
    unit: str = ""

    def holds(self, values: Any) -> Any:
        """Whether a number is in range or, for an array, which of them are."""
        return (values >= self.lowest) & (values <= self.highest) & (abs(values) < math.inf)

    def checked(self, value: Any) -> float:
        """The value as a float, or a PacrouteError."""
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if self.holds(number):
            return number
        raise self.error(value if math.isnan(number) else number)

    def error(self, value: object) -> PacrouteError:
        """What to raise for a value that is no number, or out of range."""
        if isinstance(value, float) and not math.isnan(value):
            code, fault = "out-of-range", f"{value:.15g} is out of range"
        else:
            code, fault = "not-a-number", f"{quoted(value)} is not a number"
        return PacrouteError(code, f"The {self.name} {fault}. Give {self.advice}.")


LATITUDE = Range("latitude", "degrees from -90 to 90", -90, 90)
LONGITUDE = Range("longitude", "degrees from -180 to 180", -180, 180)
ALTITUDE = Range("altitude", "metres above the ground, from -450 to 1e9", -450, 1e9, "m")
