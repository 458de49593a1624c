"""Every Pacman and every fruit gets an id of its own."""

from collections import Counter
from collections.abc import Sequence


def distinct_ids(ids: Sequence[str]) -> tuple[list[str], list[int]]:
    """Fill empty ids with their index, and turn repeats of `7` into `7 (2)`, `7 (3)`.

    Also returns the indices of the repeats.
    """
    names = [name or str(index) for index, name in enumerate(ids)]
    taken = set(names)
    repeats: list[int] = []
    if len(taken) == len(names):
        return names, repeats
    uses = Counter[str]()
    for index, name in enumerate(names):
        uses[name] += 1
        if uses[name] > 1:
            while (numbered := f"{name} ({uses[name]})") in taken:
                uses[name] += 1
            names[index] = numbered
            taken.add(numbered)
            repeats.append(index)
    return names, repeats
