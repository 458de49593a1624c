"""Units that stand only in the titles above a header, where nothing says whose they are."""

import re
from collections.abc import Iterator
from itertools import pairwise

from pacroute.errors import quoted, warn
from pacroute.geometry.units import SPEEDS, squashed, words
from pacroute.records.columns import MEASURES, TIMED_RULES, Column
from pacroute.records.layout import Claim, Layout
from pacroute.records.names import FAINT, factor_in, meaning
from pacroute.records.numbers import parse_decimal
from pacroute.records.table import Table

_TOKEN = re.compile(r"\d+|[^\W\d_]+(?:/[^\W\d_]+)?|[(\[:=]")
_BEFORE_UNIT = {"in", "en", "(", "[", ":", "=", "unit", "units"}
_LONGEST_UNIT_WORDS = 3
_SAMPLED_ROWS = 100
_LONGEST_TITLE_CHARS = 1000


def warn_of_units_in_titles(table: Table, layout: Layout, file: str | None) -> None:
    """Such as `Speeds in km/h` over a column of bare numbers."""
    for measure in (*MEASURES, *TIMED_RULES) if table.titles else ():
        for column in layout.best(measure.role, measure.shares) if measure.units else ():
            if not _is_bare(table, layout, column, measure):
                continue
            name, base = table.name(column.at), measure.valid.unit
            for line, unit in _units_for(table, measure, name):
                meant, read = (quoted(f"{name} ({each})") for each in (unit, base))
                message = (
                    f"A title says {quoted(unit)}, but {quoted(name)} is read in {base}. "
                    f"Put its unit in its name: {meant}, or {read}."
                )
                warn("unit-in-title", message, file, line, name)
                break


def _is_bare(table: Table, layout: Layout, column: Claim, measure: Column) -> bool:
    """Whether it has numbers that a unit would change, and nothing else gives them one."""
    if factor_in(table.name(column.at), measure.role, 0) or layout.best(f"{measure.role} unit"):
        return False
    cells = table.column(column.at)[table.filled(column.at)][:_SAMPLED_ROWS]
    return any(abs(parse_decimal(cell)) > 0 for cell in cells.tolist())


def _units_for(table: Table, measure: Column, name: str) -> Iterator[tuple[int, str]]:
    """Each unit but the usual one that a title may mean for this column, with its line."""
    own = {measure.role, *map(_subject, words(name))}
    subjects = own | {_subject(word) for each in table.header for word in words(each)[:1]}
    for line, cells in table.titles:
        for cell in cells:
            for unit, about in _stated_units(cell[:_LONGEST_TITLE_CHARS], measure, subjects):
                if not about or not about.isdisjoint(own):
                    yield line, unit


def _stated_units(text: str, measure: Column, subjects: set[str]) -> Iterator[tuple[str, set[str]]]:
    """Each with the subjects last named before it. `Within 5 km` and `Opening hours` state none."""
    tokens = _TOKEN.findall(text.lower())
    about: set[str] = set()
    for at, (before, token) in enumerate(pairwise(["", *tokens])):
        follows_subject = _subject(before) in subjects
        if unit := _unit_at(tokens[at : at + _LONGEST_UNIT_WORDS], measure):
            is_alone = squashed(text) == squashed(unit)
            is_speed = measure.units is SPEEDS and len(unit) > 2 and not before.isdigit()
            if before in _BEFORE_UNIT or follows_subject or is_alone or is_speed:
                yield unit, about
        if (subject := _subject(token)) in subjects:
            about = {subject, *about} if follows_subject or before == "and" else {subject}


def _unit_at(tokens: list[str], measure: Column) -> str:
    phrases = (" ".join(tokens[:count]) for count in range(len(tokens), 0, -1))
    known = (each for each in phrases if each[0].isalpha() and each[-1].isalpha())
    return next((each for each in known if measure.units.get(squashed(each), 1) != 1), "")


def _subject(word: str) -> str:
    """The role that a word names, in the plural too; or else the word."""
    meant = meaning(word) or meaning(word.removesuffix("s"))
    return meant.role if meant and meant.rank < FAINT else word.removesuffix("s")
