"""The patterns that pick games: those of `exclude`, and the names of a settings file's tables."""

import os
import re
from collections.abc import Iterable
from fnmatch import fnmatch
from pathlib import PurePath

WILDCARD = re.compile(r"[*?[]")
_ANY_FOLDERS = "**"
_CHOICE = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_MOST_SPELLINGS = 1000


def patterns(given: str | Iterable[str]) -> tuple[str, ...]:
    """From one glob or several. An empty one is none. A ValueError says what to give instead."""
    listed = tuple(map(os.fspath, (given,) if isinstance(given, str | os.PathLike) else given))
    for pattern in listed:
        if pattern.startswith("!") or "\0" in pattern or len(_spellings(pattern)) > _MOST_SPELLINGS:
            raise ValueError("a glob such as drafts/**, with no ! before it and few choices in {}")
    return tuple(filter(None, listed))


class Glob:
    """A pattern with no slash is a name at any depth, and any other starts at `folder`, even with a
    slash in front. `*` stays within a name, `**` crosses folders, `{a,b}` is either, and a folder
    stands for all below it.
    """

    def __init__(self, pattern: str, folder: str) -> None:
        self._each = [_Spelling(each, folder) for each in _spellings(pattern.replace("\\", "/"))]
        self.bases = {each.base for each in self._each}

    def matches(self, path: str) -> bool:
        """Whether the pattern picks this file or folder."""
        return any(each.matches(path) for each in self._each)


def _spellings(pattern: str) -> list[str]:
    found = [pattern]  # `a{1,2}.csv` is also just that name
    for text in found:
        if len(found) <= _MOST_SPELLINGS and (choice := _CHOICE.search(text)):
            found += (text.replace(choice[0], each, 1) for each in choice[1].split(","))
    return found


class _Spelling:
    def __init__(self, pattern: str, folder: str) -> None:
        text = pattern.rstrip("/")
        self._is_name = "/" not in text and text not in ("", os.curdir, os.pardir)
        self._parts: tuple[str, ...] = (_ANY_FOLDERS, text) if self._is_name else ()
        if not self._is_name:
            is_whole_path = PurePath(text).is_relative_to(os.path.abspath(folder))
            parts = PurePath(text if is_whole_path else text.lstrip("/")).parts
            fixed = next((i for i, part in enumerate(parts) if WILDCARD.search(part)), len(parts))
            folder, self._parts = os.path.join(folder, *parts[:fixed]), parts[fixed:]
        self.base = os.path.abspath(folder)
        self._prefix = os.path.normcase(os.path.join(self.base, ""))

    def matches(self, path: str) -> bool:
        whole = os.path.normcase(os.path.join(os.path.abspath(path), ""))
        if whole.startswith(self._prefix):
            return self._fits(whole.removeprefix(self._prefix).split(os.sep)[:-1])
        return self._is_name and self._fits([os.path.basename(path)])

    def _fits(self, names: list[str]) -> bool:
        used = {0}  # how many names the parts so far can stand for
        for part in self._parts:
            if part == _ANY_FOLDERS:
                used = set(range(min(used), len(names) + 1))
            else:
                used = {n + 1 for n in used if n < len(names) and _is_like(names[n], part)}
            if not used:
                return False
        return True


def _is_like(name: str, part: str) -> bool:
    return name == part or fnmatch(name, part.replace("[^", "[!"))  # `day [2].csv` is a name too
