"""The kinds of value that a piece's rules take: how each is checked, and how it is written."""

import math
from collections.abc import Callable, Iterable
from dataclasses import field, fields
from datetime import date, time, timedelta
from functools import cache
from typing import Any, NamedTuple

from pacroute.errors import PacrouteError, quoted
from pacroute.geometry.ranges import Range
from pacroute.model.times import time_text

Words = tuple[str, ...]

ANY = "any"
NOTHING = (
    "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "NaN", "nan", "NAN", "\\N", "-", "–", "—",
)  # fmt: skip
"""What programs and people put in a cell to leave it empty."""

_MOST_TRIPS = 999_999_999


def clean_text(value: object) -> str:
    """Text as a file would give it back: without padding, and empty for None."""
    text = "" if value is None else str(value).strip()
    try:
        text.encode()
    except UnicodeEncodeError:
        raise PacrouteError(
            "bad-text", f"The text {quoted(text)} is not valid Unicode. Retype it."
        ) from None
    return text


def is_missing(value: object) -> bool:
    """Whether it is None, NaN, or pandas' NA or NaT."""
    if isinstance(value, float):
        return math.isnan(value)
    return value is None or type(value).__name__ in ("NAType", "NaTType")


class Rule(NamedTuple):
    """One of a piece's rules. `unset` is its value where it sets no limit."""

    valid: Range
    parse: Callable[[Any, Range], Any]
    unset: Words | None

    def checked(self, given: Any) -> Any:
        """Its value, from an object or from text."""
        if is_missing(given) or (isinstance(given, str) and not given.strip()):
            return self.unset
        return self.parse(given, self.valid)


def rule(valid: Range, parse: Callable[[Any, Range], Any], unset: Words | None = None) -> Any:
    """A field that holds a rule. Its column is `rule:NAME`."""
    return field(default=unset, repr=False, metadata={"rule": Rule(valid, parse, unset)})


@cache
def rules_of(kind: type) -> dict[str, Rule]:
    """The rules that a kind of piece has, by name."""
    return {f.name: f.metadata["rule"] for f in fields(kind) if "rule" in f.metadata}


def number(given: Any, valid: Range) -> float:
    """One with no unit."""
    return valid.checked(given)


def trip_count(given: Any, valid: Range) -> float:
    """A whole number, or infinity for `any`."""
    if str(given).strip().lower() in (ANY, "inf"):
        return math.inf
    if (count := valid.checked(given)) % 1 or count > _MOST_TRIPS:
        raise valid.error(count)
    return int(count)


def words(given: Any, _: Range | None = None) -> Words:
    """From one text or several, each of which may list some with semicolons. None is repeated."""
    listed = given if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    texts = (clean_text(each) for each in listed if not is_missing(each))
    parts = [part.strip() for text in texts for part in text.split(";")]
    in_order = sorted(parts) if isinstance(given, set | frozenset) else parts
    return tuple(dict.fromkeys(filter(None, in_order)))


def skill_words(given: Any, valid: Range) -> Words:
    """A need may be an id with a comma in it, but among skills that is a list gone wrong."""
    found = words(given)
    for word in (each for each in found if "," in each):
        message = f"The {valid.name} {quoted(word)} has a comma. Give {valid.advice}."
        raise PacrouteError("bad-skill", message)
    return found


def rule_cell(value: Any) -> Any:
    """The number or text that reads back as this value. What is no rule's value stays as it is."""
    if isinstance(value, time | date) and not is_missing(value):
        return time_text(value)
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.6f}s"
    if isinstance(value, Iterable) and not isinstance(value, str | dict):
        text = ";".join(words(value))
        return f"{text};" if text in NOTHING or text.endswith("]") else text  # no gap, and no JSON
    return ANY if isinstance(value, float) and value == math.inf else value
