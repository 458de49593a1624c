"""Many rows of a file from whole columns of text, which is far quicker than one at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from string import Formatter
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

Part = str | Sequence[str]
"""A piece of some rows: one text for them all, or a text for each."""

Cells = Sequence[str | None]
"""A Part in which None stands where a row has nothing."""

Escape = Callable[[str], str]
"""Works on a text wherever it stands in a longer one, and leaves a backtick as it is."""


_MOST_ROWS_AT_ONCE, _MOST_CELLS_AT_ONCE = 2000, 100_000


def batches(row_count: int, column_count: int = 0) -> Iterator[slice]:
    """Runs of rows that are few enough for their texts to take little memory."""
    step = min(_MOST_ROWS_AT_ONCE, _MOST_CELLS_AT_ONCE // (column_count + 1) + 1)
    return (slice(start, min(start + step, row_count)) for start in range(0, row_count, step))


def stamped(parts: Iterable[Part], row_count: int) -> list[str]:
    """The text of each row."""
    columns: list[Iterable[str]] = []
    shared = ""
    for part in parts:
        if isinstance(part, str):
            shared += part
        else:
            columns += [repeat(shared, row_count), part] if shared else [part]
            shared = ""
    columns.append(repeat(shared, row_count))
    return list(map("".join, zip(*columns, strict=True)))


def filled(template: str, *fields: Iterable[Part]) -> list[Part]:
    """`template.format`, where each numbered field is some parts."""
    parts: list[Part] = []
    for text, number, _, _ in Formatter().parse(template):
        parts += [text, *fields[int(number)]] if number else [text]
    return parts


def tagged(before: str, cells: Cells, after: str = "", escape: Escape = str) -> list[Part]:
    """Each cell between two texts. A row with no cell gets neither."""
    if all(cells):
        return [before, escaped(cast(Part, cells), escape), after]
    if cells.count(None) == len(cells):
        return []
    texts = iter(escaped([cell for cell in cells if cell is not None], escape))
    return [["" if cell is None else f"{before}{next(texts)}{after}" for cell in cells]]


def escaped(part: Part, escape: Escape) -> Part:
    """A column is escaped as one text, which mostly shows that it needs nothing."""
    if isinstance(part, str):
        return escape(part)
    whole = "`".join(part)
    if (changed := escape(whole)) == whole:
        return part
    texts = changed.split("`")
    return texts if len(texts) == len(part) else list(map(escape, part))


def number_texts(numbers: NDArray[Any], form: Callable[[Any], str] = repr) -> list[str]:
    """Many columns hold one number throughout, which is then put into words only once."""
    bits = numbers.view(f"i{numbers.itemsize}")  # these tell -0.0 from 0.0
    if len(bits) > 1 and (bits == bits[0]).all():
        return [form(numbers.item(0))] * len(bits)
    return list(map(form, numbers.tolist()))


def decimal_texts(numbers: NDArray[np.float64], decimals: int, fewest: int = 0) -> list[str]:
    """Rounded to so many decimals, of which zeros at the end go, down to the `fewest`.

    All their digits are worked out together, a row for each place.
    """
    scaled = np.rint(numbers * 10.0**decimals).astype(np.int64)
    sizes = np.abs(scaled)
    point = max(len(str(sizes.max(initial=0))) - decimals, 1)
    heads = sizes // 10 ** np.arange(point + decimals)[::-1, None]  # the digits up to each place
    digits = (heads - heads // 10 * 10).astype(np.uint8)
    is_shown = heads > 0
    is_shown[point:] = np.logical_or.accumulate(digits[: point - 1 : -1])[::-1]
    is_shown[point - 1 : point + fewest] = True
    characters = (digits + ord("0")) * is_shown
    minus, dot, space = np.frombuffer(b"-. ", np.uint8)
    rows = (
        minus * (scaled < 0),
        characters[:point],
        dot * is_shown[point],
        characters[point:],
        space.repeat(len(scaled)),
    )
    return np.vstack(rows).T.tobytes().replace(b"\0", b"").decode().split()
